#include "tools/clstat/output/Table.h"

#include "tools/clstat/output/Text.h"

#include <algorithm>

namespace clstat::cli
{
namespace
{
struct Column
{
    std::vector<std::string> cells;
    bool aligns_left{true};
};

std::string align(const std::vector<Column> &columns)
{
    std::vector<std::string> lines(columns.empty() ? 0 : columns.front().cells.size());
    for (const Column &column : columns)
    {
        size_t width = 0;
        for (const std::string &cell : column.cells)
        {
            width = std::max(width, count_characters(cell));
        }
        for (size_t row = 0; row < lines.size(); ++row)
        {
            const std::string &cell = column.cells[row];
            const std::string padding(width - count_characters(cell), ' ');
            lines[row] += (column.aligns_left ? cell + padding : padding + cell) + "  ";
        }
    }
    std::string table;
    for (const std::string &line : lines)
    {
        table += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
    }
    return table;
}
} // namespace

std::string table_of_rows(const std::vector<Record> &records)
{
    std::vector<Column> columns(records.empty() ? 0 : records.front().size());
    for (size_t field = 0; field < columns.size(); ++field)
    {
        const auto &[name, first_value] = records.front()[field];
        columns[field] = {{name}, first_value.is_words()};
        for (const Record &record : records)
        {
            columns[field].cells.push_back(record[field].second.text());
        }
    }
    return align(columns);
}

std::string table_of_columns(const std::vector<Record> &records)
{
    std::vector<Column> columns(1);
    for (const Record &record : records)
    {
        Column column{{}, false};
        for (const auto &[name, value] : record)
        {
            if (columns.size() == 1)
            {
                columns.front().cells.push_back(name);
            }
            column.cells.push_back(value.text());
        }
        columns.push_back(std::move(column));
    }
    return align(columns);
}
} // namespace clstat::cli

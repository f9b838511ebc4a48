#include "tools/clstat/output/Table.h"

#include "tools/clstat/output/Console.h"
#include "tools/clstat/output/Text.h"
#include "utils/FileError.h"

#include <algorithm>
#include <unistd.h>

namespace clstat::cli
{
namespace
{
using Column = TableOfRows::Column;

constexpr size_t block_bytes = size_t{1} << 20U;

/** A pipe or a file gets every digit, since a program may read it. */
std::string cell_of(const Value &value)
{
    static const bool is_terminal = isatty(STDOUT_FILENO) != 0;
    return is_terminal ? value.brief() : value.text();
}

void append_line(std::string &table, const std::vector<Column> &columns, const std::vector<std::string> &cells)
{
    std::string line;
    for (size_t i = 0; i < columns.size(); ++i)
    {
        const std::string padding(columns[i].width - count_characters(cells[i]), ' ');
        line += (columns[i].aligns_left ? cells[i] + padding : padding + cells[i]) + "  ";
    }
    table += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
}
} // namespace

void TableOfRows::add_cell(size_t column, const std::string &text)
{
    _columns[column].width = std::max(_columns[column].width, count_characters(text));
    _cells += text;
    _cells += '\0';
}

void TableOfRows::add(const Record &record)
{
    if (_columns.empty())
    {
        for (const auto &[name, value] : record)
        {
            _columns.push_back({0, value.is_words()});
            add_cell(_columns.size() - 1, name);
        }
    }
    for (size_t column = 0; column < _columns.size(); ++column)
    {
        add_cell(column, cell_of(record[column].second));
    }
    if (_cells.size() < block_bytes)
    {
        return;
    }
    try
    {
        io::ScratchFile &file = _earlier ? *_earlier : _earlier.emplace("the table", 0, 4 * block_bytes);
        file.write(file.size(), _cells.data(), _cells.size());
        _cells.clear();
    }
    catch (const io::FileError &error)
    {
        // No input is at fault, so the command must not go on with the next.
        throw OutputError(error.what());
    }
}

void TableOfRows::print() const
{
    std::vector<std::string> row(_columns.size());
    size_t column = 0;
    const auto print_block = [&](const std::string &cells)
    {
        std::string lines;
        for (const char byte : cells)
        {
            if (byte != '\0')
            {
                row[column] += byte;
            }
            else if (++column == row.size())
            {
                append_line(lines, _columns, row);
                row.assign(row.size(), "");
                column = 0;
            }
        }
        cli::print(lines);
    };
    std::string block;
    for (uint64_t done = 0; _earlier && done < _earlier->size(); done += block.size())
    {
        block.resize(static_cast<size_t>(std::min<uint64_t>(block_bytes, _earlier->size() - done)));
        _earlier->read(done, block.data(), block.size());
        print_block(block);
    }
    print_block(_cells);
}

std::string table_of_columns(const std::vector<Record> &records)
{
    std::vector<Column> columns(records.size() + 1, {0, false});
    columns.front().aligns_left = true;
    std::vector<std::vector<std::string>> rows(records.empty() ? 0 : records.front().size());
    for (size_t field = 0; field < rows.size(); ++field)
    {
        rows[field].push_back(records.front()[field].first);
        for (const Record &record : records)
        {
            rows[field].push_back(cell_of(record[field].second));
        }
        for (size_t i = 0; i < columns.size(); ++i)
        {
            columns[i].width = std::max(columns[i].width, count_characters(rows[field][i]));
        }
    }
    std::string table;
    for (const std::vector<std::string> &row : rows)
    {
        append_line(table, columns, row);
    }
    return table;
}
} // namespace clstat::cli

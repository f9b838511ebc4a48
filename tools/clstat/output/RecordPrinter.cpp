#include "tools/clstat/output/RecordPrinter.h"

#include "tools/clstat/output/Console.h"
#include "tools/clstat/output/Text.h"

#include <string>
#include <utility>

namespace clstat::cli
{
namespace
{
template <typename TextOf>
std::string csv_line(const Record &record, TextOf text_of)
{
    std::string line;
    for (const auto &field : record)
    {
        line += quote_csv(text_of(field)) + ',';
    }
    line.back() = '\n';
    return line;
}
} // namespace

RecordPrinter::RecordPrinter(OutputFormat format) : _format(format)
{
}

void RecordPrinter::add(const Record &record)
{
    switch (_format)
    {
        case OutputFormat::Json:
            print(Value::object(record).json() + '\n');
            break;
        case OutputFormat::Csv:
            if (!std::exchange(_has_csv_header, true))
            {
                print(csv_line(record, [](const auto &field) { return field.first; }));
            }
            print(csv_line(record,
                           [](const auto &field) {
                               return field.second.is_words() ? as_cell_text(field.second.text()) : field.second.text();
                           }));
            break;
        case OutputFormat::Table:
            _table.add(record);
            break;
    }
}

void RecordPrinter::finish()
{
    std::exchange(_table, {}).print();
}
} // namespace clstat::cli

#pragma once

#include "tools/clstat/output/Value.h"
#include "utils/ScratchFile.h"

#include <optional>
#include <string>
#include <vector>

namespace clstat::cli
{
// Both take records that have the same fields.

/** An aligned table with a row for each record, under the fields' names. No row can be printed before the widths are
 *  known, so those of a long table wait in a file.
 */
class TableOfRows
{
public:
    struct Column
    {
        size_t width{0};
        bool aligns_left{true};
    };

    void add(const Record &record);
    void print() const;

private:
    void add_cell(size_t column, const std::string &text);

    std::vector<Column> _columns;
    /** The cells of whole rows, each ended by a zero byte: the earlier ones in the file. */
    std::optional<io::ScratchFile> _earlier;
    std::string _cells;
};

/** An aligned table with a column for each record, beside the fields' names. Suits few records of many fields. */
std::string table_of_columns(const std::vector<Record> &records);
} // namespace clstat::cli

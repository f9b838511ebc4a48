#pragma once

#include "tools/clstat/Options.h"
#include "tools/clstat/output/Table.h"

namespace clstat::cli
{
/** Prints records that have the same fields: JSON and CSV as they come, a table once its widths are known. */
class RecordPrinter
{
public:
    explicit RecordPrinter(OutputFormat format);

    void add(const Record &record);
    void finish();

private:
    OutputFormat _format;
    bool _has_csv_header{false};
    TableOfRows _table;
};
} // namespace clstat::cli

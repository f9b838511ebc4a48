#pragma once

#include "tools/clstat/output/Value.h"

#include <string>
#include <vector>

namespace clstat::cli
{
// Both take records that have the same fields.

/** An aligned table with a row for each record, under the fields' names. */
std::string table_of_rows(const std::vector<Record> &records);

/** An aligned table with a column for each record, beside the fields' names. Suits few records of many fields. */
std::string table_of_columns(const std::vector<Record> &records);
} // namespace clstat::cli

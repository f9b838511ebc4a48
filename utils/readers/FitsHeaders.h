#pragma once

#include "utils/InputFile.h"

#include <cstdint>
#include <string>

// CFITSIO trusts these parts of a header, and crashes where they are damaged. Each check throws a FileError.
namespace clstat::io
{
/** Of the header at @p start, before CFITSIO parses it. */
void check_fits_header(const InputFile &file, uint64_t start);
} // namespace clstat::io

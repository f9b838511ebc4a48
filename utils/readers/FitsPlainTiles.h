#pragma once

#include "utils/InputFile.h"
#include "utils/SampleType.h"

#include <fitsio.h>

#include <cstdint>
#include <vector>

// The tiles that CFITSIO 4.2 does not read: astropy's NOCOMPRESS, and 64-bit integers in gzip. They hold their values
// as they are. The image's header must be the current one.
namespace clstat::io
{
bool has_plain_tiles(fitsfile *handle);

/** In the host's byte order. Throws a FileError unless the tile has so many @p pixels. */
std::vector<uint8_t> read_plain_tile(const InputFile &file, fitsfile *handle, uint64_t tile, uint64_t pixels,
                                     const SampleType &type);
} // namespace clstat::io

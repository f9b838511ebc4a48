#pragma once

#include <cstdint>
#include <vector>

// CFITSIO's decoders read on past the end of a damaged tile, and accept one that ends early. These follow a tile's
// codes without making pixels of them, and say whether they give that many pixels and end where the tile does.
namespace clstat::io
{
bool is_whole_rice_stream(const std::vector<uint8_t> &bytes, uint64_t pixels, int block_size, int bytes_per_pixel);

bool is_whole_hcompress_stream(const std::vector<uint8_t> &bytes, uint64_t pixels);

/** The format lets a list leave out the zeros at its end, so this one may give fewer pixels. */
bool is_whole_plio_stream(const std::vector<int16_t> &words, uint64_t pixels);

/** CFITSIO would ask for more room without end if the stream stopped short. */
bool is_whole_gzip_stream(const std::vector<uint8_t> &bytes, uint64_t pixels);

/** Empty unless the gzip stream is whole and gives at most so many bytes. */
std::vector<uint8_t> inflated(const std::vector<uint8_t> &bytes, uint64_t most);
} // namespace clstat::io

#include "utils/readers/FitsChecks.h"

#include "utils/readers/FitsStreams.h"

#include <algorithm>
#include <utility>

namespace clstat::io
{
namespace
{
bool is_whole_tile(fitsfile *fits, uint64_t tile, uint64_t pixels)
{
    const FITSfile &coding = *fits->Fptr;
    const int method = coding.compress_type;
    const auto row = static_cast<LONGLONG>(tile) + 1;
    int status = 0;
    LONGLONG length = 0;
    int column = coding.cn_compressed;
    fits_read_descriptll(fits, column, row, &length, nullptr, &status);
    // A tile that did not suit the method lies in another column.
    const bool is_aside = status == 0 && length == 0 && coding.cn_gzip_data > 0;
    if (is_aside)
    {
        column = coding.cn_gzip_data;
        fits_read_descriptll(fits, column, row, &length, nullptr, &status);
    }
    const bool is_gzip = is_aside || method == GZIP_1 || method == GZIP_2;
    if (!is_gzip && method != RICE_1 && method != HCOMPRESS_1 && method != PLIO_1)
    {
        return true;
    }
    if (status != 0 || length == 0)
    {
        return status == 0;
    }
    const auto read = [&](int type, auto &stream)
    {
        stream.resize(static_cast<size_t>(length));
        return fits_read_col(fits, type, column, row, 1, length, nullptr, stream.data(), nullptr, &status) == 0;
    };
    if (is_gzip)
    {
        std::vector<uint8_t> bytes;
        return read(TBYTE, bytes) && is_whole_gzip_stream(bytes, pixels);
    }
    if (method == PLIO_1)
    {
        std::vector<int16_t> words;
        return read(TSHORT, words) && is_whole_plio_stream(words, pixels);
    }
    std::vector<uint8_t> bytes;
    return read(TBYTE, bytes) &&
           (method == RICE_1 ? is_whole_rice_stream(bytes, pixels, coding.rice_blocksize, coding.rice_bytepix)
                             : is_whole_hcompress_stream(bytes, pixels));
}
} // namespace

void fail_at_tile(const InputFile &file, uint64_t tile)
{
    file.fail("the FITS file is damaged: compressed tile " + std::to_string(tile) + " does not fit its header");
}

void check_fits_heap(const InputFile &file, fitsfile *fits, uint64_t heap_size)
{
    int status = 0;
    int columns = 0;
    LONGLONG rows = 0;
    fits_get_num_cols(fits, &columns, &status);
    fits_get_num_rowsll(fits, &rows, &status);
    for (int column = 1; column <= columns; ++column)
    {
        int type = 0;
        fits_get_coltypell(fits, column, &type, nullptr, nullptr, &status);
        // Negative types are those of arrays in the heap.
        for (LONGLONG row = 0; type < 0 && row < rows; ++row)
        {
            LONGLONG length = 0;
            LONGLONG offset = 0;
            fits_read_descriptll(fits, column, row + 1, &length, &offset, &status);
            const auto start = static_cast<uint64_t>(offset);
            const bool is_inside = start <= heap_size && static_cast<uint64_t>(length) <= heap_size - start;
            if (status != 0 || (length != 0 && !is_inside))
            {
                fail_at_tile(file, static_cast<uint64_t>(row));
            }
        }
    }
}

FitsTiles::FitsTiles(std::vector<uint64_t> image_sizes, std::vector<uint64_t> tile_sizes)
    : _image_sizes(std::move(image_sizes)), _tile_sizes(std::move(tile_sizes))
{
    for (size_t axis = 0; axis < _image_sizes.size(); ++axis)
    {
        _tile_sizes[axis] = std::clamp<uint64_t>(_tile_sizes[axis], 1, _image_sizes[axis]);
    }
}

void FitsTiles::check(const InputFile &file, fitsfile *fits, uint64_t first_pixel, uint64_t last_pixel)
{
    _is_checked.resize(static_cast<size_t>(fits->Fptr->numrows));
    const uint64_t last = tile_of(last_pixel);
    for (uint64_t tile = tile_of(first_pixel); tile <= last; ++tile)
    {
        const auto index = static_cast<size_t>(tile);
        if (tile >= _is_checked.size() || (!_is_checked[index] && !is_whole_tile(fits, tile, pixels_in(tile))))
        {
            fail_at_tile(file, tile);
        }
        _is_checked[index] = true;
    }
}

uint64_t FitsTiles::tiles_along(size_t axis) const
{
    return (_image_sizes[axis] - 1) / _tile_sizes[axis] + 1;
}

uint64_t FitsTiles::tile_of(uint64_t pixel) const
{
    uint64_t tile = 0;
    uint64_t stride = 1;
    for (size_t axis = 0; axis < _image_sizes.size(); ++axis)
    {
        tile += pixel % _image_sizes[axis] / _tile_sizes[axis] * stride;
        pixel /= _image_sizes[axis];
        stride *= tiles_along(axis);
    }
    return tile;
}

FitsTiles::Run FitsTiles::run_from(uint64_t pixel) const
{
    Run run{tile_of(pixel), 0, 0};
    uint64_t stride = 1;
    for (size_t axis = 0; axis < _image_sizes.size(); ++axis)
    {
        const uint64_t place = pixel % _image_sizes[axis];
        const uint64_t inside = place % _tile_sizes[axis];
        const uint64_t size = std::min(_tile_sizes[axis], _image_sizes[axis] - (place - inside));
        run.offset += inside * stride;
        run.count = axis == 0 ? size - inside : run.count;
        stride *= size;
        pixel /= _image_sizes[axis];
    }
    return run;
}

uint64_t FitsTiles::pixels_in(uint64_t tile) const
{
    uint64_t pixels = 1;
    for (size_t axis = 0; axis < _image_sizes.size(); ++axis)
    {
        const uint64_t start = tile % tiles_along(axis) * _tile_sizes[axis];
        pixels *= std::min(_tile_sizes[axis], _image_sizes[axis] - start);
        tile /= tiles_along(axis);
    }
    return pixels;
}
} // namespace clstat::io

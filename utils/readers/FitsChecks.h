#pragma once

#include "utils/InputFile.h"

#include <fitsio.h>

#include <cstdint>
#include <vector>

// CFITSIO trusts these parts of a compressed image, and crashes where they are damaged. Each check throws a FileError.
namespace clstat::io
{
[[noreturn]] void fail_at_tile(const InputFile &file, uint64_t tile);

/** That every array of the current header's table lies inside its heap. */
void check_fits_heap(const InputFile &file, fitsfile *fits, uint64_t heap_size);

/** The tiles of an image. Each is checked once, when it is first needed. */
class FitsTiles
{
public:
    /** The sizes are in the order of FITS, the fastest axis first. */
    FitsTiles(std::vector<uint64_t> image_sizes, std::vector<uint64_t> tile_sizes);

    /** The tiles of the box with these pixels at its corners. The image's header must be the current one. */
    void check(const InputFile &file, fitsfile *fits, uint64_t first_pixel, uint64_t last_pixel);

    /** A pixel's tile and its place there, and how many pixels of its row follow one another from it on. */
    struct Run
    {
        uint64_t tile;
        uint64_t offset;
        uint64_t count;
    };
    Run run_from(uint64_t pixel) const;

    /** Tiles at the far edges are smaller. */
    uint64_t pixels_in(uint64_t tile) const;

private:
    uint64_t tiles_along(size_t axis) const;
    uint64_t tile_of(uint64_t pixel) const;

    std::vector<uint64_t> _image_sizes;
    std::vector<uint64_t> _tile_sizes;
    std::vector<bool> _is_checked;
};
} // namespace clstat::io

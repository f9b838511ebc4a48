#include "tools/clstat/input/TurnedFrame.h"

#include "tools/clstat/Strided.h"

#include <algorithm>
#include <array>
#include <vector>

namespace clstat::cli
{
namespace
{
constexpr size_t block_bytes = size_t{8} << 20U;
// A frame of 4K video in RGB.
constexpr uint64_t most_in_memory = uint64_t{32} << 20U;

/** The stored rows and columns are first put in reverse order, and then exchanged. */
struct Turn
{
    bool reverses_rows;
    bool reverses_columns;
    bool transposes;
    const char *text;
};

const Turn &turn_of(io::Orientation orientation)
{
    static constexpr std::array<Turn, 8> turns{{{false, false, false, "leaving it as it is"},
                                                {false, true, false, "mirroring it left to right"},
                                                {true, true, false, "turning it 180 degrees"},
                                                {true, false, false, "mirroring it top to bottom"},
                                                {false, false, true, "mirroring it along its main diagonal"},
                                                {true, false, true, "turning it 90 degrees clockwise"},
                                                {true, true, true, "mirroring it along its other diagonal"},
                                                {false, true, true, "turning it 90 degrees counterclockwise"}}};
    return turns.at(static_cast<size_t>(orientation) - 1);
}
} // namespace

TurnedFrame::TurnedFrame(const std::string &name, io::Orientation orientation, size_t width, size_t height,
                         size_t pixel_bytes, const ReadRows &read_stored)
    : _row_bytes((turn_of(orientation).transposes ? height : width) * pixel_bytes),
      _pixels(name, uint64_t{width} * height * pixel_bytes, most_in_memory)
{
    const Turn &turn = turn_of(orientation);
    const size_t stored_bytes = width * pixel_bytes;
    const size_t most_rows = std::clamp<size_t>(block_bytes / stored_bytes, 1, height);
    std::vector<uint8_t> stored(most_rows * stored_bytes);
    std::vector<uint8_t> block(stored.size());
    for (size_t top = 0; top < height; top += most_rows)
    {
        const size_t rows = std::min(most_rows, height - top);
        read_stored({top, rows}, stored.data());
        // The bytes in the turned block from one stored column to the next, and from one stored row.
        const size_t across = turn.transposes ? rows * pixel_bytes : pixel_bytes;
        const size_t down = turn.transposes ? pixel_bytes : stored_bytes;
        for (size_t y = 0; y < rows; ++y)
        {
            const size_t start =
                (turn.reverses_rows ? rows - 1 - y : y) * down + (turn.reverses_columns ? width - 1 : 0) * across;
            copy_strided(&stored[y * stored_bytes], static_cast<ptrdiff_t>(pixel_bytes), &block[start],
                         static_cast<ptrdiff_t>(across) * (turn.reverses_columns ? -1 : 1), width, pixel_bytes);
        }
        const uint64_t offset = uint64_t{turn.reverses_rows ? height - top - rows : top} * down;
        const size_t runs = turn.transposes && rows < height ? width : 1;
        const size_t run_bytes = rows * stored_bytes / runs;
        for (size_t run = 0; run < runs; ++run)
        {
            _pixels.write(offset + uint64_t{run} * _row_bytes, &block[run * run_bytes], run_bytes);
        }
    }
}

void TurnedFrame::read(io::Span rows, uint8_t *destination) const
{
    _pixels.read(uint64_t{rows.first} * _row_bytes, destination, rows.count * _row_bytes);
}

std::string turn_text(io::Orientation orientation)
{
    return turn_of(orientation).text;
}
} // namespace clstat::cli

#pragma once

#include "utils/ImageReader.h"
#include "utils/ScratchFile.h"

#include <functional>
#include <string>

namespace clstat::cli
{
/** A frame the way up that a viewer shows it. Any row of that may need all the stored rows, so it is turned whole. */
class TurnedFrame
{
public:
    using ReadRows = std::function<void(io::Span rows, uint8_t *destination)>;

    /** @p width and @p height are as stored. Messages are about the file called @p name. */
    TurnedFrame(const std::string &name, io::Orientation orientation, size_t width, size_t height, size_t pixel_bytes,
                const ReadRows &read_stored);

    void read(io::Span rows, uint8_t *destination) const;

private:
    size_t _row_bytes;
    io::ScratchFile _pixels;
};

/** What brings a stored picture upright, as "turning it 90 degrees clockwise". */
std::string turn_text(io::Orientation orientation);
} // namespace clstat::cli

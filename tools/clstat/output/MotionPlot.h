#pragma once

#include "arm_compute/core/PatchSearchInfo.h"
#include "utils/ImageReader.h"

#include <cstdint>
#include <string>

namespace clstat::cli
{
/** A search's result, with the frame that its queries are in. */
struct MatchedFrame
{
    io::ImageLayout layout;
    const uint8_t *pixels;
    size_t frame;
    arm_compute::PatchSearchInfo search;
    /** Dense: rows, columns, neighbours, and frame, y and x. */
    const int32_t *positions;
    size_t rows;
    size_t columns;
    size_t neighbours;
};

/** Throws a FileError unless @p path ends in .png or .svg, and could be written without harm to @p inputs. */
void check_plot_path(const std::string &path, const std::vector<std::string> &inputs);

/** Draws arrows of the motion to the next frame over the dimmed frame. The hue shows their direction. */
void plot_motion(const std::string &path, const MatchedFrame &matched);
} // namespace clstat::cli

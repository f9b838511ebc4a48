#pragma once

#include "arm_compute/core/TensorInfo.h"

#include <array>

namespace arm_compute
{
inline namespace clstat_v1
{
/** The colours of a Bayer frame's first two samples in each of its first two rows. */
enum class BayerOrder
{
    RGGB,
    BGGR,
    GRBG,
    GBRG
};

/** Where R lies in a quad, counted row by row. The orders are mirror images of RGGB, so channel c lies at c ^ this. */
constexpr size_t place_of_red(BayerOrder order)
{
    return std::array<size_t, 4>{0, 3, 1, 2}.at(static_cast<size_t>(order));
}

/** How a sensor stores a Bayer frame. */
struct BayerFormat
{
    BayerOrder order{BayerOrder::RGGB};
    /** From 8 to 16. Unless they are packed, samples of more than 8 lie in the low bits of a U16. */
    unsigned int bits{10};
    /** MIPI CSI-2's RAW10, with 4 samples in 5 bytes, or its RAW12, with 2 in 3. */
    bool packed{false};
};

/** Describes a sensor's buffer of @p width by @p height samples: as U8 bytes if they are packed or have 8 bits, and
 *  else as U16. @p stride is the bytes from row to row; 0 means that there is no gap. Throws for what cannot be.
 */
TensorInfo bayer_frame(const BayerFormat &format, size_t width, size_t height, size_t stride = 0);

enum class YuvFormat
{
    NV12, /**< A plane of Y, and then one of U and V in turn, with half the width and height. */
    YUYV  /**< Y, U, Y and V for each two pixels. */
};

/** One component of a YUV frame. */
enum class YuvPart
{
    Y,
    U,
    V
};

/** Describes a component where it lies in the frame's buffer, as a U8 image that any function takes. U and V have half
 *  the width, and in NV12 half the height. @p stride is as above, and holds for both planes of NV12. Its second plane
 *  starts at @p chroma_offset bytes; 0 means right after the first.
 */
TensorInfo yuv_view(YuvFormat format, YuvPart part, size_t width, size_t height, size_t stride = 0,
                    size_t chroma_offset = 0);
} // namespace clstat_v1
} // namespace arm_compute

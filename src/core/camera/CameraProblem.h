#pragma once

#include "arm_compute/core/CameraStatistics.h"
#include "src/core/statistics/Tiles.h"

namespace arm_compute
{
inline namespace clstat_v1
{
Status validate_format(const BayerFormat &format);

/** @p luma may be null, or have no shape yet. */
Status validate_camera(const ITensorInfo *input, const ITensorInfo *luma, const CameraStatisticsInfo &info);

/** The pixels of a valid input, as an image of @p type. */
TensorInfo pixels_of(const ITensorInfo &input, const CameraStatisticsInfo &info, DataType type);

/** A valid request, and where its totals lie. */
struct CameraResult::Format
{
    Format(const ITensorInfo &input, const CameraStatisticsInfo &request);

    /** Where one of the caller's channels lies in memory, and the reverse. */
    size_t stored_channel(size_t channel) const;

    CameraStatisticsInfo info;
    size_t width;
    size_t height;
    size_t channels;
    unsigned int bits;
    Tiles tiles;
    /** In the order of memory. */
    std::array<uint32_t, 4> weights{};
    /** In 32-bit words, after the most zones that any region can have. */
    size_t histogram_at{0};
    size_t rows_at{0};
    /** All totals, in 64-bit words. */
    size_t words{0};
};

using CameraProblem = CameraResult::Format;
} // namespace clstat_v1
} // namespace arm_compute

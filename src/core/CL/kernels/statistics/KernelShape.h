#pragma once

#include "src/core/CL/kernels/statistics/StatisticsTuning.h"
#include "src/core/statistics/StatisticsProblem.h"

#include <cstddef>

namespace arm_compute
{
inline namespace clstat_v1
{
/** What limits the pixels that one work-item takes, beside the tuning. */
enum class ItemLimits
{
    Sums, /**< The accumulators of cl_kernels/statistics/accumulate.h. */
    None
};

/** How a work-item sums floats: the files window_in_*.h in cl_kernels/statistics. */
enum class FloatSums
{
    InLimbs,
    InDoubles,
    InFloats
};

/** The part of a tuning that is compiled into a kernel. It does not depend on any image's size. */
struct KernelShape
{
    /** Throws if the totals do not fit the device's local memory. */
    KernelShape(const StatisticsProblem &problem, const CLDeviceDescription &device, const StatisticsTuning &tuning,
                ItemLimits limits);

    /** The fewest pixels that fill whole 16-byte vectors. */
    static size_t vector_pixels(size_t pixel_bytes);

    /** See cl_kernels/statistics/block.h. */
    bool short_blocks;
    size_t block_pixels;
    /** 1, or the number of lanes if each has groups of its own: see cl_kernels/statistics/record.h. */
    size_t lane_groups{1};
    size_t digit_copies{1};
    FloatSums float_sums;
    size_t group_size;
    unsigned groups_per_unit;
    bool prefetches{true};
    /** The most for a work-item; 0 leaves that to the compiler. */
    unsigned registers{0};
};
} // namespace clstat_v1
} // namespace arm_compute

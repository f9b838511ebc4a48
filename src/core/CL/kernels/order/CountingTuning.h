#pragma once

#include "arm_compute/core/CL/CLCompileContext.h"
#include "src/core/CL/kernels/statistics/StatisticsTuning.h"
#include "src/core/statistics/StatisticsProblem.h"

#include <cstddef>

namespace arm_compute
{
inline namespace clstat_v1
{
/** How the kernels that count in local memory, for histograms and selection, use a device. No value changes a result.
 */
struct CountingTuning
{
    /** Its local_bytes are for the counters. */
    StatisticsTuning walk;
    /** Copies of each counter, where they fit: a power of two. */
    unsigned max_copies;
    /** A launch of up to so many groups narrows a selection's searches itself, which every group has to repeat. */
    unsigned max_narrowing_groups;
    /** Local memory is no quicker than global memory, so it is not worth a second pass over the pixels. */
    bool has_slow_local_memory{false};

    /** See cl_kernels/shared/shortlist.h. */
    struct Shortlists
    {
        /** One is made if it spares the later passes so many values. */
        uint64_t least_spared_values{UINT64_MAX};
        unsigned sublists{1};
        unsigned least_samples{8192};
        unsigned most_samples{131072};
        /** How far a bracket reaches, in standard errors of the sample. 1 in 2,000 then misses, at most. */
        float margin{3.5F};
    } shortlists{};

    /** Those of a kernel built on cl_kernels/order/counters.h. */
    CLBuildOptions build_options(const StatisticsProblem &problem, const CLDeviceDescription &device) const;

    /** The counters that a group has room for, beside @p other_bytes of local memory. Throws if they are too few. */
    size_t capacity(const CLDeviceDescription &device, size_t other_bytes) const;

    /** Whether so many @p counters are kept in global memory, with -DGLOBAL_COUNTERS. */
    bool counts_globally(const CLDeviceDescription &device, size_t counters) const;

    /** For a pass that mostly reads a shortlist or nothing, where idle groups would cost more than the work. */
    static StatisticsTuning listed_walk(StatisticsTuning walk);

    /** The walk for groups that each clear and add up @p counters, which needs so many values to be worthwhile. */
    StatisticsTuning walk_for(size_t counters, size_t element_bytes) const;

    /** The copies to keep of each of @p counters, for a group that reads @p values in all. */
    unsigned copies(size_t counters, size_t capacity, uint64_t values) const;
};

/** The row of the tuning table for @p device, with any values that were tuned for it. */
CountingTuning default_counting_tuning(const CLDeviceDescription &device);
} // namespace clstat_v1
} // namespace arm_compute

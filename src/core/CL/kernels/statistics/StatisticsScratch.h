#pragma once

#include "arm_compute/core/CL/OpenCL.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** The memory that the statistics kernels work on. It is one buffer, since each buffer argument slows a launch. */
struct StatisticsScratch
{
    /** Offsets in 64-bit words, as Places in cl_kernels/statistics/record.h. */
    struct Places
    {
        cl_ulong totals{0};      /**< A record for each image; zero before a run. */
        cl_ulong next_totals{0}; /**< As large; a run leaves it zero. */
        cl_ulong tickets{0};     /**< With coherent memory, a word for each image; zero before and after a run. */
        cl_ulong table{0};       /**< LaunchPlan::table_words(). */
    };

    cl::Buffer buffer;
    Places places;
    cl::Buffer piece_starts; /**< Null without labels. */
};
} // namespace clstat_v1
} // namespace arm_compute

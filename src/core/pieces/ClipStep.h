#pragma once

#include "arm_compute/core/SigmaClipInfo.h"
#include "src/core/statistics/ElementOrder.h"
#include "src/core/statistics/ExactTotals.h"

#include <cstdint>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
struct ClipBounds
{
    ValueRange bounds;
    /** The orders that they keep. */
    OrderRange limits;
};

/** One iteration of sigma clipping, with the bits that cl_kernels/clip_step.cl gives.
 *
 * @param sums   Of the values that are left, of which there must be some.
 * @param ranked Their record for the RankLayout of a ClipProblem. Only a median or a MAD needs it.
 */
ClipBounds clip_step(const SigmaClipInfo &info, DataType type, const ExactTotals &sums,
                     const std::vector<int64_t> &ranked);
} // namespace clstat_v1
} // namespace arm_compute

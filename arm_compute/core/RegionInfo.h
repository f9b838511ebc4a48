#pragma once

#include "arm_compute/core/QuantilesInfo.h"
#include "arm_compute/core/StatisticsInfo.h"

#include <cstddef>
#include <optional>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
class ICLTensor;
class ITensorInfo;

/** Rings of equal width about a centre. Pixel (x, y) lies at those coordinates, and the centre may lie anywhere. */
struct Rings
{
    double x{0};
    double y{0};
    size_t count{1};

    /** The outer edge of the last ring, which belongs to it. By default, the distance of the farthest pixel. */
    std::optional<double> radius{};
};

/** Options of CLRegionStatistics without clipping. A `region` is refused: label the pixels outside it -1. */
struct RegionStatisticsInfo : ReductionScope
{
    /** The deviation divides by `count - ddof`, and is NaN unless that is positive. */
    unsigned int ddof{0};

    /** For the output of that name: each from 0 to 1. */
    std::vector<double> quantiles{};
    QuantileMethod method{QuantileMethod::Linear};
};

/** Outputs of CLRegionStatistics, of the types and accuracy that they have along axes. Each is optional.
 *
 * An output has the input's channels, and the regions along dimension 0, followed by the dimensions of a batch.
 * configure() fills in the info of one that has none. As along axes, integers may have their Real outputs as F64.
 */
template <typename Tensor>
struct BasicRegionOutputs
{
    Tensor *count{nullptr};
    Tensor *sum{nullptr};
    Tensor *mean{nullptr};
    Tensor *stddev{nullptr};
    Tensor *min{nullptr};
    Tensor *max{nullptr};
    Tensor *median{nullptr};

    /** Only without clipping. It has one more dimension, the last, for the quantiles. */
    Tensor *quantiles{nullptr};

    // Only with clipping: the last bounds, and a U8 mask of the input's shape that is 1 where a value was rejected.
    Tensor *lower{nullptr};
    Tensor *upper{nullptr};
    Tensor *rejected{nullptr};
};

using RegionOutputs = BasicRegionOutputs<ICLTensor>;
using RegionOutputInfos = BasicRegionOutputs<const ITensorInfo>;
} // namespace clstat_v1
} // namespace arm_compute

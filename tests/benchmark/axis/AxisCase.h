#pragma once

#include "arm_compute/core/Selection.h"
#include "arm_compute/core/SigmaClipInfo.h"
#include "arm_compute/core/TensorShape.h"
#include "tests/benchmark/Distribution.h"
#include "tests/benchmark/Json.h"

#include <map>
#include <string>

namespace arm_compute::test
{
enum class LineTask
{
    MeanStdDev,
    Median,
    Clip,     /**< 3 sigma and 5 iterations, for the mean and the deviation of what is left. */
    Quantiles /**< 0.01 and 0.99, of normal values. */
};

/** In place of a dimension: all but the channels of an NCHW tensor. */
constexpr size_t within_channels = 3;

/** One piece of work on every line along one dimension of a dense tensor. */
struct AxisCase
{
    LineTask task{LineTask::MeanStdDev};
    DataType type{DataType::F32};
    Distribution distribution{Distribution::Noisy};
    TensorShape shape{};
    size_t axis{0};
    ClipCenter center{ClipCenter::Mean};
    ClipSpread spread{ClipSpread::StdDev};
    /** Clipping also gives the median of what is left. */
    bool with_median{false};
    /** Half of the values are selected. */
    bool masked{false};

    size_t length() const
    {
        return axis == within_channels ? shape.total_size() / shape[2] : shape[axis];
    }
};

/** The range in which the average over all lines of each quantity of a right answer lies.
 *
 * The quantities are "mean", "median", "stddev" and its square, "variance", and "squared_quantiles".
 */
std::map<std::string, ValueRange> plausible_averages(const AxisCase &axis_case);

/** Such as "stack_clip/F32/2048x2048x32/median_mad". */
std::string name_of(const AxisCase &axis_case);

/** The case as peers' scripts read it. */
JsonObject definition_of(const AxisCase &axis_case);
} // namespace arm_compute::test

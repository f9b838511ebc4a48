#include "tests/benchmark/axis/AxisCase.h"

#include <array>
#include <cmath>
#include <vector>

namespace arm_compute::test
{
namespace
{
std::string task_name(LineTask task)
{
    return std::array{"mean_stddev", "median", "clip", "quantiles"}.at(static_cast<size_t>(task));
}

std::string center_name(ClipCenter center)
{
    return center == ClipCenter::Mean ? "mean" : "median";
}

std::string spread_name(ClipSpread spread)
{
    return spread == ClipSpread::StdDev ? "std" : "mad";
}

ValueRange around(double centre, double error)
{
    return {centre - error, centre + error};
}
} // namespace

std::map<std::string, ValueRange> plausible_averages(const AxisCase &axis_case)
{
    const Population population = population_of(axis_case.distribution, axis_case.type);
    const bool has_outliers = axis_case.distribution != Distribution::Uniform;
    const double selected = axis_case.masked ? 0.5 : 1;
    const double six_errors = 6 / std::sqrt(static_cast<double>(axis_case.shape.total_size()) * selected);

    if (axis_case.task == LineTask::Quantiles)
    {
        return {{"squared_quantiles", around(2.32635 * 2.32635, 20 * six_errors)}};
    }

    // This admits the lower of two middle values, which PyTorch takes, and not the mean of 1005.
    const ValueRange median =
        has_outliers ? around(1000, 1) : around(population.mean, 2 * population.stddev * six_errors + 1);
    if (axis_case.task == LineTask::Median)
    {
        return {{"median", median}};
    }

    std::map<std::string, ValueRange> ranges;
    // No value among ten or fewer is more than 3 deviations from their mean.
    if (axis_case.task == LineTask::Clip && has_outliers && axis_case.length() > 10)
    {
        // Two outliers among 16 values hide each other. That adds 0.7 to the average mean and 1.7 to the deviation.
        ranges = {{"mean", {999.5, 1001.5}}, {"stddev", {8, 13}}};
    }
    else
    {
        // Clipping finds nothing to reject in uniform values. The outliers' kurtosis is below 100.
        const auto length = static_cast<double>(axis_case.length()) * selected;
        const double variance = population.stddev * population.stddev * (length - 1) / length;
        ranges = {{"mean", around(population.mean, population.stddev * (six_errors + 1e-3))},
                  {"variance", around(variance, variance * (10 * six_errors + 1e-3))}};
    }
    if (axis_case.with_median)
    {
        ranges["median"] = median;
    }
    return ranges;
}

std::string name_of(const AxisCase &axis_case)
{
    std::string name = std::array{"row_", "column_", "stack_", "channel_"}.at(axis_case.axis) +
                       task_name(axis_case.task) + "/" + string_from_data_type(axis_case.type);
    for (size_t dimension = 0; dimension < axis_case.shape.num_dimensions(); ++dimension)
    {
        name += (dimension == 0 ? "/" : "x") + std::to_string(axis_case.shape[dimension]);
    }
    if (axis_case.distribution == Distribution::NoisyCounts)
    {
        name += "/noisy";
    }
    if (axis_case.center != ClipCenter::Mean || axis_case.spread != ClipSpread::StdDev)
    {
        name += "/" + center_name(axis_case.center) + "_" + spread_name(axis_case.spread);
    }
    return name + (axis_case.with_median ? "/with_median" : "") + (axis_case.masked ? "/masked" : "");
}

JsonObject definition_of(const AxisCase &axis_case)
{
    JsonObject plausible;
    for (const auto &[quantity, range] : plausible_averages(axis_case))
    {
        // pyFAI's runner brings back the means alone, and they show whether it clipped.
        if (quantity != "stddev")
        {
            plausible.add(quantity, std::vector{range.lower, range.upper});
        }
    }
    return JsonObject()
        .add("family", std::string("axis"))
        .add("task", task_name(axis_case.task))
        .add("type", string_from_data_type(axis_case.type))
        .add("distribution", population_of(axis_case.distribution, axis_case.type).name)
        .add("shape", std::vector{axis_case.shape[2], axis_case.shape[1], axis_case.shape[0]})
        .add("axis", axis_case.axis == within_channels ? 2 : 2 - axis_case.axis)
        .add("center", center_name(axis_case.center))
        .add("spread", spread_name(axis_case.spread))
        .add("masked", axis_case.masked)
        .add("plausible", plausible);
}
} // namespace arm_compute::test

#include "tests/benchmark/whole_image/ImageCase.h"

#include <cmath>
#include <sstream>
#include <stdexcept>

namespace arm_compute::test
{
namespace
{
constexpr double sigmas = 6;
/** Room for peers that add in single precision, as a share of the deviation. */
constexpr double rounding = 0.005;
/** A bound for all the distributions; that of the whole range is the largest, at about 175. */
constexpr double kurtosis = 200;

std::string operation_name(Operation operation)
{
    switch (operation)
    {
        case Operation::All:
            return "all";
        case Operation::MinMax:
            return "min_max";
        case Operation::L2Difference:
            return "l2_difference";
        case Operation::InfDifference:
            return "inf_difference";
        case Operation::MeanStdDev:
            break;
    }
    return "mean_stddev";
}

ValueRange around(double centre, double radius)
{
    return {centre - radius, centre + radius};
}
} // namespace

std::map<std::string, ValueRange> plausible_ranges(const ImageCase &image_case)
{
    const Population population = population_of(image_case.distribution, image_case.type);
    const double mean = population.mean;
    const double stddev = population.stddev;
    const double selected = population.finite_share * (image_case.masked ? 0.5 : 1.0);
    const size_t pooled_channels = image_case.is_difference() ? image_case.channels : 1;
    const double count = static_cast<double>(image_case.pixels() * pooled_channels) * selected;
    const double spread_error = sigmas * std::sqrt(kurtosis / 4 / count) + rounding;

    std::map<std::string, ValueRange> ranges{{"count", around(count, sigmas * std::sqrt(count * (1 - selected)))}};
    if (image_case.operation == Operation::MeanStdDev || image_case.operation == Operation::All)
    {
        ranges["mean"] = around(mean, stddev * (sigmas / std::sqrt(count) + rounding));
        ranges["stddev"] = around(stddev, stddev * spread_error);
    }
    if (image_case.operation == Operation::MinMax || image_case.operation == Operation::All)
    {
        ranges["min"] = {population.lowest, mean - stddev / 2};
        ranges["max"] = {mean + stddev, population.highest};
    }
    if (image_case.operation == Operation::L2Difference)
    {
        const double norm = stddev * std::sqrt(2 * count);
        ranges["norm"] = around(norm, norm * spread_error);
    }
    if (image_case.operation == Operation::InfDifference)
    {
        ranges["norm"] = {3 * stddev, population.highest - population.lowest};
    }
    return ranges;
}

void check_plausible(const ImageCase &image_case, const std::string &author, const Answer &answer)
{
    for (const auto &[quantity, range] : plausible_ranges(image_case))
    {
        const double value = answer.at(quantity);
        if (std::isnan(value) || value < range.lower || value > range.upper)
        {
            std::ostringstream message;
            message.precision(10);
            message << author << " gives a " << quantity << " of " << value << "; it should lie between " << range.lower
                    << " and " << range.upper;
            throw std::runtime_error(message.str());
        }
    }
}

std::string name_of(const ImageCase &image_case)
{
    std::ostringstream name;
    name << operation_name(image_case.operation) << '/' << string_from_data_type(image_case.type) << 'x'
         << image_case.channels << '/' << image_case.width << 'x' << image_case.height;
    if (image_case.images > 1)
    {
        name << "/batch" << image_case.images;
    }
    if (image_case.distribution != Distribution::Uniform && image_case.distribution != Distribution::Noisy)
    {
        name << '/' << population_of(image_case.distribution, image_case.type).name;
    }
    name << (image_case.stride != image_case.width ? "/strided" : "") << (image_case.region ? "/region" : "")
         << (image_case.masked ? "/masked" : "");
    return name.str();
}

JsonObject definition_of(const ImageCase &image_case)
{
    JsonObject plausible;
    for (const auto &[quantity, range] : plausible_ranges(image_case))
    {
        plausible.add(quantity, std::vector{range.lower, range.upper});
    }
    const ImageRegion region = image_case.region.value_or(ImageRegion{0, 0, image_case.width, image_case.height});
    return JsonObject()
        .add("family", std::string("whole_image"))
        .add("operation", operation_name(image_case.operation))
        .add("type", string_from_data_type(image_case.type))
        .add("channels", image_case.channels)
        .add("height", image_case.height)
        .add("stride", image_case.stride)
        .add("images", image_case.images)
        .add("region", std::vector{region.x, region.y, region.width, region.height})
        .add("distribution", population_of(image_case.distribution, image_case.type).name)
        .add("masked", image_case.masked)
        .add("plausible", plausible);
}
} // namespace arm_compute::test

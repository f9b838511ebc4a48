#include "tools/clstat/usage/OptionValues.h"

#include "arm_compute/core/HistogramInfo.h"
#include "arm_compute/runtime/CL/CLRegions.h"
#include "tools/clstat/input/AxisNames.h"
#include "utils/Words.h"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <optional>
#include <vector>

namespace clstat::cli
{
namespace
{
using io::split;
using io::to_integer;

std::optional<double> to_double(const std::string &text)
{
    char *end = nullptr;
    errno = 0;
    const double value = std::strtod(text.c_str(), &end);
    // Subnormal results raise ERANGE too, and are welcome.
    const bool out_of_range = errno == ERANGE && (value == 0 || std::isinf(value));
    return !text.empty() && *end == '\0' && !out_of_range ? std::optional<double>(value) : std::nullopt;
}

void require(bool condition, const char *needed)
{
    if (!condition)
    {
        throw BadValue(needed);
    }
}

template <typename T>
T required(const std::optional<T> &value, const char *needed)
{
    require(value.has_value(), needed);
    return *value;
}

/** Numbers with commas between them, each of which must be @p allowed. */
template <typename Allowed>
std::vector<double> to_list(const std::string &text, const char *needed, Allowed allowed)
{
    std::vector<double> numbers;
    for (const std::string &part : split(text, ','))
    {
        numbers.push_back(required(to_double(part), needed));
        require(std::isfinite(numbers.back()) && allowed(numbers.back()), needed);
    }
    return numbers;
}

template <typename Allowed>
arm_compute::PerFrame to_per_frame(const std::string &text, const char *needed, Allowed allowed)
{
    return text == "median" ? arm_compute::PerFrame::median() : arm_compute::PerFrame(to_list(text, needed, allowed));
}

/** The enumerator that has the place of @p text among @p names. */
template <typename Enum>
Enum to_enum(const std::string &text, const std::vector<std::string> &names)
{
    std::string needed = "one of " + names.front();
    std::for_each(names.begin() + 1, names.end(), [&needed](const std::string &name) { needed += ", " + name; });
    const auto found = std::find(names.begin(), names.end(), text);
    require(found != names.end(), needed.c_str());
    return static_cast<Enum>(found - names.begin());
}
} // namespace

double parse_number(const std::string &text)
{
    return required(to_double(text), "a number within float64's range, inf or nan");
}

double parse_positive_number(const std::string &text)
{
    const char *const needed = "a finite number above 0";
    const double value = required(to_double(text), needed);
    require(value > 0 && std::isfinite(value), needed);
    return value;
}

unsigned int parse_count(const std::string &text)
{
    return required(to_integer<unsigned int>(text), "a whole number from 0 to 4294967295");
}

double parse_non_negative_number(const std::string &text)
{
    const char *const needed = "a finite number of at least 0";
    const double value = required(to_double(text), needed);
    require(value >= 0 && std::isfinite(value), needed);
    return value;
}

std::function<unsigned int(const std::string &)> count_up_to(unsigned int most)
{
    return [most](const std::string &text)
    {
        const unsigned int value = to_integer<unsigned int>(text).value_or(0);
        require(value >= 1 && value <= most, ("a whole number from 1 to " + std::to_string(most)).c_str());
        return value;
    };
}

bool parse_either(const std::string &text, const std::string &first, const std::string &second)
{
    require(text == first || text == second, (first + " or " + second).c_str());
    return text == second;
}

arm_compute::ValueRange parse_range(const std::string &text)
{
    const char *const needed = "LO,HI: two numbers with LO <= HI, such as 0,4095 or -5,inf";
    const std::vector<std::string> parts = split(text, ',');
    require(parts.size() == 2, needed);
    const arm_compute::ValueRange range{required(to_double(parts[0]), needed), required(to_double(parts[1]), needed)};
    require(range.lower <= range.upper, needed);
    return range;
}

arm_compute::ValueRange parse_bin_range(const std::string &text)
{
    const char *const needed = "LO,HI: two finite numbers with LO < HI, such as 0,256";
    const std::vector<std::string> parts = split(text, ',');
    require(parts.size() == 2, needed);
    const arm_compute::ValueRange range{required(to_double(parts[0]), needed), required(to_double(parts[1]), needed)};
    require(range.lower < range.upper && std::isfinite(range.lower) && std::isfinite(range.upper), needed);
    return range;
}

size_t parse_bins(const std::string &text)
{
    return count_up_to(arm_compute::HistogramInfo::max_bins)(text);
}

std::vector<double> parse_percentiles(const std::string &text)
{
    return to_list(text, "numbers from 0 to 100 with commas between them, such as 1,50,99",
                   [](double number) { return number >= 0 && number <= 100; });
}

arm_compute::TileGrid parse_grid(const std::string &text)
{
    const char *const needed = "COLUMNS,ROWS: two whole numbers of at least 1";
    const std::vector<std::string> parts = split(text, ',');
    require(parts.size() == 2, needed);
    const arm_compute::TileGrid grid{required(to_integer<size_t>(parts[0]), needed),
                                     required(to_integer<size_t>(parts[1]), needed)};
    require(grid.columns > 0 && grid.rows > 0, needed);
    return grid;
}

arm_compute::Rings parse_rings(const std::string &text)
{
    const char *const needed = "CX,CY,N or CX,CY,N,RADIUS: a finite centre, 1 to 16777216 rings, and a radius above 0";
    const std::vector<std::string> parts = split(text, ',');
    require(parts.size() == 3 || parts.size() == 4, needed);
    const auto finite = [&](size_t index)
    {
        const double number = required(to_double(parts[index]), needed);
        require(std::isfinite(number), needed);
        return number;
    };
    const arm_compute::Rings rings{finite(0), finite(1), required(to_integer<size_t>(parts[2]), needed),
                                   parts.size() == 4 ? std::optional(finite(3)) : std::nullopt};
    require(rings.count > 0 && rings.count <= arm_compute::CLRegions::max_regions && rings.radius.value_or(1) > 0,
            needed);
    return rings;
}

arm_compute::ImageRegion parse_region(const std::string &text)
{
    const char *const needed = "X,Y,W,H: four whole numbers, none negative, with W and H at least 1";
    const std::vector<std::string> parts = split(text, ',');
    require(parts.size() == 4, needed);
    const auto part = [&](size_t index)
    {
        return required(to_integer<size_t>(parts[index]), needed);
    };
    const arm_compute::ImageRegion region{part(0), part(1), part(2), part(3)};
    require(region.width > 0 && region.height > 0, needed);
    return region;
}

FrameSlice parse_frames(const std::string &text)
{
    const char *const needed = "N or A:B:STEP: whole numbers with STEP at least 1, such as 3, 0:10 or ::2";
    std::vector<std::string> parts = split(text, ':');
    require(parts.size() <= 3, needed);
    const auto part = [&](size_t index) -> std::optional<int64_t>
    {
        if (parts[index].empty())
        {
            return std::nullopt;
        }
        return required(to_integer<int64_t>(parts[index]), needed);
    };
    if (parts.size() == 1)
    {
        const int64_t frame = required(part(0), needed);
        const bool open_ended = frame == -1 || frame == std::numeric_limits<int64_t>::max();
        return {frame, open_ended ? std::nullopt : std::optional<int64_t>(frame + 1), 1};
    }
    parts.resize(3);
    const FrameSlice slice{part(0), part(1), part(2).value_or(1)};
    require(slice.step > 0, needed);
    return slice;
}

arm_compute::NanPolicy parse_nan_policy(const std::string &text)
{
    require(text == "propagate" || text == "omit", "propagate or omit");
    return text == "omit" ? arm_compute::NanPolicy::Omit : arm_compute::NanPolicy::Propagate;
}

io::AxisOrder parse_axis_order(const std::string &text)
{
    require(text == "hwc" || text == "chw" || text == "thw", "hwc, chw or thw");
    return text == "thw" ? io::AxisOrder::FramesFirst
                         : (text == "hwc" ? io::AxisOrder::ChannelsLast : io::AxisOrder::ChannelsFirst);
}

io::RawFormat parse_raw_format(const std::string &text)
{
    try
    {
        return io::RawFormat::parse(text);
    }
    catch (const std::invalid_argument &needed)
    {
        throw BadValue(needed.what());
    }
}

uint64_t parse_memory_size(const std::string &text)
{
    const char *const needed = "a size of at least 1 KiB, such as 512M, 1.5GiB or a number of bytes";
    const size_t unit_at = std::min(text.find_first_not_of("0123456789."), text.size());
    const std::string unit = io::lower_case(io::trimmed(text.substr(unit_at)));
    const size_t prefix = unit.empty() ? std::string::npos : std::string("kmgt").find(unit[0]);
    const std::string rest = unit.substr(prefix == std::string::npos ? 0 : 1);
    require(rest.empty() || rest == "b" || (rest == "ib" && prefix != std::string::npos), needed);
    const double bytes = std::ldexp(required(to_double(text.substr(0, unit_at)), needed),
                                    prefix == std::string::npos ? 0 : 10 * (static_cast<int>(prefix) + 1));
    require(bytes >= 1024 && bytes < 0x1p63, needed);
    return static_cast<uint64_t>(bytes);
}

AxisChoice parse_axes(const std::string &text)
{
    AxisChoice choice;
    for (const std::string &part : text == "all" ? std::vector<std::string>() : split(text, ','))
    {
        const size_t letter = part.size() == 1 ? axis_letters.find(part[0], 1) : std::string::npos;
        choice.axes.push_back(letter != std::string::npos
                                  ? AxisChoice::Entry(static_cast<io::AxisName>(letter))
                                  : required(to_integer<int>(part), "all, or axes such as 0, -1, 1,2, t, z, c or y,x"));
    }
    return choice;
}

ReduceOperation parse_reduce_operation(const std::string &text)
{
    return to_enum<ReduceOperation>(
        text, {"count", "sum", "mean", "stddev", "min", "max", "argmin", "argmax", "median", "mad", "quantile"});
}

std::vector<double> parse_quantiles(const std::string &text)
{
    return to_list(text, "numbers from 0 to 1, such as 0.9 or 0.25,0.75",
                   [](double number) { return number >= 0 && number <= 1; });
}

arm_compute::QuantileMethod parse_quantile_method(const std::string &text)
{
    return to_enum<arm_compute::QuantileMethod>(text, {"linear", "lower", "higher", "nearest"});
}

double parse_sigma(const std::string &text)
{
    const char *const needed = "a number of at least 0, or inf";
    const double sigma = required(to_double(text), needed);
    require(sigma >= 0, needed);
    return sigma;
}

std::optional<unsigned int> parse_iterations(const std::string &text)
{
    const std::optional<unsigned int> limit = to_integer<unsigned int>(text);
    require(text == "none" || limit.value_or(0) >= 1, "a whole number of at least 1, or none");
    return limit;
}

arm_compute::PerFrame parse_offsets(const std::string &text)
{
    return to_per_frame(text, "median, or a finite number for each frame, such as 10,-2.5,0",
                        [](double /*number*/) { return true; });
}

arm_compute::PerFrame parse_scales(const std::string &text)
{
    return to_per_frame(text, "median, or a finite number other than 0 for each frame, such as 30,30,60",
                        [](double number) { return number != 0; });
}

arm_compute::PerFrame parse_weights(const std::string &text)
{
    return to_per_frame(text, "median, or a finite number of at least 0 for each frame, such as 1,1,2",
                        [](double number) { return number >= 0; });
}
} // namespace clstat::cli

#include "tools/clstat/OptionValues.h"

#include "arm_compute/core/HistogramInfo.h"

#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <optional>
#include <vector>

namespace clstat::cli
{
namespace
{
/** The parts between separators, without the spaces around them. */
std::vector<std::string> split(const std::string &text, char separator)
{
    std::vector<std::string> parts(1);
    for (const char character : text)
    {
        if (character == separator)
        {
            parts.emplace_back();
        }
        else
        {
            parts.back() += character;
        }
    }
    for (std::string &part : parts)
    {
        part.erase(part.find_last_not_of(' ') + 1);
        part.erase(0, part.find_first_not_of(' '));
    }
    return parts;
}

template <typename T>
std::optional<T> to_integer(const std::string &text)
{
    T value{};
    const char *const last = text.data() + text.size();
    const auto [end, error] = std::from_chars(text.data(), last, value);
    return error == std::errc() && end == last ? std::optional<T>(value) : std::nullopt;
}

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
    const char *const needed = "numbers from 0 to 100 with commas between them, such as 1,50,99";
    std::vector<double> percentiles;
    for (const std::string &part : split(text, ','))
    {
        percentiles.push_back(required(to_double(part), needed));
        require(percentiles.back() >= 0 && percentiles.back() <= 100, needed);
    }
    return percentiles;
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
    require(text == "hwc" || text == "thw", "hwc or thw");
    return text == "hwc" ? io::AxisOrder::ChannelsLast : io::AxisOrder::FramesFirst;
}
} // namespace clstat::cli

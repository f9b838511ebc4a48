#pragma once

#include "python/binding/Results.h"
#include "python/binding/Runtime.h"

#include "arm_compute/core/AxisInfo.h"
#include "arm_compute/core/HistogramInfo.h"
#include "arm_compute/core/PatchSearchInfo.h"
#include "arm_compute/core/QuantilesInfo.h"
#include "arm_compute/core/SigmaClipInfo.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <string>
#include <type_traits>
#include <vector>

namespace arm_compute::python
{
template <typename T, typename Plain>
constexpr bool is_maybe = std::is_same_v<T, Plain> || std::is_same_v<T, std::optional<Plain>>;

/** What a Python value must be to become a T. */
template <typename T>
constexpr const char *description_of()
{
    if (is_maybe<T, unsigned int> || is_maybe<T, size_t>)
    {
        return "a whole number, neither negative nor huge";
    }
    if (is_maybe<T, bool>)
    {
        return "True or False";
    }
    return is_maybe<T, double> || is_maybe<T, float> ? "a number" : "a sequence of numbers";
}

/** A function's options, under the names that they have in Python. One that is absent keeps the library's default. */
class Options
{
public:
    explicit Options(nb::dict given) : _given(std::move(given))
    {
    }

    bool has(const char *name) const
    {
        return _given.contains(name) && !_given[name].is_none();
    }

    /** @p needed says what the option must be, if it is not a T. */
    template <typename T>
    void read(const char *name, T &value, const char *needed = description_of<T>()) const
    {
        if (_given.contains(name) && !nb::try_cast(_given[name], value))
        {
            refuse(name, needed);
        }
    }

    template <typename T>
    T get(const char *name, const char *needed = description_of<T>()) const
    {
        T value{};
        read(name, value, needed);
        return value;
    }

    /** @p words are in the order of the enumerators. */
    template <typename Enum>
    void choose(const char *name, std::initializer_list<const char *> words, Enum &value) const
    {
        if (!_given.contains(name))
        {
            return;
        }
        std::string listing;
        int index = 0;
        for (const char *word : words)
        {
            if (_given[name].equal(nb::str(word)))
            {
                value = static_cast<Enum>(index);
                return;
            }
            listing += (index++ == 0 ? "one of '" : ", '") + std::string(word) + "'";
        }
        refuse(name, listing);
    }

    std::optional<ValueRange> range(const char *name) const
    {
        const auto ends = get<std::optional<std::pair<double, double>>>(name, "two numbers: (lowest, highest)");
        return ends ? std::optional(ValueRange{ends->first, ends->second}) : std::nullopt;
    }

    ReductionAxes axes() const
    {
        return ReductionAxes(get<std::vector<int>>("axes"));
    }

    template <typename Info>
    Info with_selection(Info info) const
    {
        Selection &selection = info.selection;
        read("invert_mask", selection.invert_mask);
        read("ignore_value", selection.ignored_value);
        selection.valid_range = range("valid_range");
        choose("nan_policy", {"propagate", "omit"}, selection.nan_policy);
        return info;
    }

    HistogramInfo histogram() const
    {
        HistogramInfo info = with_selection(HistogramInfo());
        read("bins", info.bins);
        info.range = range("range");
        return info;
    }

    QuantilesInfo quantiles() const
    {
        QuantilesInfo info = with_selection(QuantilesInfo());
        read("q", info.quantiles);
        read("with_mad", info.with_mad);
        choose("method", {"linear", "lower", "higher", "nearest"}, info.method);
        return info;
    }

    OrderStatistic order_statistic() const
    {
        if (has("q"))
        {
            return OrderStatistic::Quantiles;
        }
        return has("with_mad") ? OrderStatistic::MAD : OrderStatistic::Median;
    }

    SigmaClipInfo clipping() const
    {
        SigmaClipInfo info = with_selection(SigmaClipInfo());
        read("sigma_lower", info.sigma_lower);
        read("sigma_upper", info.sigma_upper);
        read("max_iterations", info.max_iterations);
        choose("center", {"mean", "median"}, info.center);
        choose("spread", {"std", "mad"}, info.spread);
        choose("final_mask", {"cumulative", "last_bounds"}, info.final_mask);
        read("ddof", info.ddof);
        read("with_median", info.with_median);
        return info;
    }

    PerFrame per_frame(const char *name) const
    {
        if (!has(name))
        {
            return {};
        }
        if (_given[name].equal(nb::str("median")))
        {
            return PerFrame::median();
        }
        return PerFrame(get<std::vector<double>>(name, "'median', or a number for each frame"));
    }

    FrameCorrection correction() const
    {
        return {per_frame("offset"), per_frame("scale"), per_frame("weights")};
    }

    /** The options that searching and denoising share. */
    template <typename Info>
    Info with_windows(Info info) const
    {
        read("patch", info.patch_width);
        read("window", info.window_width);
        read("past", info.past_frames);
        read("future", info.future_frames);
        read("step", info.step);
        read("best", info.best);
        return info;
    }

    PatchSearchInfo search() const
    {
        PatchSearchInfo info = with_windows(PatchSearchInfo());
        if (has("region"))
        {
            const char *const needed = "(top, left, height, width): whole numbers, none negative";
            const auto sides = get<std::vector<size_t>>("region", needed);
            if (sides.size() != 4)
            {
                refuse("region", needed);
            }
            info.region = ImageRegion{sides[1], sides[0], sides[3], sides[2]};
        }
        choose("distance", {"l2", "l1"}, info.distance);
        choose("ties", {"first", "nearest"}, info.ties);
        read("max_distance", info.max_distance);
        read("half_precision", info.half_precision);
        return info;
    }

private:
    [[noreturn]] void refuse(const char *name, const std::string &needed) const
    {
        const nb::str given(nb::module_::import_("clstat._messages").attr("brief")(_given[name]));
        throw_error(std::string(name) + " is " + given.c_str() + "; it must be " + needed);
    }

    nb::dict _given;
};
} // namespace arm_compute::python

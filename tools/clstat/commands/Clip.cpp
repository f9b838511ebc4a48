#include "tools/clstat/commands/Clipping.h"
#include "tools/clstat/commands/Combiner.h"
#include "tools/clstat/commands/Commands.h"
#include "tools/clstat/input/AxisNames.h"
#include "tools/clstat/output/Console.h"
#include "utils/Words.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace clstat::cli
{
namespace
{
using namespace arm_compute;

void check_correction(const FrameCorrection &correction, const Stack &stack, const Reduction &reduced, bool is_whole)
{
    const bool along_frames = reduced.axes == std::set{Axis::Frame};
    const uint64_t length = stack.axes().length(reduced);
    for (const auto &[option, numbers] : {std::pair<std::string, const PerFrame &>{"--offset", correction.offset},
                                          {"--scale", correction.scale},
                                          {"--weights", correction.weight}})
    {
        if (numbers.is_set() && (is_whole || numbers.is_median) && !along_frames)
        {
            throw std::runtime_error(option + (is_whole ? "" : " median") +
                                     " is for combining frames; it needs several, and --axis 0");
        }
        if (!numbers.values.empty() && numbers.values.size() != length)
        {
            throw std::runtime_error(option + " has " + io::counted(numbers.values.size(), "number") + " but needs " +
                                     std::to_string(length) + ", one for each " +
                                     (along_frames ? "selected frame" : "position along the axis"));
        }
    }
}

double least_sigma(const ClipOptions &options)
{
    const double both = options.sigma.value_or(3);
    return std::min(options.sigma_lower.value_or(both), options.sigma_upper.value_or(both));
}

/** None of n values lies more than sqrt(n - 1) deviations from their mean. */
bool can_reject_nothing(const ClipOptions &options, uint64_t length)
{
    const double sigma = least_sigma(options);
    return options.clip.center == ClipCenter::Mean && options.clip.spread == ClipSpread::StdDev &&
           std::isfinite(sigma) && static_cast<double>(length - 1) <= sigma * sigma;
}

/** The rule of combine has no use for a weight of 0 or a negative scale. */
bool suits_combine(const FrameCorrection &correction)
{
    const auto are_positive = [](const std::vector<double> &numbers)
    {
        return std::all_of(numbers.begin(), numbers.end(), [](double number) { return number > 0; });
    };
    return are_positive(correction.scale.values) && are_positive(correction.weight.values);
}

void clip_by_fitted_noise(const ClipOptions &options, Stack &stack, const Reduction &reduced)
{
    report(io::counted(stack.layout().frames, "frame") + " cannot show their own spread, so outliers are judged by the "
                                                         "noise of the whole stack, as in 'clstat combine'");
    CombineInfo info;
    info.lower = options.sigma_lower ? options.sigma_lower : options.sigma;
    info.upper = options.sigma_upper ? options.sigma_upper : options.sigma;
    info.correction = options.correction;
    info.ddof = options.clip.ddof;
    Clipping clipping(options, stack, true);
    clipping.start_files(stack.axes().without(reduced), false, true);
    const CombineTargets targets{clipping.arrays(), nullptr, nullptr, clipping.rejected(),
                                 clipping.preview ? &*clipping.preview : nullptr};
    const LineTotals totals = combine_stack(clipping.loader, clipping.budget, stack, info, {}, targets);
    clipping.write_files();
    print_line_totals(totals, options.format);
}

AxisChoice choose_axis(const ClipOptions &options, Stack &stack)
{
    const std::vector<io::ArrayAxis> &axes = stack.sequence().description().axes;
    const std::vector<size_t> counting = frame_axes(axes);
    if (options.axis || options.per_frame || stack.layout().frames == 1)
    {
        return options.axis.value_or(AxisChoice());
    }
    // --frames may have left one element of the first.
    const bool is_picked = stack.sequence().selected().run == stack.layout().frames;
    const size_t first = counting.at(is_picked ? 1 : 0);
    const auto is_across = [](const io::ArrayAxis &axis)
    {
        return axis.own_name() == io::AxisName::Row || axis.own_name() == io::AxisName::Column;
    };
    // Of (y, x, t), it is the time that has the frames.
    for (size_t axis = first; axis < axes.size(); ++axis)
    {
        if (!is_across(axes[axis]) && axes[axis].own_name() != io::AxisName::Channel && axes[axis].size > 1)
        {
            return {{static_cast<int>(axis)}};
        }
    }
    return {{static_cast<int>(first)}};
}

void check_usage(const ClipOptions &options)
{
    const FrameCorrection &correction = options.correction;
    if (options.regions.is_given() && ((options.axis && !options.axis->is_all()) || correction.offset.is_set() ||
                                       correction.scale.is_set() || correction.weight.is_set()))
    {
        throw UsageError("--grid, --labels and --rings clip within each frame, so they take no --axis, --offset, "
                         "--scale or --weights");
    }
    if (options.input.selection.nan_policy == NanPolicy::Propagate)
    {
        throw UsageError("--nan is 'propagate' but clipping always omits NaN and infinities");
    }
    if (options.per_frame && options.axis && !options.axis->is_all())
    {
        throw UsageError("--per-frame needs --axis all");
    }
}
} // namespace

ExitStatus run_clip(const ClipOptions &options)
{
    check_usage(options);
    Mask mask(options.input);
    Stack stack(options.files, options.input, mask);
    if (options.regions.is_given())
    {
        Clipping clipping(options, stack);
        clip_regions(clipping);
        return ExitStatus::Success;
    }
    const AxisChoice choice = choose_axis(options, stack);
    const Reduction reduced = options.per_frame ? Reduction{{Axis::X, Axis::Y}} : stack.arrange_for(choice);
    check_correction(options.correction, stack, reduced, choice.is_all());
    const uint64_t length = stack.axes().length(reduced);
    if (can_reject_nothing(options, length))
    {
        const bool is_stack =
            reduced.axes == std::set{Axis::Frame} && length == stack.layout().frames && !choice.is_all();
        if (is_stack && length >= 3 && !options.has_rule && suits_combine(options.correction))
        {
            clip_by_fitted_noise(options, stack, reduced);
            return ExitStatus::Success;
        }
        report("warning: with mean and deviation, " + Value::real(least_sigma(options)).text() +
               " sigma can reject nothing from " + io::counted(length, "value") +
               "; 'clstat combine' rejects outliers from as few as 3 frames");
    }
    Clipping clipping(options, stack);
    (choice.is_all() ? clip_whole : clip_lines)(clipping, reduced);
    return ExitStatus::Success;
}
} // namespace clstat::cli

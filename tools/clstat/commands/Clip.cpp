#include "tools/clstat/commands/Clipping.h"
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

/** None of n values lies more than sqrt(n - 1) deviations from their mean. */
void warn_if_too_few(const SigmaClipInfo &info, uint64_t length)
{
    const double sigma = std::min(info.sigma_lower, info.sigma_upper);
    if (info.center == ClipCenter::Mean && info.spread == ClipSpread::StdDev && std::isfinite(sigma) &&
        static_cast<double>(length - 1) <= sigma * sigma)
    {
        report("warning: with mean and deviation, " + Value::real(sigma).text() + " sigma can reject nothing from " +
               io::counted(length, "value") + "; try --center median --spread mad");
    }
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
    Clipping clipping(options, stack);
    warn_if_too_few(clipping.info, stack.axes().length(reduced));
    (choice.is_all() ? clip_whole : clip_lines)(clipping, reduced);
    return ExitStatus::Success;
}
} // namespace clstat::cli

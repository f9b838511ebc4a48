#include "arm_compute/runtime/CL/functions/CLQuantiles.h"
#include "arm_compute/runtime/CL/functions/CLSigmaClip.h"
#include "tools/clstat/commands/ClipRegions.h"
#include "tools/clstat/commands/Commands.h"
#include "tools/clstat/input/Stack.h"
#include "tools/clstat/Mapping.h"
#include "tools/clstat/output/ClipReport.h"
#include "tools/clstat/output/Console.h"
#include "tools/clstat/output/RejectedValues.h"
#include "tools/clstat/output/ResultFiles.h"
#include "tools/clstat/output/Text.h"
#include "tools/clstat/output/Value.h"
#include "utils/Bytes.h"
#include "utils/CreateImage.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace clstat::cli
{
namespace
{
using namespace arm_compute;

SigmaClipInfo clip_info(const ClipOptions &options, const Stack &stack)
{
    SigmaClipInfo info = options.clip;
    info.selection = stack.scope().selection;
    info.sigma_lower = options.sigma_lower.value_or(options.sigma);
    info.sigma_upper = options.sigma_upper.value_or(options.sigma);
    return info;
}

void check_outputs(const ClipOptions &options, const Stack &stack)
{
    std::vector<std::string> paths;
    if (options.rejected)
    {
        paths = frame_paths(*options.rejected, 0, stack.layout().frames);
    }
    for (const auto &path : {options.mean, options.median, options.stddev, options.count, options.lower, options.upper})
    {
        paths.insert(paths.end(), path ? 1 : 0, path.value_or(""));
    }
    std::vector<std::string> inputs = stack.files();
    inputs.push_back(options.regions.labels.value_or(""));
    io::check_outputs(paths, inputs);
}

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
            throw std::runtime_error(option + " has " + counted(numbers.values.size(), "number") + " but needs " +
                                     std::to_string(length) + ", one for each " +
                                     (along_frames ? "selected frame" : "position along the axis"));
        }
    }
}

/** The library would leave such a frame out without a word, since its values are no longer finite. */
void check_no_median_is_zero(CLRuntimeContext &context, const Stack &stack)
{
    QuantilesInfo info;
    info.selection = stack.scope().selection;
    info.selection.nan_policy = NanPolicy::Omit;
    info.per_image = true;
    CLQuantiles quantiles(&context);
    quantiles.configure(stack.tensor(), stack.mask(), info);
    const QuantilesResult medians = quantiles.run_async().result();
    for (size_t frame = 0; frame < medians.num_images(); ++frame)
    {
        for (size_t channel = 0; channel < medians.num_channels(); ++channel)
        {
            if (medians.image(frame)[channel].median() == 0)
            {
                throw std::runtime_error("--scale median cannot divide by the median of frame " +
                                         std::to_string(stack.frames()[frame]) + ", which is 0");
            }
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
               counted(length, "value") + "; try --center median --spread mad");
    }
}

void add_counts(CLTensor &counts, LineTotals &totals)
{
    Mapping(counts).for_each_row(
        [&totals](const uint8_t *row, size_t lines)
        {
            for (size_t i = 0; i < lines; ++i)
            {
                const auto count = io::load<uint32_t>(row, i);
                totals.kept += count;
                totals.empty_lines += count == 0 ? 1 : 0;
            }
            totals.lines += lines;
        });
}

void clip_lines(CLRuntimeContext &context, const ClipOptions &options, Stack &stack, const Reduction &reduced)
{
    const FrameCorrection &correction = options.correction;
    const bool is_corrected = correction.offset.is_set() || correction.scale.is_set();
    const auto scale_of = is_corrected ? std::nullopt : std::optional(stack.layout().sample_type);
    ResultFiles results(context, stack.axes().without(reduced));
    RejectedValues rejected(context, stack, options.rejected);
    CLTensor *const counts = results.add(options.count);
    SigmaClipOutputs outputs;
    outputs.mean = options.mean ? results.add(options.mean, scale_of) : nullptr;
    outputs.median = options.median ? results.add(options.median, scale_of) : nullptr;
    outputs.stddev = options.stddev ? results.add(options.stddev) : nullptr;
    outputs.lower = options.lower ? results.add(options.lower, scale_of) : nullptr;
    outputs.upper = options.upper ? results.add(options.upper, scale_of) : nullptr;
    outputs.count = counts;
    outputs.rejected = &rejected.tensor();

    CLSigmaClip clip(&context);
    clip.configure(stack.tensor(), stack.mask(), reduced.dimensions(), outputs, clip_info(options, stack), correction);
    results.prepare();
    rejected.tensor().allocator()->allocate();
    stack.load();
    if (correction.scale.is_median)
    {
        check_no_median_is_zero(context, stack);
    }
    clip.run();
    results.write();
    rejected.write();

    LineTotals totals;
    totals.length = stack.axes().length(reduced);
    totals.rejected = rejected.count();
    add_counts(*counts, totals);
    print_line_totals(totals, options.format);
}

/** Writes one of the numbers that each channel of each image has. */
template <typename Read>
void write_numbers(const std::optional<std::string> &path, io::ArrayLayout array, const SigmaClipResult &result,
                   const Read &read)
{
    if (!path)
    {
        return;
    }
    array.sample_type =
        io::SampleType::of(std::is_integral_v<decltype(read(result[0]))> ? DataType::U64 : DataType::F64);
    const auto writer = io::create_image(*path, array);
    for (size_t image = 0; image < result.num_images(); ++image)
    {
        for (size_t channel = 0; channel < result.num_channels(); ++channel)
        {
            const auto number = read(result.image(image)[channel]);
            writer->write(&number, 1);
        }
    }
    finish_file(*writer);
}

void clip_whole(CLRuntimeContext &context, const ClipOptions &options, Stack &stack, const Reduction &reduced)
{
    SigmaClipInfo info = clip_info(options, stack);
    info.per_image = options.per_frame;
    RejectedValues rejected(context, stack, options.rejected);
    CLSigmaClip clip(&context);
    clip.configure(stack.tensor(), stack.mask(), options.rejected ? &rejected.tensor() : nullptr, info);
    if (options.rejected)
    {
        rejected.tensor().allocator()->allocate();
    }
    stack.load();
    const SigmaClipResult result = clip.run_async().result();

    const io::ArrayLayout array = stack.axes().without(reduced);
    write_numbers(options.mean, array, result, [](const ClippedChannel &left) { return left.mean(); });
    write_numbers(options.median, array, result, [](const ClippedChannel &left) { return left.median(); });
    write_numbers(options.stddev, array, result, [](const ClippedChannel &left) { return left.stddev(); });
    write_numbers(options.count, array, result, [](const ClippedChannel &left) { return left.count(); });
    write_numbers(options.lower, array, result, [](const ClippedChannel &left) { return left.bounds().lower; });
    write_numbers(options.upper, array, result, [](const ClippedChannel &left) { return left.bounds().upper; });
    rejected.write();
    print_clipped(result, options.per_frame ? std::optional(stack.frames()) : std::nullopt, options.format);
}

AxisChoice choose_axis(const ClipOptions &options, const Stack &stack)
{
    const bool combines_frames = stack.layout().frames > 1 && !options.per_frame;
    return options.axis.value_or(combines_frames ? AxisChoice{{0}} : AxisChoice());
}

ExitStatus run_clip_of_regions(const ClipOptions &options)
{
    const FrameCorrection &correction = options.correction;
    if ((options.axis && !options.axis->is_all()) || correction.offset.is_set() || correction.scale.is_set() ||
        correction.weight.is_set())
    {
        throw UsageError("--grid, --labels and --rings clip within each frame, so they take no --axis, --offset, "
                         "--scale or --weights");
    }
    Stack stack(options);
    check_outputs(options, stack);
    CLRuntimeContext context(select_device(options.device));
    clip_regions(context, options, clip_info(options, stack), stack);
    return ExitStatus::Success;
}
} // namespace

ExitStatus run_clip(const ClipOptions &options)
{
    if (options.input.selection.nan_policy == NanPolicy::Propagate)
    {
        throw UsageError("--nan is 'propagate' but clipping always omits NaN and infinities");
    }
    if (options.per_frame && options.axis && !options.axis->is_all())
    {
        throw UsageError("--per-frame needs --axis all");
    }
    if (options.regions.is_given())
    {
        return run_clip_of_regions(options);
    }
    Stack stack(options);
    const AxisChoice choice = choose_axis(options, stack);
    const Reduction reduced = options.per_frame ? Reduction{{Axis::X, Axis::Y}} : stack.axes().find(choice);
    check_correction(options.correction, stack, reduced, choice.is_all());
    check_outputs(options, stack);
    warn_if_too_few(clip_info(options, stack), stack.axes().length(reduced));

    CLRuntimeContext context(select_device(options.device));
    stack.allocate(context, reduced);
    (choice.is_all() ? clip_whole : clip_lines)(context, options, stack, reduced);
    return ExitStatus::Success;
}
} // namespace clstat::cli

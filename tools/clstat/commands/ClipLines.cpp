#include "arm_compute/runtime/CL/functions/CLQuantiles.h"
#include "arm_compute/runtime/CL/functions/CLSigmaClip.h"
#include "tools/clstat/commands/Clipping.h"
#include "tools/clstat/output/TensorValues.h"
#include "tools/clstat/stream/Passes.h"
#include "utils/Bytes.h"

#include <algorithm>

namespace clstat::cli
{
namespace
{
using namespace arm_compute;

/** For each channel, a number for each frame. */
using Medians = std::vector<std::vector<double>>;

bool uses_medians(const FrameCorrection &correction)
{
    return correction.offset.is_median || correction.scale.is_median || correction.weight.is_median;
}

void add_medians(CLRuntimeContext &context, const Piece &piece, Medians &medians)
{
    QuantilesInfo info;
    info.selection = piece.selection;
    info.per_image = true;
    CLQuantiles quantiles(&context);
    quantiles.configure(piece.values(), piece.mask(), info);
    const QuantilesResult result = quantiles.run_async().result();
    const size_t channels = result.num_channels();
    for (size_t i = 0; i < result.num_images() * channels; ++i)
    {
        medians[piece.box.channels.first + i % channels].push_back(result.image(i / channels)[i % channels].median());
    }
}

/** No band holds a whole frame, so the medians get a pass of their own. */
Medians find_medians(Clipping &clipping, const Box &frames)
{
    Stack &stack = clipping.stack;
    Medians medians(stack.layout().channels);
    if (const std::optional<Plan> plan = clipping.budget.plan(stack, frames, {{Axis::X, Axis::Y}}, {}))
    {
        clipping.loader.for_each(*plan, "finding medians",
                                 [&](const Piece &piece) { add_medians(clipping.context, piece, medians); });
    }
    for (size_t frame = frames.frames.first + medians[0].size(); frame < frames.frames.end(); ++frame)
    {
        const Plan plan = clipping.budget.plan_freely(stack, stack.box().with(Axis::Frame, {frame, 1}));
        const std::vector<ChannelQuantiles> found = quantiles_of(clipping.loader, {plan}, QuantilesInfo());
        for (size_t channel = 0; channel < found.size(); ++channel)
        {
            medians[channel].push_back(found[channel].median());
        }
    }
    clipping.loader.release();
    return medians;
}

void clip_piece(Clipping &clipping, const Piece &piece, const Reduction &reduced, const FrameCorrection &correction,
                LineTotals &totals)
{
    const bool is_previewed = clipping.preview && clipping.preview->shows_result();
    std::array<std::optional<CLTensor>, Clipping::numbers> tensors;
    SigmaClipOutputs outputs;
    const std::array slots{&outputs.mean,  &outputs.median, &outputs.stddev,
                           &outputs.count, &outputs.lower,  &outputs.upper};
    for (size_t i = 0; i < slots.size(); ++i)
    {
        const bool is_wanted =
            clipping.arrays()[i] != nullptr || i == Clipping::count_at || (i == Clipping::mean_at && is_previewed);
        *slots[i] = is_wanted ? &tensors[i].emplace(&clipping.context) : nullptr;
        if (is_wanted && i != Clipping::count_at)
        {
            tensors[i]->info()->set_data_type(real_type(clipping.stack.layout().data_type));
        }
    }
    CLTensor rejected(&clipping.context);
    outputs.rejected = &rejected;
    CLSigmaClip clip(&clipping.context);
    clip.configure(piece.values(), piece.mask(), reduced.dimensions(), outputs, clipping.info, correction);
    rejected.allocator()->allocate();
    for (std::optional<CLTensor> &tensor : tensors)
    {
        tensor ? tensor->allocator()->allocate() : void();
    }
    clip.run();

    const Box place = piece.box.without(reduced);
    for (size_t i = 0; i < tensors.size(); ++i)
    {
        if (ResultArray *const array = clipping.arrays()[i])
        {
            with_dense(*tensors[i], [&](const uint8_t *values, size_t /*count*/) { array->put(place, values); });
        }
    }
    if (is_previewed)
    {
        CLTensor &mean = *tensors[Clipping::mean_at];
        with_dense(mean, [&](const uint8_t *values, size_t /*count*/)
                   { clipping.preview->add_values(place, io::SampleType::of(mean.info()->data_type()), values); });
    }
    with_dense(*tensors[Clipping::count_at],
               [&totals](const uint8_t *counts, size_t lines)
               {
                   for (size_t i = 0; i < lines; ++i)
                   {
                       totals.add_line(io::load<uint32_t>(counts, i));
                   }
               });
    with_dense(rejected,
               [&](const uint8_t *flags, size_t count)
               {
                   totals.rejected += static_cast<uint64_t>(std::count(flags, flags + count, 1));
                   clipping.put_rejected(piece.box, flags);
               });
}

/** Of the lines that share some frames. */
void clip_with_medians(Clipping &clipping, const Reduction &reduced, Plan plan, LineTotals &totals)
{
    const FrameCorrection &given = clipping.options.correction;
    std::vector<FrameCorrection> corrections{given};
    if (plan.boxes.size() > 1 || plan.groups() > 1)
    {
        // A list serves all channels alike, so each goes on its own.
        const Medians medians = find_medians(clipping, plan.whole);
        plan.separates_channels = true;
        corrections.clear();
        for (size_t channel = 0; channel < medians.size(); ++channel)
        {
            corrections.push_back(
                given.with_medians(medians[channel], medians.size() > 1 ? std::optional(channel) : std::nullopt));
        }
    }
    clipping.loader.for_each(plan, "clipping",
                             [&](const Piece &piece)
                             { clip_piece(clipping, piece, reduced, corrections[piece.group()], totals); });
}

void clip_whole_lines(Clipping &clipping, const Reduction &reduced, const Plan &plan, const Cost &cost,
                      LineTotals &totals)
{
    const FrameCorrection &correction = clipping.options.correction;
    if (!uses_medians(correction))
    {
        clipping.loader.for_each(plan, "clipping",
                                 [&](const Piece &piece) { clip_piece(clipping, piece, reduced, correction, totals); });
        return;
    }
    for (size_t first = 0; first < plan.whole.frames.count; first += reduced.line_frames)
    {
        const Box frames = plan.whole.with(Axis::Frame, {first, reduced.line_frames});
        try
        {
            clip_with_medians(clipping, reduced, clipping.budget.plan(clipping.stack, frames, reduced, cost).value(),
                              totals);
        }
        catch (const FrameMedianError &error)
        {
            throw error.renumbered(clipping.stack.frame_number(first + error.frame()), error.channel());
        }
    }
}

void clip_long_lines(Clipping &clipping, const Reduction &reduced, LineTotals &totals)
{
    const FrameCorrection &correction = clipping.options.correction;
    if (correction.offset.is_set() || correction.scale.is_set() || correction.weight.is_set())
    {
        clipping.budget.refuse(clipping.stack, "with --offset, --scale or --weights, each line");
    }
    for (const Box &line : each_line(clipping.stack.box(), reduced))
    {
        const std::vector<ClipNumbers> channels = clip_large_set(clipping, line, reduced.includes(Axis::Channel));
        clipping.put(line.without(reduced), channels);
        for (const ClipNumbers &channel : channels)
        {
            totals.add_line(channel.count);
            totals.rejected += channel.rejected;
        }
    }
}
} // namespace

void clip_lines(Clipping &clipping, const Reduction &reduced)
{
    Stack &stack = clipping.stack;
    const Box whole = stack.box();
    clipping.start_files(stack.axes().without(reduced), false, reduced.axes == std::set{Axis::Frame});

    LineTotals totals;
    totals.length = stack.axes().length(reduced);
    const auto files = static_cast<double>(Clipping::numbers -
                                           std::count(clipping.arrays().begin(), clipping.arrays().end(), nullptr));
    // A flag for each value; for each line its results, with the count and perhaps a mean for the preview.
    const auto real_size = static_cast<double>(io::SampleType::of(real_type(stack.layout().data_type)).bytes);
    const Cost cost{1 + (files + 2) * real_size / static_cast<double>(totals.length)};
    const std::optional<Plan> plan = clipping.budget.plan(stack, whole, reduced, cost);
    prepare_for_lines(stack, reduced, plan);
    plan ? clip_whole_lines(clipping, reduced, *plan, cost, totals) : clip_long_lines(clipping, reduced, totals);
    clipping.write_files();
    print_line_totals(totals, clipping.options.format);
}
} // namespace clstat::cli

#include "arm_compute/runtime/CL/functions/CLRegionStatistics.h"
#include "tools/clstat/commands/Clipping.h"
#include "tools/clstat/input/Regions.h"
#include "tools/clstat/output/TensorValues.h"

#include <utility>
#include <vector>

namespace clstat::cli
{
using namespace arm_compute;

namespace
{
/** How many values each region had before clipping. */
std::vector<double> count_candidates(CLRuntimeContext &context, const Piece &piece, const CLRegions &regions)
{
    RegionStatisticsInfo info;
    info.selection = piece.selection;
    CLTensor counts(&context);
    CLRegionStatistics function(&context);
    function.configure(piece.values(), piece.mask(), regions, {&counts}, info);
    counts.allocator()->allocate();
    function.run();
    return values_of(counts);
}

/** For each channel of each region of each frame. */
std::vector<ClipNumbers> clip_piece(Clipping &clipping, const Piece &piece, const CLRegions &regions)
{
    std::array<std::optional<CLTensor>, Clipping::numbers> tensors;
    RegionOutputs outputs;
    const std::array slots{&outputs.mean,  &outputs.median, &outputs.stddev,
                           &outputs.count, &outputs.lower,  &outputs.upper};
    for (size_t i = 0; i < slots.size(); ++i)
    {
        *slots[i] = &tensors[i].emplace(&clipping.context);
    }
    outputs.mean->info()->set_data_type(real_type(clipping.stack.layout().data_type));
    CLTensor rejected(&clipping.context);
    outputs.rejected = clipping.wants_rejected() ? &rejected : nullptr;
    CLRegionStatistics function(&clipping.context);
    function.configure(piece.values(), piece.mask(), regions, outputs, clipping.info);
    for (std::optional<CLTensor> &tensor : tensors)
    {
        tensor->allocator()->allocate();
    }
    clipping.wants_rejected() ? rejected.allocator()->allocate() : void();
    function.run();
    clipping.wants_rejected() ? clipping.put_rejected(piece.box, rejected) : void();

    std::array<std::vector<double>, Clipping::numbers> values;
    std::transform(tensors.begin(), tensors.end(), values.begin(),
                   [](std::optional<CLTensor> &tensor) { return values_of(*tensor); });
    const auto &[mean, median, stddev, count, lower, upper] = values;
    const std::vector<double> candidates = count_candidates(clipping.context, piece, regions);
    std::vector<ClipNumbers> all;
    for (size_t i = 0; i < count.size(); ++i)
    {
        all.push_back({static_cast<uint64_t>(count[i]),
                       static_cast<uint64_t>(candidates[i] - count[i]),
                       mean[i],
                       median[i],
                       stddev[i],
                       {lower[i], upper[i]}});
    }
    return all;
}
} // namespace

void clip_regions(Clipping &clipping)
{
    Stack &stack = clipping.stack;
    Regions regions(clipping.context, clipping.options.regions, clipping.options.input);
    regions.check_against(stack);
    clipping.start_files(stack.axes().of_regions(regions.count(), clipping.options.regions.grid), false);

    // Each number is held on the device, and twice on the host. Flags too are held in the order of the regions.
    Cost cost = regions.cost(stack, 3 * Clipping::numbers * sizeof(double), true);
    cost.value += clipping.wants_rejected() ? 2 : 0;
    ClipPrinter printer(clipping.options.format);
    // For each region of each frame of a box, the channels so far.
    std::vector<std::vector<ClipNumbers>> sets;
    const auto take = [&](const Piece &piece)
    {
        const CLRegions &labelled = regions.labelled(stack, piece.box);
        const std::vector<ClipNumbers> all = clip_piece(clipping, piece, labelled);
        sets.resize(all.size() / piece.box.channels.count);
        for (size_t i = 0; i < all.size(); ++i)
        {
            sets[i / piece.box.channels.count].push_back(all[i]);
        }
        for (size_t set = 0; piece.ends_channels() && set < sets.size(); ++set)
        {
            const std::vector<ClipNumbers> channels = std::exchange(sets[set], {});
            const size_t frame = piece.box.frames.first + set / regions.count();
            const size_t region = set % regions.count();
            // A row of tiles has results only for those.
            if (!clipping.options.regions.grid || labelled.area(region) > 0)
            {
                clipping.put({{0, channels.size()}, {region, 1}, {}, {frame, 1}}, channels);
                printer.add(Record{{"frame", Value::count(stack.frame_number(frame))}} + regions.field(region),
                            channels);
            }
        }
    };
    clipping.loader.for_each(regions.unsplit(clipping.budget, stack, stack.box(), cost), "clipping", take);
    clipping.write_files();
    printer.finish();
}
} // namespace clstat::cli

#include "arm_compute/runtime/CL/functions/CLRegionStatistics.h"
#include "tools/clstat/commands/Clipping.h"
#include "tools/clstat/input/Regions.h"
#include "tools/clstat/output/TensorValues.h"

namespace clstat::cli
{
using namespace arm_compute;

namespace
{
/** The input's shape, with the regions in place of rows and columns. A grid keeps both, and so makes a picture. */
io::ArrayLayout array_of_regions(const Clipping &clipping, size_t regions)
{
    io::ArrayLayout array = clipping.stack.result_array({{Axis::X, Axis::Y}}, clipping.options);
    const std::optional<TileGrid> &grid = clipping.options.regions.grid;
    const std::vector<uint64_t> sizes =
        grid ? std::vector<uint64_t>{grid->rows, grid->columns} : std::vector<uint64_t>{regions};
    array.shape.insert(array.shape.end() - (array.has_channels ? 1 : 0), sizes.begin(), sizes.end());
    return array;
}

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
    const Box extent = stack.box().with(Axis::X, {0, regions.count()}).with(Axis::Y, {});
    clipping.start_files(array_of_regions(clipping, regions.count()), extent, false);

    // Each number is held on the device, and twice on the host. Flags too are held in the order of the regions.
    Cost cost = regions.cost(stack, 3 * Clipping::numbers * sizeof(double), true);
    cost.value += clipping.wants_rejected() ? 2 : 0;
    ClipPrinter printer(clipping.options.format);
    clipping.loader.for_each(regions.unsplit(clipping.budget, stack, stack.box(), cost), "clipping",
                             [&](const Piece &piece)
                             {
                                 const CLRegions &labelled = regions.labelled(stack, piece.box);
                                 const std::vector<ClipNumbers> all = clip_piece(clipping, piece, labelled);
                                 const size_t width = extent.channels.count;
                                 for (size_t set = 0; set < all.size() / width; ++set)
                                 {
                                     const size_t frame = piece.box.frames.first + set / regions.count();
                                     const size_t region = set % regions.count();
                                     // A row of tiles has results only for those.
                                     if (!clipping.options.regions.grid || labelled.area(region) > 0)
                                     {
                                         const std::vector channels(&all[set * width], &all[set * width] + width);
                                         clipping.put({extent.channels, {region, 1}, {}, {frame, 1}}, channels);
                                         printer.add(Record{{"frame", Value::count(stack.frames()[frame])}} +
                                                         regions.field(region),
                                                     channels);
                                     }
                                 }
                             });
    clipping.write_files();
    printer.finish();
}
} // namespace clstat::cli

#include "tools/clstat/commands/ClipRegions.h"

#include "arm_compute/runtime/CL/functions/CLRegionStatistics.h"
#include "tools/clstat/input/Regions.h"
#include "tools/clstat/output/ClipReport.h"
#include "tools/clstat/output/RejectedValues.h"
#include "tools/clstat/output/ResultFiles.h"
#include "tools/clstat/output/TensorValues.h"

namespace clstat::cli
{
using namespace arm_compute;

namespace
{
/** The input's shape, with the regions in place of rows and columns. A grid keeps both, and so makes a picture. */
io::ArrayLayout array_of_regions(const Stack &stack, const RegionOptions &options, size_t regions)
{
    io::ArrayLayout array = stack.axes().without({{Axis::X, Axis::Y}});
    const std::vector<uint64_t> sizes = options.grid ? std::vector<uint64_t>{options.grid->rows, options.grid->columns}
                                                     : std::vector<uint64_t>{regions};
    array.shape.insert(array.shape.end() - (array.has_channels ? 1 : 0), sizes.begin(), sizes.end());
    return array;
}

/** How many values each region had before clipping. */
std::vector<double> count_candidates(CLRuntimeContext &context, const Stack &stack, const CLRegions &regions,
                                     const SigmaClipInfo &clipping)
{
    RegionStatisticsInfo info;
    info.selection = clipping.selection;
    info.selection.nan_policy = NanPolicy::Omit;
    CLTensor counts(&context);
    CLRegionStatistics function(&context);
    function.configure(stack.tensor(), stack.mask(), regions, {&counts}, info);
    counts.allocator()->allocate();
    function.run();
    return values_of(counts);
}
} // namespace

void clip_regions(CLRuntimeContext &context, const ClipOptions &options, const SigmaClipInfo &info, Stack &stack)
{
    const io::ImageLayout &whole = stack.whole_layout();
    Regions regions(context, options.regions, options.input);
    regions.check_against(stack.name(), whole);
    const CLRegions &labelled = regions.labelled(whole.width, whole.height, true);
    stack.allocate(context, {{Axis::X, Axis::Y}});

    ResultFiles results(context, array_of_regions(stack, options.regions, labelled.num_regions()));
    RejectedValues rejected(context, stack, options.rejected);
    const std::array tensors{results.add(options.count),
                             results.add(options.mean, whole.sample_type),
                             results.add(options.median, whole.sample_type),
                             results.add(options.stddev),
                             results.add(options.lower, whole.sample_type),
                             results.add(options.upper, whole.sample_type)};
    RegionOutputs outputs;
    std::tie(outputs.count, outputs.mean, outputs.median, outputs.stddev, outputs.lower, outputs.upper) =
        std::tuple_cat(tensors);
    outputs.rejected = options.rejected ? &rejected.tensor() : nullptr;
    CLRegionStatistics function(&context);
    function.configure(stack.tensor(), stack.mask(), labelled, outputs, info);
    results.prepare();
    if (options.rejected)
    {
        rejected.tensor().allocator()->allocate();
    }
    stack.load();
    function.run();
    results.write();
    rejected.write();

    std::array<std::vector<double>, tensors.size()> values;
    std::transform(tensors.begin(), tensors.end(), values.begin(), [](CLTensor *tensor) { return values_of(*tensor); });
    const auto &[count, mean, median, stddev, lower, upper] = values;
    const std::vector<double> candidates = count_candidates(context, stack, labelled, info);
    ClipPrinter printer(options.format);
    for (size_t set = 0; set < whole.frames * labelled.num_regions(); ++set)
    {
        std::vector<ClipNumbers> channels;
        for (size_t i = set * whole.channels; channels.size() < whole.channels; ++i)
        {
            channels.push_back({static_cast<uint64_t>(count[i]),
                                static_cast<uint64_t>(candidates[i] - count[i]),
                                mean[i],
                                median[i],
                                stddev[i],
                                {lower[i], upper[i]}});
        }
        const Record frame{{"frame", Value::count(stack.frames()[set / labelled.num_regions()])}};
        printer.add(frame + regions.field(set % labelled.num_regions()), channels);
    }
    printer.finish();
}
} // namespace clstat::cli

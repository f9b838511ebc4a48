#include "arm_compute/runtime/CL/functions/CLBackground.h"
#include "tools/clstat/commands/Commands.h"
#include "tools/clstat/output/RecordPrinter.h"
#include "tools/clstat/output/ResultFiles.h"
#include "tools/clstat/output/TensorValues.h"
#include "tools/clstat/stream/PieceLoader.h"
#include "utils/FileError.h"

#include <algorithm>

namespace clstat::cli
{
namespace
{
using namespace arm_compute;

/** Of whole rows of boxes. */
Plan plan_bands(const Budget &budget, Stack &stack, size_t box_height)
{
    const Box whole = stack.box();
    const double real = io::SampleType::of(real_type(stack.layout().data_type)).bytes == 4 ? 4 : 8;
    const std::optional<Plan> rows = budget.plan(stack, whole, {{Axis::X}}, Cost{2 + real});
    const size_t fitting = rows ? rows->boxes[0].y.count : 0;
    const size_t height = fitting == whole.y.count ? fitting : fitting / box_height * box_height;
    if (height == 0)
    {
        budget.refuse(stack, "a row of boxes");
    }
    Plan plan{&stack, whole, {}};
    plan.separates_channels = true;
    for (size_t first = 0; first < whole.y.count; first += height)
    {
        plan.boxes.push_back(whole.with(Axis::Y, {first, std::min(height, whole.y.count - first)}));
    }
    return plan;
}

void put_map(CLRuntimeContext &context, const Mesh &mesh, const Box &box, DataType real, ResultArray *array)
{
    if (array == nullptr)
    {
        return;
    }
    CLTensor map(&context);
    map.allocator()->init(TensorInfo(TensorShape(box.x.count, box.y.count), 1, real));
    map.allocator()->allocate();
    CLBackgroundMap zoom(&context);
    zoom.configure(mesh, &map, box.y.first);
    zoom.run();
    with_dense(map, [&](const uint8_t *values, size_t /*count*/) { array->put(box, values); });
}

Value median_of(std::vector<double> values)
{
    std::sort(values.begin(), values.end());
    return Value::real(values[(values.size() - 1) / 2] / 2 + values[values.size() / 2] / 2);
}
} // namespace

ExitStatus run_background(const BackgroundOptions &options)
{
    Mask mask(options.input);
    Stack stack({options.file}, options.input, mask);
    const io::ImageLayout &layout = stack.layout();
    if (layout.frames != 1)
    {
        throw io::FileError(stack.name(), "it has " + std::to_string(layout.frames) +
                                              " frames, but a background is of one; choose it with --frames");
    }
    CLRuntimeContext context(select_device(options.device));
    const Budget budget(options.input.memory_limit, context.compile_context().description());
    const DataType real = real_type(layout.data_type);
    ResultFiles results(layout.sample_type, {}, {options.settings}, budget.limit());
    const ArrayAxes axes = stack.axes().picking(0);
    ResultArray *const map = results.add(options.output, axes, io::Quantity::Mean, io::SampleType::of(real));
    ResultArray *const rms_map = results.add(options.rms, axes, io::Quantity::Deviation, io::SampleType::of(real));
    results.check(stack.files());

    BackgroundInfo info = options.background;
    info.clipping.sigma_lower = info.clipping.sigma_upper = options.sigma;
    const Plan plan = plan_bands(budget, stack, info.box.height);
    std::vector<std::vector<BackgroundBox>> boxes(layout.channels);
    PieceLoader(context).for_each(plan, "clipping",
                                  [&](const Piece &piece)
                                  {
                                      info.clipping.selection = piece.selection;
                                      CLBackground function(&context);
                                      function.configure(piece.values(), piece.mask(), info);
                                      function.run();
                                      const std::vector<BackgroundBox> found = function.boxes();
                                      std::vector<BackgroundBox> &own = boxes[piece.box.channels.first];
                                      own.insert(own.end(), found.begin(), found.end());
                                  });
    std::vector<Record> records;
    for (size_t channel = 0; channel < layout.channels; ++channel)
    {
        const BackgroundMeshes meshes = BackgroundMeshes::of(boxes[channel], layout.width, layout.height, info);
        for (const Box &band : plan.boxes)
        {
            put_map(context, meshes.background, band.with(Axis::Channel, {channel, 1}), real, map);
            put_map(context, meshes.rms, band.with(Axis::Channel, {channel, 1}), real, rms_map);
        }
        records.push_back({{"channel", Value::count(channel)},
                           {"boxes", Value::count(boxes[channel].size())},
                           {"median_background", median_of(meshes.background.values)},
                           {"median_rms", median_of(meshes.rms.values)}});
    }
    results.write();
    RecordPrinter printer(options.format);
    for (const Record &record : records)
    {
        printer.add(record);
    }
    printer.finish();
    return ExitStatus::Success;
}
} // namespace clstat::cli

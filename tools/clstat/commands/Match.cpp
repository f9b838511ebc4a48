#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/CLTensor.h"
#include "arm_compute/runtime/CL/functions/CLPatchSearch.h"
#include "tools/clstat/commands/Commands.h"
#include "tools/clstat/input/FrameSequence.h"
#include "tools/clstat/output/MotionPlot.h"
#include "tools/clstat/output/RecordPrinter.h"
#include "utils/CreateImage.h"

#include <algorithm>

namespace clstat::cli
{
namespace
{
using namespace arm_compute;

void check_files(const MatchOptions &options)
{
    std::vector<std::string> outputs;
    for (const std::optional<std::string> &path : {options.output, options.distances})
    {
        if (path)
        {
            outputs.push_back(*path);
        }
    }
    io::check_outputs(outputs, options.video.files);
    for (const std::string &path : outputs)
    {
        if (io::extension_of(path) != ".npy")
        {
            throw io::FileError(path, "matches and distances are written as .npy; --plot draws a picture");
        }
    }
    if (options.plot)
    {
        check_plot_path(*options.plot, options.video.files);
    }
}

/** The tensor is dense and mapped. It is written with its axes in NumPy's order. */
std::unique_ptr<io::ImageWriter> start_array(const std::string &path, const CLTensor &tensor)
{
    const ITensorInfo &info = *tensor.info();
    io::ArrayLayout layout{{info.dimension(2), info.dimension(1), info.dimension(0)},
                           io::SampleType::of(info.data_type())};
    if (info.num_channels() > 1)
    {
        layout.shape.push_back(info.num_channels());
    }
    auto writer = io::create_image(path, layout);
    writer->write(tensor.buffer(), layout.values());
    return writer;
}
} // namespace

ExitStatus run_match(const MatchOptions &options)
{
    check_files(options);
    FrameSequence frames(options.video);
    const io::ImageLayout &layout = frames.layout();
    const size_t frame = options.frame.value_or(layout.frames / 2);
    frames.check_frame(frame);

    // Only the frames in reach go to the device, so those that it reports count from the first of them.
    const size_t first = frame - std::min<size_t>(frame, options.search.past_frames);
    const size_t count = frame - first + 1 + std::min<size_t>(options.search.future_frames, layout.frames - 1 - frame);
    CLRuntimeContext context(select_device(options.device));
    CLFrameRing ring(frames.colour_info(), count, &context);
    CLTensor positions(&context);
    CLTensor distances(&context);
    CLPatchSearch search(&context);
    search.configure(ring.tensor(), &positions, options.distances ? &distances : nullptr, options.search);
    positions.allocator()->allocate();
    if (options.distances)
    {
        distances.allocator()->allocate();
    }
    while (ring.end_frame() < count)
    {
        ring.push(frames.read(first + ring.end_frame()).data(), frames.colour_info());
    }
    search.set_frame(frame - first);
    search.run();

    positions.map();
    const TensorShape &shape = positions.info()->tensor_shape();
    auto *const values = reinterpret_cast<int32_t *>(positions.buffer());
    size_t missing = 0;
    for (size_t i = 0; i < 3 * shape.total_size(); i += 3)
    {
        missing += values[i] < 0 ? 1 : 0;
        values[i] += values[i] < 0 ? 0 : static_cast<int32_t>(first);
    }

    // Neither array appears until both are written.
    std::vector<std::unique_ptr<io::ImageWriter>> arrays;
    if (options.output)
    {
        arrays.push_back(start_array(*options.output, positions));
    }
    if (options.distances)
    {
        distances.map();
        arrays.push_back(start_array(*options.distances, distances));
    }
    if (options.plot)
    {
        const std::vector<uint8_t> pixels = frames.read(frame);
        plot_motion(*options.plot,
                    {layout, pixels.data(), frame, options.search, values, shape[2], shape[1], shape[0]});
    }
    for (const auto &array : arrays)
    {
        static_cast<void>(array->finish());
    }

    RecordPrinter printer(options.format);
    printer.add({{"frame", Value::count(frame)},
                 {"rows", Value::count(shape[2])},
                 {"columns", Value::count(shape[1])},
                 {"neighbours", Value::count(shape[0])},
                 {"missing", Value::count(missing)}});
    printer.finish();
    return ExitStatus::Success;
}
} // namespace clstat::cli

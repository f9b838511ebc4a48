#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/functions/CLVideoDenoise.h"
#include "tools/clstat/commands/Commands.h"
#include "tools/clstat/commands/VideoInput.h"
#include "tools/clstat/Mapping.h"
#include "tools/clstat/output/ArrayOutput.h"
#include "tools/clstat/output/Progress.h"
#include "tools/clstat/output/RecordPrinter.h"
#include "utils/CreateImage.h"
#include "utils/Shape.h"

#include <algorithm>
#include <map>

namespace clstat::cli
{
using namespace arm_compute;

namespace
{
/** For so many of the frames, in the type of the files that they came from. */
io::ArrayLayout array_of(const FrameSequence &frames, size_t count, const CommonOptions &options)
{
    const io::ImageLayout &layout = frames.layout();
    io::ArrayLayout array{{layout.height, layout.width}, layout.sample_type, layout.channels > 1};
    array.shape.insert(array.shape.end(), array.has_channels ? 1 : 0, layout.channels);
    array.shape.insert(array.shape.begin(), count > 1 ? 1 : 0, count);
    array.has_alpha = layout.has_alpha;
    array.description = frames.description();
    array.description.video.timing = frames.description().video.timing.sliced(0, count, frames.selected().step);
    array.history = {options.settings};
    return array;
}

/** Averages stay within it. */
io::ValueSpan finite_span(FrameSequence &frames)
{
    io::ValueSpan span;
    for (size_t frame = 0; frame < frames.layout().frames; ++frame)
    {
        span.include(io::SampleType::of(frames.layout().data_type), frames.read(frame).data(),
                     frames.layout().frame_values());
    }
    return span;
}

ArrayOutput start_output(const DenoiseOptions &options, FrameSequence &frames, const io::Span &wanted)
{
    io::ArrayLayout array = array_of(frames, wanted.count, options);
    if (io::extension_of(options.output) == ".npy" && !io::NumberedName::parse(options.output) &&
        wanted.count == frames.layout().frames)
    {
        array.shape = frames.layout().axes.empty() ? array.shape : io::shape_of(frames.layout().axes);
    }
    ArrayOutput output(options.output, array, {frames.selected()[wanted.first], wanted.count, frames.selected().step});
    io::check_outputs(output.paths(), frames.files());
    output.check_format();
    if (output.maps_frames_apart())
    {
        output.share_span(finite_span(frames));
    }
    return output;
}

void write_frame(ArrayOutput &output, const io::ImageLayout &layout, const std::vector<uint8_t> &pixels)
{
    // 64-bit integers were read as another type.
    const bool is_narrowed = layout.sample_type.data_type() != layout.data_type;
    std::vector<uint8_t> wide(is_narrowed ? layout.frame_values() * layout.sample_type.bytes : 0);
    for (size_t i = 0; is_narrowed && i < layout.frame_values(); ++i)
    {
        layout.sample_type.store_at(wide.data(), i, io::SampleType::of(layout.data_type).value_at(pixels.data(), i));
    }
    output.write(is_narrowed ? wide.data() : pixels.data(), layout.frame_values());
}

VideoDenoiseInfo info_for(const DenoiseOptions &options, const io::ImageLayout &layout)
{
    VideoDenoiseInfo info = options.is_light ? VideoDenoiseInfo::light() : VideoDenoiseInfo();
    info.sigma = options.sigma;
    info.strength = options.strength.value_or(info.strength);
    info.past_frames = std::min<size_t>(options.past_frames.value_or(info.past_frames), layout.frames - 1);
    info.future_frames = std::min<size_t>(options.future_frames.value_or(info.future_frames), layout.frames - 1);
    info.patch_width = options.patch_width.value_or(info.patch_width);
    info.window_width = options.window_width.value_or(info.window_width);
    info.step = options.step.value_or(std::clamp(info.patch_width / 2, 1U, info.step));
    info.best = options.best.value_or(info.best);
    info.holds_integers = holds_integers(layout);
    return info;
}
} // namespace

ExitStatus run_denoise(const DenoiseOptions &options)
{
    FrameSequence frames = open_video(options.video, options.frame.value_or(0));
    const io::ImageLayout &layout = frames.layout();
    const io::Span wanted{options.frame.value_or(0), options.frame ? 1 : layout.frames};
    ArrayOutput output = start_output(options, frames, wanted);

    const VideoDenoiseInfo info = info_for(options, layout);

    CLRuntimeContext context(select_device(options.device));
    const size_t capacity = size_t{info.past_frames} + 1 + info.future_frames;
    check_ring(Budget(options.video.memory_limit, context.compile_context().description()), frames, capacity,
               layout.frame_bytes());
    CLFrameRing ring(colour_info(layout), capacity, &context);
    // Opacity lies in the gaps between this tensor's pixels, which the function leaves alone.
    CLTensor result(&context);
    result.allocator()->init(colour_info(layout));
    CLVideoDenoise denoise(&context);
    denoise.configure(&ring, &result, info);
    result.allocator()->allocate();

    const size_t start = wanted.first - std::min<size_t>(wanted.first, info.past_frames);
    const size_t end = std::min(wanted.end() + info.future_frames, layout.frames);
    // Frames wait here for the ring, and then for their turn if their opacity is needed.
    std::map<size_t, std::vector<uint8_t>> decoded;
    const auto decode = [&](size_t frame) -> const std::vector<uint8_t> &
    {
        return decoded.count(frame) != 0 ? decoded[frame] : (decoded[frame] = frames.read(frame));
    };
    RecordPrinter printer(options.format);
    Progress progress("denoising", wanted.count);
    std::vector<uint8_t> previous;
    for (size_t frame = wanted.first; frame < wanted.end(); ++frame, progress.advance())
    {
        for (size_t next = start + ring.end_frame(); next < std::min(frame + 1 + info.future_frames, end); ++next)
        {
            ring.push(decode(next).data(), colour_info(layout));
            decoded.erase(decoded.begin(), decoded.lower_bound(layout.has_alpha ? frame : next + 1));
        }
        if (layout.has_alpha)
        {
            const Mapping mapping(result);
            std::copy_n(decoded.at(frame).data(), layout.frame_bytes(), result.buffer());
        }
        denoise.set_frame(frame - start);
        denoise.run();

        // While the device works, the last result is encoded and the next frame decoded.
        context.scheduler().queue().flush();
        previous.empty() ? void() : write_frame(output, layout, previous);
        if (start + ring.end_frame() < end)
        {
            decode(start + ring.end_frame());
        }
        {
            const Mapping mapping(result);
            previous.assign(result.buffer(), result.buffer() + layout.frame_bytes());
        }
        printer.add({{"frame", Value::count(frames.selected()[frame])}, {"sigma", Value::real(denoise.sigma())}});
    }
    write_frame(output, layout, previous);
    output.finish();
    printer.finish();
    return ExitStatus::Success;
}
} // namespace clstat::cli

#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/functions/CLVideoDenoise.h"
#include "tools/clstat/commands/Commands.h"
#include "tools/clstat/commands/VideoInput.h"
#include "tools/clstat/Mapping.h"
#include "tools/clstat/output/FrameOutput.h"
#include "tools/clstat/output/Progress.h"
#include "tools/clstat/output/RecordPrinter.h"
#include "utils/CreateImage.h"

#include <algorithm>
#include <map>

namespace clstat::cli
{
using namespace arm_compute;

namespace
{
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

FrameOutput start_output(const DenoiseOptions &options, FrameSequence &frames, const io::Span &wanted)
{
    FrameOutput output(options.output, frames, wanted, {options.settings});
    io::check_outputs(output.paths(), frames.files());
    output.check_format();
    if (output.maps_frames_apart())
    {
        output.share_span(finite_span(frames));
    }
    return output;
}

VideoDenoiseInfo info_for(const DenoiseOptions &options, const io::ImageLayout &layout)
{
    VideoDenoiseInfo info = options.is_light ? VideoDenoiseInfo::light() : VideoDenoiseInfo();
    info.sigma = options.sigma;
    info.strength = options.strength.value_or(info.strength);
    info.past_frames = std::min<size_t>(options.past_frames.value_or(info.past_frames), layout.frames - 1);
    info.future_frames = std::min<size_t>(options.future_frames.value_or(info.future_frames), layout.frames - 1);
    info.set_patch_width(options.patch_width.value_or(info.patch_width));
    info.window_width = options.window_width.value_or(info.window_width);
    info.step = options.step.value_or(info.step);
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
    FrameOutput output = start_output(options, frames, wanted);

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
        previous.empty() ? void() : output.write_frame(previous);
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
    output.write_frame(previous);
    output.finish();
    printer.finish();
    return ExitStatus::Success;
}
} // namespace clstat::cli

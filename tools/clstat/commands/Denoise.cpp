#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/CLTensor.h"
#include "arm_compute/runtime/CL/functions/CLVideoDenoise.h"
#include "tools/clstat/commands/Commands.h"
#include "tools/clstat/input/FrameSequence.h"
#include "tools/clstat/output/RecordPrinter.h"
#include "tools/clstat/output/VideoOutput.h"

#include <algorithm>

namespace clstat::cli
{
using namespace arm_compute;

ExitStatus run_denoise(const DenoiseOptions &options)
{
    FrameSequence frames(options.video);
    const size_t length = frames.layout().frames;
    const size_t first = options.frame.value_or(0);
    frames.check_frame(first);
    io::ImageLayout layout = frames.layout();
    if (options.frame && length > 1)
    {
        layout.frames = 1;
        layout.shape.reset();
    }
    VideoOutput output(options.output, layout, first, options.video.files);
    if (output.maps_frames_apart())
    {
        // Averages stay within it.
        output.array().shared_span = frames.finite_span();
    }

    VideoDenoiseInfo info = options.denoise;
    info.past_frames = std::min<size_t>(info.past_frames, length - 1);
    info.future_frames = std::min<size_t>(info.future_frames, length - 1);
    info.step = options.step.value_or(std::clamp(info.patch_width / 2, 1U, info.step));

    CLRuntimeContext context(select_device(options.device));
    CLFrameRing ring(frames.colour_info(), size_t{info.past_frames} + 1 + info.future_frames, &context);
    // Opacity lies in the gaps between this tensor's pixels, which the function leaves alone.
    CLTensor result(&context);
    result.allocator()->init(frames.colour_info());
    CLVideoDenoise denoise(&context);
    denoise.configure(&ring, &result, info);
    result.allocator()->allocate();

    RecordPrinter printer(options.format);
    const size_t start = first - std::min<size_t>(first, info.past_frames);
    std::vector<uint8_t> pixels(layout.frame_bytes());
    for (size_t frame = first; frame < first + layout.frames; ++frame)
    {
        while (start + ring.end_frame() < std::min(frame + 1 + info.future_frames, length))
        {
            ring.push(frames.read(start + ring.end_frame()).data(), frames.colour_info());
        }
        if (layout.has_alpha)
        {
            pixels = frames.read(frame);
            result.map();
            std::copy(pixels.begin(), pixels.end(), result.buffer());
            result.unmap();
        }
        denoise.set_frame(frame - start);
        denoise.run();
        result.map();
        std::copy_n(result.buffer(), pixels.size(), pixels.begin());
        result.unmap();
        output.write(pixels);
        printer.add({{"frame", Value::count(frame)}, {"sigma", Value::real(denoise.sigma())}});
    }
    printer.finish();
    return ExitStatus::Success;
}
} // namespace clstat::cli

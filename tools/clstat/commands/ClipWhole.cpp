#include "arm_compute/runtime/CL/functions/CLSigmaClip.h"
#include "tools/clstat/commands/Clipping.h"

namespace clstat::cli
{
using namespace arm_compute;

namespace
{
SigmaClipResult clip_piece(Clipping &clipping, const Piece &piece)
{
    SigmaClipInfo info = clipping.info;
    info.per_image = clipping.options.per_frame;
    CLTensor rejected(&clipping.context);
    CLSigmaClip clip(&clipping.context);
    clip.configure(piece.values(), piece.mask(), clipping.wants_rejected() ? &rejected : nullptr, info);
    clipping.wants_rejected() ? rejected.allocator()->allocate() : void();
    SigmaClipResult result = clip.run_async().result();
    clipping.wants_rejected() ? clipping.put_rejected(piece.box, rejected) : void();
    return result;
}

std::vector<ClipNumbers> numbers_in(const SigmaClipResult &result)
{
    std::vector<ClipNumbers> channels;
    for (size_t channel = 0; channel < result.num_channels(); ++channel)
    {
        channels.push_back(numbers_of(result[channel]));
    }
    return channels;
}
} // namespace

void clip_whole(Clipping &clipping, const Reduction &reduced)
{
    Stack &stack = clipping.stack;
    const Box extent = stack.box().without(reduced);
    clipping.start_files(stack.result_array(reduced, clipping.options), extent, true);
    ClipPrinter printer(clipping.options.format);
    const auto emit = [&](size_t frame, const std::vector<ClipNumbers> &channels)
    {
        clipping.put(extent.with(Axis::Frame, {frame, 1}), channels);
        printer.add(clipping.options.per_frame ? Record{{"frame", Value::count(stack.frames()[frame])}} : Record(),
                    channels);
    };
    if (const std::optional<Plan> plan =
            clipping.budget.plan(stack, stack.box(), reduced, {clipping.wants_rejected() ? 1.0 : 0.0}))
    {
        clipping.loader.for_each(*plan, "clipping",
                                 [&](const Piece &piece)
                                 {
                                     const SigmaClipResult result = clip_piece(clipping, piece);
                                     for (size_t image = 0; image < result.num_images(); ++image)
                                     {
                                         emit(piece.box.frames.first + image, numbers_in(result.image(image)));
                                     }
                                 });
    }
    else
    {
        for (const Box &set : each_line(stack.box(), reduced))
        {
            emit(set.frames.first, clip_large_set(clipping, set, false));
        }
    }
    clipping.write_files();
    printer.finish();
}
} // namespace clstat::cli

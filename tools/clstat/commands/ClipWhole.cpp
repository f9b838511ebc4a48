#include "arm_compute/runtime/CL/functions/CLSigmaClip.h"
#include "tools/clstat/commands/Clipping.h"

#include <utility>
#include <vector>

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

/** Appends the numbers of each image's channels to those of its frame. */
void add_numbers(const SigmaClipResult &result, std::vector<std::vector<ClipNumbers>> &frames)
{
    frames.resize(result.num_images());
    for (size_t i = 0; i < frames.size() * result.num_channels(); ++i)
    {
        frames[i / result.num_channels()].push_back(
            numbers_of(result.image(i / result.num_channels())[i % result.num_channels()]));
    }
}
} // namespace

void clip_whole(Clipping &clipping, const Reduction &reduced)
{
    Stack &stack = clipping.stack;
    const Box extent = stack.box().without(reduced);
    clipping.start_files(stack.axes().without(reduced), true);
    ClipPrinter printer(clipping.options.format);
    const auto emit = [&](size_t frame, const std::vector<ClipNumbers> &channels)
    {
        clipping.put(extent.with(Axis::Frame, {frame, 1}), channels);
        printer.add(clipping.options.per_frame ? Record{{"frame", Value::count(stack.frame_number(frame))}} : Record(),
                    channels);
    };
    if (const std::optional<Plan> plan =
            clipping.budget.plan(stack, stack.box(), reduced, {clipping.wants_rejected() ? 1.0 : 0.0}))
    {
        std::vector<std::vector<ClipNumbers>> frames;
        clipping.loader.for_each(*plan, "clipping",
                                 [&](const Piece &piece)
                                 {
                                     add_numbers(clip_piece(clipping, piece), frames);
                                     for (size_t i = 0; piece.ends_channels() && i < frames.size(); ++i)
                                     {
                                         emit(piece.box.frames.first + i, std::exchange(frames[i], {}));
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

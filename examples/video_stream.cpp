// Follows a moving texture through a stream of frames, and gathers the matched pixels as features.
#include "arm_compute/runtime/CL/CLTensor.h"
#include "arm_compute/runtime/CL/functions/CLPatchGather.h"
#include "arm_compute/runtime/CL/functions/CLPatchSearch.h"

#include <exception>
#include <iostream>
#include <vector>

using namespace arm_compute;

namespace
{
constexpr size_t width = 64;
constexpr size_t height = 48;

/** Moves two pixels to the right in each frame. */
std::vector<uint8_t> capture(size_t frame)
{
    std::vector<uint8_t> pixels(width * height);
    for (size_t i = 0; i < pixels.size(); ++i)
    {
        const size_t place = i + 1000 - 2 * frame;
        pixels[i] = static_cast<uint8_t>(place * place % 4093);
    }
    return pixels;
}
} // namespace

int main()
try
{
    PatchSearchInfo info(7, 21); // Patch and window.
    info.past_frames = 1;
    info.future_frames = 0;

    const TensorInfo frame(width, height, Format::U8);
    CLFrameRing ring(frame, 2);
    CLTensor positions;
    CLTensor features;
    CLPatchSearch search;
    CLPatchGather gather;
    search.configure(&ring, &positions, nullptr, info);
    gather.configure(&ring, &positions, &features, PatchGatherInfo(info));
    positions.allocator()->allocate();
    features.allocator()->allocate();

    for (size_t t = 0; t < 3; ++t)
    {
        search.set_frame(ring.push(capture(t).data(), frame));
        search.run();
        gather.run();

        positions.map(); // Waits.
        const auto *match = reinterpret_cast<const int32_t *>(positions.ptr_to_element({0, 30, 20}));
        if (match[0] >= 0) // Frame, y and x. The first frame has no past, and so gets -1.
        {
            std::cout << "the patch at (30, 20) of frame " << t << " was at (" << match[2] << ", " << match[1] << ")\n";
        }
        positions.unmap();
    }
    return 0;
}
catch (const std::exception &error)
{
    std::cerr << error.what() << '\n';
    return 1;
}

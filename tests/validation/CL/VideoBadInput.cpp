#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/CLSubTensor.h"
#include "arm_compute/runtime/CL/CLTensor.h"
#include "arm_compute/runtime/CL/functions/CLPatchGather.h"
#include "arm_compute/runtime/CL/functions/CLPatchSearch.h"
#include "arm_compute/runtime/CL/functions/CLVideoDenoise.h"
#include "tests/validation/Elements.h"
#include "tests/validation/fixtures/Targets.h"
#include "tests/validation/framework/Messages.h"

namespace arm_compute::test
{
namespace
{
const TensorInfo grey_video(TensorShape(20, 16, 3), 1, DataType::U8);
const TensorInfo grey_frame(TensorShape(20, 16), 1, DataType::U8);
const TensorInfo empty;

struct Tensor : CLTensor
{
    explicit Tensor(const TensorInfo &info = TensorInfo()) : CLTensor(context_of(native_target()))
    {
        allocator()->init(info);
    }
};

template <typename Info, typename Change>
Info changed(Info info, const Change &change)
{
    change(info);
    return info;
}

void check_refusal(const Status &status, const std::string &words)
{
    BOOST_TEST(says(status.error_description(), words));
}

void check_search_refusal(const PatchSearchInfo &info, const std::string &words, const TensorInfo &video = grey_video)
{
    check_refusal(CLPatchSearch::validate(&video, &empty, nullptr, info), "CLPatchSearch: " + words);
    Tensor frames(video);
    Tensor positions;
    BOOST_TEST(
        fails_saying(words, [&] { CLPatchSearch(frames.context()).configure(&frames, &positions, nullptr, info); }));
    BOOST_TEST(positions.info()->num_dimensions() == 0);
}
} // namespace

BOOST_AUTO_TEST_SUITE(VideoBadInput)

BOOST_AUTO_TEST_CASE(SearchOptions)
{
    const PatchSearchInfo info;
    BOOST_TEST(bool(CLPatchSearch::validate(&grey_video, &empty, nullptr, PatchSearchInfo(16, 127))));
    check_search_refusal(PatchSearchInfo(17), "the patch is 17x17 but the frame is 20x16");
    check_search_refusal(PatchSearchInfo(0), "the patch width is 0; it must be 1 to 63");
    check_search_refusal(PatchSearchInfo(64), "the patch width is 64");
    check_search_refusal(PatchSearchInfo(7, 128), "the window width is 128; it must be 1 to 127");
    check_search_refusal(changed(info, [](auto &i) { i.step = 0; }), "the step is 0");
    check_search_refusal(changed(info, [](auto &i) { i.best = 33; }), "the number of best matches is 33");
    check_search_refusal(changed(info, [](auto &i) { i.max_distance = not_a_number; }), "the greatest distance is");
    check_search_refusal(changed(info, [](auto &i) { i.past_frames = UINT32_MAX; }), "one search covers 4294967297");
    check_search_refusal(changed(info,
                                 [](auto &i) {
                                     i.region = ImageRegion{10, 0, 11, 9};
                                 }),
                         "the region is 11x9 at (10, 0) but must lie inside the 20x16 frame");
    check_search_refusal(changed(info,
                                 [](auto &i) {
                                     i.region = ImageRegion{0, 0, 6, 9};
                                 }),
                         "the region is 6x9; it must hold a patch of 7x7");
}

BOOST_AUTO_TEST_CASE(SearchTensors)
{
    const PatchSearchInfo info;
    check_search_refusal(info, "the video has no shape", empty);
    check_search_refusal(info, "the video has 5 channels", {TensorShape(9, 9), 5, DataType::U8});
    check_search_refusal(info, "the video is 9x9x0 of U8", {TensorShape(9, 9, 0), 1, DataType::U8});
    check_search_refusal(info, "the video is 9x9x2x2 of U8", {TensorShape(9, 9, 2, 2), 1, DataType::U8});
    check_refusal(CLPatchSearch::validate(nullptr, &empty, nullptr), "the video is null");
    check_refusal(CLPatchSearch::validate(&grey_video, nullptr, nullptr), "every output is null");
    check_refusal(CLPatchSearch::validate(&grey_video, &empty, &grey_frame),
                  "the distances tensor is 20x16 of U8 with 1 channel but must be 3x14x10 of U32 with 1 channel");
    check_refusal(CLPatchSearch::validate(&grey_video, &grey_frame, &empty, nullptr, nullptr), "S32 or F32 with 2");
    const TensorInfo flow(TensorShape(20, 16, 3), 2, DataType::F32);
    check_refusal(CLPatchSearch::validate(&grey_video, &flow, &empty, nullptr, nullptr), "or 14x10x3 for one for each");
    if constexpr (sizeof(size_t) > 4)
    {
        const TensorInfo film(TensorShape(1024, 1024, 4096), 1, DataType::U8);
        BOOST_TEST(bool(CLPatchSearch::validate(&film, &empty, nullptr)));
        check_refusal(CLPatchSearch::validate(&film, nullptr, nullptr, nullptr, &empty), "fewer than 2^32 pixels");
    }
}

BOOST_AUTO_TEST_CASE(OutputTooLargeForTheDevice)
{
    CLDeviceEntry entry = select_device();
    entry.description.max_allocation_size = 5000;
    CLRuntimeContext context(entry);
    CLTensor video(&context);
    video.allocator()->init(grey_video);
    CLTensor positions(&context);
    BOOST_TEST(fails_saying("an output of 3x14x10 of S32 with 3 channels would take 5040 bytes but",
                            [&] { CLPatchSearch(&context).configure(&video, &positions, nullptr); }));
    BOOST_TEST(positions.info()->num_dimensions() == 0);
}

BOOST_AUTO_TEST_CASE(Running)
{
    Tensor video(grey_video);
    Tensor positions;
    CLPatchSearch search(video.context());
    BOOST_TEST(fails_saying("call configure() before run()", [&] { search.run(); }));
    search.configure(&video, &positions, nullptr);
    video.allocator()->allocate();
    BOOST_TEST(fails_saying("the positions tensor is not allocated", [&] { search.run(); }));
    search.set_frame(3);
    BOOST_TEST(fails_saying("there is no frame 3; the number of frames in the video is 3", [&] { search.run(); }));

    CLVideoDenoise denoise(video.context());
    CLSubTensor middle(&video, TensorShape(20, 16), Coordinates(0, 0, 1));
    denoise.configure(&video, &middle);
    BOOST_TEST(fails_saying("the output shares its memory with an input", [&] { denoise.run(); }));
    BOOST_TEST(fails_saying("call run() before sigma()", [&] { denoise.sigma(); }));

    CLTensor twice(video.context());
    CLPatchSearch doubled(video.context());
    doubled.configure(&video, nullptr, nullptr, &twice, &twice, PatchSearchInfo(3, 3));
    twice.allocator()->allocate();
    BOOST_TEST(fails_saying("shares its memory with another output", [&] { doubled.run(); }));
}

BOOST_AUTO_TEST_CASE(Rings)
{
    Tensor positions;
    CLRuntimeContext *context = positions.context();
    BOOST_TEST(fails_saying("the capacity is 0", [&] { CLFrameRing(grey_frame, 0, context); }));
    BOOST_TEST(fails_saying("it must be one image", [&] { CLFrameRing(grey_video, 3, context); }));

    CLPatchSearch search(context);
    const CLFrameRing small(grey_frame, 2, context);
    BOOST_TEST(fails_saying("room for 2 frames but", [&] { search.configure(&small, &positions, nullptr); }));

    CLFrameRing ring(grey_frame, 3, context);
    search.configure(&ring, &positions, nullptr);
    positions.allocator()->allocate();
    BOOST_TEST(fails_saying("pushed so far is 0", [&] { search.run(); }));
    const std::vector<uint8_t> pixels(grey_video.total_size());
    for (size_t frame = 0; frame < 4; ++frame)
    {
        ring.push(pixels.data(), grey_frame);
    }
    search.set_frame(1);
    BOOST_TEST(fails_saying("frame 1 needs frame 0 but the oldest in the ring is 1", [&] { search.run(); }));
    BOOST_TEST(fails_saying("frame 4 is 16x20 of U8 with 1 channel but must be 20x16 of U8",
                            [&] { ring.push(pixels.data(), TensorInfo(16, 20, Format::U8)); }));
    BOOST_TEST(ring.end_frame() == 4);
    ring.clear();
    BOOST_TEST(ring.push(pixels.data(), grey_frame) == 0);
}

BOOST_AUTO_TEST_CASE(Gathering)
{
    const TensorInfo positions(TensorShape(3, 14, 10), 3, DataType::S32);
    const PatchGatherInfo info{PatchSearchInfo()};
    const auto verdict = [&](const TensorInfo &video, const PatchGatherInfo &options)
    {
        return CLPatchGather::validate(&video, &positions, &empty, options);
    };
    BOOST_TEST(bool(verdict(grey_video, info)));
    check_refusal(verdict({TensorShape(21, 16, 3), 1, DataType::U8}, info), "the size of those that were searched");
    check_refusal(verdict(grey_video, changed(info, [](auto &i) { i.fill_value = -1; })), "which U8 cannot hold");
    check_refusal(verdict(grey_video, changed(info, [](auto &i) { i.patch_width = 0; })), "the width to gather is 0");
    check_refusal(verdict(grey_video, changed(info, [](auto &i) { i.patch_width = 1U << 31U; })), "too large");
}

BOOST_AUTO_TEST_CASE(Denoising)
{
    const auto verdict = [](const auto &change)
    {
        return CLVideoDenoise::validate(&grey_video, &empty, changed(VideoDenoiseInfo(), change));
    };
    check_refusal(verdict([](auto &i) { i.sigma = -1; }), "CLVideoDenoise: sigma is -1");
    check_refusal(verdict([](auto &i) { i.strength = 0; }), "the strength is 0");
    check_refusal(verdict([](auto &i) { i.step = 0; }), "the step is 0");
    check_refusal(verdict([](auto &i) { i.step = 13; }), "would leave pixels in no patch");
    const TensorInfo two_frames(TensorShape(20, 16, 2), 1, DataType::U8);
    check_refusal(CLVideoDenoise::validate(&grey_video, &two_frames), "must be 20x16x3 of U8");
}

BOOST_AUTO_TEST_CASE(ScratchDoesNotDependOnTheWindow)
{
    for (const Target target : {Target::Cpu, Target::DesktopGpu})
    {
        for (const std::optional<unsigned int> best : {std::optional<unsigned int>(), std::optional(8U)})
        {
            const auto scratch = [&](unsigned int window)
            {
                Tensor video(grey_video);
                Tensor positions;
                CLPatchSearch search(context_of(target));
                search.configure(&video, &positions, nullptr,
                                 changed(PatchSearchInfo(7, window), [&](auto &i) { i.best = best; }));
                return search.scratch_bytes();
            };
            BOOST_TEST(scratch(3) > 0);
            BOOST_TEST(scratch(127) == scratch(3));
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test

#include "arm_compute/core/Utils.h"
#include "tests/validation/Elements.h"
#include "tests/validation/fixtures/VideoFixture.h"
#include "tests/validation/Random.h"

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <cmath>

namespace arm_compute::test
{
namespace
{
using boost::unit_test::label;

double normal(Random &random)
{
    const auto uniform = [&random]
    {
        return (static_cast<double>(random.bits() >> 12U) + 0.5) * 0x1p-52;
    };
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::acos(-1.0) * uniform());
}

/** Squares on a slope, moving by a pixel a frame, from about 60 to 200 above @p base. */
HostTensor scene(const TensorShape &shape, DataType type, size_t channels, double sigma, double base = 0)
{
    Random random(shape.total_size());
    HostTensor video(shape, type, channels);
    for (size_t i = 0; i < video.size(); ++i)
    {
        const size_t x = i / channels % shape[0] + i / channels / shape[0] / shape[1];
        const size_t y = i / channels / shape[0] % shape[1];
        const size_t level = 60 + 80 * ((x / 16 + y / 16) % 2) + 10 * (i % channels) + 30 * y / shape[1];
        const double value = base + static_cast<double>(level) + sigma * normal(random);
        video[i] = type == DataType::F32 ? static_cast<float>(value) : std::round(value);
    }
    return video;
}

double rms_difference(const HostTensor &a, const HostTensor &b, size_t frame)
{
    const size_t count = a.size() / a.num_images();
    double sum = 0;
    for (size_t i = frame * count; i < (frame + 1) * count; ++i)
    {
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    }
    return std::sqrt(sum / static_cast<double>(count));
}

/** Four bands that rise from about 20 to 230, with ripples that move by a pixel a frame, and @p noise of each level. */
template <typename Noise>
HostTensor bands(size_t frames, const Noise &noise)
{
    HostTensor video(TensorShape(192, 96, frames), DataType::F32, 1);
    for (size_t i = 0; i < video.size(); ++i)
    {
        const size_t x = i % 192;
        const size_t band = x / 48;
        const size_t phase = x + i / 192 % 96 + i / 192 / 96;
        const double level = 20 + 70 * static_cast<double>(band) + 6 * std::sin(0.15 * static_cast<double>(phase));
        video[i] = static_cast<float>(level + noise(level, i));
    }
    return video;
}

/** The defaults' loss in dB against the best of many sigmas, in the band of the middle frame where it is greatest. */
double loss_against_hand_set(const HostTensor &video)
{
    const HostTensor clean = bands(video.num_images(), [](double, size_t) { return 0; });
    const auto errors = [&](std::optional<double> sigma)
    {
        VideoDenoiseInfo info;
        info.sigma = sigma;
        const HostTensor result = run_denoise(video, info, {}).video;
        const size_t area = video.size() / video.num_images();
        std::array<double, 4> sums{};
        for (size_t i = video.num_images() / 2 * area; i < (video.num_images() / 2 + 1) * area; ++i)
        {
            sums.at(i % 192 / 48) += std::pow(result[i] - clean[i], 2);
        }
        return sums;
    };
    const std::array<double, 4> found = errors({});
    double loss = -inf;
    for (int step = 0; step < 10; ++step)
    {
        const std::array<double, 4> best = errors(4 * std::pow(1.2, step));
        for (size_t band = 0; band < found.size(); ++band)
        {
            loss = std::max(loss, 10 * std::log10(found.at(band) / best.at(band)));
        }
    }
    return loss;
}

VideoDenoiseInfo small_options(unsigned int patch, unsigned int step, unsigned int window)
{
    VideoDenoiseInfo info;
    info.sigma = 8;
    info.strength = 1.25;
    info.past_frames = 1;
    info.patch_width = patch;
    info.step = step;
    info.window_width = window;
    info.best = 9;
    return info;
}

/** Each pass rounds to the type, so a value may end up one @p unit from the reference's; but few do. */
void check_against_reference(const HostTensor &video, const VideoDenoiseInfo &info, const VideoSetting &setting,
                             double unit)
{
    const HostTensor actual = run_denoise(video, info, setting).video;
    double worst = 0;
    size_t differing = 0;
    for (size_t frame = 0; frame < video.num_images(); ++frame)
    {
        const HostTensor expected = reference::denoise(video, frame, info);
        for (size_t i = 0; i < expected.size(); ++i)
        {
            const double error = std::abs(actual[frame * expected.size() + i] - expected[i]);
            worst = error <= worst || std::isnan(worst) ? worst : error;
            differing += error != 0 && !is_data_type_float(video.data_type()) ? 1 : 0;
        }
    }
    BOOST_TEST_CONTEXT(name_of(setting.target)
                       << " " << to_string(video.shape()) << " " << string_from_data_type(video.data_type()))
    {
        BOOST_TEST(worst <= unit);
        BOOST_TEST(differing <= video.size() / 100);
    }
}
} // namespace

BOOST_AUTO_TEST_SUITE(VideoDenoise)

BOOST_AUTO_TEST_CASE(FloatColour, *label("portable"))
{
    const VideoDenoiseInfo info = small_options(4, 3, 5);
    const HostTensor video = scene(TensorShape(23, 18, 4), DataType::F32, 3, 8);
    check_against_reference(video, info, {Target::MobileGpu, {1, 3, 2, 1}}, 1e-3);
    check_against_reference(video, info, {Target::MobileGpu, {}, 4}, 1e-3);
}

BOOST_AUTO_TEST_CASE(TinyFrames, *label("oclgrind"))
{
    VideoDenoiseInfo info = small_options(5, 4, 2);
    info.best = 3;
    const HostTensor video = scene(TensorShape(6, 3, 2), DataType::U8, 1, 8);
    check_against_reference(video, info, {Target::GpuWithGroupsOf7}, 1);
    info.sigma.reset();
    BOOST_TEST(run_denoise(scene(TensorShape(14, 9, 2), DataType::U8, 1, 8), info, {Target::GpuWithGroupsOf7}).sigma >
               4);
}

BOOST_AUTO_TEST_CASE(DefaultsOnAnySize)
{
    VideoDenoiseInfo info;
    info.sigma = 8;
    for (const TensorShape &shape :
         {TensorShape(1, 1), TensorShape(30, 1, 2), TensorShape(2, 13), TensorShape(41, 30, 6)})
    {
        check_against_reference(scene(shape, DataType::U8, 1, 8), info, {}, 1);
    }
}

BOOST_AUTO_TEST_CASE(LightPreset, *label("portable"))
{
    VideoDenoiseInfo info = VideoDenoiseInfo::light();
    info.sigma = 8;
    // The first is copied in aligned runs, and the second ends within a run in both directions.
    check_against_reference(scene(TensorShape(48, 24, 5), DataType::U8, 1, 8), info, {Target::GpuWithDotProduct}, 1);
    check_against_reference(scene(TensorShape(37, 27, 5), DataType::U8, 1, 8), info, {Target::GpuWithDotProduct, {}, 4},
                            1);
}

BOOST_AUTO_TEST_CASE(OtherTypes)
{
    const TensorShape shape(19, 14, 3);
    check_against_reference(scene(shape, DataType::S32, 1, 8, -0x1p31), small_options(1, 1, 5), {Target::MobileGpu}, 1);

    // All nine candidates are taken, so that rounding the first pass to half precision cannot change the choice.
    VideoDenoiseInfo info = small_options(3, 3, 3);
    info.future_frames = 0;
    info.past_frames = 0;
    check_against_reference(scene(shape, DataType::F16, 4, 8), info, {Target::Cpu}, 0.25);
}

BOOST_AUTO_TEST_CASE(Flat16BitVideoStays)
{
    const HostTensor video(TensorShape(32, 32, 3), DataType::U16, 1, 40000);
    VideoDenoiseInfo info;
    for (const std::optional<double> sigma : {std::optional<double>(), std::optional(500.0)})
    {
        info.sigma = sigma;
        const DenoiseResult result = run_denoise(video, info, {});
        BOOST_TEST(std::equal(video.begin(), video.end(), result.video.begin()));
        BOOST_TEST(result.sigma == sigma.value_or(0));
    }
    info.sigma = 8;
    check_against_reference(scene(TensorShape(20, 17, 2), DataType::U16, 1, 8, 65000), info, {}, 1);
}

BOOST_AUTO_TEST_CASE(RemovesNoiseOfUnknownLevelFromEveryFrame)
{
    for (const size_t frames : {1, 4})
    {
        const TensorShape shape(96, 80, frames);
        const DenoiseResult result = run_denoise(scene(shape, DataType::U8, 1, 10), VideoDenoiseInfo(), {});
        BOOST_TEST(std::abs(result.sigma - 10) < 0.7);
        for (size_t frame = 0; frame < frames; ++frame)
        {
            BOOST_TEST(rms_difference(result.video, scene(shape, DataType::U8, 1, 0), frame) < 3);
        }
    }
}

BOOST_AUTO_TEST_CASE(ShotNoiseGoesAtEveryLevel)
{
    Random random(1);
    for (const size_t frames : {1, 3})
    {
        BOOST_TEST(loss_against_hand_set(
                       bands(frames, [&](double level, size_t) { return std::sqrt(level) * normal(random); })) < 0.5);
    }
}

BOOST_AUTO_TEST_CASE(SmoothedNoiseIsSeenWhole)
{
    Random random(2);
    std::vector<double> white(size_t{192} * (96 * 3 + 2));
    std::generate(white.begin(), white.end(), [&] { return normal(random); });
    // Of a deviation of 10, as bilinear demosaicing leaves it.
    const auto smoothed = [&](double, size_t i)
    {
        return 5 * (white[i] + white[i + 1] + white[i + 192] + white[i + 193]);
    };
    for (const size_t frames : {1, 3})
    {
        const HostTensor video = bands(frames, smoothed);
        BOOST_TEST(std::abs(run_denoise(video, VideoDenoiseInfo(), {}).sigma - 10) < 1.2);
        BOOST_TEST(loss_against_hand_set(video) < 0.5);
    }
}

BOOST_AUTO_TEST_CASE(StarsAreNoNoise)
{
    Random random(3);
    HostTensor sky(TensorShape(160, 160), DataType::F32, 1);
    for (size_t i = 0; i < sky.size(); ++i)
    {
        sky[i] = static_cast<float>(100 + normal(random) + (i % 397 == 0 ? 1000.0 + static_cast<double>(i) : 0));
    }
    const DenoiseResult result = run_denoise(sky, VideoDenoiseInfo(), {});
    BOOST_TEST(std::abs(result.sigma - 1) < 0.1);
    BOOST_TEST(rms_difference(result.video, sky, 0) < 1.1);
}

BOOST_AUTO_TEST_CASE(EstimateIgnoresBlackBarsAndScale, *label("portable"))
{
    VideoDenoiseInfo info = small_options(4, 3, 1);
    info.sigma.reset();
    for (const double scale : {0x1p-40, 1.0, 0x1p40})
    {
        HostTensor image = scene(TensorShape(64, 100), DataType::F32, 3, 5);
        std::transform(image.begin(), image.end(), image.begin(), [scale](double value) { return value * scale; });
        std::fill_n(image.begin(), image.size() / 2, 0);
        image.at(9, 70) = not_a_number;
        BOOST_TEST(std::abs(run_denoise(image, info, {Target::MobileGpu}).sigma / scale - 5) < 0.3);
    }
}

BOOST_AUTO_TEST_CASE(AnyLevelAndScale, *label("portable"))
{
    for (const DataType type : {DataType::F32, DataType::F64})
    {
        HostTensor video = scene(TensorShape(20, 14, 2), type, 3, 8);
        VideoDenoiseInfo info = small_options(4, 3, 5);
        check_against_reference(video, info, {Target::MobileGpu}, 1e-3);
        std::fill_n(video.begin(), video.size() / 4, not_a_number);
        const bool is_double = type == DataType::F64;
        const int most = limits_of(type).max_exponent - 7;
        for (const std::optional<double> sigma : {std::optional(8.0), std::optional<double>()})
        {
            info.sigma = sigma;
            const DenoiseResult plain = run_denoise(video, info, {Target::MobileGpu});
            for (const auto &[level, power] : {std::pair(is_double ? 1e9 : -100, -83), {-100, most}, {0, -most - 6}})
            {
                BOOST_TEST_INFO_SCOPE(string_from_data_type(type) << ", level " << level << ", power " << power);
                HostTensor moved = video;
                for (double &value : moved)
                {
                    value = std::ldexp(is_double ? value + level : static_cast<float>(value + level), power);
                }
                info.sigma = sigma ? std::optional(std::ldexp(*sigma, power)) : sigma;
                const DenoiseResult result = run_denoise(moved, info, {Target::MobileGpu});
                size_t wrong = 0;
                for (size_t i = 0; i < video.size(); ++i)
                {
                    const double value = std::ldexp(result.video[i], -power) - level;
                    wrong +=
                        (std::isnan(video[i]) ? std::isnan(value) : std::abs(value - plain.video[i]) < 1e-3) ? 0 : 1;
                }
                BOOST_TEST(wrong == 0U);
                BOOST_TEST(std::abs(std::ldexp(result.sigma, -power) - plain.sigma) < 1e-4);
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(BadValuesStayWhereTheyAre)
{
    const TensorShape shape(24, 20, 3);
    HostTensor video = scene(shape, DataType::F32, 3, 8);
    video.at(5, 6, 1, 0) = not_a_number;
    video.at(23, 19, 0, 2) = -inf;
    video.at(12, 9, 2, 1) = 0x1p120;
    const HostTensor result = run_denoise(video, small_options(4, 3, 5), {Target::MobileGpu}).video;
    BOOST_TEST(std::isnan(result.at(5, 6, 1, 0)));
    BOOST_TEST(result.at(23, 19, 0, 2) == -inf);
    BOOST_TEST(result.at(12, 9, 2, 1) == 0x1p120);
    BOOST_TEST(std::count_if(result.begin(), result.end(), [](double value) { return !(std::abs(value) < 255); }) == 3);
}

BOOST_AUTO_TEST_CASE(DeadPixelsDoNotStopIt)
{
    const TensorShape shape(50, 41, 3);
    HostTensor video = scene(shape, DataType::F32, 1, 10);
    const auto is_dead = [](size_t i)
    {
        return i % (size_t{50} * 41) % 19 == 0;
    };
    for (size_t i = 0; i < video.size(); ++i)
    {
        video[i] = is_dead(i) ? not_a_number : video[i];
    }
    HostTensor result = run_denoise(video, VideoDenoiseInfo(), {}).video;
    const HostTensor clean = scene(shape, DataType::F32, 1, 0);
    for (size_t i = 0; i < result.size(); ++i)
    {
        BOOST_TEST_REQUIRE(std::isnan(result[i]) == is_dead(i));
        result[i] = is_dead(i) ? clean[i] : result[i];
    }
    BOOST_TEST(rms_difference(result, clean, 1) < 4);
}

BOOST_AUTO_TEST_CASE(NoNoiseChangesNothing)
{
    VideoDenoiseInfo info;
    info.sigma = 0;
    const HostTensor video = scene(TensorShape(30, 20, 2), DataType::U8, 1, 8);
    const HostTensor result = run_denoise(video, info, {}).video;
    BOOST_TEST(std::equal(video.begin(), video.end(), result.begin()));
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test

#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/CLTransfers.h"
#include "arm_compute/runtime/CL/functions/CLCameraStatistics.h"
#include "arm_compute/runtime/CL/functions/CLStatistics.h"
#include "tests/validation/Elements.h"
#include "tests/validation/fixtures/Gate.h"
#include "tests/validation/fixtures/OpenCLSpy.h"
#include "tests/validation/fixtures/PlacedTensor.h"
#include "tests/validation/fixtures/Problem.h"
#include "tests/validation/fixtures/Targets.h"
#include "tests/validation/framework/Messages.h"
#include "tests/validation/Random.h"

#include <cmath>
#include <numeric>

namespace arm_compute::test
{
namespace
{
using boost::unit_test::label;
using Weights = std::array<uint32_t, 4>;

/** Pixels, with a Bayer frame's as R, Gr, Gb and B, and the frame that a sensor makes of them. */
struct Scene
{
    HostTensor pixels;
    HostTensor frame;
    unsigned int bits;
};

HostTensor mosaic_of(const HostTensor &quads, BayerOrder order)
{
    const std::string colours = std::array{"RGgB", "BgGR", "GRBg", "gBRG"}.at(static_cast<size_t>(order));
    HostTensor samples(TensorShape(2 * quads.width(), 2 * quads.height()), quads.data_type());
    for (size_t i = 0; i < samples.size(); ++i)
    {
        const size_t x = i % samples.width();
        const size_t y = i / samples.width();
        samples[i] = quads.at(x / 2, y / 2, 0, std::string("RGgB").find(colours[y % 2 * 2 + x % 2]));
    }
    return samples;
}

HostTensor packed(const HostTensor &samples, unsigned int bits)
{
    const size_t group = bits == 10 ? 4 : 2;
    HostTensor bytes(TensorShape(samples.width() * bits / 8, samples.height()), DataType::U8);
    for (size_t i = 0; i < samples.size(); ++i)
    {
        const auto sample = static_cast<unsigned int>(samples[i]);
        const size_t first = i / group * (group + 1);
        bytes[first + i % group] = sample >> (bits - 8);
        bytes[first + group] += (sample % (1U << (bits - 8))) << (i % group * (bits - 8));
    }
    return bytes;
}

Scene scene_of(const TensorShape &shape, size_t channels, unsigned int bits, const CameraStatisticsInfo &info,
               Random &random)
{
    const size_t levels = size_t{1} << bits;
    const HostTensor pixels =
        generate(shape, bits > 8 ? DataType::U16 : DataType::U8, channels,
                 [&] { return static_cast<double>(random.one_in(9) ? levels - 1 : random.below(levels)); });
    if (!info.bayer)
    {
        return {pixels, pixels, bits};
    }
    const HostTensor samples = mosaic_of(pixels, info.bayer->order);
    return {pixels, info.bayer->packed ? packed(samples, bits) : samples, bits};
}

uint64_t luma_at(const Scene &scene, const Weights &weights, size_t x, size_t y)
{
    uint64_t luma = 0;
    for (size_t channel = 0; channel < scene.pixels.num_channels(); ++channel)
    {
        luma += weights.at(channel) * static_cast<uint64_t>(scene.pixels.at(x, y, 0, channel));
    }
    return luma;
}

template <typename Visit>
void for_each_pixel(const ImageRegion &region, const Visit &visit)
{
    for (size_t i = 0; i < region.width * region.height; ++i)
    {
        visit(region.x + i % region.width, region.y + i / region.width);
    }
}

ZoneSums sums_in(const Scene &scene, const ImageRegion &zone, const ValueRange &range)
{
    ZoneSums sums;
    for_each_pixel(
        zone,
        [&](size_t x, size_t y)
        {
            const double *first = &scene.pixels.at(x, y);
            const double *end = first + scene.pixels.num_channels();
            if (std::all_of(first, end, [&](double one) { return one >= range.lower && one <= range.upper; }))
            {
                ++sums.count;
                std::transform(first, end, sums.sums.begin(), sums.sums.begin(),
                               [](double one, uint64_t sum) { return sum + static_cast<uint64_t>(one); });
            }
        });
    return sums;
}

size_t neighbour(size_t at, int step, size_t size)
{
    const bool is_beyond = (at == 0 && step < 0) || (at == size - 1 && step > 0);
    return size == 1 ? 0 : at + (is_beyond ? -step : step);
}

ZoneSharpness sharpness_in(const HostTensor &pixels, const ImageRegion &zone, size_t channel)
{
    ZoneSharpness sums;
    for_each_pixel(zone,
                   [&](size_t x, size_t y)
                   {
                       const auto at = [&](int dx, int dy)
                       {
                           return static_cast<int64_t>(pixels.at(neighbour(x, dx, pixels.width()),
                                                                 neighbour(y, dy, pixels.height()), 0, channel));
                       };
                       const int64_t laplacian = at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1) - 4 * at(0, 0);
                       const int64_t gx = at(1, -1) + 2 * at(1, 0) + at(1, 1) - at(-1, -1) - 2 * at(-1, 0) - at(-1, 1);
                       const int64_t gy = at(-1, 1) + 2 * at(0, 1) + at(1, 1) - at(-1, -1) - 2 * at(0, -1) - at(1, -1);
                       ++sums.count;
                       sums.laplacian_sum += laplacian;
                       sums.laplacian_squares += laplacian * laplacian;
                       sums.sobel_squares += gx * gx + gy * gy;
                   });
    return sums;
}

ImageRegion zone_of(const ImageRegion &region, const CameraStatisticsInfo &info, const TileGrid &grid, size_t index)
{
    const auto edge = [&](size_t number, size_t count, size_t side, size_t TileSize::*size)
    {
        return info.tile_size ? std::min(number * *info.tile_size.*size, side) : number * side / count;
    };
    const size_t x = edge(index % grid.columns, grid.columns, region.width, &TileSize::width);
    const size_t y = edge(index / grid.columns, grid.rows, region.height, &TileSize::height);
    return {region.x + x, region.y + y,
            edge(index % grid.columns + 1, grid.columns, region.width, &TileSize::width) - x,
            edge(index / grid.columns + 1, grid.rows, region.height, &TileSize::height) - y};
}

void check_result(const CameraResult &result, const Scene &scene, const CameraStatisticsInfo &info,
                  const Weights &weights)
{
    const ImageRegion region = info.region.value_or(ImageRegion{0, 0, scene.pixels.width(), scene.pixels.height()});
    const ValueRange range = info.valid_range.value_or(ValueRange{0, (1U << scene.bits) - 2.0});
    size_t wrong_zones = 0;
    for (size_t index = 0; index < result.num_zones(); ++index)
    {
        const ImageRegion zone = zone_of(region, info, result.grid(), index);
        const ZoneSums sums = sums_in(scene, zone, range);
        const ZoneSharpness a = result.sharpness(index);
        const ZoneSharpness b = sharpness_in(scene.pixels, zone, info.sharpness_channel.value());
        const bool is_right = result.zone(index).count == sums.count && result.zone(index).sums == sums.sums &&
                              std::tie(a.count, a.laplacian_sum, a.laplacian_squares, a.sobel_squares) ==
                                  std::tie(b.count, b.laplacian_sum, b.laplacian_squares, b.sobel_squares);
        wrong_zones += is_right ? 0 : 1;
    }
    BOOST_TEST(wrong_zones == 0U);
    BOOST_CHECK(result.all_zones().sums == sums_in(scene, region, range).sums);

    std::vector<uint32_t> counts(info.bins);
    std::vector<uint32_t> rows(region.height);
    for_each_pixel(
        region,
        [&](size_t x, size_t y)
        {
            ++counts[std::min<uint64_t>(luma_at(scene, weights, x, y) * info.bins >> (scene.bits + 16), info.bins - 1)];
            rows[y - region.y] += static_cast<uint32_t>(luma_at(scene, {1, 1, 1, 1}, x, y));
        });
    BOOST_CHECK(result.histogram() == counts);
    BOOST_CHECK(result.row_sums() == rows);
}

/** Draws a control, and returns its weights in steps of 2^-16. */
Weights draw_control(CameraStatisticsInfo &info, const Scene &scene, Random &random)
{
    const size_t width = random.between(info.grid.columns, scene.pixels.width());
    const size_t height = random.between(info.grid.rows, scene.pixels.height());
    info.region = {random.below(scene.pixels.width() - width + 1), random.below(scene.pixels.height() - height + 1),
                   width, height};
    info.valid_range = {random.pick({-5.0, 0.0, 30.5}),
                        std::ldexp(random.pick({0.7, 0.9, 1e9}), static_cast<int>(scene.bits))};
    Weights weights{};
    info.weights.emplace();
    for (size_t channel = 0; channel < scene.pixels.num_channels(); ++channel)
    {
        weights.at(channel) = static_cast<uint32_t>(random.below(scene.bits == 16 ? 1U << 14U : 1U << 16U));
        info.weights->at(channel) = weights.at(channel) / 65536.0;
    }
    return weights;
}

void validate_format(Target target, size_t channels, unsigned int bits, CameraStatisticsInfo info, DataType luma_type)
{
    BOOST_TEST_INFO_SCOPE(name_of(target) << ", " << channels << " x " << bits << " bits");
    Random random(bits + channels);
    info.with_row_sums = true;
    for (const TensorShape &shape :
         {TensorShape(2, 1), TensorShape(18, 7), is_simulator() ? TensorShape(34, 9) : TensorShape(610, 150)})
    {
        if (info.bayer)
        {
            info.bayer->order = static_cast<BayerOrder>(random.below(4));
        }
        const Scene scene = scene_of(shape, channels, bits, info, random);
        Layout layout = random_layout(random);
        if (info.bayer && info.bayer->packed)
        {
            layout = {layout.offset, layout.row_gap, 0, 0, 0, false, layout.reversed & 2U};
        }
        PlacedTensor frame(context_of(target), scene.frame, random.one_in(2) ? Layout{} : layout);
        HostTensor luma(shape, luma_type);
        PlacedTensor output(context_of(target), luma, random_layout(random), 1, CL_MEM_READ_WRITE);
        const bool is_sized = random.one_in(2);
        info.grid =
            is_sized ? TileGrid{} : TileGrid{random.between<size_t>(1, 2), random.between<size_t>(1, shape[1] / 5 + 1)};
        info.tile_size = is_sized ? std::optional(TileSize{random.between<size_t>(1, 40), 5}) : std::nullopt;
        info.bins = random.pick<size_t>({1, 100, 256, 1024});
        info.sharpness_channel = random.below(channels);
        static_cast<CameraControl &>(info) = {};
        CLCameraStatistics function(context_of(target));
        function.configure(frame.get(), output.get(), info);
        for (int turn = 0; turn < 3; ++turn)
        {
            const Weights weights = draw_control(info, scene, random);
            info.region = turn == 1 ? std::nullopt : info.region;
            function.set_control(info);
            check_result(function.run_async().result(), scene, info, weights);
            const double unit = std::ldexp(1, 16 + (luma_type == DataType::U8 ? static_cast<int>(bits) - 8 : 0));
            for_each_pixel(info.region.value_or(ImageRegion{0, 0, shape[0], shape[1]}),
                           [&](size_t x, size_t y)
                           {
                               const auto exact = static_cast<double>(luma_at(scene, weights, x, y));
                               const double most = luma_type == DataType::U8 ? 255 : 65535;
                               luma.at(x, y) =
                                   luma_type == DataType::U32 ? exact : std::min(std::round(exact / unit), most);
                           });
            BOOST_TEST(output.holds(luma));
        }
    }
}

CameraStatisticsInfo bayer(unsigned int bits, bool is_packed = false)
{
    CameraStatisticsInfo info;
    info.bayer = {BayerOrder::RGGB, bits, is_packed};
    return info;
}
} // namespace

BOOST_AUTO_TEST_SUITE(Camera)

BOOST_AUTO_TEST_CASE(PackedFrames, *label("portable") * label("profiles"))
{
    validate_format(Target::AsItIs, 4, 10, bayer(10, true), DataType::U8);
    validate_format(Target::MobileGpu, 4, 10, bayer(10, true), DataType::U16);
    validate_format(Target::Cpu, 4, 12, bayer(12, true), DataType::U32);
    validate_format(Target::GpuWithoutAtomics, 4, 12, bayer(12, true), DataType::U8);
}

BOOST_AUTO_TEST_CASE(UnpackedFramesAndColourImages)
{
    validate_format(Target::Cpu, 4, 8, bayer(8), DataType::U16);
    validate_format(Target::Cpu, 4, 14, bayer(14), DataType::U16);
    validate_format(Target::GpuWithGroupsOf7, 4, 16, bayer(16), DataType::U32);
    validate_format(Target::Cpu, 1, 8, {}, DataType::U8);
    validate_format(Target::CpuWithoutAtomics, 1, 16, {}, DataType::U8);
    validate_format(Target::DesktopGpu, 3, 8, {}, DataType::U32);
}

BOOST_AUTO_TEST_CASE(ByDefaultASaturatedSampleTakesItsQuadAndGreyKeepsItsLevel)
{
    // A grey quad, and one whose red and greens would pull the white balance if its blue alone were dropped.
    PlacedTensor frame(context_of(Target::AsItIs),
                       tiled(TensorShape(4, 2), DataType::U16, {512, 512, 100, 900, 512, 512, 900, 1023}));
    CLCameraStatistics function(context_of(Target::AsItIs));
    function.configure(frame.get(), bayer(10));
    const size_t launches = num_launches();
    function.run();
    BOOST_TEST(num_launches() - launches == 2U);
    const ZoneSums sums = function.result().all_zones();
    BOOST_TEST((sums.count == 1 && sums.mean(0) == 512 && sums.mean(3) == 512));
    BOOST_TEST(function.result().histogram()[128] == 1U);
    BOOST_CHECK(fails_saying("set with_row_sums", [&] { function.result().row_sums(); }));
    BOOST_CHECK(fails_saying("no zone 1", [&] { function.result().zone(1); }));
    const ZoneSharpness sharpness{4, -2, 10, 6};
    BOOST_TEST((sharpness.laplacian_variance() == 2.25 && sharpness.sobel_energy() == 1.5));
}

BOOST_AUTO_TEST_CASE(ControlsChangeWhileRunsAreInFlight)
{
    CLRuntimeContext *const context = context_of(Target::AsItIs);
    PlacedTensor frame(context, tiled(TensorShape(8, 4), DataType::U8, {10, 20, 30, 40, 50, 60, 70, 80}));
    CLCameraStatistics camera(context);
    CLTensor luma(context);
    camera.configure(frame.get(), &luma, {});
    luma.allocator()->allocate();
    StatisticsInfo info;
    info.selection.valid_range = {0, 255};
    CLStatistics statistics(context);
    statistics.configure(frame.get(), info);
    CLTransfers transfers(context);
    const size_t programs = context->compile_context().num_programs_built();

    std::vector<CLAsyncResult<CameraResult>> meters;
    std::vector<CLAsyncResult<StatisticsResult>> totals;
    std::vector<CLAsyncResult<std::shared_ptr<const CLBlock>>> images;
    {
        const Gate gate(context->scheduler());
        for (size_t turn = 0; turn < 3; ++turn)
        {
            const auto number = static_cast<double>(turn);
            info.selection.valid_range = {0, 80 - 10 * number};
            const ImageRegion region{turn, 1, 8 - turn, 2};
            camera.set_control({info.selection.valid_range, region, std::array{number + 1, 0.0, 0.0, 0.0}});
            statistics.set_selection(info.selection);
            statistics.set_region(region);
            meters.push_back(camera.run_async());
            images.push_back(transfers.read_async(luma));
            totals.push_back(statistics.run_async());
        }
    }
    const Gate later(context->scheduler());
    for (size_t turn = 0; turn < 3; ++turn)
    {
        BOOST_TEST(meters[turn].result().all_zones().sums[0] == 90 * (8 - 2 * turn));
        BOOST_TEST(totals[turn].result()[0].count() == 2 * (8 - 2 * turn));
        BOOST_TEST(totals[turn].result()[0].min_location().x == static_cast<int64_t>(turn));
        BOOST_TEST(images[turn].result()->host[8 + 7] == 80 * (turn + 1));
    }
    BOOST_TEST(context->compile_context().num_programs_built() == programs);
}

BOOST_AUTO_TEST_CASE(ViewsOfYuvFindTheirComponents)
{
    const auto place = [](YuvFormat format, YuvPart part, size_t chroma_offset = 0)
    {
        const TensorInfo view = yuv_view(format, part, 6, 4, 16, chroma_offset);
        return std::array<size_t, 3>{view.dimension(0), view.dimension(1),
                                     static_cast<size_t>(view.offset_element_in_bytes({2, 1}))};
    };
    using Place = std::array<size_t, 3>;
    BOOST_CHECK((place(YuvFormat::NV12, YuvPart::Y) == Place{6, 4, 18}));
    BOOST_CHECK((place(YuvFormat::NV12, YuvPart::U) == Place{3, 2, 84}));
    BOOST_CHECK((place(YuvFormat::NV12, YuvPart::V, 100) == Place{3, 2, 121}));
    BOOST_CHECK((place(YuvFormat::YUYV, YuvPart::Y) == Place{6, 4, 20}));
    BOOST_CHECK((place(YuvFormat::YUYV, YuvPart::U) == Place{3, 4, 25}));
    BOOST_CHECK((place(YuvFormat::YUYV, YuvPart::V) == Place{3, 4, 27}));
}

BOOST_AUTO_TEST_CASE(WrongFormatsStridesAndSizesAreNamed)
{
    const BayerFormat raw10{BayerOrder::RGGB, 10, true};
    BOOST_TEST(bayer_frame(raw10, 1920, 1080, 2432).total_size() == 2432U * 1079 + 2400);
    BOOST_CHECK(
        fails_saying("stride is 1920 bytes, but a row takes 2400", [&] { bayer_frame(raw10, 1920, 1080, 1920); }));
    BOOST_CHECK(fails_saying("1922x1080; in this format it must be a multiple of 4x2",
                             [&] { bayer_frame(raw10, 1922, 1080); }));
    BOOST_CHECK(fails_saying("has 14 bits", [] { bayer_frame({BayerOrder::RGGB, 14, true}, 8, 8); }));
    BOOST_CHECK(fails_saying("multiple of 2x2", [] { yuv_view(YuvFormat::NV12, YuvPart::Y, 8, 7); }));
    BOOST_CHECK(fails_saying("not be below 64", [] { yuv_view(YuvFormat::NV12, YuvPart::U, 8, 8, 0, 32); }));

    const auto refuses =
        [](const TensorInfo &frame, const std::string &cause, const std::function<void(CameraStatisticsInfo &)> &change)
    {
        CameraStatisticsInfo info = bayer(10, true);
        change(info);
        return says(CLCameraStatistics::validate(&frame, info).error_description(), cause);
    };
    const TensorInfo frame = bayer_frame(raw10, 16, 8);
    BOOST_CHECK(refuses(frame, "takes U16 with 1", [](auto &info) { info.bayer->packed = false; }));
    BOOST_CHECK(refuses(frame, "multiple of 3x2", [](auto &info) { info.bayer->bits = 12; }));
    BOOST_CHECK(refuses(frame, "outside the 8x4 image", [](auto &info) { info.region = ImageRegion{0, 0, 16, 8}; }));
    BOOST_CHECK(refuses(frame, "must not be finer", [](auto &info) { info.grid = {9, 1}; }));
    BOOST_CHECK(refuses(frame, "at most 1024", [](auto &info) { info.bins = 1025; }));
    BOOST_CHECK(refuses(frame, "channel 4", [](auto &info) { info.sharpness_channel = 4; }));
    for (const double weight : {-0.5, 64.5, std::nan("")})
    {
        BOOST_CHECK(refuses(frame, "sum must be at most 64",
                            [=](auto &info) {
                                info.weights = std::array{0.0, weight, 0.0, 0.0};
                            }));
    }
    BOOST_CHECK(refuses(TensorInfo(8, 8, Format::F32), "must be U8 or U16", [](auto &info) { info.bayer.reset(); }));
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test

#include "arm_compute/runtime/CL/CLFunctions.h"
#include "arm_compute/runtime/CL/CLRuntimeContext.h"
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
using Values = std::vector<double>;

template <typename Element>
Values read(CLTensor &tensor)
{
    const TensorShape shape = tensor.info()->tensor_shape();
    Values values;
    tensor.map();
    for (size_t i = 0; i < shape.total_size(); ++i)
    {
        Element value{};
        std::copy_n(tensor.ptr_to_element(Coordinates(i % shape[0], i / shape[0] % shape[1], i / shape[0] / shape[1])),
                    sizeof value, reinterpret_cast<uint8_t *>(&value));
        values.push_back(value);
    }
    tensor.unmap();
    return values;
}

/** From 0 to @p count - 1 above @p least. */
HostTensor whole_numbers(const TensorShape &shape, DataType type, double least, uint64_t count, Random &random)
{
    return generate(shape, type, 1, [&] { return least + static_cast<double>(random.bits() % count); });
}

/** Twelve frames near 1000 above their bias, and a hit in every seventh pixel. Each method must take just those. */
void check_combine(Target target, CombineInfo info, const TensorShape &size, bool is_dense, Random &random)
{
    BOOST_TEST_INFO_SCOPE(name_of(target) << ", method " << static_cast<int>(info.rejection));
    CLRuntimeContext *context = context_of(target);
    constexpr size_t count = 12;
    const size_t area = size.total_size();
    const HostTensor bias = whole_numbers(size, DataType::F32, 100, 50, random);
    const HostTensor flat = whole_numbers(size, DataType::F32, 200, 3, random);
    HostTensor frames({size[0], size[1], count}, DataType::U16);
    const auto is_hit = [&](size_t i)
    {
        return i % area % 7 == 0 && i / area == i % area % count;
    };
    for (size_t i = 0; i < frames.size(); ++i)
    {
        frames[i] =
            bias[i % area] + 1000 + static_cast<double>((i / area * 5 + i % area) % count) + (is_hit(i) ? 5000 : 0);
    }
    const auto layout = [&]
    {
        return is_dense ? Layout{} : random_layout(random);
    };
    PlacedTensor stack(context, frames, layout());
    PlacedTensor biases(context, bias, layout());
    PlacedTensor flats(context, flat, layout());
    PlacedTensor mean(context, HostTensor(size, DataType::F32), layout(), 1, CL_MEM_READ_WRITE);
    PlacedTensor median(context, HostTensor(size, DataType::F32), layout(), 1, CL_MEM_READ_WRITE);
    PlacedTensor rejected(context, HostTensor(frames.shape(), DataType::U8), layout(), 1, CL_MEM_READ_WRITE);
    CombineOutputs outputs{mean.get(), median.get()};
    outputs.rejected = rejected.get();
    info.flat_level = 200;
    CLCombine function(context);
    function.configure({stack.get(), nullptr, biases.get(), nullptr, flats.get()}, outputs, info);
    function.run();

    const Values flags = read<uint8_t>(*rejected.get());
    const Values means = read<float>(*mean.get());
    const Values medians = read<float>(*median.get());
    size_t wrong = 0;
    for (size_t pixel = 0; pixel < area; ++pixel)
    {
        Values left;
        for (size_t i = pixel; i < frames.size(); i += area)
        {
            const bool is_beside_hit =
                info.grow != 0 &&
                ((pixel % size[0] != 0 && is_hit(i - 1)) || ((pixel + 1) % size[0] != 0 && is_hit(i + 1)) ||
                 (pixel >= size[0] && is_hit(i - size[0])) || (pixel + size[0] < area && is_hit(i + size[0])));
            const bool goes = is_hit(i) || is_beside_hit;
            wrong += (flags[i] != 0) == goes || info.rejection == Rejection::MinMax ? 0 : 1;
            left.insert(left.end(), goes && info.rejection != Rejection::MinMax ? 0 : 1,
                        (frames[i] - bias[pixel]) * 200 / flat[pixel]);
        }
        std::sort(left.begin(), left.end());
        left = info.rejection == Rejection::MinMax ? Values(left.begin() + 1, left.end() - 1) : left;
        wrong += std::fabs(means[pixel] -
                           std::accumulate(left.begin(), left.end(), 0.0) / static_cast<double>(left.size())) < 1e-3
                     ? 0
                     : 1;
        wrong += std::fabs(medians[pixel] - (left[left.size() / 2] + left[(left.size() - 1) / 2]) / 2) < 1e-3 ? 0 : 1;
    }
    BOOST_TEST(wrong == 0U);
}

CombineInfo by(Rejection rejection, double grow = 0)
{
    CombineInfo info;
    info.rejection = rejection;
    info.grow = grow;
    info.gain = rejection == Rejection::Detector ? std::optional(10.0) : std::nullopt;
    return info;
}

/** Two overlapping regions of ones and threes, each with one outlier. */
void check_integration(Target target, size_t width, Random &random)
{
    BOOST_TEST_INFO_SCOPE(name_of(target));
    CLRuntimeContext *context = context_of(target);
    HostTensor image = generate({width, 2}, DataType::U16, 1, [i = 0]() mutable { return 2 + 4 * (i++ % 2); });
    image[0] = 9000;
    PlacedTensor input(context, image, random_layout(random));
    PlacedTensor twos(context, HostTensor({width, 2}, DataType::F32, 1, 2), random_layout(random));
    std::vector<uint32_t> pixels(3 * width);
    std::iota(pixels.begin(), pixels.end(), 0);
    std::copy_n(pixels.begin(), width, pixels.end() - static_cast<ptrdiff_t>(width));
    const auto side = static_cast<uint32_t>(width);
    const CLRegionMatrix regions(width, 2, {0, 2 * side, 2 * side, 3 * side}, pixels,
                                 std::vector<float>(pixels.size(), 0.5), context);
    IntegrationInfo info;
    info.max_iterations = 5;
    CLIntegrate function(context);
    function.configure({input.get(), nullptr, nullptr, twos.get()}, regions, info);
    function.run();
    const std::vector<RegionIntegral> found = function.result();
    BOOST_TEST(found[1].count == 0);
    for (const auto &[region, count] : {std::pair{0U, 2.0 * side}, {2U, 1.0 * side}})
    {
        BOOST_TEST(found[region].count == (count - 1) / 2);
        BOOST_TEST(std::fabs(found[region].mean() - (2 * count - 1) / (count - 1)) < 1e-5);
        BOOST_TEST(std::fabs(found[region].stddev() - 1) < 1e-3);
    }
}

/** A plane is its own spline, but for the edges, where that mirrors. */
void check_background(Target target, size_t boxes, Random &random)
{
    BOOST_TEST_INFO_SCOPE(name_of(target));
    CLRuntimeContext *context = context_of(target);
    const size_t width = 5 * boxes + 2;
    HostTensor image = generate({width, 10}, DataType::U16, 1,
                                [width, i = size_t{0}]() mutable { return static_cast<double>(i++ % width); });
    image[2] = 60000;
    PlacedTensor input(context, image, random_layout(random));
    BackgroundInfo info({5, 5});
    info.filter = {1, 1};
    info.exclude_percentile = 90;
    CLBackground function(context);
    function.configure(input.get(), nullptr, info);
    function.run();
    const BackgroundMeshes meshes = function.result();
    BOOST_TEST(meshes.background.values[0] == 2);
    BOOST_TEST(meshes.background.values.back() == static_cast<double>(width) - 1.5);
    BOOST_TEST(std::fabs(meshes.rms.values[1] - std::sqrt(2)) < 1e-5);

    PlacedTensor map(context, HostTensor({width, 7}, DataType::F32), random_layout(random), 1, CL_MEM_READ_WRITE);
    CLBackgroundMap zoom(context);
    zoom.configure(meshes.background, map.get(), 3);
    zoom.run();
    const Values values = read<float>(*map.get());
    for (size_t x = 2; x<5 * boxes; x += x> 40 && x < 60 ? 1 : 5)
    {
        BOOST_TEST(std::fabs(values[6 * width + x] - static_cast<double>(x)) < (x % 5 == 2 || x <= 60 ? 1e-3 : 0.5));
    }
}
} // namespace

BOOST_AUTO_TEST_SUITE(Exposures)

BOOST_AUTO_TEST_CASE(EachMethodTakesTheHits)
{
    Random random(1);
    for (const Rejection rejection : {Rejection::Fitted, Rejection::Detector, Rejection::Sigma, Rejection::Winsorized,
                                      Rejection::Percentile, Rejection::MinMax})
    {
        check_combine(Target::MobileGpu, by(rejection), {37, 5}, false, random);
    }
}

BOOST_AUTO_TEST_CASE(RejectionGrows, *label("portable"))
{
    Random random(2);
    check_combine(Target::Cpu, by(Rejection::Fitted, 1), {37, 5}, true, random);
    check_combine(Target::DesktopGpu, by(Rejection::Fitted, 1), {137, 5}, true, random);
    check_combine(Target::DesktopGpu, by(Rejection::Fitted, 1), {40, 5}, true, random);
}

BOOST_AUTO_TEST_CASE(RegionsOverlapAndAreClipped, *label("portable"))
{
    Random random(3);
    for (const Target target : {Target::Cpu, Target::DesktopGpu, Target::GpuWithGroupsOf7})
    {
        check_integration(target, 60, random);
        check_integration(target, 1000, random);
    }
}

BOOST_AUTO_TEST_CASE(ABackgroundFollowsAPlane)
{
    Random random(4);
    for (const Target target : {Target::Cpu, Target::MobileGpu})
    {
        check_background(target, 20, random);
    }
}

BOOST_AUTO_TEST_CASE(TinyStacks, *label("oclgrind"))
{
    Random random(5);
    check_combine(Target::GpuWithGroupsOf7, by(Rejection::Fitted, 1), {5, 2}, false, random);
    check_integration(Target::GpuWithGroupsOf7, 40, random);
}

BOOST_AUTO_TEST_CASE(WhatCannotBeIsNamed)
{
    const TensorInfo frames(TensorShape(8, 4, 3), 1, DataType::U16);
    const TensorInfo bytes(8, 4, Format::U8);
    const TensorInfo small(8, 3, Format::F32);
    BOOST_CHECK(says(CLCombine::validate({&frames, nullptr, &small}, {}).error_description(), "the bias is 8x3"));
    BOOST_CHECK(says(CLCombine::validate({&frames, nullptr, nullptr, &bytes}, {}).error_description(), "must be F32"));
    BOOST_CHECK(says(CLCombine::validate({&frames}, {}, by(Rejection::Sigma, 40)).error_description(), "from 0 to 32"));
    BOOST_CHECK(says(CLBackground::validate(&frames, nullptr).error_description(), "one image"));
    BOOST_CHECK(fails_saying("call configure()", [] { CLCombine().run(); }));
    BOOST_CHECK(fails_saying("call run()", [] { CLIntegrate().result(); }));
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test

#include "arm_compute/runtime/CL/CLFunctions.h"
#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "tests/validation/fixtures/PlacedTensor.h"
#include "tests/validation/fixtures/Problem.h"
#include "tests/validation/fixtures/Targets.h"
#include "tests/validation/framework/Messages.h"
#include "tests/validation/Random.h"

#include <cmath>
#include <cstring>

namespace arm_compute::test
{
namespace
{
using boost::unit_test::label;

/** The greatest difference of an F32 output from @p expected of each value's x, y, z and channel. */
template <typename Expected>
double largest_error(PlacedTensor &output, const Expected &expected)
{
    CLTensor &tensor = *output.get();
    const TensorShape shape = tensor.info()->tensor_shape();
    const size_t channels = tensor.info()->num_channels();
    HostTensor found(shape, DataType::F32, channels);
    double largest = 0;
    tensor.map();
    for (size_t i = 0; i < found.size(); ++i)
    {
        const size_t pixel = i / channels;
        const Coordinates at(pixel % shape[0], pixel / shape[0] % shape[1], pixel / shape[0] / shape[1]);
        float value = 0;
        std::memcpy(&value, tensor.ptr_to_element(at) + i % channels * sizeof value, sizeof value);
        found[i] = value;
        const double error = std::fabs(value - expected(at[0], at[1], at[2], i % channels));
        largest = std::isnan(error) ? INFINITY : std::max(largest, error);
    }
    tensor.unmap();
    BOOST_CHECK_MESSAGE(output.holds(found), "bytes between the values have changed");
    return largest;
}

double mirrored(const HostTensor &image, int x, int y, int z, size_t channel)
{
    const auto within = [](int at, size_t size)
    {
        const int last = static_cast<int>(size) - 1;
        while (last != 0 && (at < 0 || at > last))
        {
            at = at < 0 ? -at : 2 * last - at;
        }
        return static_cast<size_t>(std::min(std::max(at, 0), last));
    };
    const TensorShape &shape = image.shape();
    const size_t row = static_cast<size_t>(z) * shape[1] + within(y, shape[1]);
    return image[(row * shape[0] + within(x, shape[0])) * image.num_channels() + channel];
}

/** The mean of @p term over the steps from the middle of a square, whose rows and columns have these weights. */
template <typename Term>
double weighted(const std::vector<double> &weights, const Term &term)
{
    const int radius = static_cast<int>(weights.size() / 2);
    double sum = 0;
    double total = 0;
    for (size_t i = 0; i < weights.size() * weights.size(); ++i)
    {
        const double weight = weights[i % weights.size()] * weights[i / weights.size()];
        sum +=
            weight * term(static_cast<int>(i % weights.size()) - radius, static_cast<int>(i / weights.size()) - radius);
        total += weight;
    }
    return sum / total;
}

/** Values within 256 of @p level. */
HostTensor noise(const TensorShape &shape, DataType type, size_t channels, double level, Random &random)
{
    const HostTensor bytes = random_tensor(shape, DataType::U8, channels, random);
    return generate(shape, type, channels, [&, i = size_t{0}]() mutable { return level + bytes[i++]; });
}

void check_local(Target target, const HostTensor &image, size_t window, bool is_dense, Random &random)
{
    BOOST_TEST_INFO_SCOPE(name_of(target) << ", " << to_string(image.shape()) << ", window " << window);
    CLRuntimeContext *context = context_of(target);
    const HostTensor blank(image.shape(), DataType::F32, image.num_channels());
    PlacedTensor input(context, image, is_dense ? Layout{} : random_layout(random));
    PlacedTensor means(context, blank, is_dense ? Layout{} : random_layout(random), 1, CL_MEM_READ_WRITE);
    PlacedTensor deviations(context, blank, is_dense ? Layout{} : random_layout(random), 1, CL_MEM_READ_WRITE);
    CLLocalMeanStdDev function(context);
    function.configure(input.get(), means.get(), deviations.get(), window);
    function.run();

    const std::vector<double> equal(window, 1);
    const auto mean = [&](int x, int y, int z, size_t channel)
    {
        return weighted(equal, [&](int dx, int dy) { return mirrored(image, x + dx, y + dy, z, channel); });
    };
    const auto deviation = [&](int x, int y, int z, size_t channel)
    {
        const double centre = mean(x, y, z, channel);
        return std::sqrt(weighted(equal, [&](int dx, int dy)
                                  { return std::pow(mirrored(image, x + dx, y + dy, z, channel) - centre, 2); }));
    };
    BOOST_TEST(largest_error(means, mean) <= 1e-4 + std::fabs(image[0]) * 0x1p-23);
    BOOST_TEST(largest_error(deviations, deviation) <= 1e-4);
}

void check_ssim(Target target, const TensorShape &shape, DataType type, size_t channels, Random &random)
{
    BOOST_TEST_INFO_SCOPE(name_of(target) << ", " << to_string(shape));
    CLRuntimeContext *context = context_of(target);
    const HostTensor a = noise(shape, type, channels, 0, random);
    HostTensor b = noise(shape, type, channels, 0, random);
    for (size_t i = 0; i < b.size(); ++i)
    {
        b[i] = std::floor((a[i] + b[i]) / 3);
    }
    PlacedTensor first(context, a, channels == 1 ? Layout{} : random_layout(random));
    PlacedTensor second(context, b);
    PlacedTensor map(context, HostTensor({shape[0] - 10, shape[1] - 10, shape[2]}, DataType::F32, channels),
                     random_layout(random), 1, CL_MEM_READ_WRITE);
    CLSsim function(context);
    function.configure(first.get(), second.get(), map.get(), 255);
    function.run();

    std::vector<double> bell;
    for (int step = -5; step <= 5; ++step)
    {
        bell.push_back(std::exp(-step * step / 4.5));
    }
    double sum = 0;
    const auto expected = [&](int x, int y, int z, size_t channel)
    {
        const auto moment = [&](int of_a, int of_b)
        {
            return weighted(bell,
                            [&](int dx, int dy)
                            {
                                return std::pow(mirrored(a, x + 5 + dx, y + 5 + dy, z, channel), of_a) *
                                       std::pow(mirrored(b, x + 5 + dx, y + 5 + dy, z, channel), of_b);
                            });
        };
        const double product = moment(1, 0) * moment(0, 1);
        const double squares = std::pow(moment(1, 0), 2) + std::pow(moment(0, 1), 2);
        const double value = (2 * product + 6.5025) * (2 * (moment(1, 1) - product) + 58.5225) /
                             ((squares + 6.5025) * (moment(2, 0) + moment(0, 2) - squares + 58.5225));
        sum += value;
        return value;
    };
    BOOST_TEST(largest_error(map, expected) <= 1e-5);
    function.configure(first.get(), second.get(), nullptr, 255);
    function.run();
    const ChannelStatistics found = function.result().pooled();
    BOOST_TEST(std::fabs(found.mean() - sum / static_cast<double>(found.count())) <= 1e-6);
}

void check_clahe(Target target, Random &random)
{
    // Two tiles of 32 pixels: one all 10, and one all 200. A limit of 16 counts spreads the rest over every 16th level.
    BOOST_TEST_INFO_SCOPE(name_of(target));
    CLRuntimeContext *context = context_of(target);
    const auto rows_of = [](const std::vector<double> &row)
    {
        return generate({8, 8}, DataType::U8, 1, [&row, i = size_t{0}]() mutable { return row[i++ % 8]; });
    };
    PlacedTensor input(context, rows_of({10, 10, 10, 10, 200, 200, 200, 200}), random_layout(random));
    PlacedTensor output(context, HostTensor({8, 8}, DataType::U8), random_layout(random), 1, CL_MEM_READ_WRITE);
    CLClahe function(context);
    function.configure(input.get(), output.get(), {128, {2, 1}});
    function.run();
    // So the first tile takes 10 to 17/32 of white and the second to 1/32, and both take 200 to 29/32.
    BOOST_TEST(output.holds(rows_of({135, 135, 135, 103, 231, 231, 231, 231})));
}
} // namespace

BOOST_AUTO_TEST_SUITE(Windows)

BOOST_AUTO_TEST_CASE(LocalMomentsOfAnyLayoutFarFromZero)
{
    Random random(1);
    for (const Target target : {Target::Cpu, Target::MobileGpu})
    {
        for (const size_t window : {1, 3, 9, 25})
        {
            check_local(target, noise({11, 19, 2}, DataType::U8, 3, 0, random), window, window == 9, random);
            check_local(target, noise({530, 7}, DataType::F32, 1, 1e7, random), window, window != 9, random);
            check_local(target, noise({1, 2}, DataType::F32, 1, 0, random), window, true, random);
        }
    }
}

BOOST_AUTO_TEST_CASE(LocalSumsAcrossStripsAndBands)
{
    Random random(5);
    for (const Target target : {Target::Cpu, Target::DesktopGpu, Target::GpuWithGroupsOf7})
    {
        check_local(target, noise({1100, 67}, DataType::U8, 1, 0, random), 11, true, random);
        check_local(target, noise({1030, 2}, DataType::S16, 2, -32768, random), 7, false, random);
        check_local(target, noise({1100, 18}, DataType::F32, 1, 0, random), 5, true, random);
        for (const DataType type : {DataType::U8, DataType::F32})
        {
            check_local(target, noise({5, 3}, type, 1, 0, random), CLLocalMeanStdDev::max_window, false, random);
        }
    }
}

BOOST_AUTO_TEST_CASE(LocalSumsAreExactInGroupsNarrowerThanTheWindow)
{
    Random random(6);
    const HostTensor image = noise({70, 3}, DataType::U8, 1, 0, random);
    const auto means = [&](Target target, size_t window)
    {
        PlacedTensor input(context_of(target), image);
        CLTensor mean(context_of(target));
        CLTensor deviation(context_of(target));
        CLLocalMeanStdDev function(context_of(target));
        function.configure(input.get(), &mean, &deviation, window);
        mean.allocator()->allocate();
        deviation.allocator()->allocate();
        function.run();
        std::vector<float> values(image.size());
        mean.map();
        std::memcpy(values.data(), mean.buffer(), values.size() * sizeof(float));
        mean.unmap();
        return values;
    };
    for (const size_t window : {61, 201})
    {
        BOOST_CHECK(means(Target::GpuWithGroupsOf7, window) == means(Target::DesktopGpu, window));
    }
}

BOOST_AUTO_TEST_CASE(SimilarityOfAnyLayout)
{
    Random random(2);
    for (const Target target : {Target::Cpu, Target::MobileGpu, Target::GpuWithGroupsOf7})
    {
        check_ssim(target, {200, 16, 2}, DataType::U8, 3, random);
        check_ssim(target, {530, 11}, DataType::F32, 1, random);
    }
}

BOOST_AUTO_TEST_CASE(TilesAreClippedAndBlended)
{
    Random random(3);
    for (const Target target : {Target::Cpu, Target::MobileGpu, Target::DesktopGpu})
    {
        check_clahe(target, random);
    }
}

BOOST_AUTO_TEST_CASE(EqualisingWholeWordsChangesNothing)
{
    Random random(6);
    const HostTensor image = random_tensor({208, 150}, DataType::U8, 1, random);
    const auto equalised = [&](Target target)
    {
        PlacedTensor input(context_of(target), image);
        PlacedTensor output(context_of(target), image, {}, 1, CL_MEM_READ_WRITE);
        CLClahe function(context_of(target));
        function.configure(input.get(), output.get(), {2, {3, 2}});
        function.run();
        output.get()->map();
        const uint8_t *const first = output.get()->ptr_to_element({0, 0});
        std::vector<uint8_t> levels(first, first + image.size());
        output.get()->unmap();
        return levels;
    };
    BOOST_CHECK(equalised(Target::Cpu) == equalised(Target::DesktopGpu));
}

BOOST_AUTO_TEST_CASE(TinyImages, *label("oclgrind"))
{
    Random random(4);
    check_local(Target::GpuWithGroupsOf7, noise({7, 5}, DataType::F32, 2, 0, random), 3, false, random);
    check_local(Target::GpuWithGroupsOf7, noise({9, 3}, DataType::U16, 1, 0, random), 3, false, random);
    check_ssim(Target::GpuWithGroupsOf7, {13, 12}, DataType::U8, 2, random);
    check_clahe(Target::GpuWithGroupsOf64, random);
}

BOOST_AUTO_TEST_CASE(WhatCannotBeIsNamed)
{
    const TensorInfo bytes(20, 12, Format::U8);
    const TensorInfo floats(20, 12, Format::F32);
    const TensorInfo low(20, 10, Format::U8);
    const TensorInfo none;
    BOOST_CHECK(says(CLLocalMeanStdDev::validate(&bytes, &none, &none, 4).error_description(), "must be odd"));
    BOOST_CHECK(says(CLLocalMeanStdDev::validate(&bytes, &bytes, &none, 3).error_description(), "20x12 of F32"));
    BOOST_CHECK(says(CLSsim::validate(&low, &low, nullptr).error_description(), "sides from 11"));
    BOOST_CHECK(says(CLSsim::validate(&floats, &floats, nullptr).error_description(), "give a data_range"));
    BOOST_CHECK(says(CLSsim::validate(&bytes, &bytes, nullptr, 0).error_description(), "the data_range is 0"));
    BOOST_CHECK(says(CLSsim::validate(&bytes, &bytes, &floats).error_description(), "10x2 of F32"));
    BOOST_CHECK(says(CLClahe::validate(&floats, &none).error_description(), "one U8 image"));
    BOOST_CHECK(says(CLClahe::validate(&bytes, &none, {-1}).error_description(), "the clip limit is -1"));
    BOOST_CHECK(says(CLClahe::validate(&bytes, &none, {2, {0, 8}}).error_description(), "0 columns"));
    BOOST_CHECK(fails_saying("call run()", [] { CLSsim().result(); }));
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test

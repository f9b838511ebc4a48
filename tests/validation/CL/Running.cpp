#include "arm_compute/runtime/CL/CLFunctions.h"
#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "tests/validation/fixtures/PlacedTensor.h"
#include "tests/validation/fixtures/Problem.h"
#include "tests/validation/fixtures/Targets.h"
#include "tests/validation/framework/Messages.h"
#include "tests/validation/Random.h"

#include <cmath>

namespace arm_compute::test
{
namespace
{
const TensorShape shape(67, 5);
constexpr double nan = std::numeric_limits<double>::quiet_NaN();

/** Whether @p configure and a run turn the output from @p before into what @p expected makes of each index. */
template <typename Function, typename Configure, typename Expected>
bool gives(const HostTensor &before, Random &random, const Configure &configure, const Expected &expected)
{
    PlacedTensor output(context_of(Target::AsItIs), before, random_layout(random), 1, CL_MEM_READ_WRITE);
    Function function(context_of(Target::AsItIs));
    configure(function, output.get());
    function.run();
    HostTensor after = before;
    for (size_t i = 0; i < after.size(); ++i)
    {
        after[i] = expected(i);
    }
    return output.holds(after);
}
} // namespace

BOOST_AUTO_TEST_SUITE(Running)

BOOST_AUTO_TEST_CASE(AccumulationsDifferencesAndIntegrals)
{
    Random random(1);
    const HostTensor bytes = random_tensor(shape, DataType::U8, 1, random);
    const HostTensor others = random_tensor(shape, DataType::U8, 1, random);
    const HostTensor shorts = random_tensor(shape, DataType::S16, 1, random, Values::Edges);
    PlacedTensor input(context_of(Target::AsItIs), bytes, random_layout(random));
    PlacedTensor second(context_of(Target::AsItIs), shorts, random_layout(random));
    const auto saturated = [](double value)
    {
        return std::min(value, 32767.0);
    };

    BOOST_TEST(gives<CLAccumulate>(
        shorts, random, [&](auto &function, ICLTensor *accum) { function.configure(input.get(), accum); },
        [&](size_t i) { return saturated(shorts[i] + bytes[i]); }));
    BOOST_TEST(gives<CLAccumulateSquared>(
        shorts, random, [&](auto &function, ICLTensor *accum) { function.configure(input.get(), 3, accum); },
        [&](size_t i) { return saturated(shorts[i] + std::floor(bytes[i] * bytes[i] / 8)); }));
    BOOST_TEST(gives<CLAccumulateWeighted>(
        others, random, [&](auto &function, ICLTensor *accum) { function.configure(input.get(), 0.375F, accum); },
        [&](size_t i) { return std::floor(0.625 * others[i] + 0.375 * bytes[i]); }));
    BOOST_TEST(gives<CLAbsoluteDifference>(
        shorts, random,
        [&](auto &function, ICLTensor *output) { function.configure(input.get(), second.get(), output); },
        [&](size_t i) { return saturated(std::fabs(shorts[i] - bytes[i])); }));
    const auto integral = [&](size_t end)
    {
        double sum = 0;
        for (size_t i = 0; i <= end; ++i)
        {
            sum += i % shape[0] <= end % shape[0] ? bytes[i] : 0;
        }
        return sum;
    };
    BOOST_TEST(gives<CLIntegralImage>(
        HostTensor(shape, DataType::U32), random,
        [&](auto &function, ICLTensor *output) { function.configure(input.get(), output); }, integral));
}

BOOST_AUTO_TEST_CASE(MeanVarianceAndForeground)
{
    // With these frames and a rate of a half, every step is exact. The second channel never changes.
    const std::vector<std::vector<double>> frames{{8, nan, 8}, {12, 4, 12}, {10, nan, 20}};
    const std::vector<double> means{10, 7, 4, 7, 15, 7};
    const std::vector<double> variances{2, 0, 0, 0, 27, 0};
    Random random(2);
    for (const Target target : {Target::Cpu, Target::MobileGpu})
    {
        for (const bool is_dense : {true, false})
        {
            CLRuntimeContext *context = context_of(target);
            const auto repeated = [](const std::vector<double> &pattern, DataType type, size_t channels)
            {
                return generate({66, 5}, type, channels,
                                [&pattern, i = size_t{0}]() mutable { return pattern[i++ % pattern.size()]; });
            };
            const auto layout = [&]
            {
                return is_dense ? Layout{} : random_layout(random);
            };
            PlacedTensor mean(context, repeated({99}, DataType::F32, 2), layout(), 1, CL_MEM_READ_WRITE);
            PlacedTensor variance(context, repeated({nan}, DataType::F32, 2), layout(), 1, CL_MEM_READ_WRITE);
            PlacedTensor mask(context, repeated({9}, DataType::U8, 1), layout(), 1, CL_MEM_READ_WRITE);
            CLTensor input(context);
            input.allocator()->init(TensorInfo(TensorShape(66, 5), 2, DataType::F32));
            CLRunningStatistics function(context);
            function.configure(&input, mean.get(), variance.get(), mask.get());
            function.set_info({0.5, 3, 0.0, 2});
            for (const std::vector<double> &pixels : frames)
            {
                BOOST_TEST(mask.holds(repeated({function.num_frames() == 0 ? 9.0 : 0.0}, DataType::U8, 1)));
                PlacedTensor frame(context, repeated({pixels[0], 7, pixels[1], 7, pixels[2], 7}, DataType::F32, 2));
                input.allocator()->import_memory(frame.get()->cl_buffer()).throw_if_error();
                function.run();
            }
            BOOST_TEST(mean.holds(repeated(means, DataType::F32, 2)));
            BOOST_TEST(variance.holds(repeated(variances, DataType::F32, 2)));
            BOOST_TEST(mask.holds(repeated({0, 0, 255}, DataType::U8, 1)));
        }
    }
}

BOOST_AUTO_TEST_CASE(CovarianceFarFromZero)
{
    CLRuntimeContext *context = context_of(Target::AsItIs);
    PlacedTensor first(context, row_of(DataType::F32, {1e7 + 1, 1e7 + 2, 1e7 + 3, nan}));
    PlacedTensor second(context, row_of(DataType::F32, {-1e7 + 2, -1e7 + 3, -1e7 - 2, 0}));
    PlacedTensor mask(context, row_of(DataType::U8, {0, 0, 0, 1}));
    CLCovariance function(context);
    function.configure(first.get(), second.get(), mask.get(), {true, std::nullopt, 1});
    function.run();
    const Covariance found = function.result()[0];
    BOOST_TEST((found.count == 3 && found.covariance == -2));
    BOOST_TEST(found.correlation == -2 / std::sqrt(7.0), boost::test_tools::tolerance(4e-16));
    function.configure(first.get(), second.get(), nullptr);
    function.run();
    BOOST_TEST(std::isnan(function.result()[0].covariance));
}

BOOST_AUTO_TEST_CASE(WhatCannotBeIsNamed)
{
    const TensorInfo bytes(shape, Format::U8);
    const TensorInfo shorts(shape, Format::S16);
    const TensorInfo wide(shape, Format::S32);
    const TensorInfo small(4, 4, Format::S16);
    const TensorInfo none;
    BOOST_CHECK(says(CLAccumulate::validate(&bytes, &bytes).error_description(),
                     "accumulator is U8 with 1 channel(s); it must be S16"));
    BOOST_CHECK(says(CLAccumulate::validate(&bytes, &small).error_description(), "the same size"));
    BOOST_CHECK(says(CLAccumulateSquared::validate(&bytes, 16, &shorts).error_description(), "at most 15"));
    BOOST_CHECK(says(CLAccumulateWeighted::validate(&bytes, 1.5F, &bytes).error_description(), "from 0 to 1"));
    BOOST_CHECK(says(CLAbsoluteDifference::validate(&bytes, &shorts, &bytes).error_description(), "it must be S16"));
    BOOST_CHECK(says(CLRunningStatistics::validate(&wide, &none, &none, nullptr).error_description(), "cannot hold"));
    BOOST_CHECK(
        says(CLRunningStatistics::validate(&bytes, &none, &none, nullptr, {2}).error_description(), "the rate is 2"));
    BOOST_CHECK(says(CLCovariance::validate(&bytes, &shorts, nullptr).error_description(), "the same type"));
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test

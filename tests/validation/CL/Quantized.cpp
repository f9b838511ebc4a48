#include "arm_compute/runtime/CL/CLFunctions.h"
#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "tests/validation/fixtures/PlacedTensor.h"
#include "tests/validation/fixtures/Problem.h"
#include "tests/validation/fixtures/Targets.h"
#include "tests/validation/framework/Messages.h"
#include "tests/validation/Random.h"
#include "tests/validation/Validation.h"

namespace arm_compute::test
{
namespace
{
constexpr float scale = 0.1F;

/** Random codes, and their real values as F64, which holds them exactly. */
struct Codes
{
    Codes(Target target, DataType type, int zero_point)
        : context(context_of(target)), random(zero_point + 200),
          stored(random_tensor({131, 9}, type == DataType::QASYMM8 ? DataType::U8 : DataType::S8, 1, random)),
          placed(context, stored), tensor(context), real(stored.shape(), DataType::F64)
    {
        tensor.allocator()->init(TensorInfo(stored.shape(), 1, type, QuantizationInfo(scale, zero_point)));
        tensor.allocator()->import_memory(placed.get()->cl_buffer()).throw_if_error();
        std::transform(stored.begin(), stored.end(), real.begin(),
                       [=](double code) { return (code - zero_point) * scale; });
    }

    template <typename Function, typename Info>
    auto result_of(const ICLTensor *input, const Info &info) const
    {
        Function function(context);
        function.configure(input, info);
        return function.run_async().result()[0];
    }

    CLRuntimeContext *context;
    Random random;
    HostTensor stored;
    PlacedTensor placed;
    CLTensor tensor;
    HostTensor real;
};
} // namespace

BOOST_AUTO_TEST_SUITE(Quantized)

BOOST_AUTO_TEST_CASE(StatisticsAreThoseOfTheRealValues)
{
    for (const auto &[target, type, zero_point] : {std::tuple{Target::Cpu, DataType::QASYMM8, 100},
                                                   {Target::GpuWithDotProduct, DataType::QASYMM8, 255},
                                                   {Target::MobileGpu, DataType::QASYMM8_SIGNED, -20}})
    {
        Codes codes(target, type, zero_point);
        const Problem problem(codes.real);
        const reference::SetStatistics expected =
            reference::statistics(problem.operands(), problem.info).images[0].channels[0];
        validate(codes.result_of<CLStatistics>(&codes.tensor, StatisticsInfo()), expected, Statistic::All);
        BOOST_TEST(codes.result_of<CLStatistics>(&codes.tensor, StatisticsInfo(Statistic::SqrSum)).sqr_sum() ==
                   expected.sqr_sum);
    }
}

BOOST_AUTO_TEST_CASE(ASelectionMeansTheValuesAsFloats)
{
    Codes codes(Target::AsItIs, DataType::QASYMM8, 100);
    StatisticsInfo info(Statistic::Count);
    // Neither end is a real value, but each is the nearest float to one.
    info.selection.valid_range = {-0.3, 0.7};
    info.selection.ignored_value = 0.1;
    const auto kept = std::count_if(codes.stored.begin(), codes.stored.end(),
                                    [](double code) { return code >= 97 && code <= 107 && code != 101; });
    BOOST_TEST(codes.result_of<CLStatistics>(&codes.tensor, info).count() == static_cast<uint64_t>(kept));
    info.selection.valid_range = {0.11, 0.19};
    BOOST_TEST(codes.result_of<CLStatistics>(&codes.tensor, info).count() == 0U);
}

BOOST_AUTO_TEST_CASE(HistogramsAndQuantilesToo)
{
    Codes codes(Target::AsItIs, DataType::QASYMM8_SIGNED, 7);
    PlacedTensor real(codes.context, codes.real);
    for (HistogramInfo info : {HistogramInfo(7), HistogramInfo(300, ValueRange{-2.5, 3})})
    {
        info.selection.valid_range = {-9.95, 8.05};
        const ChannelHistogram found = codes.result_of<CLHistogram>(&codes.tensor, info);
        const ChannelHistogram expected = codes.result_of<CLHistogram>(real.get(), info);
        BOOST_CHECK(found.counts() == expected.counts() && found.edges() == expected.edges());
    }
    QuantilesInfo info({0.013, 0.5, 0.9});
    info.with_mad = true;
    info.selection.valid_range = {-9.95, 8.05};
    const ChannelQuantiles found = codes.result_of<CLQuantiles>(&codes.tensor, info);
    const ChannelQuantiles expected = codes.result_of<CLQuantiles>(real.get(), info);
    BOOST_CHECK(found.quantiles() == expected.quantiles() && found.median() == expected.median() &&
                found.mad() == expected.mad());
}

BOOST_AUTO_TEST_CASE(WhatWouldBeOfTheCodesIsRefused)
{
    const TensorInfo plain(TensorShape(4, 4), 1, DataType::QASYMM8);
    const TensorInfo scaled(TensorShape(4, 4), 1, DataType::QASYMM8, QuantizationInfo(scale, 3));
    BOOST_CHECK(says(CLStatistics::validate(&plain).error_description(), "a scale above 0"));
    BOOST_CHECK(says(CLStatistics::validate(&scaled, &scaled, nullptr).error_description(), "the input is QASYMM8"));
    BOOST_CHECK(says(CLSigmaClip::validate(&scaled).error_description(), "the input is QASYMM8"));
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test

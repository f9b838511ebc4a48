#include "arm_compute/runtime/CL/functions/CLStatistics.h"
#include "tests/datasets/VariantDatasets.h"
#include "tests/validation/CLAccessor.h"
#include "tests/validation/fixtures/StatisticsFixture.h"
#include "tests/validation/Validation.h"

#include <algorithm>
#include <cmath>

// The answers here are worked out by hand, so they hold the reference to account as well as the library.

namespace arm_compute::test
{
namespace
{
constexpr double int_max = 2147483647.0;
constexpr double int_min = -2147483648.0;
constexpr double float_max = 0x1.fffffep127;

/** The first channel's statistics, once every launch shape has agreed with the reference. */
ChannelStatistics statistics_of(const Problem &problem)
{
    const reference::BatchStatistics expected = reference::statistics(problem.operands(), problem.info);
    ChannelStatistics statistics;
    for (const Target target : datasets::launch_shapes())
    {
        BOOST_TEST_INFO_SCOPE(name_of(target) << ", " << describe(problem));
        const StatisticsResult result = compute(target, problem);
        validate(result, expected);
        statistics = result[0];
    }
    return statistics;
}

ChannelStatistics statistics_of(const HostTensor &values)
{
    return statistics_of(Problem(values));
}

ChannelStatistics statistics_of(DataType type, const std::vector<double> &values)
{
    return statistics_of(row_of(type, values));
}

Problem difference(DataType type, const std::vector<double> &first, const std::vector<double> &second)
{
    Problem problem(row_of(type, first));
    problem.second = row_of(type, second);
    return problem;
}

/** Sets every rule, so that all the cases about them share one build. The defaults leave out no finite value. */
Problem with_rules(const std::vector<double> &values, double ignored = not_a_number, ValueRange range = {-inf, inf})
{
    Problem problem(row_of(DataType::F32, values));
    problem.mask = tiled(problem.input.shape(), DataType::U8, {1});
    problem.info.selection = {false, ignored, range, NanPolicy::Omit};
    return problem;
}

void validate_empty(const ChannelStatistics &statistics)
{
    BOOST_TEST(fingerprint(statistics) == "0 0 0 0 0 0 nan nan nan nan nan");
    BOOST_TEST(text_of(statistics.min_location()) == "(-1, -1, -1)");
    BOOST_TEST(text_of(statistics.max_location()) == "(-1, -1, -1)");
}
} // namespace

BOOST_AUTO_TEST_SUITE(KnownCases)

BOOST_AUTO_TEST_CASE(FlatFramesHaveNoDeviation, *label("optimised"))
{
    for (const Target target : datasets::launch_shapes())
    {
        CLTensor frame(context_of(target));
        frame.allocator()->init(TensorInfo(1920, 1080, Format::U8));
        CLStatistics function(context_of(target));
        function.configure(&frame, StatisticsInfo(datasets::moments));
        frame.allocator()->allocate();
        for (int level = 0; level < 256; ++level)
        {
            frame.map();
            std::fill_n(frame.buffer(), frame.info()->total_size(), static_cast<uint8_t>(level));
            frame.unmap();
            function.run();
            BOOST_TEST_INFO_SCOPE(name_of(target) << ", level " << level);
            validate(function.result()[0].mean(), level);
            validate(function.result()[0].stddev(), 0);
        }
    }
}

BOOST_AUTO_TEST_CASE(SmallSpreadOnALargeMean)
{
    validate(statistics_of(DataType::F32, {12345, 12346}).stddev(), 0.5);
    const ChannelStatistics integers = statistics_of(DataType::S32, {1e9, 1e9 + 1, 1e9 + 2});
    validate(integers.variance(), 2.0 / 3.0);
    validate(integers.stddev(), reference::Bracket{0x1.a20bd700c2c3dp-1, 0x1.a20bd700c2c3ep-1});
}

BOOST_AUTO_TEST_CASE(FloatSumsDoNotDrift)
{
    const ChannelStatistics statistics = statistics_of(tiled(TensorShape(1 << 20), DataType::F32, {1000, 1002}));
    validate(statistics.mean(), 1001);
    validate(statistics.stddev(), 1);
}

BOOST_AUTO_TEST_CASE(ALongRowDoesNotOverflow)
{
    const ChannelStatistics statistics = statistics_of(tiled(TensorShape(40000), DataType::U16, {65535}));
    validate(statistics.mean(), 65535);
    validate(statistics.stddev(), 0);
}

BOOST_AUTO_TEST_CASE(IntegerSumsDoNotWrap)
{
    const ChannelStatistics statistics = statistics_of(DataType::S32, {int_max, int_max, int_max, int_max});
    BOOST_TEST(statistics.integer_sum().to_int64() == 8589934588);
    BOOST_TEST(statistics.integer_sqr_sum().to_string() == "18446744056529682436");
    validate(statistics_of(DataType::S32, {int_min}).abs_sum(), 2147483648.0);
}

BOOST_AUTO_TEST_CASE(DifferencesDoNotWrap)
{
    validate(statistics_of(difference(DataType::S32, {2e9}, {-2e9})).abs_sum(), 4e9);
    const ChannelStatistics widest = statistics_of(difference(DataType::S32, {int_min, int_max}, {int_max, int_min}));
    validate(widest.max(), 4294967295.0);
    BOOST_TEST(widest.integer_sqr_sum().to_string() == "36893488130239234050");
}

BOOST_AUTO_TEST_CASE(AFiniteMeanStaysFinite)
{
    validate(statistics_of(DataType::F32, {0x1p127, 0x1p127}).mean(), 0x1p127);
    const ChannelStatistics doubles = statistics_of(DataType::F64, {0x1p1023, 0x1p1023});
    validate(doubles.sum(), inf);
    validate(doubles.mean(), 0x1p1023);
}

BOOST_AUTO_TEST_CASE(RootsOutliveTheirSquares)
{
    const ChannelStatistics huge = statistics_of(DataType::F64, {0x1p1000, -0x1p1000, 0x1p1000, -0x1p1000});
    validate(huge.variance(), inf);
    validate(huge.stddev(), 0x1p1000);
    validate(huge.l2_norm(), 0x1p1001);
    const ChannelStatistics tiny = statistics_of(DataType::F64, {0x3p-1074, 0x4p-1074});
    validate(tiny.sqr_sum(), 0);
    validate(tiny.l2_norm(), 0x5p-1074);
}

BOOST_AUTO_TEST_CASE(HalfPrecisionDoesNotOverflow, *label("portable"))
{
    const ChannelStatistics statistics = statistics_of(tiled(TensorShape(128), DataType::F16, {300, 302}));
    validate(statistics.mean(), 301);
    validate(statistics.stddev(), 1);
}

BOOST_AUTO_TEST_CASE(SmallTermsSurvive, *label("portable"))
{
    const auto large = static_cast<double>(1e30F);
    for (const double small : {1.0, static_cast<double>(1e-30F), 0x1p-149})
    {
        validate(statistics_of(DataType::F32, {large, small, -large}).sum(), small);
    }
}

BOOST_AUTO_TEST_CASE(SumsAreRoundedOnceToEven, *label("portable"))
{
    validate(statistics_of(DataType::F32, {0x1p53, 1}).sum(), 0x1p53);
    validate(statistics_of(DataType::F32, {0x1p53, 3}).sum(), 0x1p53 + 4);
    validate(statistics_of(DataType::F32, {0x1p53, 1, 0x1p-149}).sum(), 0x1p53 + 2);
    validate(statistics_of(DataType::F32, {0x1p53, 3, -0x1p-149}).sum(), 0x1p53 + 2);
    validate(statistics_of(DataType::F32, {-0x1p53, -1, -0x1p-149}).sum(), -0x1p53 - 2);
    // Rounding the sum first would give 3002399751580330.5.
    validate(statistics_of(DataType::F32, {0x1p53, 1, 0}).mean(), 3002399751580331.0);
}

BOOST_AUTO_TEST_CASE(RoundingAtTheEndsOfDouble)
{
    constexpr double double_max = 0x1.fffffffffffffp1023;
    validate(statistics_of(DataType::F64, {0x1p-1074, 0}).mean(), 0);
    validate(statistics_of(DataType::F64, {0x3p-1074, 0}).mean(), 0x2p-1074);
    validate(statistics_of(DataType::F64, {0x2p-1074, 0, 0}).mean(), 0x1p-1074);
    validate(statistics_of(DataType::F64, {double_max, 0x1p970}).sum(), inf);
    validate(statistics_of(DataType::F64, {double_max, 0x1p970, -0x1p-1074}).sum(), double_max);
}

BOOST_AUTO_TEST_CASE(TheIdentityIsARealValue)
{
    const std::vector<std::pair<DataType, double>> cases{
        {DataType::U8, 255},        {DataType::U8, 0},           {DataType::S32, int_min}, {DataType::S32, int_max},
        {DataType::F32, float_max}, {DataType::F32, -float_max}, {DataType::F32, inf},     {DataType::F32, -inf}};
    for (const auto &[type, value] : cases)
    {
        const ChannelStatistics statistics = statistics_of(tiled(TensorShape(100, 30), type, {value}));
        validate(statistics.min(), value);
        validate(statistics.max(), value);
        BOOST_TEST(text_of(statistics.min_location()) == "(0, 0, 0)");
        BOOST_TEST(text_of(statistics.max_location()) == "(0, 0, 0)");
    }
}

BOOST_AUTO_TEST_CASE(TheFirstOfATieWins)
{
    const ChannelStatistics bytes = statistics_of(DataType::U8, {2, 7, 7, 2});
    BOOST_TEST(bytes.min_location().x == 0);
    BOOST_TEST(bytes.max_location().x == 1);
    BOOST_TEST(statistics_of(DataType::F32, {1, 0.0, -0.0}).min_location().x == 1);
    BOOST_TEST(statistics_of(DataType::F32, {-1, -0.0, 0.0}).max_location().x == 1);
}

BOOST_AUTO_TEST_CASE(AViewCountsNoOutsidePixel)
{
    Problem problem(tiled(TensorShape(8, 2), DataType::F32, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}));
    problem.info.region = ImageRegion{0, 0, 5, 2};
    validate(statistics_of(problem).sum(), 60);
    validate(statistics_of(problem).max(), 12);

    problem.info.region = ImageRegion{3, 1, 4, 1};
    BOOST_TEST(text_of(statistics_of(problem).min_location()) == "(3, 1, 0)");
}

BOOST_AUTO_TEST_CASE(AMaskIsNoBitPattern)
{
    Problem problem = with_rules({1, 2, 3, 4});
    problem.mask = row_of(DataType::U8, {0, 2, 128, 0});
    validate(statistics_of(problem).mean(), 2.5);
    validate(statistics_of(problem).max(), 3);

    problem.info.selection.invert_mask = true;
    validate(statistics_of(problem).max(), 4);

    problem.mask = row_of(DataType::U8, {1, 2, 128, 255});
    validate_empty(statistics_of(problem));
}

BOOST_AUTO_TEST_CASE(NonFiniteValuesPropagate, *label("portable"))
{
    BOOST_TEST(fingerprint(statistics_of(tiled(TensorShape(9), DataType::F32, {not_a_number}))) ==
               "9 9 nan nan nan nan nan nan nan nan nan");
    BOOST_TEST(fingerprint(statistics_of(DataType::F32, {1, -inf})) == "2 2 -inf inf inf inf -inf nan nan -inf 1");
    BOOST_TEST(fingerprint(statistics_of(DataType::F32, {inf, -inf})) == "2 2 nan inf inf inf nan nan nan -inf inf");

    const ChannelStatistics mixed = statistics_of(DataType::F32, {inf, -inf, -not_a_number, not_a_number});
    BOOST_TEST(mixed.min_location().x == 2);
    BOOST_TEST(mixed.max_location().x == 2);
}

BOOST_AUTO_TEST_CASE(NonFiniteValuesCanBeOmitted)
{
    validate_empty(statistics_of(with_rules(std::vector<double>(9, not_a_number), 0)));
    BOOST_TEST(fingerprint(statistics_of(with_rules({inf, -3, not_a_number, -inf, 4}, 0))) ==
               "2 2 1 7 25 5 0.5 12.25 3.5 -3 4");
}

BOOST_AUTO_TEST_CASE(SubnormalsAreNotZero, *label("portable"))
{
    const ChannelStatistics statistics = statistics_of(DataType::F32, {0.0, -0.0, 0x1p-149, -0x3p-149});
    BOOST_TEST(statistics.nonzero() == 2U);
    BOOST_TEST(statistics.max_location().x == 2);
    validate(statistics.min(), -0x3p-149);
    validate(statistics.sqr_sum(), 0xAp-298);
}

BOOST_AUTO_TEST_CASE(ThresholdsStandForStoredValues)
{
    const auto tenth = static_cast<double>(0.1F);
    BOOST_TEST(statistics_of(with_rules({tenth, 1}, tenth)).count() == 1U);
    BOOST_TEST(statistics_of(with_rules({tenth, 1}, 0.1)).count() == 1U);
    BOOST_TEST(statistics_of(with_rules({1, 2, -float_max}, -3.4028235e38)).mean() == 1.5);
    BOOST_TEST(statistics_of(with_rules({0, float_max}, 1e-300)).count() == 2U);
    BOOST_TEST(statistics_of(with_rules({0, float_max}, 1e300)).count() == 2U);
    BOOST_TEST(statistics_of(with_rules({0.0, -0.0, 0x1p-149}, -0.0)).count() == 1U);
    BOOST_TEST(statistics_of(with_rules({tenth, 0, 1}, not_a_number, {0, tenth})).count() == 2U);
    BOOST_TEST(statistics_of(with_rules({tenth, 0, 1}, not_a_number, {0, 0.1})).count() == 2U);
    BOOST_TEST(statistics_of(with_rules({-0.0, 0x1p-149}, not_a_number, {0, 1e-300})).count() == 1U);
}

BOOST_AUTO_TEST_CASE(DifferencesOfFloatsAreExact, *label("portable"))
{
    // The differences are 2^100 + 2^-149, 2^100 and 2^100 - 2^-149: all the same double.
    Problem problem = difference(DataType::F32, {0x1p100, 0x1p100, 0x1p-149}, {-0x1p-149, 0, 0x1p100});
    problem.info.selection.valid_range = ValueRange{0, inf};
    validate(statistics_of(problem).variance(), 0x1p-297 / 3);
    BOOST_TEST(statistics_of(problem).min_location().x == 0);

    problem.info.selection.valid_range = ValueRange{0x1p100, 0x1p100};
    BOOST_TEST(statistics_of(problem).count() == 1U);
    BOOST_TEST(statistics_of(problem).max_location().x == 1);

    problem = difference(DataType::F32, {inf, inf, float_max}, {inf, -inf, -float_max});
    problem.info.selection.valid_range = ValueRange{0, inf};
    BOOST_TEST(statistics_of(problem).count() == 2U);
    validate(statistics_of(problem).min(), 2 * float_max);
}

BOOST_AUTO_TEST_CASE(DegreesOfFreedom)
{
    Problem problem(row_of(DataType::U8, {1, 2, 6}));
    for (const double variance : {14.0 / 3, 7.0, 14.0, not_a_number, not_a_number})
    {
        validate(statistics_of(problem).variance(), variance);
        ++problem.info.ddof;
    }
}

// Every other test trusts these conversions.
BOOST_AUTO_TEST_CASE(TestsEncodeValuesRightly)
{
    BOOST_TEST(encode(DataType::F16, -1.5) == 0xBE00U);
    BOOST_TEST(encode(DataType::F16, 0x1p-24) == 1U);
    BOOST_TEST(encode(DataType::F32, -inf) == 0xFF800000U);
    BOOST_TEST(encode(DataType::S16, -2) == 0xFFFEU);
    BOOST_CHECK_THROW(encode(DataType::F32, 0.1), std::logic_error);
    BOOST_CHECK_THROW(encode(DataType::U8, 256), std::logic_error);
    size_t changed = 0;
    for (uint64_t bits = 0; bits <= 0xFFFF; ++bits)
    {
        changed += encode(DataType::F16, decode(DataType::F16, bits)) != bits ? 1 : 0;
    }
    BOOST_TEST(changed == 0U);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test

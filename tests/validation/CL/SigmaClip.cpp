#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/functions/CLSigmaClip.h"
#include "tests/datasets/TestLevel.h"
#include "tests/validation/Elements.h"
#include "tests/validation/fixtures/Gate.h"
#include "tests/validation/fixtures/OrderFixture.h"
#include "tests/validation/fixtures/PlacedProblem.h"
#include "tests/validation/reference/Order.h"
#include "tests/validation/Validation.h"

#include <climits>
#include <cmath>
#include <numeric>

namespace arm_compute::test
{
namespace
{
constexpr Variant masked_floats{Target::Cpu, DataType::F32, 1, Masked};
constexpr Variant two_channels{Target::CpuWithoutAtomics, DataType::U16, 2, Ranged};

SigmaClipInfo robust(FinalMask final_mask = FinalMask::Cumulative)
{
    SigmaClipInfo info;
    info.center = ClipCenter::Median;
    info.spread = ClipSpread::MAD;
    info.final_mask = final_mask;
    return info;
}

SigmaClipResult compute(Target target, const Problem &problem, const SigmaClipInfo &info, CLTensor *rejected = nullptr)
{
    PlacedProblem tensors(context_of(target), problem);
    CLSigmaClip function(context_of(target));
    function.configure(tensors.input(), tensors.mask(), rejected, info);
    // The second run finds the first one's state.
    function.run();
    function.run();
    BOOST_CHECK_MESSAGE(tensors.is_intact(), "the run wrote to an input or to its padding");
    return function.result();
}

bool validate_bound(double actual, const reference::Bracket &expected)
{
    const bool passed =
        std::isnan(expected.below) ? std::isnan(actual) : actual >= expected.below && actual <= expected.above;
    BOOST_CHECK_MESSAGE(passed, "a bound is " << text_of(actual) << ", outside " << text_of(expected.below) << " to "
                                              << text_of(expected.above));
    return passed;
}

bool validate_channel(const ClippedChannel &actual, DataType type, const std::vector<double> &values,
                      const reference::Clipping &expected, const SigmaClipInfo &info)
{
    std::vector<double> kept;
    for (size_t i = 0; i < values.size(); ++i)
    {
        kept.insert(kept.end(), expected.rejected[i] ? 0 : 1, values[i]);
    }
    const HostTensor row = row_of(type, kept);
    StatisticsInfo moments(Statistic::Mean | Statistic::StdDev);
    moments.ddof = info.ddof;
    return validate(static_cast<double>(actual.rejected()), static_cast<double>(values.size() - kept.size())) &&
           validate(actual.statistics(), reference::statistics({&row}, moments).total.pooled, moments.statistics) &&
           (!info.with_median || validate(actual.median(), reference::median(kept))) &&
           validate_bound(actual.bounds().lower, expected.lower) &&
           validate_bound(actual.bounds().upper, expected.upper);
}

/** Lanes that were compared, and those that were not because the contract allows two outcomes. */
struct Tally
{
    size_t certain{0};
    size_t uncertain{0};
};

bool validate_clipping(Target target, const Problem &problem, const SigmaClipInfo &info, const Layout &layout,
                       Tally &tally)
{
    BOOST_TEST_INFO_SCOPE("sigmas " << info.sigma_lower << " and " << info.sigma_upper << ", "
                                    << info.max_iterations.value_or(0) << " iterations, centre, spread and mask "
                                    << static_cast<int>(info.center) << static_cast<int>(info.spread)
                                    << static_cast<int>(info.final_mask));
    const size_t channels = problem.input.num_channels();
    PlacedTensor rejected(context_of(target), HostTensor(problem.input.shape(), DataType::U8, channels, 9), layout, 1,
                          CL_MEM_READ_WRITE);
    const SigmaClipResult result = compute(target, problem, info, rejected.get());

    ReductionScope finite = info;
    finite.selection.nan_policy = NanPolicy::Omit;
    HostTensor marks(problem.input.shape(), DataType::U8, channels);
    const auto sets = sets_of(problem, info.per_image);
    const size_t uncertain_before = tally.uncertain;
    for (size_t lane = 0; lane < sets.size() * channels; ++lane)
    {
        BOOST_TEST_INFO_SCOPE("set " << lane / channels << ", channel " << lane % channels);
        const auto indices =
            reference::selected_indices(problem.operands(), finite, sets[lane / channels], lane % channels);
        const auto values =
            reference::selected_values(problem.operands(), finite, sets[lane / channels], lane % channels);
        const reference::Clipping expected = reference::sigma_clip(values, info);
        ++(expected.is_certain ? tally.certain : tally.uncertain);
        if (expected.is_certain && !validate_channel(result.image(lane / channels)[lane % channels],
                                                     problem.input.data_type(), values, expected, info))
        {
            return false;
        }
        for (size_t i = 0; i < indices.size(); ++i)
        {
            marks[indices[i]] = expected.rejected[i] ? 1 : 0;
        }
    }
    const bool passed = tally.uncertain != uncertain_before || rejected.holds(marks);
    BOOST_CHECK_MESSAGE(passed, "the marks of the rejected values, or the bytes between them, are wrong");
    return passed;
}

/** Without @p ranks, only the kernels for the mean and the deviation are built. */
void validate_variants(const std::vector<Variant> &variants, const std::vector<TensorShape> &shapes, bool ranks)
{
    Tally tally;
    const auto check = [&tally, ranks](Target target, const Problem &problem, bool per_image, Random &random)
    {
        SigmaClipInfo info =
            with_scope(SigmaClipInfo(random.pick({0.0, 0.5, 1.25, 1.5, 1.5, 3.0})), problem, per_image);
        info.sigma_upper = random.pick({info.sigma_upper, 1.25, 2.5, inf});
        info.max_iterations =
            random.one_in(5) && problem.input.size() < 600 ? std::nullopt : std::optional(random.between(1U, 5U));
        info.center = ranks && random.one_in(2) ? ClipCenter::Median : ClipCenter::Mean;
        info.spread = ranks && random.one_in(2) ? ClipSpread::MAD : ClipSpread::StdDev;
        info.final_mask = random.pick({FinalMask::Cumulative, FinalMask::LastBounds});
        info.with_median = ranks && !random.one_in(4);
        info.ddof = problem.info.ddof;
        return validate_clipping(target, problem, info, random.one_in(2) ? Layout{} : random_layout(random), tally);
    };
    check_variants(variants, shapes, check);
    BOOST_TEST(tally.uncertain < tally.certain / 4);
}

ClippedChannel of_row(const std::vector<double> &values, const SigmaClipInfo &info = SigmaClipInfo(),
                      const std::vector<double> &mask = {1})
{
    Problem problem(row_of(masked_floats.type, values));
    problem.mask = tiled(problem.input.shape(), DataType::U8, mask);
    return compute(masked_floats.target, problem, info)[0];
}

std::vector<double> repeated(size_t count, double value, double last)
{
    std::vector<double> values(count, value);
    values.push_back(last);
    return values;
}
} // namespace

BOOST_AUTO_TEST_SUITE(WholeImageClipping)

BOOST_AUTO_TEST_CASE(EveryOption)
{
    const std::vector<TensorShape> few{{0, 5}, {4, 3, 0}, {2, 1}, {7, 1}, {33, 9}, {131, 17}, {21, 6, 1, 2}, {5, 3, 9}};
    validate_variants(order_variants({masked_floats}), datasets::is_full_run() ? order_shapes() : few, true);
}

BOOST_AUTO_TEST_CASE(Channels)
{
    validate_variants(
        {two_channels, {Target::GpuWithGroupsOf7, DataType::S16, 2}, {Target::MobileGpu, DataType::F16, 4}},
        {{33, 9}, {45, 7, 3}}, true);
}

// Every element near a bound occurs, so one that is rounded the wrong way shows.
BOOST_AUTO_TEST_CASE(BoundsBetweenNeighbouringElements)
{
    Random random(2);
    Tally tally;
    for (size_t i = 0; i < 40; ++i)
    {
        const Variant &variant = i % 2 == 0 ? two_channels : masked_floats;
        const double base = i % 2 == 0 ? 65500 : random.pick({-0x1p24, 0x1p23});
        Problem problem = dense_problem(variant, {90, 2}, random);
        problem.input = generate({90, 2}, variant.type, variant.num_channels,
                                 [&] { return base + static_cast<double>(random.below(9) + random.below(9)); });
        SigmaClipInfo info = i % 4 < 2 ? robust() : SigmaClipInfo();
        info.sigma_lower = info.sigma_upper = random.pick({1.25, 1.5, 2.0});
        validate_clipping(variant.target, problem, info, {}, tally);
    }
    BOOST_TEST(tally.uncertain < 3U);
}

// Mesa takes half a minute to build these kernels.
BOOST_AUTO_TEST_CASE(WithoutDoublesOrSubnormals,
                     *label("portable") * boost::unit_test::precondition([](auto) { return datasets::is_full_run(); }))
{
    validate_variants({masked_floats, {Target::Cpu, DataType::F64}}, {{33, 9}, {21, 6, 3}}, true);
}

BOOST_AUTO_TEST_CASE(Doubles, *label("portable"))
{
    validate_variants({{Target::Cpu, DataType::F64}}, {{33, 9}, {21, 6, 3}}, false);

    // The values differ in their last bit only, so the mean must be known far better than a double could hold it.
    Tally tally;
    SigmaClipInfo info;
    info.with_median = false;
    for (const double value : {1.0, 1e300, 1e-310})
    {
        const Problem problem(row_of(DataType::F64, repeated(999, value, std::nextafter(value, 0))));
        validate_clipping(Target::Cpu, problem, info, {}, tally);
        BOOST_TEST(compute(Target::Cpu, problem, info)[0].rejected() == 1U);
    }
}

BOOST_AUTO_TEST_CASE(TinyImages, *label("oclgrind"))
{
    constexpr Target target = Target::GpuWithGroupsOf7;
    Random random(1);
    Tally tally;
    SigmaClipInfo info(1.25);
    info.max_iterations = 2;
    info.with_median = false;
    validate_clipping(target, Problem(random_tensor({37, 3}, DataType::S16, 1, random)), info, {1, 2}, tally);
    BOOST_TEST(tally.certain == 1U);
}

BOOST_AUTO_TEST_CASE(KnownCases)
{
    std::vector<double> ramp(20);
    std::iota(ramp.begin(), ramp.end(), 0);
    BOOST_TEST(of_row(ramp).mean() == 9.5);
    BOOST_TEST(of_row(ramp).count() == 20U);
    BOOST_TEST(of_row({60000, 60002, 60000, 60002}).stddev() == 1);

    const ClippedChannel constant = of_row(repeated(30, 7, 9));
    BOOST_TEST(constant.count() == 30U);
    BOOST_TEST(constant.mean() == 7);
    BOOST_TEST(constant.stddev() == 0);

    const ClippedChannel on_bound = of_row(repeated(9, 7, 10));
    BOOST_TEST(on_bound.count() == 10U);
    BOOST_TEST(on_bound.bounds().upper == 10);

    BOOST_TEST(of_row({5, 5, 5, 6, 4}, robust()).rejected() == 2U);
    BOOST_TEST(of_row({10, 10, 10, 40}, SigmaClipInfo(), {1, 1, 1, 0}).mean() == 10);
    BOOST_TEST(of_row({1, 5, 6, 10, 11, 22}, robust()).mean() == 6.6);
    BOOST_TEST(of_row({1, 5, 6, 10, 11, 22}, robust(FinalMask::LastBounds)).mean() == 55.0 / 6);
    BOOST_TEST(of_row({0, not_a_number, 1, inf, 2}).median() == 1);

    const ClippedChannel emptied = of_row({1, 2}, SigmaClipInfo(0.5));
    BOOST_TEST(emptied.count() == 0U);
    BOOST_TEST(emptied.rejected() == 2U);
    BOOST_TEST((std::isnan(emptied.mean()) && std::isnan(emptied.median()) && std::isnan(emptied.stddev())));
}

BOOST_AUTO_TEST_CASE(IterationLimits)
{
    // Each iteration rejects the largest value only.
    std::vector<double> values(40, 0);
    for (int exponent = 0; exponent < 100; exponent += 10)
    {
        values.push_back(std::ldexp(1.0, exponent));
    }
    SigmaClipInfo info;
    for (const auto &[limit, rejected] : {std::pair{std::optional(1U), 1U}, {7, 7}, {UINT_MAX, 10}, {std::nullopt, 10}})
    {
        info.max_iterations = limit;
        BOOST_TEST(of_row(values, info).rejected() == rejected);
    }

    CLRuntimeContext *context = context_of(masked_floats.target);
    PlacedTensor input(context, row_of(masked_floats.type, values));
    PlacedTensor mask(context, tiled({values.size()}, DataType::U8, {1}));
    CLSigmaClip function(context);
    function.configure(input.get(), mask.get());
    {
        const Gate gate(scheduler_of(context));
        function.run();
    }
    BOOST_TEST(function.result()[0].rejected() == 5U);
}

BOOST_AUTO_TEST_CASE(BadInput)
{
    const auto refuses = [](const Status &status, const std::vector<std::string> &words)
    {
        validate_throws([&] { status.throw_if_error(); }, words);
    };
    const TensorInfo image(TensorShape(4, 3), 2, DataType::U8);
    const TensorInfo mask(TensorShape(4, 3), 1, DataType::U8);
    refuses(CLSigmaClip::validate(&image, SigmaClipInfo(-1)), {"CLSigmaClip", "lower sigma is -1"});
    SigmaClipInfo info;
    info.sigma_upper = not_a_number;
    refuses(CLSigmaClip::validate(&image, info), {"upper sigma is nan"});
    info = SigmaClipInfo();
    info.max_iterations = 0;
    refuses(CLSigmaClip::validate(&image, info), {"0 iterations"});
    refuses(CLSigmaClip::validate(&image, nullptr, &mask), {"rejected", "1 channel", "2 channels"});
    refuses(CLSigmaClip::validate(&image, nullptr, &image), {"is the input"});
    refuses(CLSigmaClip::validate(&image, &mask, &mask), {"is the mask"});

    info = SigmaClipInfo();
    info.with_median = false;
    validate_throws([&] { of_row({1}, info).median(); }, {"with_median"});

    CLTensor rejected(context_of(masked_floats.target));
    Problem problem(row_of(masked_floats.type, {1, 2, 3}));
    problem.mask = row_of(DataType::U8, {1, 1, 1});
    validate_throws([&] { compute(masked_floats.target, problem, info, &rejected); },
                    {"CLSigmaClip: the output for rejected values is not allocated"});
    BOOST_TEST(rejected.info()->dimension(0) == 3U);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test

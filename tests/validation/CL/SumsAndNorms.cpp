#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/functions/CLCountNonZero.h"
#include "arm_compute/runtime/CL/functions/CLNorm.h"
#include "arm_compute/runtime/CL/functions/CLSum.h"
#include "tests/datasets/ShapeDatasets.h"
#include "tests/datasets/TypeDatasets.h"
#include "tests/validation/Elements.h"
#include "tests/validation/fixtures/PlacedProblem.h"
#include "tests/validation/fixtures/StatisticsFixture.h"
#include "tests/validation/Validation.h"

#include <array>
#include <cmath>

namespace arm_compute::test
{
namespace
{
constexpr std::array<Norm, 4> single_norms{Norm::Inf, Norm::L1, Norm::L2, Norm::L2Squared};

/** Calls `test(context, problem, tensors)` for several shapes and each kind of values. */
template <typename Test>
void for_each_problem(const Variant &variant, const Test &test,
                      const std::vector<TensorShape> &shapes = {{1, 1}, {0, 3}, {131, 17}, {45, 7, 3, 2}})
{
    uint64_t seed = seed_of(variant);
    for (const TensorShape &shape : shapes)
    {
        for (const Values kind : all_kinds_of_values())
        {
            Random random(++seed);
            const Problem problem = random_problem(variant, shape, random, kind);
            PlacedProblem tensors(context_of(variant.target), problem);
            BOOST_TEST_INFO_SCOPE(name_of(variant.target) << ", seed " << seed << ", " << describe(problem));
            test(context_of(variant.target), problem, tensors);
        }
    }
}

/** @p info with the selection and region of @p problem. */
template <typename Info>
Info scoped(Info info, const Problem &problem)
{
    static_cast<ReductionScope &>(info) = problem.info;
    return info;
}

/** Calls `check(result, expected)` for the whole batch and for each image. */
template <typename Result, typename Check>
void for_each_image(const Result &result, const Problem &problem, const Check &check)
{
    const reference::BatchStatistics expected = reference::statistics(problem.operands(), problem.info);
    BOOST_TEST_REQUIRE(result.num_images() == expected.images.size());
    check(result, expected.total);
    for (size_t image = 0; image < expected.images.size(); ++image)
    {
        check(result.image(image), expected.images[image]);
    }
}

void validate_sum(const SumResult &result, const reference::ImageStatistics &expected, SumType type)
{
    const auto choice = static_cast<size_t>(type);
    BOOST_TEST_REQUIRE(result.num_channels() == expected.channels.size());
    for (size_t channel = 0; channel < result.num_channels(); ++channel)
    {
        const reference::SetStatistics &set = expected.channels[channel];
        validate(result[channel], std::array{set.sum, set.abs_sum, set.sqr_sum}.at(choice));
        if (set.integer)
        {
            const std::array digits{set.integer->sum, set.integer->abs_sum, set.integer->sqr_sum};
            BOOST_TEST(result.integer(channel).to_string() == digits.at(choice));
        }
    }
}

void validate_sums(const Variant &variant, SumType type)
{
    for_each_problem(variant,
                     [type](CLRuntimeContext *context, const Problem &problem, PlacedProblem &tensors)
                     {
                         CLSum sum(context);
                         sum.configure(tensors.input(), tensors.mask(), scoped(SumInfo(type), problem));
                         sum.run();
                         for_each_image(sum.result(), problem,
                                        [type](const SumResult &result, const reference::ImageStatistics &expected)
                                        { validate_sum(result, expected, type); });
                     });
}

void validate_count(const CountResult &result, const reference::ImageStatistics &expected)
{
    BOOST_TEST_REQUIRE(result.num_channels() == expected.channels.size());
    for (size_t channel = 0; channel < result.num_channels(); ++channel)
    {
        BOOST_TEST(result[channel] == expected.channels[channel].nonzero);
    }
    BOOST_TEST(result.total() == expected.pooled.nonzero);
}

void validate_counts(const Variant &variant)
{
    for_each_problem(variant,
                     [](CLRuntimeContext *context, const Problem &problem, PlacedProblem &tensors)
                     {
                         CLCountNonZero count(context);
                         count.configure(tensors.input(), tensors.mask(), scoped(CountNonZeroInfo(), problem));
                         count.run();
                         for_each_image(count.result(), problem, validate_count);
                     });
}

reference::Bracket norm_of(const reference::SetStatistics &set, Norm norm)
{
    if (norm == Norm::L2)
    {
        return set.l2_norm;
    }
    if (norm == Norm::Inf)
    {
        const double largest = set.count == 0 ? 0 : std::fmax(std::fabs(set.min), std::fabs(set.max));
        return {largest, largest};
    }
    const double sum = norm == Norm::L1 ? set.abs_sum : set.sqr_sum;
    return {sum, sum};
}

/** The quotient lies between those of the doubles next to the two norms, if both are normal numbers. */
void validate_quotient(double actual, const reference::Bracket &top, const reference::Bracket &bottom)
{
    if (std::isnan(top.below) || std::isnan(bottom.below))
    {
        validate(actual, not_a_number);
    }
    else if (std::isnormal(top.below) && std::isnormal(bottom.below))
    {
        BOOST_TEST(actual >= std::nextafter(top.above, 0) / std::nextafter(bottom.below, inf));
        BOOST_TEST(actual <= std::nextafter(top.below, inf) / std::nextafter(bottom.above, 0));
    }
}

void validate_norms(const Variant &variant, Norm norms, bool relative = false,
                    const std::vector<TensorShape> &shapes = {{1, 1}, {0, 3}, {131, 17}, {45, 7, 3, 2}})
{
    const auto test = [&](CLRuntimeContext *context, const Problem &problem, PlacedProblem &tensors)
    {
        NormInfo info = scoped(NormInfo(norms), problem);
        info.relative = relative;
        CLNorm function(context);
        function.configure(tensors.input(), tensors.second(), tensors.mask(), info);
        function.run();

        const reference::BatchStatistics expected = reference::statistics(problem.operands(), problem.info);
        const reference::BatchStatistics divisors = reference::statistics_of_second(problem.operands(), problem.info);
        const auto check =
            [&](const NormResult &result, const reference::SetStatistics &set, const reference::SetStatistics &divisor)
        {
            BOOST_TEST(result.count() == set.count);
            for (const Norm norm : single_norms)
            {
                BOOST_TEST_INFO_SCOPE("norm " << static_cast<int>(norm));
                if (has_any(norms, norm) && validate(result.absolute(norm), norm_of(set, norm)) && relative)
                {
                    validate_quotient(result.relative(norm), norm_of(set, norm), norm_of(divisor, norm));
                }
                if (norms == norm)
                {
                    validate(result.value(), relative ? result.relative(norm) : result.absolute(norm));
                }
            }
        };
        check(function.result(), expected.total.pooled, divisors.total.pooled);
        for (size_t image = 0; image < expected.images.size(); ++image)
        {
            check(function.result().image(image), expected.images[image].pooled, divisors.images[image].pooled);
        }
    };
    for_each_problem(variant, test, shapes);
}

NormResult relative_norms(const std::vector<double> &first, const std::vector<double> &second,
                          DataType type = DataType::S32)
{
    CLRuntimeContext *context = context_of(Target::Cpu);
    PlacedTensor a(context, row_of(type, first));
    PlacedTensor b(context, row_of(type, second));
    NormInfo info(Norm::All);
    info.relative = true;
    CLNorm function(context);
    function.configure(context->compile_context(), a.get(), b.get(), nullptr, info);
    return function.run_async().result();
}
} // namespace

BOOST_AUTO_TEST_SUITE(SumsAndNorms)

BOOST_AUTO_TEST_CASE(Sums)
{
    validate_sums({Target::DesktopGpu, DataType::S8, 3, Masked}, SumType::Plain);
    validate_sums({Target::Cpu, DataType::F32, 2, Omitting}, SumType::Absolute);
    validate_sums({Target::DesktopGpu, DataType::U32, 1, Ranged}, SumType::Squared);
    validate_sums({Target::Cpu, DataType::S16, 1, Ignoring}, SumType::Absolute);
}

BOOST_AUTO_TEST_CASE(NonZeroCounts, *label("portable"))
{
    validate_counts({Target::DesktopGpu, DataType::F32});
    validate_counts({Target::Cpu, DataType::U8, 4, Masked});
}

BOOST_AUTO_TEST_CASE(NormsOfOneImage)
{
    validate_norms({Target::DesktopGpu, DataType::S8, 2, Masked}, Norm::Inf);
    validate_norms({Target::Cpu, DataType::F32, 3}, Norm::All);
}

BOOST_AUTO_TEST_CASE(NormsOfADifference)
{
    validate_norms({Target::DesktopGpu, DataType::F32, 1, Difference}, Norm::L2);
    validate_norms({Target::Cpu, DataType::U8, 3, Difference | Masked}, Norm::L1 | Norm::L2Squared);
}

BOOST_AUTO_TEST_CASE(RelativeNorms)
{
    validate_norms({Target::Cpu, DataType::S32, 1, Difference}, Norm::All, true);
    validate_norms({Target::Cpu, DataType::F32, 2, Difference | Omitting | Ignoring}, Norm::All, true);
    validate_norms({Target::DesktopGpu, DataType::F32, 1, Difference | Masked | Ranged}, Norm::All, true);
    validate_norms({Target::GpuWithoutAtomics, DataType::S16, 3, Difference | Ranged}, Norm::L1, true);
    validate_norms({Target::GpuWithoutAtomics, DataType::F16, 2, Difference | Masked}, Norm::All, true);
}

BOOST_AUTO_TEST_CASE(RelativeNormsOfTinyImages, *label("portable") * label("oclgrind"))
{
    validate_norms({Target::GpuWithGroupsOf7, DataType::S8, 1, Difference | Masked}, Norm::All, true,
                   datasets::tiny_shapes());
}

BOOST_AUTO_TEST_CASE(RelativeNormsByHand)
{
    const NormResult result = relative_norms({-6, 8}, {-12, 16});
    validate(result.absolute(Norm::L2), 10);
    validate(result.relative(Norm::Inf), 0.5);
    validate(result.relative(Norm::L1), 0.5);
    validate(result.relative(Norm::L2), 0.5);
    validate(result.relative(Norm::L2Squared), 0.25);
    for (const Norm norm : single_norms)
    {
        validate(relative_norms({0, 0}, {0, 0}).relative(norm), 0);
        validate(relative_norms({5, 7}, {5, 7}).relative(norm), 0);
        validate(relative_norms({0, 1}, {0, 0}).relative(norm), inf);
        validate(relative_norms({}, {}).relative(norm), 0);
    }
}

BOOST_AUTO_TEST_CASE(EveryType)
{
    const std::vector<DataType> types = datasets::is_full_run() ? datasets::all_types() : std::vector{DataType::F64};
    for (const DataType type : types)
    {
        validate_norms({Target::Cpu, type, 1, Difference}, Norm::All, true);
        validate_norms({Target::DesktopGpu, type, 4, Difference | Masked}, Norm::All, true);
    }
}

BOOST_AUTO_TEST_CASE(ShortAndAsynchronousForms)
{
    CLRuntimeContext *context = context_of(Target::Cpu);
    PlacedTensor image(context, row_of(DataType::S32, {3, 0, -4}));

    CLSum sum(context);
    sum.configure(image.get());
    BOOST_TEST(sum.run_async().result().integer(0).to_int64() == -1);

    CLCountNonZero count(context);
    count.configure(image.get());
    BOOST_TEST(count.run_async().result().total() == 2U);

    CLNorm norm(context);
    norm.configure(image.get());
    validate(norm.run_async().result().value(), 5);
    validate_throws([&] { norm.result().absolute(Norm::Inf); }, {"CLNorm"});
    validate_throws([&] { norm.result().relative(Norm::L2); }, {"relative"});
    validate_throws([] { relative_norms({1}, {2}).value(); }, {"one norm at a time"});
    validate_throws([] { relative_norms({1}, {2}).absolute(Norm::All); }, {"CLNorm"});
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test

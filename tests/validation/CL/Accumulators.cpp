#include "arm_compute/core/Utils.h"
#include "tests/datasets/TypeDatasets.h"
#include "tests/datasets/VariantDatasets.h"
#include "tests/validation/Elements.h"
#include "tests/validation/fixtures/StatisticsFixture.h"
#include "tests/validation/Validation.h"

#include <algorithm>
#include <cmath>

// Kernels sum in narrow integers, and floats within a window of binades that moves. These inputs push on both limits.

namespace arm_compute::test
{
namespace
{
/** Calls @p test with plain images of each of @p types in each launch shape; in a full run, with more variants. */
template <typename Test>
void for_each_variant(const std::vector<DataType> &types, const Test &test)
{
    for (const DataType type : types)
    {
        std::vector<Target> targets = datasets::launch_shapes();
        if (!datasets::is_full_run() && (type == DataType::F16 || type == DataType::F32))
        {
            targets.push_back(Target::GpuWithoutAtomics);
        }
        for (const Target target : targets)
        {
            std::vector<Variant> variants{{target, type}};
            if (datasets::is_full_run() && is_data_type_float(type))
            {
                variants.insert(variants.end(), {{target, type, 3}, {target, type, 1, Difference}});
            }
            for (const Variant &variant : variants)
            {
                BOOST_TEST_INFO_SCOPE(describe(variant) << ", seed " << seed_of(variant));
                Random random(seed_of(variant));
                test(variant, random);
            }
        }
    }
}

/** Few groups with long runs: work-items take as much as their accumulators allow. */
StatisticsTuning greedy_tuning(Target target)
{
    StatisticsTuning tuning = tuning_of(target);
    tuning.groups_per_unit = 1;
    tuning.min_blocks_per_item = 1U << 20;
    tuning.launch_pixels = uint64_t{1} << 40;
    return tuning;
}

/** A row whose value at each index is `value_at(index)`, in the second image too if there is one. */
Problem row_problem(const Variant &variant, size_t width, const std::function<double(size_t)> &value_at)
{
    size_t index = 0;
    const ValueSource source = [&]
    {
        return value_at(index++ / variant.num_channels % width);
    };
    Problem problem(generate(TensorShape(width), variant.type, variant.num_channels, source), variant.statistics);
    if (variant.has(Difference))
    {
        problem.second = generate(TensorShape(width), variant.type, variant.num_channels, source);
    }
    return problem;
}

/** Enough copies of a row to give every work-item more than it can take at once. */
bool validate_filled(const Variant &variant, Problem problem)
{
    const bool is_float = is_data_type_float(variant.type);
    const size_t pixels_per_item = is_float ? 4096 : 65536;
    const StatisticsTuning tuning = greedy_tuning(variant.target);
    const uint64_t items =
        uint64_t{description_of(variant.target).compute_units} * (tuning.gpu_shape ? tuning.group_size : 4);
    problem.repeats = static_cast<size_t>(items * pixels_per_item / problem.input.width()) + 2;
    return validate_problem(variant.target, problem, tuning);
}

double all_ones(DataType type, int exponent)
{
    return std::ldexp(2 - std::ldexp(1.0, -limits_of(type).fraction_bits), exponent);
}

void validate_ramps(const Variant &variant, Random &random)
{
    const TypeLimits limits = limits_of(variant.type);
    const int binades = limits.max_exponent - limits.unit_exponent() + 1;
    for (const size_t run : {1, 9, 300})
    {
        const size_t width = std::min<size_t>(run * static_cast<size_t>(binades), 20000);
        const auto step = [&](size_t i)
        {
            return static_cast<int>(i * static_cast<size_t>(binades) / width);
        };
        const auto rising = [&](size_t i)
        {
            return random_float(variant.type, limits.unit_exponent() + step(i), random);
        };
        const auto falling = [&](size_t i)
        {
            return random_float(variant.type, limits.max_exponent - step(i), random);
        };
        validate_problem(variant.target, row_problem(variant, width, rising));
        validate_problem(variant.target, row_problem(variant, width, falling), greedy_tuning(variant.target));
    }
}

/** Large values cancel, so that the sum shows the last bit of the smallest, which rounding would otherwise hide. */
void validate_spans(const Variant &variant, Random &random)
{
    const TypeLimits limits = limits_of(variant.type);
    const int widest = std::min(limits.max_exponent - limits.unit_exponent(), 68);
    for (int span = 0; span <= widest; ++span)
    {
        const int highest_base = limits.max_exponent - span;
        std::vector<int> bases{limits.unit_exponent(), std::min(limits.min_exponent, highest_base), highest_base,
                               random.between(limits.unit_exponent(), highest_base)};
        if (variant.type == DataType::F64)
        {
            // Its windows end at 2^-459 and 2^507.
            bases.insert(bases.end(), {-459 - span % 2, random.between(-400, 400), 506 + span % 2 - span});
        }
        for (const int base : bases)
        {
            const size_t run = random.pick<size_t>({2, 16, 256});
            double large = 0;
            const auto value_at = [&](size_t i)
            {
                if (i / run % 2 == 1)
                {
                    return random_float(variant.type, base, random);
                }
                large = i % 2 == 0 ? random_float(variant.type, base + span, random) : -large;
                return large;
            };
            BOOST_TEST_INFO_SCOPE("2^" << base << " and 2^" << base + span << " in runs of " << run);
            if (!validate_problem(variant.target, row_problem(variant, 1024, value_at)))
            {
                return;
            }
        }
    }
}
} // namespace

BOOST_AUTO_TEST_SUITE(Accumulators)

BOOST_AUTO_TEST_CASE(ExtremeIntegersFillWorkItems, *label("optimised"))
{
    for_each_variant(datasets::integer_types(),
                     [](const Variant &variant, Random &)
                     {
                         const TypeLimits limits = limits_of(variant.type);
                         const double extreme = limits.lowest < 0 ? limits.lowest : limits.highest - 1;
                         for (const double value : {extreme, limits.highest})
                         {
                             validate_filled(variant, Problem(tiled(TensorShape(1 << 16), variant.type, {value})));
                         }
                     });
}

BOOST_AUTO_TEST_CASE(ExtremeDifferencesFillWorkItems)
{
    const std::vector<DataType> types =
        datasets::is_full_run() ? datasets::all_types() : std::vector<DataType>{DataType::S32};
    for (const DataType type : types)
    {
        for (const Target target : datasets::launch_shapes())
        {
            Problem problem(tiled(TensorShape(1 << 16), type, {limits_of(type).lowest}));
            problem.second = tiled(TensorShape(1 << 16), type, {limits_of(type).highest});
            validate_filled({target, type}, problem);
        }
    }
}

// The first values of each row place the window; the rest then lie at each height in it, or just above it.
BOOST_AUTO_TEST_CASE(FullSignificandsFillWorkItems, *label("optimised"))
{
    for_each_variant(datasets::float_types(),
                     [](const Variant &variant, Random &)
                     {
                         const TypeLimits limits = limits_of(variant.type);
                         // No window takes a larger F64, whose square might overflow.
                         const int top = std::min(limits.max_exponent, 506);
                         const int highest_rise = std::min(limits.max_exponent - limits.min_exponent, 46);
                         for (int rise = 0; rise <= highest_rise;
                              rise += variant.type == DataType::F64 && rise > 5 ? 10 : 1)
                         {
                             const double first = all_ones(variant.type, top - rise);
                             const double rest = (rise % 2 == 0 ? 1 : -1) * all_ones(variant.type, top);
                             const auto value_at = [&](size_t i)
                             {
                                 return i < 4096 ? first : rest;
                             };
                             BOOST_TEST_INFO_SCOPE("rising by " << rise << " binades");
                             validate_filled(variant, row_problem(variant, 1 << 15, value_at));
                         }
                     });
}

BOOST_AUTO_TEST_CASE(RampsOfMagnitude)
{
    for_each_variant(datasets::float_types(), validate_ramps);
}

BOOST_AUTO_TEST_CASE(SpansAroundTheWindow)
{
    for_each_variant(datasets::float_types(), validate_spans);
}

// Each value comes with its negative but for a few, so that the sum shows any bit that a band has lost or taken twice.
BOOST_AUTO_TEST_CASE(MagnitudesMixedInEveryBlock)
{
    for_each_variant({DataType::F32, DataType::F64},
                     [](const Variant &variant, Random &random)
                     {
                         const TypeLimits limits = limits_of(variant.type);
                         for (const int span : {50, 100, 200, 270, 500, 2000})
                         {
                             const int lowest = std::max(-span / 2, limits.unit_exponent());
                             const int highest = std::min(span / 2, limits.max_exponent);
                             double last = 0;
                             const auto value_at = [&](size_t i)
                             {
                                 const int exponent = i % 1000 < 2 ? lowest : random.between(lowest, highest);
                                 last =
                                     i % 2 == 0 || i % 1000 == 1 ? random_float(variant.type, exponent, random) : -last;
                                 return last;
                             };
                             BOOST_TEST_INFO_SCOPE(span << " binades");
                             Problem problem = row_problem(variant, 6000, value_at);
                             problem.repeats = 100;
                             validate_problem(variant.target, problem, greedy_tuning(variant.target));
                         }
                     });
}

BOOST_AUTO_TEST_CASE(NarrowFloatsDownToSubnormals, *label("portable"))
{
    for_each_variant({DataType::F16, DataType::F32},
                     [](const Variant &variant, Random &random)
                     {
                         validate_ramps(variant, random);
                         const TypeLimits limits = limits_of(variant.type);
                         const auto subnormal = [&](size_t)
                         {
                             const int exponent = random.between(limits.unit_exponent(), limits.min_exponent - 1);
                             return random_float(variant.type, exponent, random);
                         };
                         validate_problem(variant.target, row_problem(variant, 5000, subnormal));
                     });
}

// A flat image's variance is 0 only if every bit of the sum of squares is right.
BOOST_AUTO_TEST_CASE(FlatImagesInEveryBinade)
{
    for_each_variant(
        datasets::float_types(),
        [](const Variant &variant, Random &random)
        {
            const TypeLimits limits = limits_of(variant.type);
            const int step = variant.type == DataType::F64 ? 9 : 1;
            bool agrees = true;
            for (int exponent = limits.max_exponent; agrees && exponent >= limits.unit_exponent(); exponent -= step)
            {
                const double value = random_float(variant.type, exponent, random);
                BOOST_TEST_INFO_SCOPE("all " << text_of(value));
                agrees = validate_problem(variant.target, row_problem(variant, 300, [value](size_t) { return value; }));
            }
        });
}

BOOST_AUTO_TEST_CASE(OneOddValueAtEachPlaceOfABlock)
{
    for_each_variant(datasets::float_types(),
                     [](const Variant &variant, Random &random)
                     {
                         const TypeLimits limits = limits_of(variant.type);
                         const double unit = std::ldexp(1.0, limits.unit_exponent());
                         for (const double odd : {not_a_number, -inf, limits.highest, -unit, -0.0})
                         {
                             const auto ordinary = [&](size_t)
                             {
                                 return random_float(variant.type, 0, random);
                             };
                             const Problem plain = row_problem(variant, 70, ordinary);
                             bool agrees = true;
                             for (size_t place = 0; agrees && place < plain.input.width(); ++place)
                             {
                                 Problem problem = plain;
                                 problem.input.at(place, 0) = odd;
                                 BOOST_TEST_INFO_SCOPE(text_of(odd) << " at " << place);
                                 agrees = validate_problem(variant.target, problem);
                             }
                         }
                     });
}

BOOST_AUTO_TEST_CASE(EveryHalfPrecisionValue)
{
    for_each_variant({DataType::F16},
                     [](const Variant &variant, Random &)
                     {
                         const auto value_at = [](size_t bits)
                         {
                             return decode(DataType::F16, bits);
                         };
                         Problem problem = row_problem(variant, 1 << 16, value_at);
                         for (size_t first = 0; first < problem.input.width(); first += 512)
                         {
                             problem.info.region = ImageRegion{first, 0, 512, 1};
                             validate_problem(variant.target, problem);
                         }
                     });
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test

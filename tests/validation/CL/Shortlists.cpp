#include "src/runtime/CL/order/QuantilesEngine.h"
#include "src/runtime/CL/order/SigmaClipEngine.h"
#include "tests/datasets/TestLevel.h"
#include "tests/validation/Elements.h"
#include "tests/validation/fixtures/OrderFixture.h"
#include "tests/validation/fixtures/PlacedProblem.h"
#include "tests/validation/Validation.h"

#include <cmath>
#include <map>

// A shortlist may change no bit of a result. Other suites compare the passes over the pixels with the references.

namespace arm_compute::test
{
namespace
{
enum class Listing
{
    Served,
    Declined,
    Overflowed,
    Missed
};

using Listings = std::map<Listing, size_t>;

constexpr float usual_margin = CountingTuning::Shortlists().margin;

/** Even a small image gets a shortlist, and several work-groups. */
CountingTuning listing_tuning(Target target, float margin = usual_margin)
{
    CountingTuning tuning = default_counting_tuning(description_of(target));
    tuning.shortlists = {0, tuning.shortlists.sublists, 2048, 2048, margin};
    tuning.walk.min_blocks_per_item = 1;
    return tuning;
}

Listing listing_of(Target target, const Shortlist &shortlist)
{
    BOOST_TEST_REQUIRE(shortlist.buffers() != nullptr);
    const auto list = std::make_unique<device::Shortlist>();
    check_cl(scheduler_of(context_of(target))
                 .queue()
                 .enqueueReadBuffer(shortlist.buffers()->state, CL_TRUE, 0, sizeof(*list), list.get()),
             "read a shortlist");
    if (list->last_round == 0 || list->has_overflowed != 0)
    {
        return list->last_round == 0 ? Listing::Declined : Listing::Overflowed;
    }
    return list->last_round == UINT32_MAX ? Listing::Served : Listing::Missed;
}

std::vector<double> numbers_of(const ChannelQuantiles &found, const QuantilesInfo &info)
{
    std::vector<double> numbers = found.quantiles();
    numbers.insert(numbers.end(), {static_cast<double>(found.count()), info.with_mad ? found.mad() : 0});
    return numbers;
}

std::vector<double> numbers_of(const ClippedChannel &found, const SigmaClipInfo &info)
{
    return {static_cast<double>(found.count()),
            static_cast<double>(found.rejected()),
            found.mean(),
            found.stddev(),
            found.bounds().lower,
            found.bounds().upper,
            info.with_median ? found.median() : 0};
}

std::unique_ptr<QuantilesEngine> engine_for(CLRuntimeContext *context, const StatisticsInputs &inputs,
                                            const QuantilesInfo &info, const CountingTuning &tuning)
{
    return std::make_unique<QuantilesEngine>("test", context, context->compile_context(), inputs, info, tuning);
}

std::unique_ptr<SigmaClipEngine> engine_for(CLRuntimeContext *context, const StatisticsInputs &inputs,
                                            const SigmaClipInfo &info, const CountingTuning &tuning)
{
    return std::make_unique<SigmaClipEngine>("test", context, context->compile_context(), inputs, nullptr, info,
                                             tuning);
}

template <typename Info>
bool validate_listing(Target target, const Problem &problem, const Info &options, const CountingTuning &tuning,
                      Listings &listings)
{
    BOOST_TEST_INFO_SCOPE("margin " << tuning.shortlists.margin);
    const Info info = with_scope(options, problem, false);
    CLRuntimeContext *context = context_of(target);
    PlacedProblem tensors(context, problem);
    const StatisticsInputs inputs{tensors.input(), nullptr, tensors.mask()};
    cl::CommandQueue &queue = scheduler_of(context).queue();

    CountingTuning plain = default_counting_tuning(description_of(target));
    plain.shortlists = {};
    const std::vector<double> expected =
        numbers_of(engine_for(context, inputs, info, plain)->run(queue).result()[0], info);
    const auto engine = engine_for(context, inputs, info, tuning);
    // The second run finds the first one's state.
    engine->run(queue);
    const std::vector<double> actual = numbers_of(engine->run(queue).result()[0], info);
    BOOST_CHECK_MESSAGE(tensors.is_intact(), "the run wrote to an input or to its padding");
    if (engine->shortlist().buffers() != nullptr)
    {
        ++listings[listing_of(target, engine->shortlist())];
    }
    bool passed = true;
    for (size_t i = 0; passed && i < expected.size(); ++i)
    {
        BOOST_TEST_INFO_SCOPE("number " << i);
        passed = validate(actual[i], expected[i]);
    }
    return passed;
}

/** Noise of about this deviation, with a few bright pixels. */
ValueSource sky(DataType type, double deviation, bool is_whole, Random &random)
{
    return [type, deviation, is_whole, &random]
    {
        const auto noise = static_cast<double>(random.below(1000) + random.below(1000) + random.below(1000));
        const double star = random.one_in(40) ? static_cast<double>(random.below(3000)) : 0;
        const double value = 1000 + (noise - 1500) * deviation / 500 + star;
        return is_whole || !is_data_type_float(type) ? std::round(value)
                                                     : static_cast<double>(static_cast<float>(value));
    };
}

Problem sky_problem(const Variant &variant, double deviation, bool is_whole, Random &random)
{
    Problem problem = dense_problem(variant, {171, 60}, random);
    problem.input = generate(problem.input.shape(), variant.type, 1, sky(variant.type, deviation, is_whole, random));
    problem.info.selection.valid_range.reset();
    return problem;
}

QuantilesInfo random_quantiles(size_t count, bool with_mad, Random &random)
{
    QuantilesInfo info(std::vector<double>(with_mad ? 1 : 0, 0.5));
    while (info.quantiles.size() < count)
    {
        const double drawn =
            static_cast<double>(random.below(1000)) / 1000 + 1e-4 * static_cast<double>(info.quantiles.size());
        info.quantiles.push_back(info.quantiles.size() == 1 && random.one_in(3) ? random.pick({0.0, 1.0}) : drawn);
    }
    info.with_mad = with_mad;
    return info;
}

SigmaClipInfo random_clipping(ClipSpread spread, Random &random)
{
    SigmaClipInfo info(random.pick({1.5, 2.0, 2.5, 3.0, 3.0}));
    info.sigma_upper = random.pick({info.sigma_upper, 2.5, inf});
    info.max_iterations = random.one_in(6) ? std::nullopt : std::optional(random.between(1U, 5U));
    info.center = random.pick({ClipCenter::Median, ClipCenter::Mean});
    info.spread = spread;
    info.final_mask = random.pick({FinalMask::Cumulative, FinalMask::LastBounds});
    return info;
}

/** Every kind of values and layout, and then skies. A negative margin makes brackets that miss. */
template <typename Draw>
void validate_variants(const std::vector<Variant> &variants, const Draw &draw_info)
{
    Listings listings;
    const auto check = [&](Target target, const Problem &problem, bool /*per_image*/, Random &random)
    {
        return validate_listing(target, problem, draw_info(random),
                                listing_tuning(target, random.pick({usual_margin, 0.0F, -1.0F})), listings);
    };
    check_variants(variants, {{131, 37}, {45, 31, 2, 2}}, check);
    Random random(1);
    for (const Variant &variant : variants)
    {
        BOOST_TEST_INFO_SCOPE(describe(variant));
        for (size_t i = 0; i < (datasets::is_full_run() ? 100U : 12U); ++i)
        {
            check(variant.target, sky_problem(variant, random.pick({0.5, 10.0, 100.0}), i % 2 == 0, random), false,
                  random);
        }
    }
    BOOST_TEST(listings[Listing::Served] >= variants.size());
    BOOST_TEST(listings[Listing::Missed] >= variants.size());
}

SigmaClipInfo clipping_by(ClipCenter center, ClipSpread spread)
{
    SigmaClipInfo info;
    info.center = center;
    info.spread = spread;
    return info;
}
} // namespace

BOOST_AUTO_TEST_SUITE(Shortlists)

BOOST_AUTO_TEST_CASE(Quantiles)
{
    validate_variants({{Target::Cpu, DataType::S32, 1, Masked}, {Target::DesktopGpu, DataType::U16, 1, Ranged}},
                      [](Random &random) { return random_quantiles(3, false, random); });
}

BOOST_AUTO_TEST_CASE(Mad)
{
    validate_variants({{Target::DesktopGpu, DataType::F32}, {Target::GpuWithoutAtomics, DataType::U32, 1, Masked}},
                      [](Random &random) { return random_quantiles(1, true, random); });
}

BOOST_AUTO_TEST_CASE(WithoutDoublesOrSubnormals, *label("portable"))
{
    validate_variants({{Target::CpuWithoutAtomics, DataType::F64}},
                      [](Random &random) { return random_quantiles(1, false, random); });
}

BOOST_AUTO_TEST_CASE(ClippingByDeviation)
{
    validate_variants({{Target::DesktopGpu, DataType::F32, 1, Masked}, {Target::MobileGpu, DataType::S16, 1, Ignoring}},
                      [](Random &random) { return random_clipping(ClipSpread::StdDev, random); });
}

BOOST_AUTO_TEST_CASE(ClippingByMad)
{
    validate_variants({{Target::Cpu, DataType::F32, 1, Masked}},
                      [](Random &random) { return random_clipping(ClipSpread::MAD, random); });
}

BOOST_AUTO_TEST_CASE(EveryTypeAndTarget, *boost::unit_test::precondition([](auto) { return datasets::is_full_run(); }))
{
    std::vector<Variant> variants;
    for (Variant variant : order_variants({}))
    {
        variant.num_channels = 1;
        if (data_size_from_type(variant.type) > 1 && variant.type != DataType::F16 &&
            variant.target != Target::GpuWithGroupsOf7)
        {
            variants.push_back(variant);
        }
    }
    validate_variants(variants, [](Random &random) { return random_quantiles(2, true, random); });
    validate_variants(variants, [](Random &random) { return random_clipping(ClipSpread::MAD, random); });
}

BOOST_AUTO_TEST_CASE(ASkyIsReadOnceWhateverItsTies)
{
    constexpr Variant variant{Target::Cpu, DataType::F32, 1, Masked};
    Random random(2);
    Listings listings;
    for (const double deviation : {0.0, 0.7, 3.0, 10.0, 100.0})
    {
        for (const bool is_whole : {false, true})
        {
            BOOST_TEST_INFO_SCOPE("deviation " << deviation << (is_whole ? ", whole numbers" : ""));
            const Problem problem = sky_problem(variant, deviation, is_whole, random);
            validate_listing(variant.target, problem, QuantilesInfo({0.01, 0.5, 0.99}), listing_tuning(variant.target),
                             listings);
            validate_listing(variant.target, problem, clipping_by(ClipCenter::Median, ClipSpread::StdDev),
                             listing_tuning(variant.target), listings);
        }
    }
    BOOST_TEST(listings[Listing::Served] == 20U);
}

// The sample is right about how many values are listed, but they all lie in the rows of one sublist.
BOOST_AUTO_TEST_CASE(AListThatOverflows)
{
    constexpr Target target = Target::Cpu;
    CountingTuning tuning = listing_tuning(target);
    tuning.walk.max_blocks_per_item = 1;
    tuning.shortlists.sublists = 8;
    const size_t width = tuning.walk.block_bytes / sizeof(int32_t);
    size_t index = 0;
    const auto value = [&]
    {
        const size_t row = index++ / width;
        return static_cast<double>(index % 997) + (row % 16 == 0 ? 0 : (row / 16 % 2 == 0 ? 1000 : -1000));
    };
    Listings listings;
    validate_listing(target, Problem(generate({width, 256}, DataType::S32, 1, value)), QuantilesInfo(), tuning,
                     listings);
    BOOST_TEST(listings[Listing::Overflowed] == 1U);
}

BOOST_AUTO_TEST_CASE(TinyImages, *label("oclgrind"))
{
    Random random(1);
    Listings listings;
    const Problem problem(generate({70, 9}, DataType::U16, 1, sky(DataType::U16, 100, true, random)));
    SigmaClipInfo info;
    info.max_iterations = 1;
    validate_listing(Target::GpuWithGroupsOf64, problem, info, listing_tuning(Target::GpuWithGroupsOf64), listings);
    BOOST_TEST(listings[Listing::Served] == 1U);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test

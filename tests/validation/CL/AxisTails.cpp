#include "src/runtime/CL/axis/LineClipping.h"
#include "tests/datasets/TestLevel.h"
#include "tests/validation/Elements.h"
#include "tests/validation/fixtures/ClippingFixture.h"
#include "tests/validation/fixtures/OpenCLSpy.h"
#include "tests/validation/fixtures/PlacedTensor.h"
#include "tests/validation/Validation.h"

#include <boost/test/data/test_case.hpp>

#include <cmath>
#include <limits>

namespace arm_compute::test
{
namespace
{
namespace data = boost::unit_test::data;

/** Splits any line beyond 8 values, with short lists, in several launches and batches. */
LineTuning splitting_tuning(Target target)
{
    LineTuning tuning = cramped_tuning(target);
    tuning.items_per_unit = 64;
    tuning.max_item_values = 4096;
    tuning.lane_values = 0;
    tuning.launch_values = 4096;
    tuning.splitting = {9, 9, 0, 32, 4, 0, 12, 8192, tuning.splitting.most_chunk};
    return tuning;
}

/** Nearly normal, with a deviation of 1. */
double noise(Random &random)
{
    double sum = -6;
    for (int i = 0; i < 12; ++i)
    {
        sum += static_cast<double>(random.below(1U << 16)) / (1U << 16);
    }
    return sum;
}

constexpr size_t num_scenes = 8;

/** A value at @p place, from 0 to 1 along its line. All scenes but the first make the guess at the core go wrong. */
double scene_value(size_t scene, double place, Random &random)
{
    const double usual = 1000 + 10 * noise(random) + (random.one_in(100) ? 500 : 0);
    switch (scene)
    {
        case 1: // The lists overflow.
            return random.one_in(4) ? usual + std::exp(2 * noise(random)) * 50 : usual;
        case 2: // The samples see only the wide start of each ninth, so the bounds cut into the core.
            return std::fmod(9 * place, 1) < 0.03 ? 1000 + 100 * noise(random) : usual;
        case 3: // The mean is far from the samples.
            return std::fmod(9 * place, 1) < 0.1 ? usual : usual + 300;
        case 4: // The mean is small beside the spread.
            return usual - 1000;
        case 5:
            return random.one_in(3) ? random.pick({not_a_number, inf, -inf}) : usual;
        case 6: // There is no spread to see.
            return random.one_in(50) ? usual : 1000;
        case 7: // The squares overflow.
            return std::ldexp(usual, 100);
        default:
            return usual;
    }
}

/** Lines along @p axis, which take the scenes in turn. */
AxisProblem scenes(const LineTuning &tuning, int axis, size_t length, size_t lines)
{
    Random random(length);
    HostTensor values(axis == 0 ? TensorShape(length, lines) : TensorShape(lines, length), DataType::F32);
    for (size_t line = 0; line < lines; ++line)
    {
        for (size_t i = 0; i < length; ++i)
        {
            const double place = static_cast<double>(i) / static_cast<double>(length);
            (axis == 0 ? values.at(i, line) : values.at(line, i)) =
                rounded_for(DataType::F32, scene_value(line % num_scenes, place, random));
        }
    }
    return {Problem(values), {axis}, tuning, 0};
}

struct Cost
{
    size_t launches;
    size_t scratch_bytes;
};

Cost cost_of(Target target, const LineTuning &tuning, size_t length, Median median)
{
    CLRuntimeContext *context = context_of(target);
    PlacedTensor input(context, HostTensor(TensorShape(length), DataType::F32));
    LineOutput output(context);
    SigmaClipOutputs outputs;
    (median == Median::Wanted ? outputs.median : outputs.mean) = output.get();
    const auto engine = make_clipping_engine({"CLSigmaClip", context, context->compile_context(), tuning}, input.get(),
                                             nullptr, {0}, outputs, SigmaClipInfo(), {});
    output.allocate();
    const size_t before = num_launches();
    engine->run(context->scheduler().queue());
    context->scheduler().sync();
    return {num_launches() - before, engine->scratch_bytes()};
}
} // namespace

BOOST_AUTO_TEST_SUITE(AxisTails)

BOOST_AUTO_TEST_CASE(TheTestsTuningTakesBothWays)
{
    const Target target = Target::DesktopGpu;
    LineTuning tuning = splitting_tuning(target);
    const Cost whole = cost_of(target, tuning, 900, Median::Unwanted);
    BOOST_TEST((whole.launches == 1 && whole.scratch_bytes != 0));
    const Cost passes = cost_of(target, tuning, 900, Median::Wanted);
    tuning.splitting.least_row = std::numeric_limits<unsigned int>::max();
    BOOST_TEST(passes.scratch_bytes > cost_of(target, tuning, 900, Median::Wanted).scratch_bytes + 900 * 4 / 20);
}

BOOST_DATA_TEST_CASE(WrongGuessesChangeNothing, data::xrange(2) * data::xrange(2), shape, way)
{
    const Target target = shape == 0 ? Target::Cpu : Target::DesktopGpu;
    const Median median = way == 0 ? Median::Unwanted : Median::Wanted;
    for (const int axis : {0, 1})
    {
        for (const auto &[lower, upper] : {std::pair(3.0, 3.0), {1.5, 2.0}, {inf, 2.5}})
        {
            SigmaClipInfo info;
            info.sigma_lower = lower;
            info.sigma_upper = upper;
            info.final_mask = lower < 2 ? FinalMask::LastBounds : FinalMask::Cumulative;
            BOOST_TEST_INFO_SCOPE("axis " << axis << ", sigmas " << lower << " and " << upper);
            validate_clipping(target, scenes(splitting_tuning(target), axis, 900, 27), info, {}, median);
        }
    }
}

BOOST_DATA_TEST_CASE(TypesAndSelections, data::xrange(datasets::num_parts), part)
{
    std::vector<Variant> variants{{Target::DesktopGpu, DataType::U16, 3, Masked},
                                  {Target::Cpu, DataType::F64, 1, Ranged},
                                  {Target::MobileGpu, DataType::F16, 2, Ignoring},
                                  {Target::DesktopGpu, DataType::F32}};
    if (datasets::is_full_run() || description_of(native_target()).is_gpu)
    {
        variants.insert(variants.end(), {{Target::DesktopGpu, DataType::S8, 4},
                                         {Target::Cpu, DataType::U8, 1, Masked | Ignoring},
                                         {Target::DesktopGpu, DataType::F64, 2, Masked},
                                         {Target::GpuWithGroupsOf7, DataType::S16, 1, Ranged}});
    }
    // Without an iteration limit, the other way is taken.
    for (const Variant &variant : datasets::part_of(variants, part))
    {
        validate_clipping_of(variant, {ClipCenter::Mean, ClipSpread::StdDev, Median::Unwanted},
                             {{{9, 5}, {0}}, {{700, 3}, {0}}, {{11, 2, 333}, {2}}}, splitting_tuning(variant.target));
    }
}

BOOST_DATA_TEST_CASE(ScratchStaysWithinATenthOfTheInput, data::xrange(2), shape)
{
    const Target target = shape == 0 ? Target::Cpu : Target::DesktopGpu;
    CLRuntimeContext *context = context_of(target);
    const LineSetting setting{"CLSigmaClip", context, context->compile_context(),
                              default_line_tuning(description_of(target))};
    SigmaClipInfo until_done;
    until_done.max_iterations.reset();
    // Configuring needs no memory for the input.
    for (const TensorShape &size : {TensorShape(2724, 94113), TensorShape(8677, 18490), TensorShape(3, 70'000'000)})
    {
        for (const int axis : {0, 1})
        {
            for (const SigmaClipInfo &info : {SigmaClipInfo(), until_done})
            {
                CLTensor input(context);
                input.allocator()->init(TensorInfo(size, 1, DataType::U8));
                LineOutput means(context);
                const auto engine = make_clipping_engine(setting, &input, nullptr, {axis}, {means.get()}, info, {});
                BOOST_TEST(engine->scratch_bytes() < std::max<size_t>(size.total_size() / 10, 16U << 20));
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(DefaultTuning, *label("optimised"))
{
    // On a GPU, enough lines to fill it, where a missing barrier would show.
    const Target target = native_target();
    const LineTuning tuning = default_line_tuning(description_of(target));
    const bool is_gpu = description_of(target).is_gpu;
    for (const int axis : {0, 1})
    {
        for (const auto &[length, lines] : {std::pair<size_t, size_t>(4500, is_gpu ? 1100 : 9), {1'000'003, 2}})
        {
            validate_clipping(target, scenes(tuning, axis, length, lines), SigmaClipInfo(), {}, Median::Unwanted);
        }
    }
}

// Sums of equal terms round the same way each time, so their errors would add up.
BOOST_AUTO_TEST_CASE(LongSumsStayAccurate, *label("optimised"))
{
    const Target target = Target::DesktopGpu;
    LineTuning tuning = default_line_tuning(description_of(target));
    tuning.splitting.items_per_unit = 0;
    std::vector<double> period(23, 1000.1F);
    std::fill_n(period.begin(), 11, 1000.7F);
    period.back() = 1001.3F;
    const AxisProblem axis{Problem(tiled(TensorShape(2'000'000), DataType::F32, period)), {0}, tuning, 0};
    validate_clipping(target, axis, SigmaClipInfo(), {}, Median::Unwanted);
}

BOOST_AUTO_TEST_CASE(TinyLines, *label("portable") * label("oclgrind"))
{
    const Target target = Target::GpuWithGroupsOf7;
    const AxisProblem axis = scenes(splitting_tuning(target), 0, 130, 2);
    SigmaClipInfo info(2);
    validate_clipping(target, axis, info, {}, Median::Unwanted);
    info.max_iterations.reset();
    validate_clipping(target, axis, info, {}, Median::Unwanted);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test

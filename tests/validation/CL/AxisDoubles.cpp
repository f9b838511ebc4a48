// What works in doubles along axes, with the device's own and without: F64 results of integers, and corrected frames.
#include "arm_compute/runtime/CL/CLFunctions.h"
#include "src/runtime/CL/axis/LineQuantiles.h"
#include "src/runtime/CL/axis/LineStatistics.h"
#include "tests/validation/Elements.h"
#include "tests/validation/fixtures/ClippingFixture.h"
#include "tests/validation/fixtures/PlacedProblem.h"
#include "tests/validation/Validation.h"

#include <boost/test/data/test_case.hpp>

#include <algorithm>
#include <cmath>

namespace arm_compute::test
{
namespace
{
namespace data = boost::unit_test::data;

// Its doubles are made of integers.
constexpr Target without_doubles = Target::MobileGpu;

bool validate_statistics(Target target, const AxisProblem &axis)
{
    CLRuntimeContext *context = context_of(target);
    PlacedProblem tensors(context, axis.problem);
    LineOutput mean(context);
    LineOutput stddev(context);
    LineOutput remainder(context);
    AxisStatisticsOutputs outputs;
    outputs.mean = mean.get();
    outputs.stddev = stddev.get();
    outputs.mean_remainder = remainder.get();
    stddev.get()->info()->set_data_type(DataType::F64);
    const AxisStatisticsInfo info{static_cast<const ReductionScope &>(axis.problem.info), axis.problem.info.ddof};
    const auto engine = make_statistics_engine({"CLAxisStatistics", context, context->compile_context(), axis.tuning},
                                               tensors.input(), tensors.mask(), axis.axes, outputs, info);
    for (LineOutput *output : {&mean, &stddev, &remainder})
    {
        output->allocate(axis.output_gap);
    }
    engine->run(context->scheduler().queue());

    const std::vector<std::vector<double>> actual{mean.read(), stddev.read(), remainder.read()};
    const std::vector<reference::Line> lines = axis.lines();
    BOOST_TEST_REQUIRE(actual[0].size() == lines.size());
    Verdict verdict;
    for (size_t i = 0; i < lines.size(); ++i)
    {
        const reference::SetStatistics expected = reference::statistics_of(lines[i].values, DataType::F64, info.ddof);
        const auto count = static_cast<double>(expected.count);
        verdict.expect("the mean", i, actual[0][i], expected.mean);
        verdict.expect("the deviation", i, actual[1][i], expected.stddev.below, 1e-12 * expected.stddev.below);
        verdict.expect("the remainder", i, actual[2][i],
                       count != 0 ? std::fma(-expected.mean, count, expected.sum) / count : 0);
    }
    return verdict.deliver();
}

bool validate_quantiles(Target target, const AxisProblem &axis, Random &random)
{
    CLRuntimeContext *context = context_of(target);
    PlacedProblem tensors(context, axis.problem);
    LineOutput quantiles(context);
    LineOutput median(context);
    LineOutput mad(context);
    QuantilesInfo info({random.pick({0.0, 1.0, 1e-300, 5e-324, 1 - 0x1p-53}),
                        static_cast<double>(random.below(11)) / 10, static_cast<double>(random.below(997)) / 997});
    static_cast<ReductionScope &>(info) = axis.problem.info;
    quantiles.get()->info()->set_data_type(DataType::F64);
    const auto engine =
        make_quantiles_engine({"CLQuantiles", context, context->compile_context(), axis.tuning}, tensors.input(),
                              tensors.mask(), axis.axes, {quantiles.get(), median.get(), mad.get()}, info);
    for (LineOutput *output : {&quantiles, &median, &mad})
    {
        output->allocate(axis.output_gap);
    }
    engine->run(context->scheduler().queue());

    const std::vector<std::vector<double>> actual{quantiles.read(), median.read(), mad.read()};
    const std::vector<reference::Line> lines = axis.lines();
    BOOST_TEST_REQUIRE(actual[0].size() == 3 * lines.size());
    Verdict verdict;
    for (size_t i = 0; i < lines.size(); ++i)
    {
        for (size_t q = 0; q < info.quantiles.size(); ++q)
        {
            verdict.expect("a quantile", i, actual[0][q * lines.size() + i],
                           reference::quantile(lines[i].values, info.quantiles[q], QuantileMethod::Linear));
        }
        verdict.expect("the median", i, actual[1][i], reference::median(lines[i].values));
        verdict.expect("the MAD", i, actual[2][i], reference::mad(lines[i].values).above);
    }
    return verdict.deliver();
}

SigmaClipInfo clipping_by(ClipCenter center, ClipSpread spread)
{
    SigmaClipInfo info(2.5);
    info.center = center;
    info.spread = spread;
    return info;
}

/** A stack of single pixels. */
AxisProblem stack_of(Target target, DataType type, const std::vector<double> &values, size_t channels = 1)
{
    HostTensor stack(TensorShape(1, 1, values.size() / channels), type, channels);
    std::copy(values.begin(), values.end(), stack.begin());
    return {Problem(stack), {2}, default_line_tuning(description_of(target)), 0};
}
} // namespace

BOOST_AUTO_TEST_SUITE(AxisDoubles)

BOOST_AUTO_TEST_CASE(MeansOfIntegersAreRoundedOnce, *label("portable"))
{
    for (const Variant &variant : {Variant{Target::Cpu, DataType::U8},
                                   {without_doubles, DataType::S32, 2, Masked},
                                   {without_doubles, DataType::U32}})
    {
        for_each_axis_problem(
            variant, {{{37, 90}, {0}}, {{600, 2}, {0}}}, cramped_tuning(variant.target), all_kinds_of_values(),
            [&](const AxisProblem &axis, Random &) { return validate_statistics(variant.target, axis); });
    }
}

BOOST_AUTO_TEST_CASE(QuantilesOfIntegersAreNumPys, *label("portable"))
{
    for (const auto &[variant, length] : {std::pair{Variant{without_doubles, DataType::S32, 1, Masked}, size_t{7}},
                                          {{Target::Cpu, DataType::U32}, 140}})
    {
        const Target target = variant.target;
        for_each_axis_problem(variant, {{{length, 700 / length}, {0}}, {{700 / length, length}, {1}}},
                              cramped_tuning(target), all_kinds_of_values(),
                              [&](const AxisProblem &axis, Random &random)
                              { return validate_quantiles(target, axis, random); });
    }
}

BOOST_DATA_TEST_CASE(ClippedIntegers, data::xrange(5), turn)
{
    struct Case
    {
        Variant variant;
        size_t length;
        ClipChoice choice;
    };
    // A line held by one lane, one held by several, a streamed one, and the two ways of splitting off tails.
    const std::vector<Case> cases{
        {{without_doubles, DataType::S32}, 4, {ClipCenter::Median, ClipSpread::MAD}},
        {{without_doubles, DataType::U16, 1, Masked}, 31, {}},
        {{Target::Cpu, DataType::U32}, 140, {}},
        {{Target::Cpu, DataType::S16}, 1100, {ClipCenter::Mean, ClipSpread::StdDev, Median::Unwanted}},
        {{Target::Cpu, DataType::U8}, 1100, {}}};
    const Case &next = cases.at(static_cast<size_t>(turn));
    const Target target = next.variant.target;
    const LineTuning tuning = next.length > 1000 ? default_line_tuning(description_of(target)) : cramped_tuning(target);
    for_each_axis_problem(next.variant, {{{next.length, 5}, {0}}}, tuning, all_kinds_of_values(),
                          [&](AxisProblem axis, Random &)
                          {
                              axis.has_wide_results = true;
                              return validate_clipping(target, axis,
                                                       clipping_by(next.choice.center, next.choice.spread), {},
                                                       next.choice.median);
                          });
}

BOOST_AUTO_TEST_CASE(RegionsShareTheTypeOfTheirResults)
{
    CLRuntimeContext *context = context_of(native_target());
    PlacedTensor input(context, row_of(DataType::S32, {123456789, 123456789, 123456790, 0, 0, 1}));
    PlacedTensor labels(context, row_of(DataType::U8, {0, 0, 0, 1, 1, 1}));
    LineOutput mean(context);
    LineOutput median(context);
    mean.get()->allocator()->init(TensorInfo(TensorShape(2), 1, DataType::F64));
    RegionOutputs outputs;
    outputs.mean = mean.get();
    outputs.median = median.get();
    CLRegionStatistics function(context);
    const CLRegions regions(labels.get(), 2, context);
    function.configure(input.get(), nullptr, regions, outputs);
    mean.allocate();
    median.allocate();
    function.run();
    BOOST_TEST(mean.read() == std::vector({370370368.0 / 3, 1.0 / 3}));
    BOOST_TEST(median.read() == std::vector({123456789.0, 0.0}));

    median.get()->allocator()->free();
    median.get()->allocator()->init(TensorInfo(TensorShape(2), 1, DataType::F32));
    validate_throws([&] { function.configure(input.get(), nullptr, regions, outputs); }, {"is F32", "all be F64"});
}

BOOST_AUTO_TEST_CASE(OnlyIntegersMayAskAndForAllResultsAlike)
{
    const TensorInfo integers(TensorShape(8, 6), 1, DataType::S32);
    const TensorInfo floats(TensorShape(8, 6), 1, DataType::F32);
    const TensorInfo wide(TensorShape(8), 1, DataType::F64);
    const TensorInfo narrow(TensorShape(8), 1, DataType::F32);
    BOOST_TEST(static_cast<bool>(CLSigmaClip::validate(&integers, nullptr, {1}, {&wide})));
    validate_throws([&] { CLSigmaClip::validate(&floats, nullptr, {1}, {&wide}).throw_if_error(); },
                    {"means is 8 F64", "must be 8 F32"});
    validate_throws(
        [&] {
            CLSigmaClip::validate(&integers, nullptr, {1}, {&wide, &narrow}).throw_if_error();
        },
        {"medians is 8 F32", "must be 8 F64"});
}

BOOST_AUTO_TEST_CASE(WeightsKeepLargeIntegersWhole, *label("portable"))
{
    std::vector<double> values(16, 1e9 + 30);
    for (size_t i = 0; i < 15; ++i)
    {
        values[i] = 1e9 + static_cast<double>(i % 3);
    }
    AxisProblem axis = stack_of(without_doubles, DataType::S32, values);
    axis.has_wide_results = true;
    const auto results = clip(without_doubles, axis, SigmaClipInfo(), {{}, {}, std::vector<double>(16, 1)});
    BOOST_TEST(results[0][0] == 1e9 + 1);
    BOOST_TEST(std::fabs(results[2][0] - std::sqrt(2.0 / 3)) < 1e-12);
    BOOST_TEST(results[3][0] == 15);
}

BOOST_DATA_TEST_CASE(CorrectionsKeepASmallSpread, data::xrange(4), turn)
{
    struct Case
    {
        Target target;
        DataType type;
        double level;
        size_t frames;
        SigmaClipInfo info;
    };
    const SigmaClipInfo robust = clipping_by(ClipCenter::Median, ClipSpread::MAD);
    const std::vector<Case> cases{{without_doubles, DataType::U32, 4e9, 27, robust},
                                  {without_doubles, DataType::F32, -1e7, 70, SigmaClipInfo(2)},
                                  {Target::Cpu, DataType::S32, -2e9, 4, robust},
                                  {Target::Cpu, DataType::F64, 1e13, 4, SigmaClipInfo(1.5)}};
    const auto &[target, type, level, frames, info] = cases.at(static_cast<size_t>(turn));
    if (!can_run_lines({target, type}))
    {
        return;
    }
    Random random(frames);
    AxisProblem axis{Problem(HostTensor(TensorShape(6, 5, frames), type, 1, level)), {2}, cramped_tuning(target), 0};
    axis.has_wide_results = !is_data_type_float(type);
    for (double &value : axis.problem.input)
    {
        value = random.one_in(30) ? 0 : value + random.between(-3, 3);
    }
    std::vector<double> offsets(frames);
    std::generate(offsets.begin(), offsets.end(), [&] { return random.pick({0.0, 0.1, -1.5}); });
    const std::vector<double> threes(frames, 3);
    validate_clipping(target, axis, info, {offsets, threes});
    validate_clipping(target, axis, info, {std::vector<double>(frames, level + 0.5), threes});
    validate_clipping(target, axis, info, {PerFrame::median()});
    validate_clipping(target, axis, info, {offsets, PerFrame::median()});
    validate_clipping(target, axis, info, {PerFrame::median(), PerFrame::median()});
}

BOOST_AUTO_TEST_CASE(EmulatedDoublesAreHeldInLocalMemory, *label("profiles") * label("oclgrind"))
{
    // Lines for one lane, for several, and to stream.
    for (const size_t frames : {4, 13, 70})
    {
        Random random(frames);
        const Target target = without_doubles;
        AxisProblem axis{Problem(HostTensor(TensorShape(3, 1, frames), DataType::F32)), {2}, cramped_tuning(target), 0};
        for (double &value : axis.problem.input)
        {
            value = random.one_in(5) ? -900 : 1e6 + random.between(-9, 9);
        }
        std::vector<double> weights(frames);
        std::generate(weights.begin(), weights.end(), [&] { return random.pick({0.5, 1.0, 3.0}); });
        SigmaClipInfo info(1.375);
        info.ddof = 1;
        for (const FinalMask final_mask : {FinalMask::Cumulative, FinalMask::LastBounds})
        {
            info.final_mask = final_mask;
            info.max_iterations = final_mask == FinalMask::Cumulative ? 5 : 2;
            validate_clipping(target, axis, info,
                              {{}, std::vector<double>(frames, 3), frames != 13 ? weights : std::vector<double>()},
                              Median::Unwanted);
        }
        if (frames != 70)
        {
            info.center = ClipCenter::Median;
            info.spread = frames == 4 ? ClipSpread::MAD : ClipSpread::StdDev;
            validate_clipping(target, axis, info, {{}, {}, weights});
        }
        if (frames == 13)
        {
            info.center = ClipCenter::Mean;
            info.spread = ClipSpread::MAD;
            validate_clipping(target, axis, info, {{}, {}, weights}, Median::Unwanted);
        }
    }
}

BOOST_AUTO_TEST_CASE(AMedianScaleComesAfterTheOffset, *label("portable"))
{
    const FrameCorrection flat{{1000, 1000, 1000, 1000}, PerFrame::median()};
    const Target target = without_doubles;
    const auto results =
        clip(target, stack_of(target, DataType::U16, {31000, 11000, 4000, 2000}), SigmaClipInfo(), flat);
    BOOST_TEST(results[0][0] == 1);
    BOOST_TEST(results[2][0] == 0);
    BOOST_TEST(results[3][0] == 4);

    validate_throws(
        [&] {
            clip(target, stack_of(target, DataType::U16, {31000, 11000, 1000, 2000}), SigmaClipInfo(), flat);
        },
        {"scale by the median of frame 2, which is 0 after its offset"});
    const AxisProblem colours = stack_of(target, DataType::U16, {1, 2, 3, 4, 5, 6, 7, 0}, 2);
    BOOST_CHECK_EXCEPTION(clip(target, colours, SigmaClipInfo(), {{}, PerFrame::median()}), FrameMedianError,
                          [](const FrameMedianError &error) { return error.frame() == 3 && error.channel() == 1U; });
}

BOOST_AUTO_TEST_CASE(NoFrameVanishesInSilence)
{
    const Target target = native_target();
    const auto clipped = [target](DataType type, const std::vector<double> &values, const FrameCorrection &correction)
    {
        return clip(target, stack_of(target, type, values), SigmaClipInfo(), correction);
    };
    // Two of these values leave the range of F32.
    const auto beyond = clipped(DataType::F32, {0x1p127, -0x1p127, 6}, {{}, {0x1p-4, 0x1p-4, 1}, {1, 1, 1}});
    BOOST_TEST(beyond[0][0] == 2);
    BOOST_TEST(beyond[3][0] == 3);

    const FrameCorrection by_median{{1, 1, 1}, {}, PerFrame::median()};
    BOOST_TEST(clipped(DataType::F32, {2, not_a_number, 4}, by_median)[0][0] == 2.5);
    validate_throws([&] { clipped(DataType::F32, {2, 0.5, 4}, by_median); }, {"weigh", "frame 1, which is -0.5"});
    validate_throws([&] { clipped(DataType::F32, {2, 3, 4}, {{}, {}, {0, 0, 0}}); }, {"every weight is 0"});

    if (can_run_lines({target, DataType::F64}))
    {
        const auto overflowing = clipped(DataType::F64, {-1e308, 5, 5, 1e308}, {{}, {0.5, 1, 1, 0.5}, {1, 2, 3, 4}});
        BOOST_TEST(overflowing[0][0] == 5);
        BOOST_TEST(overflowing[6] == std::vector({1.0, 0.0, 0.0, 1.0}));
        BOOST_TEST(clipped(DataType::F64, {0x1p1022, 0x3p1022}, {{}, {}, PerFrame::median()})[0][0] == 0x5p1021);
    }
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test

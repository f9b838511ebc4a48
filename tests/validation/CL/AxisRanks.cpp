#include "arm_compute/runtime/CL/CLSubTensor.h"
#include "arm_compute/runtime/CL/functions/CLQuantiles.h"
#include "arm_compute/runtime/CL/functions/CLSigmaClip.h"
#include "src/runtime/CL/axis/LineClipping.h"
#include "src/runtime/CL/axis/LineQuantiles.h"
#include "tests/datasets/TypeDatasets.h"
#include "tests/datasets/VariantDatasets.h"
#include "tests/validation/Elements.h"
#include "tests/validation/fixtures/ClippingFixture.h"
#include "tests/validation/fixtures/Gate.h"
#include "tests/validation/fixtures/OpenCLSpy.h"
#include "tests/validation/fixtures/PlacedProblem.h"
#include "tests/validation/Validation.h"

#include <boost/test/data/test_case.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace arm_compute::test
{
namespace
{
namespace data = boost::unit_test::data;

bool validate_quantiles(Target target, const AxisProblem &axis, Random &random)
{
    CLRuntimeContext *context = context_of(target);
    PlacedProblem tensors(context, axis.problem);
    LineOutput quantiles(context);
    LineOutput median(context);
    LineOutput mad(context);
    LineOutput count(context);
    QuantilesInfo info({random.pick({0.0, 1.0, 1e-300}), static_cast<double>(random.below(11)) / 10,
                        static_cast<double>(random.below(997)) / 997});
    static_cast<ReductionScope &>(info) = axis.problem.info;
    info.method =
        random.pick({QuantileMethod::Linear, QuantileMethod::Lower, QuantileMethod::Higher, QuantileMethod::Nearest});
    const auto engine =
        make_quantiles_engine({"CLQuantiles", context, context->compile_context(), axis.tuning}, tensors.input(),
                              tensors.mask(), axis.axes, {quantiles.get(), median.get(), mad.get(), count.get()}, info);
    for (LineOutput *output : {&quantiles, &median, &mad, &count})
    {
        output->allocate(axis.output_gap);
    }
    engine->run(context->scheduler().queue());

    const std::vector<std::vector<double>> actual{quantiles.read(), median.read(), mad.read(), count.read()};
    const std::vector<reference::Line> lines = axis.lines();
    const DataType type = axis.problem.input.data_type();
    BOOST_TEST_REQUIRE(actual[0].size() == 3 * lines.size());
    Verdict verdict;
    for (size_t i = 0; i < lines.size(); ++i)
    {
        std::vector<double> values = lines[i].values;
        for (size_t q = 0; q < info.quantiles.size(); ++q)
        {
            const double found = actual[0][q * lines.size() + i];
            if (info.method == QuantileMethod::Linear)
            {
                verdict.expect_quantile(i, found, values, info.quantiles[q], type);
            }
            else
            {
                const bool is_zero = values.empty() && !is_data_type_float(type);
                verdict.expect("a value", i, found,
                               is_zero ? 0 : reference::quantile(values, info.quantiles[q], info.method));
            }
        }
        verdict.expect_quantile(i, actual[1][i], values, 0.5, type);
        double expected_mad = reference::mad(values).above;
        expected_mad = type != DataType::F64 && expected_mad > 1e300 ? inf : expected_mad;
        verdict.expect("the MAD", i, actual[2][i], expected_mad,
                       2 * epsilon_for(type) * expected_mad + 2 * least_normal_for(type));
        verdict.expect("the count", i, actual[3][i], static_cast<double>(values.size()));
    }
    BOOST_TEST(tensors.is_intact());
    return verdict.deliver();
}

bool validate_median(Target target, const AxisProblem &axis)
{
    CLRuntimeContext *context = context_of(target);
    PlacedProblem tensors(context, axis.problem);
    LineOutput median(context);
    QuantilesInfo info;
    static_cast<ReductionScope &>(info) = axis.problem.info;
    const auto engine =
        make_quantiles_engine({"CLQuantiles", context, context->compile_context(), axis.tuning}, tensors.input(),
                              tensors.mask(), axis.axes, {nullptr, median.get()}, info);
    median.allocate();
    engine->run(context->scheduler().queue());
    const std::vector<double> actual = median.read();
    const std::vector<reference::Line> lines = axis.lines();
    Verdict verdict;
    for (size_t i = 0; i < lines.size(); ++i)
    {
        verdict.expect_quantile(i, actual.at(i), lines[i].values, 0.5, axis.problem.input.data_type());
    }
    return verdict.deliver();
}

/** Under cramped_tuning(), lines for one lane, for several, and to stream. 8-byte values leave room for half as many.
 */
std::vector<LineShape> shapes_for(size_t way)
{
    const std::vector<std::vector<LineShape>> ways{
        {{{4, 21}, {0}}, {{9, 2, 3}, {2}}}, {{{31, 5}, {0}}, {{9, 2, 27}, {2}}}, {{{300, 2}, {0}}, {{15, 140}, {1}}}};
    return ways.at(way);
}

/** Stacks of several strips and of a narrow one, rows, and lines of one value. */
std::vector<LineShape> strip_shapes()
{
    return {{{53, 2, 13}, {2}}, {{5, 33}, {1}}, {{70, 3}, {0}}, {{18, 1}, {1}}};
}

/** Lines of 129 values and more are bracketed, a few at a time. Without a @p margin, many brackets miss. */
LineTuning bracketing_tuning(Target target, float margin)
{
    LineTuning tuning = cramped_tuning(target);
    tuning.bracketed_values = 1U << 16;
    tuning.bracket_margin = margin;
    tuning.splitting.item_values = 1U << 16;
    return tuning;
}

/** Rows whose samples mislead, or whose values crowd into a few keys or a few lists. */
HostTensor awkward_rows(size_t length)
{
    Random random(length);
    HostTensor values(TensorShape(length, 8), DataType::F32);
    for (size_t x = 0; x < length; ++x)
    {
        const auto place = static_cast<double>(x);
        const double noise = static_cast<double>(random.below(1 << 20)) / 1024 - 512;
        const std::array<double, 8> column{noise,
                                           place,
                                           std::max(noise, 0.0),
                                           7,
                                           static_cast<double>(x % 2),
                                           x % 256 == 0 ? noise / 1024 : std::copysign(1000, noise) + noise,
                                           x == length / 3 ? not_a_number : noise,
                                           x % 3 == 0 ? std::copysign(inf, noise) : noise};
        for (size_t y = 0; y < column.size(); ++y)
        {
            values.at(x, y) = column.at(y);
        }
    }
    return values;
}

struct Case
{
    Variant variant;
    size_t way;
    ClipChoice choice;
};

/** Types, ways to hold a line, centres and spreads, pairwise; in a full run, all together. */
std::vector<Case> cases_of(const std::vector<DataType> &types, size_t choices)
{
    std::vector<datasets::Combination> combinations = datasets::pairwise({types.size(), 3, choices}, 1);
    if (datasets::is_full_run())
    {
        combinations.clear();
        for (size_t i = 0; i < types.size() * 3 * choices; ++i)
        {
            combinations.push_back({i % types.size(), i / types.size() % 3, i / types.size() / 3});
        }
    }
    std::vector<Case> cases;
    for (const datasets::Combination &levels : combinations)
    {
        const size_t turn = cases.size();
        const Target target = levels[1] != 1 && turn % 3 == 0 ? Target::Cpu : Target::DesktopGpu;
        const ClipChoice choice{levels[2] % 2 == 0 ? ClipCenter::Mean : ClipCenter::Median,
                                levels[2] < 2 ? ClipSpread::StdDev : ClipSpread::MAD};
        cases.push_back(
            {{target, types[levels[0]], turn % 3 + 1, static_cast<unsigned int>(turn * 5 % 16)}, levels[1], choice});
    }
    return cases;
}

/** Lines on both sides of each change of kernel or of lanes under the default tuning, in both directions. */
std::vector<LineShape> shapes_around_switches(Target target)
{
    std::vector<size_t> switches{4,   8,   12,   16,   24,   32,   48,    64,    96,    128,   160,   192,
                                 256, 512, 1024, 2048, 4096, 8192, 12288, 16384, 24576, 32768, 40960, 49152};
    if (!datasets::is_full_run() && !description_of(target).is_gpu)
    {
        switches = target == Target::Cpu ? std::vector<size_t>{64, 1024} : std::vector<size_t>{12, 64, 16384, 49152};
    }
    std::vector<LineShape> shapes;
    for (const size_t last : switches)
    {
        shapes.push_back({{last, 3}, {0}});
        shapes.push_back({{last < 200 ? 35 : 3, last + 1}, {1}});
    }
    return shapes;
}

AxisProblem problem_of(Target target, const HostTensor &values, const ReductionAxes &axes = {0})
{
    return {Problem(values), axes, default_line_tuning(description_of(target)), 0};
}

/** The mean, deviation and count of one clipped line, padded with NaN so that all share a kernel. */
std::vector<double> clip_line(Target target, std::vector<double> values, const SigmaClipInfo &info = SigmaClipInfo())
{
    values.resize(32, not_a_number);
    const auto results = clip(target, problem_of(target, row_of(DataType::F32, values)), info, {});
    return {results[0][0], results[2][0], results[3][0]};
}

std::vector<double> repeated(double value, size_t times, double last)
{
    std::vector<double> values(times, value);
    values.push_back(last);
    return values;
}

SigmaClipInfo by_median_and_mad()
{
    SigmaClipInfo info;
    info.center = ClipCenter::Median;
    info.spread = ClipSpread::MAD;
    return info;
}
} // namespace

BOOST_AUTO_TEST_SUITE(AxisQuantiles)

BOOST_DATA_TEST_CASE(EveryTypeAndWay, data::xrange(datasets::num_parts), part)
{
    const std::vector<DataType> types = datasets::is_full_run()
                                            ? datasets::all_types()
                                            : std::vector{DataType::S8, DataType::U32, DataType::F16, DataType::F64};
    for (const Case &next : datasets::part_of(cases_of(types, 1), part))
    {
        const Target target = next.variant.target;
        for_each_axis_problem(next.variant, shapes_for(next.way), cramped_tuning(target), all_kinds_of_values(),
                              [&](const AxisProblem &axis, Random &random)
                              { return validate_quantiles(target, axis, random); });
    }
}

BOOST_DATA_TEST_CASE(LengthsAroundEverySwitch, data::xrange(2) * data::xrange(datasets::num_parts), shape, part)
{
    const Target target = shape == 0 ? Target::Cpu : Target::DesktopGpu;
    for_each_axis_problem({target, DataType::F32}, datasets::part_of(shapes_around_switches(target), part),
                          default_line_tuning(description_of(target)), {Values::Typical},
                          [&](const AxisProblem &axis, Random &random)
                          { return validate_quantiles(target, axis, random); });
}

BOOST_AUTO_TEST_CASE(Strips, *boost::unit_test::precondition(has_strips))
{
    const Target target = Target::Cpu;
    for (const Variant &variant : {Variant{target, DataType::F32, 1, Masked}, Variant{target, DataType::S8, 3},
                                   Variant{target, DataType::U32, 1, Ignoring}})
    {
        for_each_axis_problem(variant, strip_shapes(), strip_tuning(), all_kinds_of_values(),
                              [&](const AxisProblem &axis, Random &random)
                              { return validate_quantiles(target, axis, random); });
    }
}

// Each length has its own passes of the sorting network. The longest are searched without sorting, but for the MAD.
BOOST_AUTO_TEST_CASE(LongStrips, *boost::unit_test::precondition(has_strips))
{
    const Target target = Target::Cpu;
    std::vector<LineShape> shapes;
    for (const size_t length : {2, 3, 8, 15, 17, 63, 64, 129, 257, 600, 1501, 4097})
    {
        shapes.push_back({{length < 1000 ? 50U : 3U, length}, {1}});
    }
    const auto by_each_way = [&](const AxisProblem &axis, Random &random)
    {
        return validate_quantiles(target, axis, random) && validate_median(target, axis);
    };
    for (const Variant &variant : {Variant{target, DataType::F32, 1, Masked}, Variant{target, DataType::S8, 3}})
    {
        for_each_axis_problem(variant, shapes, strip_tuning(), {Values::Typical, Values::Edges}, by_each_way);
    }
}

BOOST_DATA_TEST_CASE(BracketsOfEveryType, data::xrange(datasets::num_parts), part)
{
    std::vector<Variant> variants{{Target::DesktopGpu, DataType::F16, 1, Masked},
                                  {Target::Cpu, DataType::S32, 2, Ignoring},
                                  {Target::MobileGpu, DataType::U8, 3},
                                  {Target::DesktopGpu, DataType::F64, 1, Ranged}};
    if (datasets::is_full_run() || description_of(native_target()).is_gpu)
    {
        for (const DataType type : datasets::all_types())
        {
            variants.push_back({Target::DesktopGpu, type, variants.size() % 2 + 1});
        }
    }
    for (const Variant &variant : datasets::part_of(variants, part))
    {
        for (const float margin : {0.0F, 4.0F})
        {
            for_each_axis_problem(variant, {{{2100, 3}, {0}}, {{23, 9, 2, 5}, {0, 1, 3}}},
                                  bracketing_tuning(variant.target, margin), all_kinds_of_values(),
                                  [&](const AxisProblem &axis, Random &random)
                                  { return validate_quantiles(variant.target, axis, random); });
        }
    }
}

BOOST_AUTO_TEST_CASE(WrongBracketsChangeNothing, *label("portable") * label("optimised"))
{
    for (const Target target : {Target::Cpu, Target::DesktopGpu})
    {
        LineTuning tuning = default_line_tuning(description_of(target));
        for (const float margin : {0.0F, tuning.bracket_margin})
        {
            tuning.bracket_margin = margin;
            const AxisProblem axis{Problem(awkward_rows(40'001)), {0}, tuning, 0};
            Random random(5);
            validate_quantiles(target, axis, random);
            const size_t before = num_launches();
            validate_median(target, axis);
            BOOST_TEST((num_launches() - before == 1) == (tuning.bracketed_values != 0));
        }
    }
}

BOOST_AUTO_TEST_CASE(TinyBrackets, *label("oclgrind"))
{
    const Target target = Target::GpuWithGroupsOf7;
    Random random(3);
    validate_quantiles(target, {Problem(awkward_rows(520)), {0}, bracketing_tuning(target, 0), 0}, random);
}

BOOST_AUTO_TEST_CASE(SubnormalsAndSeveralAxes, *label("portable") * label("oclgrind"))
{
    const Target target = Target::GpuWithGroupsOf7;
    for_each_axis_problem({target, DataType::F32}, {{{2, 2, 3}, {0, 2}}, {{5, 2, 3}, {0, 2}}, {{7, 2, 5}, {2, 0}}},
                          cramped_tuning(target), {Values::Edges},
                          [&](const AxisProblem &axis, Random &random)
                          { return validate_quantiles(target, axis, random); });
}

BOOST_AUTO_TEST_CASE(MediansOfFewAndTheChangeOfMode)
{
    CLRuntimeContext *context = context_of(native_target());
    HostTensor values(TensorShape(32, 2), DataType::F32, 1, not_a_number);
    std::iota(values.begin(), values.begin() + 32, 0);
    std::iota(values.begin() + 32, values.begin() + 35, 0);
    PlacedTensor input(context, values);
    QuantilesInfo info;
    info.selection.nan_policy = NanPolicy::Omit;
    LineOutput median(context);
    CLQuantiles function(context);
    function.configure(input.get(), nullptr, {0}, {nullptr, median.get()}, info);
    median.allocate();
    function.run();
    BOOST_TEST(median.read() == std::vector({15.5, 1.0}));
    validate_throws([&] { function.result(); }, {"CLQuantiles", "output tensors"});

    function.configure(input.get(), info);
    BOOST_TEST(function.run_async().result()[0].count() == 35U);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(AxisClipping)

BOOST_DATA_TEST_CASE(EveryTypeWayAndEstimate, data::xrange(datasets::num_parts), part)
{
    const std::vector<DataType> types = datasets::is_full_run()
                                            ? datasets::all_types()
                                            : std::vector{DataType::U16, DataType::S32, DataType::F32, DataType::F64};
    for (const Case &next : datasets::part_of(cases_of(types, 4), part))
    {
        validate_clipping_of(next.variant, next.choice, shapes_for(next.way), cramped_tuning(next.variant.target));
    }
}

BOOST_DATA_TEST_CASE(LengthsAroundEverySwitch, data::xrange(4) * data::xrange(datasets::num_parts), turn, part)
{
    const Target target = turn % 2 == 0 ? Target::Cpu : Target::DesktopGpu;
    const ClipChoice choice = turn < 2 ? ClipChoice{} : ClipChoice{ClipCenter::Median, ClipSpread::MAD};
    std::vector<LineShape> shapes = shapes_around_switches(target);
    shapes.resize(turn < 2 || datasets::is_full_run() || description_of(target).is_gpu ? shapes.size()
                                                                                       : datasets::num_parts);
    validate_clipping_of({target, DataType::F32}, choice, datasets::part_of(shapes, part),
                         default_line_tuning(description_of(target)), {Values::Typical, Values::Outliers});
}

BOOST_TEST_DECORATOR(*boost::unit_test::precondition(has_strips))
BOOST_DATA_TEST_CASE(Strips, data::xrange(datasets::num_parts), part)
{
    const Target target = Target::Cpu;
    const std::vector<std::pair<Variant, ClipChoice>> cases{
        {{target, DataType::F32}, {ClipCenter::Mean, ClipSpread::StdDev, Median::Unwanted}},
        {{target, DataType::F32, 1, Masked}, {ClipCenter::Median, ClipSpread::MAD}},
        {{target, DataType::U16, 3, Ignoring}, {ClipCenter::Median, ClipSpread::StdDev}},
        {{target, DataType::F16, 1, Ranged}, {ClipCenter::Mean, ClipSpread::MAD}}};
    for (const auto &[variant, choice] : datasets::part_of(cases, part))
    {
        validate_clipping_of(variant, choice, strip_shapes(), strip_tuning());
    }
}

BOOST_AUTO_TEST_CASE(KnownCases, *label("portable"))
{
    for (const Target target : {Target::Cpu, Target::DesktopGpu})
    {
        BOOST_TEST_INFO_SCOPE(name_of(target));
        std::vector<double> ramp(20);
        std::iota(ramp.begin(), ramp.end(), 0);
        BOOST_TEST(clip_line(target, ramp)[0] == 9.5);
        BOOST_TEST(clip_line(target, ramp)[2] == 20);
        BOOST_TEST(clip_line(target, {60000, 60002, 60000, 60002, 60000, 60002}) == std::vector({60001.0, 1.0, 6.0}));
        BOOST_TEST(clip_line(target, repeated(7, 30, 9)) == std::vector({7.0, 0.0, 30.0}));
        BOOST_TEST(clip_line(target, repeated(7, 9, 10))[2] == 10);
        BOOST_TEST(clip_line(target, repeated(0x1p-100, 30, 0x1p127)) == std::vector({0x1p-100, 0.0, 30.0}));
        BOOST_TEST(clip_line(target, {1, 3}, SigmaClipInfo(0.5))[2] == 0);
        BOOST_TEST(std::isnan(clip_line(target, {1, 3}, SigmaClipInfo(0.5))[0]));
    }
    SigmaClipInfo info = by_median_and_mad();
    BOOST_TEST(clip_line(Target::DesktopGpu, {5, 5, 5, 6, 4}, info) == std::vector({5.0, 0.0, 3.0}));
    BOOST_TEST(clip_line(Target::DesktopGpu, {1, 5, 6, 10, 11, 22}, info)[0] == double{6.6F});
    info.final_mask = FinalMask::LastBounds;
    BOOST_TEST(clip_line(Target::DesktopGpu, {1, 5, 6, 10, 11, 22}, info)[0] == double{55.0F / 6});
}

// One value in ten that differs from the rest lies exactly 3 deviations from the mean.
BOOST_AUTO_TEST_CASE(ValuesOnABoundStayAtAnyOffsetAndScale, *label("portable"))
{
    Random random(11);
    HostTensor values(TensorShape(30, 400), DataType::F32);
    for (size_t y = 0; y < values.height(); ++y)
    {
        const int exponent = random.between(-90, 120);
        const double usual = random_float(DataType::F32, exponent, random);
        const double other = y % 2 == 0 ? random_float(DataType::F32, exponent, random)
                                        : std::nextafter(static_cast<float>(usual), 0.0F);
        for (size_t x = 0; x < values.width(); ++x)
        {
            values.at(x, y) = (x + y) % 10 == 0 ? other : usual;
        }
    }
    for (const Target target : {Target::Cpu, Target::DesktopGpu})
    {
        validate_clipping(target, problem_of(target, values), SigmaClipInfo());
    }
}

BOOST_DATA_TEST_CASE(FrameCorrections, data::xrange(3), way)
{
    const Target target = Target::DesktopGpu;
    const size_t frames = std::vector<size_t>{7, 27, 140}.at(static_cast<size_t>(way));
    Random random(frames);
    const auto numbers = [&](const std::vector<double> &choices)
    {
        std::vector<double> given(frames);
        std::generate(given.begin(), given.end(), [&] { return random.pick(choices); });
        return given;
    };
    AxisProblem axis{Problem(HostTensor(TensorShape(6, 5, frames), DataType::U16, 2)), {2}, cramped_tuning(target), 0};
    const std::vector<double> skies = numbers({512, 1024, 4096});
    for (size_t i = 0; i < axis.problem.input.size(); ++i)
    {
        // Most values are the sky, which is then the median: dividing by it rounds nothing.
        const double star = random.one_in(5) ? random.pick({-7.0, -2.0, 1.0, 3.0, 900.0}) : 0;
        axis.problem.input[i] = skies[i / 60] * static_cast<double>(1 + i % 2) + star;
    }
    axis.problem.mask = random_mask(TensorShape(6, 5), random, 90);

    const SigmaClipInfo info = way == 1 ? SigmaClipInfo(2) : by_median_and_mad();
    validate_clipping(target, axis, info,
                      {numbers({500.5, 1000, -3}), numbers({1, 2, -0.25}), numbers({0, 1, 2.5, 1e30})});
    validate_clipping(target, axis, info, {PerFrame::median(), {}, numbers({1, 3})});
    validate_clipping(target, axis, info, {{}, PerFrame::median(), PerFrame::median()});
}

// An offset rounded to F32 would leave a tie, which rounds down.
BOOST_AUTO_TEST_CASE(AnOffsetIsSubtractedInOneRounding)
{
    const AxisProblem axis = problem_of(native_target(), tiled(TensorShape(4), DataType::F32, {0x1p23 + 1}));
    const std::vector<double> offsets(4, -(0x1p23 + 0.25));
    BOOST_TEST(clip(native_target(), axis, SigmaClipInfo(), {offsets, {}, {1, 1, 1, 1}})[0] ==
               std::vector({0x1p24 + 2}));
}

BOOST_AUTO_TEST_CASE(KnownMediansBecomeLists)
{
    const PerFrame median = PerFrame::median();
    const FrameCorrection after = FrameCorrection{{10, 20, 30}, median, median}.with_medians({14, not_a_number, 37});
    BOOST_TEST(after.offset.values == std::vector({10.0, 20.0, 30.0}));
    BOOST_TEST(after.scale.values == std::vector({4.0, 7.0, 7.0}));
    BOOST_TEST(after.weight.values == after.scale.values);
    BOOST_TEST(!after.scale.is_median);

    const FrameCorrection both = FrameCorrection{median, median}.with_medians({-14, not_a_number});
    BOOST_TEST(both.offset.values == std::vector({-14.0, 0.0}));
    BOOST_TEST(both.scale.values[0] == -14);
    BOOST_TEST(!both.weight.is_set());

    validate_throws([&] { FrameCorrection{{1, 2}, median}.with_medians({5}); }, {"2 offsets", "1 frames"});
    validate_throws([&] { FrameCorrection{{}, {}, median}.with_medians({5, -3}); }, {"weigh", "frame 1, which is -3"});
    BOOST_CHECK_EXCEPTION((FrameCorrection{{1, 2}, median}.with_medians({5, 2}, 3)), FrameMedianError,
                          [](const FrameMedianError &error)
                          {
                              const std::string message = error.renumbered(8, error.channel()).what();
                              return error.frame() == 1 &&
                                     message.find("frame 8 in channel 3, which is 0 after") != std::string::npos;
                          });
}

BOOST_AUTO_TEST_CASE(MaskedValuesHaveNoWeight)
{
    AxisProblem axis =
        problem_of(native_target(), tiled(TensorShape(4, 2), DataType::F32, {10, 10, 10, 40, 6, 6, 6, 6}));
    axis.problem.mask = tiled(TensorShape(4, 2), DataType::U8, {1, 1, 1, 0, 0, 1, 1, 1});
    BOOST_TEST(clip(native_target(), axis, SigmaClipInfo(), {{}, {}, {1, 1, 1, 1}})[0] == std::vector({10.0, 6.0}));
}

BOOST_AUTO_TEST_CASE(WeightsFromMediansOfAnySize, *label("portable"))
{
    const FrameCorrection by_median{{}, {}, PerFrame::median()};
    for (const double unit : {0x1p-120, 1.0, 0x1p125})
    {
        AxisProblem axis = problem_of(native_target(), tiled(TensorShape(1, 1, 2), DataType::F32, {unit, 3 * unit}));
        axis.axes = {2};
        BOOST_TEST(clip(native_target(), axis, SigmaClipInfo(), by_median)[0] == std::vector({2.5 * unit}));
    }
}

BOOST_AUTO_TEST_CASE(TheOnlyFrameLeftMayWeighAlmostNothing)
{
    const AxisProblem axis = problem_of(native_target(), tiled(TensorShape(2), DataType::F32, {not_a_number, 4}));
    BOOST_TEST(clip(native_target(), axis, SigmaClipInfo(), {{}, {}, {1, 0x1p-128}})[0] == std::vector({4.0}));
}

// It has ways of its own to pick ranks, to sum offsets and to keep huge bounds in range.
BOOST_AUTO_TEST_CASE(StacksOnAMobileGpu, *label("profiles"))
{
    const Target target = Target::MobileGpu;
    const LineTuning tuning = default_line_tuning(description_of(target));
    validate_clipping_of({target, DataType::F32}, {ClipCenter::Median}, {{{9, 2, 7}, {2}}}, tuning);
    validate_clipping_of({target, DataType::S16}, {ClipCenter::Mean, ClipSpread::StdDev, Median::Unwanted},
                         {{{9, 2, 16}, {2}}}, tuning);
    // One lane keeps only the lower half of the distances, whether or not it holds a power of two.
    validate_clipping_of({target, DataType::F32}, {ClipCenter::Median, ClipSpread::MAD},
                         {{{9, 2, 32}, {2}}, {{9, 2, 11}, {2}}}, tuning);
    // This row takes a group of twice the usual size.
    validate_clipping_of({target, DataType::F32}, {ClipCenter::Median}, {{{1100, 2}, {0}}}, tuning, {Values::Outliers});
}

BOOST_AUTO_TEST_CASE(TinyLines, *label("portable") * label("oclgrind"))
{
    const Target target = Target::GpuWithGroupsOf7;
    validate_clipping_of({target, DataType::F32, 1, Masked}, {}, {{{29, 2}, {0}}}, cramped_tuning(target),
                         {Values::Outliers});
    validate_clipping_of({target, DataType::U8}, {ClipCenter::Median}, {{{70}, {0}}}, cramped_tuning(target),
                         {Values::Typical});
}

BOOST_AUTO_TEST_CASE(LongLinesOnlyEnqueueAndNeedLittleScratch)
{
    CLRuntimeContext *context = context_of(Target::DesktopGpu);
    PlacedTensor input(context, tiled(TensorShape(50000), DataType::F32, repeated(7, 99, 9)));
    LineOutput count(context);
    SigmaClipOutputs outputs;
    outputs.count = count.get();
    CLSigmaClip function(context);
    function.configure(input.get(), nullptr, {0}, outputs);
    count.allocate();
    const size_t buffers = num_buffers_created();
    {
        const Gate gate(context->scheduler());
        function.run();
        function.run();
    }
    BOOST_TEST(num_buffers_created() == buffers);
    BOOST_TEST(count.read() == std::vector({49500.0}));

    // Configuring needs no memory for the input.
    CLTensor large(context);
    large.allocator()->init(TensorInfo(TensorShape(50000, 20000), 1, DataType::F32));
    LineOutput counts(context);
    outputs.count = counts.get();
    const LineSetting setting{"CLSigmaClip", context, context->compile_context(),
                              default_line_tuning(description_of(Target::DesktopGpu))};
    const auto scratch_for = [&](const SigmaClipInfo &info)
    {
        return make_clipping_engine(setting, &large, nullptr, {0}, outputs, info, {})->scratch_bytes();
    };
    const size_t plain = scratch_for(by_median_and_mad());
    BOOST_TEST((plain > 0 && plain < 16U << 20));
    // The lists of tails may take a tenth of the input.
    const size_t with_lists = scratch_for(SigmaClipInfo());
    BOOST_TEST((with_lists > 0 && with_lists < large.info()->total_size() / 10));
}

BOOST_AUTO_TEST_CASE(OutputsMayLieBesideTheInputButNotOnIt)
{
    CLRuntimeContext *context = context_of(native_target());
    PlacedTensor both(context, tiled(TensorShape(8, 3), DataType::U8, {7}), {}, 1, CL_MEM_READ_WRITE);
    CLSubTensor input(both.get(), TensorShape(4, 3), Coordinates(0, 0));
    CLSubTensor beside(both.get(), TensorShape(4, 3), Coordinates(4, 0));
    CLSubTensor across(both.get(), TensorShape(4, 3), Coordinates(3, 0));
    CLSigmaClip function(context);
    SigmaClipOutputs outputs;
    outputs.rejected = &across;
    function.configure(&input, nullptr, {0}, outputs);
    validate_throws([&] { function.run(); }, {"rejected values shares its memory with an input"});
    function.configure(&input, nullptr, &across);
    validate_throws([&] { function.run(); }, {"rejected values shares its memory with an input"});

    outputs.rejected = &beside;
    function.configure(&input, nullptr, {0}, outputs);
    function.run();
    BOOST_TEST(both.holds(tiled(TensorShape(8, 3), DataType::U8, {7, 7, 7, 7, 0, 0, 0, 0})));
}

BOOST_AUTO_TEST_CASE(BadInput)
{
    const TensorInfo stack(TensorShape(8, 6, 3), 1, DataType::U16);
    const TensorInfo empty;
    const auto refused = [&](const ReductionAxes &axes, const SigmaClipInfo &info, const FrameCorrection &correction,
                             const std::vector<std::string> &words)
    {
        validate_throws(
            [&] { CLSigmaClip::validate(&stack, nullptr, axes, {&empty}, info, correction).throw_if_error(); }, words);
    };
    const SigmaClipInfo usual;
    BOOST_TEST(
        static_cast<bool>(CLSigmaClip::validate(&stack, nullptr, {2, 3}, {&empty}, usual, {PerFrame::median()})));
    refused({2}, SigmaClipInfo(-1), {}, {"CLSigmaClip", "sigma is -1"});
    refused({2}, SigmaClipInfo(not_a_number), {}, {"sigma is nan"});
    refused({5}, usual, {}, {"no axis 5"});
    refused({2}, usual, {{1, 2}}, {"2 offsets", "3 frames"});
    refused({2}, usual, {{1, inf, 2}}, {"offset is inf"});
    refused({2}, usual, {{}, {1, 0, 2}}, {"scale is 0"});
    refused({2}, usual, {{}, {}, {1, -1, 2}}, {"weight is -1"});
    refused({0}, usual, {PerFrame::median()}, {"median", "axes must be 2"});
    validate_throws([&]
                    { CLQuantiles::validate(&stack, nullptr, {2}, {&empty}, QuantilesInfo({1.5})).throw_if_error(); },
                    {"CLQuantiles", "1.5"});
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test

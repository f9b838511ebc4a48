#include "arm_compute/core/Utils.h"
#include "arm_compute/runtime/CL/CLFunctions.h"
#include "src/runtime/CL/axis/LineStatistics.h"
#include "tests/datasets/TypeDatasets.h"
#include "tests/datasets/VariantDatasets.h"
#include "tests/validation/Elements.h"
#include "tests/validation/fixtures/AxisFixture.h"
#include "tests/validation/fixtures/Gate.h"
#include "tests/validation/fixtures/OpenCLSpy.h"
#include "tests/validation/fixtures/PlacedProblem.h"
#include "tests/validation/Validation.h"

#include <boost/test/data/test_case.hpp>

#include <algorithm>
#include <cmath>
#include <deque>
#include <tuple>

namespace arm_compute::test
{
namespace
{
double position_of(const reference::Line &line, const PixelLocation &location)
{
    return location.x < 0 ? -1 : static_cast<double>(line.positions.at(static_cast<size_t>(location.x)));
}

enum class Extrema
{
    Wanted,
    Unwanted
};

/** With @p configured, the engine is configured for that layout of the input, which then gets the problem's. */
bool validate_statistics(Target target, const AxisProblem &axis, Extrema extrema = Extrema::Wanted,
                         const TensorInfo *configured = nullptr)
{
    CLRuntimeContext *context = context_of(target);
    PlacedProblem tensors(context, axis.problem);
    CLTensor moved(context);
    if (configured != nullptr)
    {
        moved.allocator()->init(*configured);
    }
    std::deque<LineOutput> outputs;
    while (outputs.size() < (extrema == Extrema::Wanted ? 8 : 4))
    {
        outputs.emplace_back(context);
    }
    AxisStatisticsInfo info;
    static_cast<ReductionScope &>(info) = axis.problem.info;
    info.ddof = axis.problem.info.ddof;
    const auto tensor = [&outputs](size_t i)
    {
        return i < outputs.size() ? outputs[i].get() : nullptr;
    };
    const auto engine = make_statistics_engine(
        {"CLAxisStatistics", context, context->compile_context(), axis.tuning},
        configured != nullptr ? &moved : tensors.input(), tensors.mask(), axis.axes,
        {tensor(0), tensor(1), tensor(2), tensor(3), tensor(4), tensor(5), tensor(6), tensor(7)}, info);
    if (configured != nullptr)
    {
        moved.allocator()->init(TensorInfo(*tensors.input()->info()));
        moved.allocator()->import_memory(tensors.input()->cl_buffer()).throw_if_error();
    }
    for (LineOutput &output : outputs)
    {
        output.allocate(axis.output_gap);
    }
    engine->run(context->scheduler().queue());

    const DataType type = axis.problem.input.data_type();
    const bool is_float = is_data_type_float(type);
    const std::vector<std::string> integer_sums = is_float ? std::vector<std::string>() : outputs[1].read_integers();
    std::vector<std::vector<double>> actual;
    for (size_t i = 0; i < outputs.size(); ++i)
    {
        actual.push_back(i == 1 && !is_float ? std::vector<double>() : outputs[i].read());
    }

    const std::vector<reference::Line> lines = axis.lines();
    BOOST_TEST_REQUIRE(actual[0].size() == lines.size());
    Verdict verdict;
    for (size_t i = 0; i < lines.size(); ++i)
    {
        const reference::SetStatistics expected = reference::statistics_of(lines[i].values, type, info.ddof);
        verdict.expect("the count", i, actual[0][i], static_cast<double>(expected.count));
        if (is_float)
        {
            const double sum =
                type == DataType::F64 || std::fabs(expected.sum) < 0x1.ffffffp127 ? expected.sum : expected.sum * inf;
            verdict.expect("the sum", i, actual[1][i], sum,
                           epsilon_for(type) * expected.abs_sum + least_normal_for(type) * actual[0][i]);
        }
        else
        {
            verdict.expect("the sum's exactness", i, integer_sums[i] == expected.integer.value().sum ? 1 : 0, 1);
        }
        verdict.expect_mean(i, actual[2][i], expected, type);
        verdict.expect_stddev(i, actual[3][i], expected, type);
        if (extrema == Extrema::Unwanted)
        {
            continue;
        }
        const bool has_extrema = is_float || expected.count != 0;
        verdict.expect("the minimum", i, actual[4][i], has_extrema ? expected.min : 0);
        verdict.expect("the maximum", i, actual[5][i], has_extrema ? expected.max : 0);
        verdict.expect("the minimum's index", i, actual[6][i], position_of(lines[i], expected.min_location));
        verdict.expect("the maximum's index", i, actual[7][i], position_of(lines[i], expected.max_location));
    }
    BOOST_TEST(tensors.is_intact());
    return verdict.deliver();
}

void validate_shapes(const Variant &variant, const std::vector<LineShape> &shapes, const LineTuning &tuning,
                     const std::vector<Values> &kinds = all_kinds_of_values(), bool unaligned = false)
{
    for_each_axis_problem(
        variant, shapes, tuning, kinds,
        [&](const AxisProblem &axis, Random &) { return validate_statistics(variant.target, axis); }, unaligned);
}

void validate_values(Target target, HostTensor values, const ReductionAxes &axes, Extrema extrema = Extrema::Wanted)
{
    BOOST_TEST_INFO_SCOPE(name_of(target));
    validate_statistics(target, {Problem(std::move(values)), axes, default_line_tuning(description_of(target)), 0},
                        extrema);
}

/** Lines in layouts that keep vectors aligned, which must be of this many elements. */
void validate_vectors(const Variant &variant, const std::vector<LineShape> &shapes, const LineTuning &tuning,
                      size_t elements, const std::vector<Values> &kinds, Extrema extrema = Extrema::Unwanted)
{
    const auto test = [&](AxisProblem axis, Random &random)
    {
        Problem &problem = axis.problem;
        problem.info.region.reset();
        for (const auto &[layout, pixel_bytes] :
             {std::pair(&problem.input_layout, variant.num_channels * data_size_from_type(variant.type)),
              {&problem.mask_layout, 1}})
        {
            const size_t row_bytes = problem.input.width() * pixel_bytes;
            *layout = {16 * random.below(2), ceil_to_multiple(row_bytes, 16) - row_bytes + 16 * random.below(2)};
        }
        PlacedProblem tensors(context_of(variant.target), problem);
        const ITensorInfo &input = *tensors.input()->info();
        LineSummary summary;
        summary.extrema = extrema == Extrema::Wanted;
        BOOST_TEST(
            choose_vectors(LineProblem(input, axis.axes, problem.info), input, info_of(tensors.mask()), summary, tuning)
                .elements == elements);
        return validate_statistics(variant.target, axis, extrema);
    };
    for_each_axis_problem(variant, shapes, tuning, kinds, test);
}

struct VectorCase
{
    Variant variant;
    int axis;
    size_t elements;
    Extrema extrema{Extrema::Unwanted};
};

/** A mobile GPU's, which cuts even few lines into parts, launches and batches. */
LineTuning vector_tuning(Target target)
{
    LineTuning tuning = cramped_tuning(target);
    tuning.vector_bytes = 16;
    tuning.vector_lines = 16;
    tuning.max_item_values = 64;
    tuning.items_per_unit = 64;
    tuning.scratch_bytes = 1500;
    return tuning;
}

std::vector<LineShape> single_axis_shapes()
{
    return {{{37, 9}, {0}}, {{5, 70}, {1}}, {{3, 2, 19, 2}, {2}}, {{600, 2}, {0}}};
}

/** The output of a layer that @p configure sets up. */
template <typename Layer, typename Configure>
std::vector<double> run_layer(const HostTensor &values, const Configure &configure,
                              const QuantizationInfo &quantization = {}, const TensorInfo &output_info = {},
                              Target target = native_target())
{
    CLRuntimeContext *context = context_of(target);
    PlacedTensor placed(context, values);
    TensorInfo info(values.shape(), values.num_channels(), values.data_type(), quantization);
    if (!quantization.empty())
    {
        info.set_data_type(values.data_type() == DataType::U8 ? DataType::QASYMM8 : DataType::QASYMM8_SIGNED);
    }
    CLTensor input(context);
    input.allocator()->init(info);
    input.allocator()->import_memory(placed.get()->cl_buffer()).throw_if_error();
    LineOutput output(context);
    output.get()->allocator()->init(output_info);

    Layer layer(context);
    configure(layer, &input, output.get());
    output.allocate(2);
    layer.run();
    return output.read();
}

std::vector<double> reduce(const HostTensor &values, unsigned int axis, ReductionOperation operation,
                           const QuantizationInfo &quantization = {}, const TensorInfo &output_info = {})
{
    return run_layer<CLReductionOperation>(
        values, [&](auto &layer, auto *input, auto *output) { layer.configure(input, output, axis, operation); },
        quantization, output_info);
}

void validate_all(const std::vector<double> &actual, const std::vector<double> &expected, double relative = 0)
{
    BOOST_TEST_REQUIRE(actual.size() == expected.size());
    Verdict verdict;
    for (size_t i = 0; i < actual.size(); ++i)
    {
        verdict.expect("the output", i, actual[i], expected[i], relative * std::fabs(expected[i]));
    }
    verdict.deliver();
}
} // namespace

BOOST_AUTO_TEST_SUITE(AxisStatistics)

BOOST_DATA_TEST_CASE(EveryType, boost::unit_test::data::xrange(datasets::num_parts), part)
{
    std::vector<Variant> variants;
    size_t turn = 0;
    for (const DataType type : datasets::all_types())
    {
        for (const Target target : datasets::is_full_run()
                                       ? datasets::all_targets()
                                       : std::vector{turn % 3 == 1 ? Target::Cpu : Target::DesktopGpu})
        {
            ++turn;
            variants.push_back({target, type, turn % 4 + 1, static_cast<unsigned int>(turn * 7 % 16)});
        }
    }
    for (const Variant &variant : datasets::part_of(variants, part))
    {
        validate_shapes(variant, single_axis_shapes(), cramped_tuning(variant.target));
    }
}

BOOST_AUTO_TEST_CASE(EverySetOfAxes, *label("portable"))
{
    std::vector<LineShape> shapes;
    for (const std::vector<int> &axes : {std::vector{0, 1},
                                         {0, 2},
                                         {3, 0},
                                         {1, 2},
                                         {1, 3},
                                         {2, 3},
                                         {0, 1, 2},
                                         {0, 1, 3},
                                         {0, 2, 3},
                                         {3, 2, 1},
                                         {0, 1, 2, 3}})
    {
        shapes.push_back({{7, 3, 4, 3}, axes});
    }
    for (const Target target : {Target::Cpu, Target::GpuWithGroupsOf7})
    {
        validate_shapes({target, DataType::F32, 3, Masked}, shapes, cramped_tuning(target),
                        {Values::Few, Values::Outliers, Values::NonFinite}, true);
    }
}

// Chunks, lanes, groups and parts all change at or just after a power of two.
BOOST_AUTO_TEST_CASE(LengthsAroundEverySwitch)
{
    std::vector<LineShape> shapes{{{0, 3}, {0}}, {{3, 0}, {0}}, {{3, 0}, {1}}};
    for (size_t power = 2; power <= (datasets::is_full_run() ? 32768 : 4096); power *= 2)
    {
        for (const size_t length : {power - 1, power, power + 1})
        {
            shapes.push_back({{length, 3}, {0}});
            shapes.push_back({{length < 200 ? 67 : 5, length}, {1}});
        }
    }
    for (const Target target : {Target::Cpu, Target::DesktopGpu})
    {
        validate_shapes({target, DataType::F32}, shapes, default_line_tuning(description_of(target)),
                        {Values::Typical});
    }
}

BOOST_AUTO_TEST_CASE(OffsetsAndExtremesCostNoAccuracy, *label("portable"))
{
    Random random(5);
    const auto line = [&random](size_t y, size_t x)
    {
        const double noise = static_cast<double>(random.below(2001)) / 1000 - 1;
        const std::vector<double> kinds{60000.0 + 2 * static_cast<double>(x % 2),
                                        1e6 + noise,
                                        0x1p127 * (1 + noise / 4),
                                        3e38 * noise,
                                        1e-30 * (7 + noise),
                                        0.1,
                                        x == 0 ? 1e9 : 0.1,
                                        x == 777 ? 1 + 0x1p-23 : 1,
                                        x < 500 ? 1e-3 * noise : 1e6,
                                        std::exp2(static_cast<double>(x) / 8)};
        const volatile auto rounded = static_cast<float>(kinds.at(y));
        return rounded;
    };
    HostTensor values(TensorShape(1000, 10), DataType::F32);
    for (size_t i = 0; i < values.size(); ++i)
    {
        values[i] = line(i / 1000, i % 1000);
    }
    for (const Target target : {Target::Cpu, Target::DesktopGpu})
    {
        validate_values(target, values, {0});
    }

    // Each kind of line twice, as columns that a mobile GPU takes four at a time.
    HostTensor columns(TensorShape(20, 1000), DataType::F32);
    for (size_t i = 0; i < columns.size(); ++i)
    {
        columns[i] = line(i % 10, i / 20);
    }
    validate_values(Target::MobileGpu, columns, {1}, Extrema::Unwanted);
}

BOOST_DATA_TEST_CASE(VectorsOfEveryType, boost::unit_test::data::xrange(datasets::num_parts), part)
{
    const Target target = Target::MobileGpu;
    const std::vector<VectorCase> cases{{{Target::GpuWithDotProduct, DataType::U8, 3}, 1, 16},
                                        {{Target::GpuWithDotProduct, DataType::U8, 1, Masked}, 0, 16, Extrema::Wanted},
                                        {{target, DataType::S8, 1, Masked | Ignoring}, 1, 8},
                                        {{target, DataType::U16}, 1, 8},
                                        {{target, DataType::S16, 1, Ranged}, 0, 8},
                                        {{target, DataType::F16}, 1, 8},
                                        {{target, DataType::F16, 1, Masked}, 0, 8},
                                        {{target, DataType::F32, 1, Masked | Omitting}, 1, 4}};
    for (const VectorCase &next : datasets::part_of(cases, part))
    {
        const std::vector<LineShape> shapes = next.axis == 0
                                                  ? std::vector<LineShape>{{{64, 3}, {0}}, {{1001, 2}, {0}}}
                                                  : std::vector<LineShape>{{{16, 257, 2}, {1}}, {{16, 1, 600}, {2}}};
        validate_vectors(next.variant, shapes, vector_tuning(next.variant.target), next.elements, all_kinds_of_values(),
                         next.extrema);
    }
}

BOOST_AUTO_TEST_CASE(VectorsInStacksAndFrames, *label("profiles") * label("limits") * label("oclgrind"))
{
    const Target target = Target::MobileGpu;
    const LineTuning tuning = vector_tuning(target);
    validate_vectors({target, DataType::U8}, {{{16, 3, 7}, {2}}, {{32, 1}, {1}}}, tuning, 16, {Values::Typical});
    validate_vectors({target, DataType::F32, 1, Masked}, {{{4, 261}, {1}}}, tuning, 4, {Values::NonFinite});
    validate_vectors({target, DataType::U16}, {{{24, 5, 2}, {0, 1}}}, tuning, 8, {Values::Typical});
}

BOOST_AUTO_TEST_CASE(TheLongestTalliesStayAccurate)
{
    const Target target = Target::MobileGpu;
    LineTuning tuning = default_line_tuning(description_of(target));
    tuning.vector_bytes = 16;
    tuning.items_per_unit = 0;
    tuning.max_item_values = 1 << 20;
    Random random(4);
    for (const auto &[type, level, step] : {std::tuple{DataType::U16, 65535.0, 1.0},
                                            {DataType::F16, 65504.0, 32.0},
                                            {DataType::F32, 0x1.fffffep20, 0x1p-3}})
    {
        // The first line is constant, and the others have ever more values below the level.
        HostTensor values(TensorShape(8, 5000), type, 1, level);
        for (size_t i = 0; i < values.size(); ++i)
        {
            values[i] -= i % 8 != 0 && random.one_in(size_t{1} << 2 * (7 - i % 8)) ? step * random.between(1, 9) : 0;
        }
        validate_statistics(target, {Problem(values), {1}, tuning, 0}, Extrema::Unwanted);
    }
}

BOOST_AUTO_TEST_CASE(VectorsMayLoseTheirAlignmentAfterConfiguring, *label("oclgrind"))
{
    const Target target = Target::MobileGpu;
    Random random(6);
    for (const auto &[type, lines] :
         {std::pair{DataType::U8, LineShape{{16, 3, 7}, {2}}}, {DataType::U16, {{24, 5, 2}, {0, 1}}}})
    {
        AxisProblem axis{dense_problem({target, type}, lines.shape, random), ReductionAxes(lines.axes),
                         vector_tuning(target), 0};
        const TensorInfo dense(lines.shape, 1, type);
        axis.problem.input_layout = {2, 6};
        validate_statistics(target, axis, Extrema::Unwanted, &dense);
    }
}

BOOST_TEST_DECORATOR(*boost::unit_test::precondition(has_strips))
BOOST_DATA_TEST_CASE(StripsOfEveryType, boost::unit_test::data::xrange(datasets::num_parts), part)
{
    const std::vector<LineShape> across{{{67, 3, 9}, {2}}, {{17, 130, 2}, {1}}, {{20, 3, 2, 3}, {1, 3}}};
    const std::vector<LineShape> along{{{37, 9}, {0}}, {{333, 2}, {0}}, {{21, 3, 4}, {0, 2}}};
    const Target target = Target::Cpu;
    const std::vector<std::pair<Variant, bool>> cases{
        {{target, DataType::F32, 3}, true},          {{target, DataType::F32, 1, Masked | Omitting}, false},
        {{target, DataType::F16, 1, Masked}, true},  {{target, DataType::U8}, false},
        {{target, DataType::S8, 1, Ignoring}, true}, {{target, DataType::S16, 1, Ranged}, false},
        {{target, DataType::U16, 2}, true},          {{target, DataType::S32, 1, Masked}, true}};
    for (const auto &[variant, is_across] : datasets::part_of(cases, part))
    {
        validate_shapes(variant, is_across ? across : along, strip_tuning());
    }
}

BOOST_AUTO_TEST_CASE(TheLongestStripsStayAccurate, *label("optimised"))
{
    LineTuning tuning = default_line_tuning(description_of(Target::Cpu));
    tuning.strips.items_per_unit = 0;
    for (const auto &[type, level, step] :
         {std::tuple{DataType::U8, 255.0, 1.0}, {DataType::U16, 65535.0, 1.0}, {DataType::F32, 0x1.fffffep20, 0x1p-3}})
    {
        // Only the first value of every other line differs from the rest, which makes it the worst pivot.
        HostTensor values(TensorShape(16, size_t{device::MAX_STRIP_LENGTH}), type, 1, level);
        for (size_t line = 0; line < 16; line += 2)
        {
            values[line] -= step * static_cast<double>(line + 1);
        }
        validate_statistics(Target::Cpu, {Problem(values), {1}, tuning, 0}, Extrema::Unwanted);
    }
}

BOOST_AUTO_TEST_CASE(TheRemainderCompletesAMeanFarFromZero, *label("portable"))
{
    Random random(17);
    for (const auto &[target, type, level] : {std::tuple{Target::DesktopGpu, DataType::F32, 1.6e7},
                                              {Target::Cpu, DataType::F64, 1.7e15},
                                              {Target::Cpu, DataType::S32, -3e7}})
    {
        if (!can_run_lines({target, type}))
        {
            continue;
        }
        // The last line is constant.
        HostTensor values(TensorShape(3001, 9), type, 1, level);
        std::vector<double> excess(values.height());
        for (size_t i = 0; i < values.size() - values.width(); ++i)
        {
            const int noise = random.between(-5, 5);
            values[i] += noise;
            excess[i / values.width()] += noise;
        }
        CLRuntimeContext *context = context_of(target);
        PlacedTensor input(context, values);
        LineOutput mean(context);
        LineOutput remainder(context);
        AxisStatisticsOutputs outputs;
        outputs.mean = mean.get();
        outputs.mean_remainder = remainder.get();
        CLAxisStatistics function(context);
        function.configure(input.get(), nullptr, {0}, outputs);
        mean.allocate();
        remainder.allocate();
        function.run();

        const std::vector<double> means = mean.read();
        const std::vector<double> remainders = remainder.read();
        Verdict verdict;
        for (size_t i = 0; i < means.size(); ++i)
        {
            verdict.expect("the mean's excess", i, (means[i] - level) + remainders[i], excess[i] / 3001,
                           i + 1 < means.size() ? 3e-7 : 0);
        }
        verdict.deliver();
    }
}

BOOST_AUTO_TEST_CASE(LinesOfMillions, *label("optimised"))
{
    for (const Target target : {Target::Cpu, Target::DesktopGpu})
    {
        validate_values(target, tiled(TensorShape(1 << 20, 2), DataType::F32, {1000, 1002}), {0});
        validate_values(target, tiled(TensorShape(2, 600001), DataType::F32, {0.1F, 4e9}), {1});
    }
}

BOOST_AUTO_TEST_CASE(TinyLines, *label("oclgrind"))
{
    const Target target = Target::GpuWithGroupsOf7;
    validate_shapes({target, DataType::F32, 2, Masked}, {{{150, 2}, {0}}, {{3, 40}, {1}}}, cramped_tuning(target),
                    {Values::NonFinite});
}

BOOST_AUTO_TEST_CASE(RunsOnlyEnqueueAndRepeatTheirBits)
{
    CLRuntimeContext *context = context_of(Target::DesktopGpu);
    Random random(9);
    PlacedTensor input(context, random_tensor(TensorShape(40000, 2), DataType::F32, 1, random));
    LineOutput mean(context);
    LineOutput stddev(context);
    AxisStatisticsOutputs outputs;
    outputs.mean = mean.get();
    outputs.stddev = stddev.get();
    CLAxisStatistics function(context);
    function.configure(input.get(), nullptr, {-2}, outputs);
    BOOST_TEST((mean.get()->info()->tensor_shape() == TensorShape(1, 2)));
    validate_throws([&] { function.run(); }, {"CLAxisStatistics", "the output for means", "not allocated"});
    mean.allocate();
    stddev.allocate();
    function.run();
    const std::vector<double> first = stddev.read();

    stddev.allocate(8);
    const size_t buffers = num_buffers_created();
    {
        const Gate gate(context->scheduler());
        function.run();
    }
    BOOST_TEST(num_buffers_created() == buffers);
    validate_all(stddev.read(), first);
}

BOOST_AUTO_TEST_CASE(BadInput)
{
    const TensorInfo input(TensorShape(8, 6, 3), 1, DataType::U8);
    const TensorInfo empty;
    const auto refused = [](const ITensorInfo &tensor, const ReductionAxes &axes,
                            const AxisStatisticsOutputInfos &outputs, const std::vector<std::string> &words)
    {
        validate_throws([&] { CLAxisStatistics::validate(&tensor, nullptr, axes, outputs).throw_if_error(); }, words);
    };
    BOOST_TEST(static_cast<bool>(CLAxisStatistics::validate(&input, nullptr, {-3, 3}, {&empty})));
    refused(input, {4}, {&empty}, {"CLAxisStatistics", "no axis 4"});
    refused(input, {-4}, {&empty}, {"no axis -4", "8x6x3"});
    refused(input, {2, -1}, {&empty}, {"axis 2", "twice"});
    refused(input, ReductionAxes(std::vector<int>()), {&empty}, {"no axis"});
    refused(input, {0}, {}, {"no output"});
    refused(input, {0}, {&empty, &empty}, {"sums", "of its own"});
    refused(input, {0}, {&input}, {"counts", "of its own"});
    const TensorInfo columns(TensorShape(8, 3), 1, DataType::U32);
    BOOST_TEST(static_cast<bool>(CLAxisStatistics::validate(&input, nullptr, {1}, {&columns})));
    refused(input, {0}, {&columns}, {"counts", "8x3 U32", "1x6x3 U32"});
    refused(input, {1}, {nullptr, &columns}, {"sums", "U64"});
    if (sizeof(size_t) > 4)
    {
        refused(TensorInfo(TensorShape(65536, 32768), 1, DataType::U8), {0, 1}, {&empty}, {"2^31 values"});
    }
    validate_throws([] { CLAxisStatistics().run(); }, {"CLAxisStatistics", "configure()"});

    CLDeviceEntry entry = select_device();
    entry.description.fp64 = false;
    CLRuntimeContext weak(entry);
    PlacedTensor doubles(&weak, row_of(DataType::F64, {1, 2}));
    LineOutput count(&weak);
    validate_throws([&] { CLAxisStatistics(&weak).configure(doubles.get(), nullptr, {0}, {count.get()}); },
                    {"F64", "fp64"});
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(AclLayers)

using Op = ReductionOperation;

BOOST_AUTO_TEST_CASE(ReductionsOfFloats, *label("portable"))
{
    const HostTensor rows =
        tiled(TensorShape(4, 3), DataType::F32, {0x1p100, 0x1p100, 0x1p-100, 0x1p-99, 2, -7, 7, -7, inf, -inf, 1, 2});
    validate_all(reduce(rows, 0, Op::SUM), {0x1p101, -5, not_a_number});
    validate_all(reduce(rows, 0, Op::MEAN_SUM), {0x1p99, -1.25, not_a_number});
    validate_all(reduce(rows, 0, Op::PROD), {2, 686, -inf});
    validate_all(reduce(rows, 0, Op::SUM_SQUARE), {inf, 151, inf}, 1e-6);
    validate_all(reduce(rows, 1, Op::MIN), {2, -inf, 0x1p-100, -7});
    validate_all(reduce(rows, 0, Op::MAX), {0x1p100, 7, inf});
    validate_all(reduce(rows, 0, Op::ARG_IDX_MIN), {2, 1, 1});
    validate_all(reduce(rows, 0, Op::ARG_IDX_MAX), {0, 2, 0});
    validate_all(reduce(tiled(TensorShape(128), DataType::F16, {300, 302}), 0, Op::MEAN_SUM), {301});
}

BOOST_AUTO_TEST_CASE(IntegersSaturate)
{
    const HostTensor rows = tiled(TensorShape(4, 3), DataType::S32,
                                  {INT32_MAX, INT32_MAX, INT32_MAX, 0, INT32_MIN, INT32_MIN, -3, 2, -2, -3, 1, -3});
    validate_all(reduce(rows, 0, Op::SUM), {INT32_MAX, INT32_MIN, -7});
    validate_all(reduce(rows, 0, Op::MEAN_SUM), {1610612735, -1073741824, -1});
    validate_all(reduce(rows, 0, Op::PROD), {0, INT32_MIN, -18});
    validate_all(reduce(rows, 0, Op::SUM_SQUARE), {INT32_MAX, INT32_MAX, 23});
}

BOOST_AUTO_TEST_CASE(QuantizedTypesAreReducedAsTheNumbersTheyStandFor, *label("portable"))
{
    // These are 1, 2, -0.5 and 100, 100, 100.
    const HostTensor rows = tiled(TensorShape(3, 2), DataType::U8, {12, 14, 9, 210, 210, 210});
    const QuantizationInfo halves(0.5F, 10);
    validate_all(reduce(rows, 0, Op::SUM, halves), {15, 255});
    validate_all(reduce(rows, 0, Op::MEAN_SUM, halves), {12, 210});
    validate_all(reduce(rows, 0, Op::PROD, halves), {8, 255});
    validate_all(reduce(rows, 0, Op::MIN, halves), {9, 210});
    validate_all(reduce(rows, 0, Op::ARG_IDX_MAX, halves), {1, 0});

    const TensorInfo quarters(TensorShape(1, 2), 1, DataType::QASYMM8, QuantizationInfo(0.25F, 100));
    validate_all(reduce(rows, 0, Op::SUM_SQUARE, halves, quarters), {121, 255});
    validate_all(reduce(rows, 0, Op::MIN, halves, quarters), {98, 255});
    validate_all(reduce(row_of(DataType::S8, {-128, -128, -120}), 0, Op::SUM, QuantizationInfo(2, -100)), {-128});
}

BOOST_AUTO_TEST_CASE(MeanOverSeveralAxesAndIndices)
{
    const HostTensor stack = tiled(TensorShape(2, 2, 2), DataType::F32, {0, 1, 2, 3, 4, 5, 6, -7});
    const auto mean = [](auto &layer, auto *input, auto *output)
    {
        layer.configure(input, Coordinates(0, -1), false, output);
        BOOST_TEST((output->info()->tensor_shape() == TensorShape(2)));
    };
    validate_all(run_layer<CLReduceMean>(stack, mean), {2.5, 1});
    const auto index = [](auto &layer, auto *input, auto *output)
    {
        layer.configure(input, -1, output, Op::ARG_IDX_MAX);
        BOOST_TEST((output->info()->tensor_shape() == TensorShape(2, 2)));
    };
    validate_all(run_layer<CLArgMinMaxLayer>(stack, index), {1, 1, 1, 0});
    validate_all(run_layer<CLArgMinMaxLayer>(stack, index, {}, TensorInfo(TensorShape(2, 2), 1, DataType::U32)),
                 {1, 1, 1, 0});
    const auto long_index = [](auto &layer, auto *input, auto *output)
    {
        layer.configure(input, 2, output, Op::ARG_IDX_MAX);
    };
    validate_all(run_layer<CLArgMinMaxLayer>(stack, long_index, {}, TensorInfo(TensorShape(2, 2), 1, DataType::S64)),
                 {1, 1, 1, 0});
}

BOOST_AUTO_TEST_CASE(Normalisations, *label("portable"))
{
    Random random(3);
    for (const Target target : {Target::Cpu, Target::DesktopGpu})
    {
        // Rows: typical, on a large offset, flat, and with squares that overflow or vanish.
        HostTensor values = random_tensor(TensorShape(3000, 5), DataType::F32, 1, random);
        for (size_t x = 0; x < values.width(); ++x)
        {
            const double small = static_cast<double>(random.below(17)) - 8;
            values.at(x, 1) = 1e6 + small;
            values.at(x, 2) = 42;
            values.at(x, 3) = small * 0x1p124;
            values.at(x, 4) = small * 0x1p-80;
        }
        const std::vector<double> standard = run_layer<CLMeanStdDevNormalizationLayer>(
            values, [](auto &layer, auto *input, auto *output) { layer.configure(input, output); }, {}, {}, target);
        const std::vector<double> unit = run_layer<CLL2NormalizeLayer>(
            values, [](auto &layer, auto *input, auto *output) { layer.configure(input, output, -3); }, {}, {}, target);
        Verdict verdict;
        for (const reference::Line &line : reference::lines_of({&values}, {}, {0}))
        {
            const reference::SetStatistics row = reference::statistics_of(line.values, DataType::F32);
            const double spread = std::sqrt(row.variance + 1e-8F);
            const double norm = std::sqrt(std::max<double>(row.sqr_sum, 1e-12F));
            for (const size_t place : line.places)
            {
                const double expected = (values[place] - row.mean) / spread;
                verdict.expect("a standardised value", place, standard[place], expected,
                               2e-6 * (std::fabs(expected) + row.stddev.above / spread));
                verdict.expect("a normalised value", place, unit[place], values[place] / norm,
                               2e-6 * std::fabs(values[place]) / norm);
            }
        }
        verdict.deliver();
    }
}

BOOST_AUTO_TEST_CASE(L2NormalizeTakesItsAxisModuloThree)
{
    const HostTensor values = tiled(TensorShape(2, 2, 2, 2), DataType::F32, {3, 4, 12, 5, 7, 1, 2});
    const auto along = [&values](int axis)
    {
        return run_layer<CLL2NormalizeLayer>(values, [axis](auto &layer, auto *input, auto *output)
                                             { layer.configure(input, output, axis); });
    };
    BOOST_TEST(std::fabs(along(3)[0] - 0.6) < 1e-6);
    for (const auto &[axis, meant] : {std::pair{3, 0}, {6, 0}, {4, 1}, {-1, 2}, {-4, 2}})
    {
        BOOST_TEST(along(axis) == along(meant));
    }
}

BOOST_AUTO_TEST_CASE(NormalisingInPlace, *label("oclgrind"))
{
    CLRuntimeContext *context = context_of(native_target());
    PlacedTensor rows(context, tiled(TensorShape(40, 2), DataType::F16, {300, 302}), {2, 6}, 1, CL_MEM_READ_WRITE);
    CLMeanStdDevNormalizationLayer layer(context);
    layer.configure(rows.get());
    layer.run();
    BOOST_TEST(rows.holds(tiled(TensorShape(40, 2), DataType::F16, {-1, 1})));
}

BOOST_AUTO_TEST_CASE(BadInput)
{
    const TensorInfo floats(TensorShape(8, 6), 1, DataType::F32);
    const TensorInfo bytes(TensorShape(8, 6), 1, DataType::QASYMM8);
    const TensorInfo nothing(TensorShape(0, 6), 1, DataType::F32);
    const TensorInfo empty;
    const auto refused = [](const Status &status, const std::vector<std::string> &words)
    {
        validate_throws([&] { status.throw_if_error(); }, words);
    };
    refused(CLReductionOperation::validate(&floats, &empty, 4, Op::SUM), {"CLReductionOperation", "no axis 4"});
    refused(CLReductionOperation::validate(&floats, nullptr, 0, Op::SUM), {"no output"});
    refused(CLReductionOperation::validate(&bytes, &empty, 0, Op::SUM), {"QuantizationInfo"});
    refused(CLReductionOperation::validate(&nothing, &empty, 0, Op::MIN), {"no value"});
    refused(CLReduceMean::validate(&floats, Coordinates(0, 0), true, &empty), {"CLReduceMean", "twice"});
    refused(CLArgMinMaxLayer::validate(&floats, 0, &empty, Op::SUM), {"CLArgMinMaxLayer", "ARG_IDX_MIN"});
    refused(CLMeanStdDevNormalizationLayer::validate(&bytes), {"QASYMM8", "F32"});
    refused(CLMeanStdDevNormalizationLayer::validate(&floats, nullptr, -1), {"epsilon"});
    refused(CLL2NormalizeLayer::validate(&floats, &nothing, 0), {"CLL2NormalizeLayer", "0x6", "8x6"});
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test

#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/functions/CLStandardize.h"
#include "tests/validation/Elements.h"
#include "tests/validation/fixtures/AxisFixture.h"
#include "tests/validation/fixtures/Gate.h"
#include "tests/validation/fixtures/PlacedProblem.h"
#include "tests/validation/fixtures/StatisticsFixture.h"
#include "tests/validation/framework/Messages.h"
#include "tests/validation/Validation.h"

#include <algorithm>
#include <cmath>

namespace arm_compute::test
{
namespace
{
constexpr float step = 0.03125F;
constexpr int zero_point = 100;

std::vector<double> standardize(Target target, const Problem &problem, const StandardizeInfo &info,
                                DataType type = DataType::F32, size_t gap = 0)
{
    CLRuntimeContext *context = context_of(target);
    PlacedProblem tensors(context, problem);
    const HostTensor &input = problem.input;
    const bool is_planar = info.layout == FeatureLayout::NCHW;
    LineOutput output(context);
    if (type != DataType::F32)
    {
        output.get()->allocator()->init(
            TensorInfo(is_planar ? TensorShape(input.width(), input.height(), input.num_channels(), input.num_images())
                                 : input.shape(),
                       is_planar ? 1 : input.num_channels(), type, QuantizationInfo(step, zero_point)));
    }
    CLStandardize function(context);
    function.configure(tensors.input(), tensors.mask(), output.get(), info);
    output.allocate(gap);
    function.run();
    function.run();
    BOOST_TEST(tensors.is_intact());
    return output.read();
}

void expect_standard(Verdict &verdict, size_t index, double actual, double expected, DataType type)
{
    // A mean in two floats is off by 2^-48 of itself, and here at most 2^26 deviations.
    const double error = 1e-6 * std::fabs(expected) + 0x1p-22;
    if (type == DataType::QASYMM8)
    {
        verdict.expect("a step", index, actual,
                       std::isnan(expected) ? zero_point : std::clamp(expected / step + zero_point, 0.0, 255.0),
                       0.5 + std::min(error, 1e-5) / step);
        return;
    }
    const double limit = type == DataType::F16 ? 65520 : 0x1.ffffffp127;
    verdict.expect("a value", index, actual, std::fabs(expected) >= limit ? expected * inf : expected,
                   error + (type == DataType::F16 ? 0x1p-11 * std::fabs(expected) : 0));
}

void validate_problem(Target target, const Problem &problem, FeatureLayout layout, DataType type, size_t gap)
{
    BOOST_TEST_INFO_SCOPE(name_of(target) << ", " << describe(problem));
    const std::vector<double> actual = standardize(target, problem, {problem.info, {}, {}, layout}, type, gap);
    StatisticsInfo population = problem.info;
    population.ddof = 0;
    const reference::BatchStatistics statistics = reference::statistics(problem.operands(), population);
    const HostTensor &input = problem.input;
    const size_t channels = input.num_channels();
    const size_t pixels = input.width() * input.height();
    Verdict verdict;
    for (size_t i = 0; i < input.size(); ++i)
    {
        const size_t image = i / channels / pixels;
        const reference::SetStatistics &own = statistics.images[image].channels[i % channels];
        const size_t place =
            layout == FeatureLayout::NHWC ? i : (image * channels + i % channels) * pixels + i / channels % pixels;
        expect_standard(verdict, i, actual.at(place),
                        own.stddev.above == 0 ? 0 * input[i] : (input[i] - own.mean) / own.stddev.above, type);
    }
    verdict.deliver();
}

void validate_variant(const Variant &variant, FeatureLayout layout, DataType type,
                      const std::vector<TensorShape> &shapes)
{
    uint64_t seed = seed_of(variant);
    for (const TensorShape &shape : shapes)
    {
        for (const Values kind : {Values::Typical, Values::Few, Values::NonFinite})
        {
            Random random(++seed);
            validate_problem(variant.target, random_problem(variant, shape, random, kind), layout, type,
                             random.pick<size_t>({0, 0, 1, 16}));
        }
    }
}
} // namespace

BOOST_AUTO_TEST_SUITE(Standardize)

BOOST_AUTO_TEST_CASE(EveryInputOutputAndLayout)
{
    size_t turn = 0;
    for (const DataType input :
         {DataType::U8, DataType::S8, DataType::U16, DataType::S16, DataType::F16, DataType::F32})
    {
        for (const FeatureLayout layout : {FeatureLayout::NHWC, FeatureLayout::NCHW})
        {
            const DataType output = std::vector{DataType::F32, DataType::F16, DataType::QASYMM8}.at(turn % 3);
            const size_t kind = turn++ / 2;
            validate_variant({std::array{Target::DesktopGpu, Target::Cpu, Target::MobileGpu}.at(kind % 3), input,
                              (kind + 2) % 4 + 1, kind % 3 == 2 ? Masked | Omitting : Plain},
                             layout, output, {{1, 1}, {16, 5}, {135, 6, 2, 2}});
        }
    }
}

BOOST_AUTO_TEST_CASE(ANetworksInputFromAnyLayout)
{
    using Arrangement = std::optional<FeatureLayout>;
    // Of two images with three channels.
    const auto arranged = [](Arrangement layout, DataType type, size_t width, size_t height, const auto &value_at)
    {
        const bool is_planar = layout == FeatureLayout::NCHW;
        const TensorShape shaped = is_planar ? TensorShape(width, height, 3, 2) : TensorShape(3, width, height, 2);
        HostTensor tensor(layout ? shaped : TensorShape(width, height, 2), type, layout ? 1 : 3);
        const size_t pixels = width * height;
        for (size_t i = 0; i < tensor.size(); ++i)
        {
            const size_t pixel = is_planar ? i % pixels : i / 3 % pixels;
            tensor[i] = value_at(pixel % width, pixel / width, is_planar ? i / pixels % 3 : i % 3, i / pixels / 3);
        }
        return tensor;
    };
    // Within the crop, each channel of each image alternates about a mean of its own, by a deviation of its own.
    const auto sign = [](size_t x, size_t y)
    {
        return (x + y) % 2 == 0 ? 1.0 : -1.0;
    };
    const auto source = [&](size_t x, size_t y, size_t channel, size_t image)
    {
        const auto level = static_cast<double>(60 + 40 * channel + 8 * image);
        return x < 3 || y < 1 ? 255 : level + sign(x, y) * static_cast<double>(channel + 1) * (channel == 2 ? -1 : 1);
    };
    const std::array<Arrangement, 3> layouts{std::nullopt, FeatureLayout::NCHW, FeatureLayout::NHWC};
    for (size_t turn = 0; turn < 16; ++turn)
    {
        // Interleaved output follows interleaved input alone.
        const Arrangement from = layouts.at(turn / 2 < 2 ? 0 : (turn / 2 - 2) / 2);
        const Arrangement to = layouts.at(turn / 2 < 2 ? 0 : 1 + turn / 2 % 2);
        const bool is_given = turn % 2 == 0;
        BOOST_TEST_INFO_SCOPE("turn " << turn);
        StandardizeInfo info;
        info.layout = to.value_or(FeatureLayout::NHWC);
        const bool is_marked = is_given && from == FeatureLayout::NHWC;
        info.input_layout = is_marked ? std::nullopt : from;
        info.swap_red_and_blue = true;
        info.crop = {3, 1, 6, 3};
        info.mean = is_given ? std::vector<double>{141, 100, 90} : info.mean;
        info.stddev = is_given ? std::vector<double>{1, 2, 4} : info.stddev;
        const auto expected = [&](size_t x, size_t y, size_t channel, size_t image)
        {
            const double standard =
                is_given ? (source(x + 3, y + 1, 2 - channel, image) - info.mean[channel]) / info.stddev[channel]
                         : sign(x, y) * (channel == 0 ? -1 : 1);
            return std::clamp(16 * standard - 30, -128.0, 127.0);
        };
        CLRuntimeContext *context = context_of(turn / 2 == 1 ? Target::MobileGpu : Target::Cpu);
        PlacedTensor input(context, arranged(from, DataType::U8, 9, 4, source), {3, 5});
        input.get()->info()->set_data_layout(is_marked ? DataLayout::NHWC : DataLayout::NCHW);
        const HostTensor wanted = arranged(to, DataType::S8, 6, 3, expected);
        PlacedTensor output(context, HostTensor(wanted.shape(), DataType::S8, wanted.num_channels()), {}, 1,
                            CL_MEM_READ_WRITE);
        CLTensor quantized(context);
        quantized.allocator()->init(TensorInfo(wanted.shape(), wanted.num_channels(), DataType::QASYMM8_SIGNED,
                                               QuantizationInfo(0.0625F, -30)));
        quantized.allocator()->import_memory(output.get()->cl_buffer()).throw_if_error();
        CLStandardize function(context);
        function.configure(input.get(), &quantized, info);
        function.run();
        BOOST_TEST(output.holds(wanted));
    }
}

BOOST_AUTO_TEST_CASE(LayoutsCropsAndSwapsThatCannotBeAreNamed)
{
    TensorInfo grey(TensorShape(8, 6), 1, DataType::U8);
    const auto cause = [&](const StandardizeInfo &info)
    {
        const TensorInfo output;
        return CLStandardize::validate(&grey, &output, info).error_description();
    };
    StandardizeInfo info;
    info.swap_red_and_blue = true;
    BOOST_CHECK(says(cause(info), "swapping red and blue needs 3 or 4"));
    info.crop = {4, 0, 5, 5};
    BOOST_CHECK(says(cause(info), "crop: the region of 5x5 at (4, 0) reaches outside"));
    info.input_layout = FeatureLayout::NHWC;
    BOOST_CHECK(says(cause(info), "1 to 4 along dimension 0"));
    grey.set_data_layout(DataLayout::NHWC);
    BOOST_CHECK(says(cause({}), "1 to 4 along dimension 0"));
}

BOOST_AUTO_TEST_CASE(OffsetsAndExtremesCostNoAccuracy, *label("portable"))
{
    HostTensor values(TensorShape(37, 3, 6), DataType::F32);
    for (size_t i = 0; i < values.size(); ++i)
    {
        const auto small = static_cast<double>(i * i % 17) - 8;
        values[i] = std::vector{1e6 + small / 8,           small * 0x1p124, small * 0x1p-120,
                                0x1p127 + small * 0x1p104, 0x1p100,         i % 111 == 0 ? 1 + 0x1p-23 : 1}
                        .at(i / 111);
    }
    validate_problem(Target::DesktopGpu, Problem(values), FeatureLayout::NHWC, DataType::F32, 0);
    HostTensor nearly_flat = tiled(TensorShape(300, 200), DataType::U16, {65535});
    nearly_flat[7] = 65534;
    validate_problem(Target::DesktopGpu, Problem(nearly_flat), FeatureLayout::NHWC, DataType::F32, 0);
}

BOOST_AUTO_TEST_CASE(WideTypesAndSubnormalsAtAnyLevel, *label("portable"))
{
    // Their mean is 1/3 and their variance 26/9.
    const std::vector<double> steps{-2, 1, 2};
    const auto expect = [&](DataType type, double level, double unit, DataType output = DataType::F32)
    {
        BOOST_TEST_INFO_SCOPE(string_from_data_type(type) << ", level " << level << ", unit " << unit);
        const Problem problem(
            row_of(type, {level + steps[0] * unit, level + steps[1] * unit, level + steps[2] * unit}));
        // A mobile GPU takes wide types one pixel at a time, and others take four.
        const std::vector<double> own = standardize(Target::DesktopGpu, problem, {}, output);
        const std::vector<double> given =
            standardize(Target::MobileGpu, problem, {{}, {level + unit}, {2 * unit}}, output);
        Verdict verdict;
        for (size_t i = 0; i < steps.size(); ++i)
        {
            expect_standard(verdict, i, own.at(i), (3 * steps[i] - 1) / std::sqrt(26), output);
            expect_standard(verdict, i, given.at(i), (steps[i] - 1) / 2, output);
        }
        verdict.deliver();
    };
    expect(DataType::S32, -0x1p31 + 2, 1);
    expect(DataType::U32, 0x1p32 - 3, 1, DataType::F16);
    expect(DataType::F64, 0x1p53 - 3, 1);
    expect(DataType::F64, 0, 0x1.fp1022);
    expect(DataType::F64, 0, 0x1p-1074);
    expect(DataType::F32, 0, 0x1.fp126);
    expect(DataType::F32, 0, 0x1p-149);
    expect(DataType::F32, 0x1p-126, 0x1p-149);
}

BOOST_AUTO_TEST_CASE(DoublesThatAreFlatOrNotFinite)
{
    const auto results = [](const std::vector<double> &values, const StandardizeInfo &info = {})
    {
        return standardize(Target::MobileGpu, Problem(row_of(DataType::F64, values)), info);
    };
    BOOST_TEST(results({1e300, 1e300}) == std::vector<double>({0, 0}));
    BOOST_TEST(std::isnan(results({1, 2, inf}).at(0)));
    BOOST_TEST(results({-inf, 1e300, 7}, {{}, {1}, {2}}) == std::vector<double>({-inf, inf, 3}));
}

BOOST_AUTO_TEST_CASE(FlatFramesAndGivenStatistics, *label("oclgrind"))
{
    HostTensor colour(TensorShape(5, 1), DataType::U8, 3, 200);
    const Target target = Target::GpuWithGroupsOf7;
    BOOST_TEST(standardize(target, Problem(colour), {}) == std::vector<double>(15, 0));
    colour.at(4, 0, 0, 1) = 104;
    StandardizeInfo info;
    info.mean = {100};
    info.stddev = {8, 4, 0};
    info.layout = FeatureLayout::NCHW;
    BOOST_TEST(standardize(target, Problem(colour), info) ==
               std::vector<double>({12.5, 12.5, 12.5, 12.5, 12.5, 25, 25, 25, 25, 1, 0, 0, 0, 0, 0}));
}

BOOST_AUTO_TEST_CASE(NothingWaitsAndEachFrameGetsItsOwnStatistics)
{
    CLRuntimeContext *context = context_of(Target::DesktopGpu);
    PlacedTensor frame(context, row_of(DataType::U16, {10, 30}));
    PlacedTensor next(context, row_of(DataType::U16, {900, 100}));
    LineOutput output(context);
    CLStandardize function(context);
    function.configure(frame.get(), output.get());
    output.allocate();
    {
        const Gate gate(context->scheduler());
        function.run();
        frame.get()->allocator()->import_memory(next.get()->cl_buffer()).throw_if_error();
        function.run();
    }
    const std::vector<double> values = output.read();
    Verdict verdict;
    expect_standard(verdict, 0, values.at(0), 1, DataType::F32);
    expect_standard(verdict, 1, values.at(1), -1, DataType::F32);
    verdict.deliver();
}

BOOST_AUTO_TEST_CASE(AnOutputWithoutAShapeKeepsItsType)
{
    CLRuntimeContext *context = context_of(native_target());
    PlacedTensor input(context, tiled(TensorShape(4, 3), DataType::U8, {0, 5}));
    CLTensor output(context);
    output.info()->set_data_type(DataType::F16);
    CLStandardize(context).configure(input.get(), &output, {{}, {1}, {2}});
    BOOST_TEST(string_from_data_type(output.info()->data_type()) == "F16");
    BOOST_TEST(output.info()->total_size() == 24U);
}

BOOST_AUTO_TEST_CASE(BadInput)
{
    const TensorInfo colour(TensorShape(8, 6), 3, DataType::U8);
    const TensorInfo empty;
    const auto refused = [](const TensorInfo &input, const TensorInfo &output, const StandardizeInfo &info,
                            const std::vector<std::string> &words)
    {
        validate_throws([&] { CLStandardize::validate(&input, &output, info).throw_if_error(); }, words);
    };
    refused(colour, TensorInfo(colour), {}, {"CLStandardize", "output is U8", "QASYMM8"});
    refused(colour, TensorInfo(TensorShape(8, 6), 3, DataType::QASYMM8), {}, {"QuantizationInfo"});
    refused(colour, TensorInfo(TensorShape(8, 6), 3, DataType::F16), {{}, {}, {}, FeatureLayout::NCHW},
            {"must be 8x6x3"});
    refused(colour, empty, {{}, {1, 2}, {1}}, {"2 means", "3 channel"});
    refused(colour, empty, {{}, {1}, {}}, {"0 deviations"});
    refused(colour, empty, {{}, {1}, {-2}}, {"deviation -2"});
    refused(colour, empty, {{}, {1e30}, {1e-30}}, {"ratio"});
    StandardizeInfo ranged{{}, {1}, {2}};
    ranged.selection.valid_range = {0, 9};
    refused(colour, empty, ranged, {"selection", "given"});
    TensorInfo shapeless;
    shapeless.set_data_type(DataType::S16);
    refused(colour, shapeless, {}, {"output is S16"});
    validate_throws([] { CLStandardize().run(); }, {"configure()"});
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test

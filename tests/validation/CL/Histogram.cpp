#include "arm_compute/runtime/CL/functions/CLEqualizeHistogram.h"
#include "arm_compute/runtime/CL/functions/CLHistogram.h"
#include "src/core/order/Bins.h"
#include "tests/datasets/ShapeDatasets.h"
#include "tests/validation/Elements.h"
#include "tests/validation/fixtures/Gate.h"
#include "tests/validation/fixtures/OpenCLSpy.h"
#include "tests/validation/fixtures/OrderFixture.h"
#include "tests/validation/fixtures/PlacedProblem.h"
#include "tests/validation/reference/Order.h"
#include "tests/validation/Validation.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace arm_compute::test
{
namespace
{
using Counts = std::vector<uint64_t>;

HistogramResult compute(Target target, const Problem &problem, const HistogramInfo &info)
{
    PlacedProblem tensors(context_of(target), problem);
    CLHistogram function(context_of(target));
    function.configure(tensors.input(), tensors.mask(), info);
    // The second run finds the first one's counts.
    function.run();
    function.run();
    BOOST_CHECK_MESSAGE(tensors.is_intact(), "the run wrote to an input or to its padding");
    return function.result();
}

template <typename T>
bool validate_all(const std::vector<T> &actual, const std::vector<T> &expected, const char *what)
{
    const auto [found, wanted] = std::mismatch(actual.begin(), actual.end(), expected.begin(), expected.end());
    if (found != actual.end() && wanted != expected.end())
    {
        BOOST_TEST_INFO_SCOPE(what << " " << found - actual.begin());
        return validate(static_cast<double>(*found), static_cast<double>(*wanted));
    }
    return validate(static_cast<double>(actual.size()), static_cast<double>(expected.size()));
}

bool validate_histogram(Target target, const Problem &problem, const HistogramInfo &info)
{
    BOOST_TEST_INFO_SCOPE(
        info.bins << " bins"
                  << (info.range ? ", " + text_of(info.range->lower) + " to " + text_of(info.range->upper) : ""));
    const HistogramResult result = compute(target, problem, info);
    const auto sets = sets_of(problem, info.per_image);
    bool passed = validate(static_cast<double>(result.num_images()), static_cast<double>(sets.size()));
    for (size_t set = 0; passed && set < sets.size(); ++set)
    {
        std::vector<std::vector<double>> channels;
        std::vector<double> pooled;
        for (size_t channel = 0; channel < problem.input.num_channels(); ++channel)
        {
            channels.push_back(reference::selected_values(problem.operands(), info, sets[set], channel));
            pooled.insert(pooled.end(), channels.back().begin(), channels.back().end());
        }
        const std::vector<double> edges = reference::bin_edges(pooled, info);
        for (size_t channel = 0; passed && channel < channels.size(); ++channel)
        {
            BOOST_TEST_INFO_SCOPE("set " << set << ", channel " << channel);
            const ChannelHistogram actual = result.image(set)[channel];
            passed = validate_all(actual.edges(), edges, "edge") &&
                     validate_all(actual.counts(), reference::bin_counts(channels[channel], edges), "bin");
        }
    }
    return passed;
}

/** From one value that occurs to another, to just beyond it, or to far outside the type. */
ValueRange random_range(const HostTensor &input, Random &random)
{
    const auto draw = [&]
    {
        const double value = input.size() != 0 ? input[random.below(input.size())] : 0;
        return std::isfinite(value) ? value : 0;
    };
    const double a = draw() - random.pick({0.0, 0.0, 0.5, 0.1});
    const double b =
        random.pick({draw(), draw(), draw(), a + 256, a * (1 + 0x1p-22), a * (1 + 0x1p-44), -a, 1e40, -1e300});
    return {std::min(a, b), std::max(a, b)};
}

/** A default range needs the kernels of the extrema to be built too. */
SetCheck random_bins(bool default_ranges)
{
    return [default_ranges](Target target, const Problem &problem, bool per_image, Random &random)
    {
        const size_t most = !per_image && random.one_in(3) ? HistogramInfo::max_bins : 3000;
        HistogramInfo info = with_scope(HistogramInfo(random.pick<size_t>({1, 2, 7, 10, 100, 256, 256, 1000, most})),
                                        problem, per_image);
        do
        {
            info.range =
                default_ranges && random.one_in(2) ? std::nullopt : std::optional(random_range(problem.input, random));
        } while (!validate_bins("", info));
        return validate_histogram(target, problem, info);
    };
}

/** The elements on, just below and just above each edge, where an estimate of the bin goes wrong. */
void validate_at_edges(Target target, DataType type, const HistogramInfo &info)
{
    std::vector<double> values;
    for (const double edge : reference::bin_edges({}, info))
    {
        const auto single = static_cast<float>(edge);
        const std::vector<double> around =
            type == DataType::F64
                ? std::vector<double>{std::nextafter(edge, -inf), edge, std::nextafter(edge, inf)}
                : std::vector<double>{std::nextafter(single, -INFINITY), single, std::nextafter(single, INFINITY)};
        values.insert(values.end(), around.begin(), around.end());
    }
    validate_histogram(target, Problem(row_of(type, values)), info);
}

HostTensor equalized(const HostTensor &image)
{
    std::vector<double> sorted(image.begin(), image.end());
    std::sort(sorted.begin(), sorted.end());
    const auto up_to = [&sorted](double value)
    {
        return static_cast<double>(std::upper_bound(sorted.begin(), sorted.end(), value) - sorted.begin());
    };
    HostTensor result = image;
    for (double &value : result)
    {
        const double darkest = up_to(sorted.front());
        const double brighter = up_to(255) - darkest;
        value = brighter == 0 ? value : std::round((up_to(value) - darkest) * 255 / brighter);
    }
    return result;
}

void validate_equalizing(Target target, const HostTensor &image, const Layout &layout, bool in_place)
{
    PlacedTensor input(context_of(target), image, in_place ? layout : Layout{}, 1, CL_MEM_READ_WRITE);
    PlacedTensor output(context_of(target), tiled(image.shape(), DataType::U8, {9}), layout, 1, CL_MEM_READ_WRITE);
    CLEqualizeHistogram function(context_of(target));
    function.configure(input.get(), in_place ? input.get() : output.get());
    function.run();
    BOOST_TEST_INFO_SCOPE(name_of(target) << ", " << to_string(image.shape()) << (in_place ? ", in place" : ""));
    BOOST_CHECK((in_place ? input : output).holds(equalized(image)));
    BOOST_CHECK((in_place ? output : input).is_intact());
}

/** Of a run that follows one that has ended. */
template <typename... Arguments>
size_t launches_of(Target target, const HostTensor &image, const Arguments &...arguments)
{
    PlacedTensor input(context_of(target), image);
    CLHistogram function(context_of(target));
    function.configure(input.get(), arguments...);
    function.run();
    context_of(target)->scheduler().enqueue_sync_event().wait();
    const size_t before = num_launches();
    function.run();
    context_of(target)->scheduler().enqueue_sync_event().wait();
    return num_launches() - before;
}

Counts distribution_of(Target target, const HostTensor &image, size_t bins, int32_t offset, uint32_t range)
{
    PlacedTensor input(context_of(target), image);
    CLDistribution1D distribution(bins, offset, range, context_of(target));
    CLHistogram function(context_of(target));
    function.configure(input.get(), &distribution);
    function.run();
    function.run();
    context_of(target)->scheduler().enqueue_sync_event().wait();
    // This one relies on the counters that the last has left.
    function.run();
    distribution.map();
    return {distribution.buffer(), distribution.buffer() + distribution.num_bins()};
}
} // namespace

BOOST_AUTO_TEST_SUITE(Histogram)

BOOST_AUTO_TEST_CASE(EveryType)
{
    check_variants(order_variants({{Target::DesktopGpu, DataType::U8},
                                   {Target::Cpu, DataType::S8, 3, Masked},
                                   {Target::Cpu, DataType::U16, 4, Ranged},
                                   {Target::Cpu, DataType::S16},
                                   {Target::CpuWithoutAtomics, DataType::U32},
                                   {Target::Cpu, DataType::S32, 1, Ignoring},
                                   {Target::Cpu, DataType::F16, 2},
                                   {Target::MobileGpu, DataType::U8},
                                   {Target::GpuWithGroupsOf7, DataType::S16, 3, Masked}}),
                   order_shapes(), random_bins(datasets::is_full_run()));
}

BOOST_AUTO_TEST_CASE(DefaultRanges)
{
    check_variants({{Target::DesktopGpu, DataType::F32}, {Target::Cpu, DataType::F64, 2, Masked}}, order_shapes(),
                   random_bins(true));

    // More images than one chunk has bins for.
    Random random(1);
    const Problem batch(random_tensor({5, 2, 18}, DataType::F32, 1, random));
    validate_histogram(Target::DesktopGpu, batch, with_scope(HistogramInfo(HistogramInfo::max_bins), batch, true));
}

BOOST_AUTO_TEST_CASE(DefaultRangesOfBytes)
{
    const auto check = [](Target target, const Problem &problem, bool per_image, Random &random)
    {
        const auto bins = random.pick<size_t>({1, 2, 10, 49, 255, 256, 510, 5000});
        return validate_histogram(target, problem, with_scope(HistogramInfo(bins), problem, per_image));
    };
    check_variants({{Target::MobileGpu, DataType::U8}, {Target::Cpu, DataType::S8, 3, Masked}}, order_shapes(), check);

    // So many images with few bins get a pass for their extrema, as wider types do.
    Random random(1);
    const Problem batch(random_tensor({5, 2, 40}, DataType::U8, 1, random));
    validate_histogram(Target::MobileGpu, batch, with_scope(HistogramInfo(10), batch, true));
}

BOOST_AUTO_TEST_CASE(AMaliCountsManyBinsInGlobalMemory, *label("oclgrind"))
{
    Random random(5);
    const Problem problem(random_tensor({37, 3, 2}, DataType::U16, 2, random));
    const HistogramInfo info(4100, ValueRange{100, 60000});
    validate_histogram(Target::GpuWithoutAtomics, problem, with_scope(info, problem, true));
    BOOST_TEST(launches_of(Target::GpuWithoutAtomics, problem.input, info) == 2U);
}

BOOST_AUTO_TEST_CASE(BytesTakeTwoLaunches, *label("oclgrind"))
{
    constexpr Target target = Target::GpuWithGroupsOf7;
    const HostTensor image = row_of(DataType::U8, {3, 200, 9});
    CLDistribution1D distribution(2, 0, 256, context_of(target));
    BOOST_TEST(launches_of(target, image, HistogramInfo()) == 2U);
    BOOST_TEST(launches_of(target, image, &distribution) == 2U);
    distribution.map();
    validate_all<uint64_t>({distribution.buffer(), distribution.buffer() + 2}, {2, 1}, "bin");
}

BOOST_AUTO_TEST_CASE(ValuesAtEdges, *label("portable"))
{
    const size_t most = datasets::is_full_run() ? HistogramInfo::max_bins : 20000;
    for (const auto &[target, type] : {std::pair{Target::DesktopGpu, DataType::F32}, {Target::Cpu, DataType::F64}})
    {
        for (const ValueRange range : {ValueRange{0, 1}, {-0.3, 0.7}, {999.9, 1000.1}, {-1e-40, 3e-39}, {-3e38, 3e38}})
        {
            for (const size_t bins : {size_t{10}, size_t{255}, most})
            {
                validate_at_edges(target, type, HistogramInfo(bins, range));
            }
        }
    }
    for (const ValueRange range : {ValueRange{-1.7e308, 1.6e308}, {0, 1e-320}, {1, 1 + 1e-13}})
    {
        validate_at_edges(Target::Cpu, DataType::F64, HistogramInfo(77, range));
    }
}

BOOST_AUTO_TEST_CASE(EveryIntegerAtWholeEdges)
{
    Problem ramp(HostTensor({256, 256}, DataType::S16));
    std::iota(ramp.input.begin(), ramp.input.end(), -32768);
    for (const HistogramInfo &info :
         {HistogramInfo(65536, ValueRange{-32768, 32768}), HistogramInfo(65535, ValueRange{-32768, 32767}),
          HistogramInfo(65536, ValueRange{-32768, 32767}), HistogramInfo(1000, ValueRange{-7, 2993}),
          HistogramInfo(1000, ValueRange{-6.75, 2993.25}), HistogramInfo(60000, ValueRange{-3e17, 3e17})})
    {
        validate_histogram(Target::Cpu, ramp, info);
    }
}

BOOST_AUTO_TEST_CASE(TinyImages, *label("oclgrind"))
{
    constexpr Target target = Target::DesktopGpu;
    Random random(2);
    const Problem problem = random_problem({target, DataType::F32}, {37, 3, 2}, random, Values::Typical);
    validate_histogram(target, problem, with_scope(HistogramInfo(9), problem, true));
    validate_equalizing(target, random_tensor({67, 3}, DataType::U8, 1, random), {3, 1}, false);
    validate_equalizing(Target::GpuWithGroupsOf7, random_tensor({67, 3}, DataType::U8, 1, random), {3, 1}, false);
}

BOOST_AUTO_TEST_CASE(KnownCases)
{
    constexpr Target target = Target::DesktopGpu;
    const HistogramInfo bytes(256, ValueRange{0, 256});

    Problem equal(tiled({257}, DataType::U8, {7}));
    equal.repeats = 65281;
    BOOST_TEST(compute(target, equal, bytes)[0].counts()[7] == 16777217U);

    const Problem near_edges(row_of(DataType::U8, {0, 1, 1}));
    validate_all(compute(target, near_edges, HistogramInfo(2, ValueRange{-0.5, 1.5}))[0].counts(), {1, 2}, "bin");

    Problem ramp(HostTensor({16, 2}, DataType::U8));
    std::iota(ramp.input.begin(), ramp.input.end(), 0);
    HistogramInfo unaligned = bytes;
    unaligned.region = {5, 0, 7, 2};
    Counts expected(256);
    std::fill_n(expected.begin() + 5, 7, 1);
    std::fill_n(expected.begin() + 21, 7, 1);
    validate_all(compute(target, ramp, unaligned)[0].counts(), expected, "bin");
}

BOOST_AUTO_TEST_CASE(AFlatImageGetsAWiderRange, *label("portable"))
{
    const ChannelHistogram flat =
        compute(Target::DesktopGpu, Problem(row_of(DataType::F32, {3, not_a_number, 3, -inf})), HistogramInfo(2))[0];
    validate_all(flat.edges(), {2.5, 3, 3.5}, "edge");
    validate_all(flat.counts(), {0, 2}, "bin");
}

BOOST_AUTO_TEST_CASE(CountsBeyond32Bits, *boost::unit_test::precondition([](auto) { return datasets::is_full_run(); }))
{
    Problem problem(tiled({65536}, DataType::U8, {7}));
    problem.repeats = 65537;
    for (const Target target : {native_target(), Target::CpuWithoutAtomics})
    {
        BOOST_TEST(compute(target, problem, HistogramInfo(1, ValueRange{0, 9}))[0].counts()[0] == 0x100010000U);
    }
}

BOOST_AUTO_TEST_CASE(ADefaultRangeNeedsNoWait)
{
    CLRuntimeContext *context = context_of(Target::DesktopGpu);
    PlacedTensor first(context, row_of(DataType::F32, {1, 2, 9}));
    PlacedTensor second(context, row_of(DataType::F32, {-4, 3, 4}));
    CLHistogram function(context);
    function.configure(first.get(), HistogramInfo(2));
    std::optional<Gate> gate(scheduler_of(context));
    const CLAsyncResult<HistogramResult> earlier = function.run_async();
    first.get()->allocator()->import_memory(second.get()->cl_buffer()).throw_if_error();
    function.run();
    gate.reset();
    validate_all(function.result()[0].edges(), {-4, 0, 4}, "edge");
    validate_all(function.result()[0].counts(), {1, 2}, "bin");
    validate_all(earlier.result()[0].edges(), {1, 5, 9}, "edge");
    validate_all(earlier.result()[0].counts(), {2, 1}, "bin");
}

BOOST_AUTO_TEST_CASE(Distributions)
{
    Random random(3);
    const HostTensor image = random_tensor({131, 37}, DataType::U8, 1, random);
    for (const auto &[bins, offset, range] :
         {std::tuple{256, 0, 256}, {16, 0, 256}, {7, 13, 100}, {10, -20, 500}, {300, 250, 4}})
    {
        Counts expected(bins);
        for (const double value : image)
        {
            if (value >= offset && value < offset + range)
            {
                ++expected.at((static_cast<int>(value) - offset) * bins / range);
            }
        }
        validate_all(distribution_of(Target::DesktopGpu, image, bins, offset, range), expected, "bin");
    }
}

BOOST_AUTO_TEST_CASE(Equalizing)
{
    Random random(4);
    for (const Target target : {Target::DesktopGpu, Target::Cpu})
    {
        for (const TensorShape &shape : datasets::image_shapes())
        {
            for (const Values kind : {Values::Typical, Values::Few})
            {
                validate_equalizing(target, random_tensor(shape, DataType::U8, 1, random, kind),
                                    random.one_in(3) ? Layout{} : random_layout(random), random.one_in(3));
            }
        }
        validate_equalizing(target, tiled({64, 4}, DataType::U8, {200}), {}, false);
    }

    PlacedTensor input(context_of(Target::Cpu), row_of(DataType::U8, {5, 5, 6, 7}));
    CLTensor output(context_of(Target::Cpu));
    CLEqualizeHistogram function(context_of(Target::Cpu));
    function.configure(input.get(), &output);
    validate_throws([&] { function.run(); }, {"CLEqualizeHistogram: the output is not allocated"});
    output.allocator()->allocate();
    function.run();
    output.map();
    const HostTensor levels = read_elements(*output.info(), output.buffer());
    validate_all<double>({levels.begin(), levels.end()}, {0, 0, 128, 255}, "pixel");
}

BOOST_AUTO_TEST_CASE(BadInput)
{
    const auto refuses = [](const Status &status, const std::vector<std::string> &words)
    {
        validate_throws([&] { status.throw_if_error(); }, words);
    };
    const TensorInfo bytes(TensorShape(4, 3), 1, DataType::U8);
    const TensorInfo floats(TensorShape(4, 3), 1, DataType::F32);
    const TensorInfo smaller(TensorShape(4, 2), 1, DataType::U8);
    refuses(CLHistogram::validate(&floats, HistogramInfo(0)), {"CLHistogram", "0 bins", "65536"});
    refuses(CLHistogram::validate(&floats, HistogramInfo(65537)), {"65537 bins"});
    refuses(CLHistogram::validate(&floats, HistogramInfo(4, ValueRange{2, 2})), {"2 to 2", "empty"});
    refuses(CLHistogram::validate(&floats, HistogramInfo(4, ValueRange{3, 2})), {"3 to 2", "empty"});
    refuses(CLHistogram::validate(&floats, HistogramInfo(4, ValueRange{0, inf})), {"finite"});
    refuses(CLHistogram::validate(&floats, HistogramInfo(4, ValueRange{not_a_number, 1})), {"finite"});
    refuses(CLHistogram::validate(&floats, HistogramInfo(4, ValueRange{1, 1 + 0x1p-52})), {"too few", "4 bins"});
    refuses(CLHistogram::validate(&floats, &smaller, HistogramInfo()), {"CLHistogram", "4x2", "4x3"});
    refuses(CLEqualizeHistogram::validate(&floats, &bytes), {"the input", "F32", "U8"});
    refuses(CLEqualizeHistogram::validate(&bytes, &floats), {"the output", "F32", "U8"});
    refuses(CLEqualizeHistogram::validate(&bytes, &smaller), {"4x2", "4x3"});
    refuses(CLEqualizeHistogram::validate(&bytes, nullptr), {"the output is null"});

    CLRuntimeContext *context = context_of(Target::DesktopGpu);
    validate_throws([&] { CLDistribution1D(0, 0, 256, context); }, {"0 bins"});
    CLDistribution1D distribution(4, 0, 0, context);
    refuses(CLHistogram::validate(&bytes, &distribution), {"range is 0"});
    distribution.set_range(8);
    refuses(CLHistogram::validate(&floats, &distribution), {"F32", "U8"});

    PlacedTensor input(context, row_of(DataType::U8, {1}));
    CLHistogram function(context);
    function.configure(input.get(), &distribution);
    validate_throws([&] { function.result(); }, {"CLHistogram", "distribution"});
    distribution.map();
    validate_throws([&] { function.run(); }, {"the distribution is still mapped"});
    validate_throws([&] { CLEqualizeHistogram(context).run(); }, {"not configured"});
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test

#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/functions/CLQuantiles.h"
#include "tests/datasets/ShapeDatasets.h"
#include "tests/validation/Elements.h"
#include "tests/validation/fixtures/Faults.h"
#include "tests/validation/fixtures/Gate.h"
#include "tests/validation/fixtures/OpenCLSpy.h"
#include "tests/validation/fixtures/OrderFixture.h"
#include "tests/validation/fixtures/PlacedProblem.h"
#include "tests/validation/fixtures/Workload.h"
#include "tests/validation/reference/Order.h"
#include "tests/validation/Validation.h"

#include <algorithm>
#include <numeric>

namespace arm_compute::test
{
namespace
{
QuantilesInfo with_mad(std::vector<double> quantiles = {0.5})
{
    QuantilesInfo info(std::move(quantiles));
    info.with_mad = true;
    return info;
}

QuantilesResult compute(Target target, const Problem &problem, const QuantilesInfo &info)
{
    PlacedProblem tensors(context_of(target), problem);
    CLQuantiles function(context_of(target));
    function.configure(tensors.input(), tensors.mask(), info);
    // The second run finds the first one's state.
    function.run();
    function.run();
    BOOST_CHECK_MESSAGE(tensors.is_intact(), "the run wrote to an input or to its padding");
    return function.result();
}

bool validate_channel(const ChannelQuantiles &actual, std::vector<double> values, const QuantilesInfo &info)
{
    BOOST_CHECK_EQUAL(actual.count(), values.size());
    bool passed = actual.count() == values.size();
    if (std::none_of(values.begin(), values.end(), [](double x) { return std::isnan(x); }))
    {
        std::sort(values.begin(), values.end());
    }
    const std::vector<double> quantiles = actual.quantiles();
    for (size_t i = 0; passed && i < info.quantiles.size(); ++i)
    {
        BOOST_TEST_INFO_SCOPE("quantile " << text_of(info.quantiles[i]) << ", method "
                                          << static_cast<int>(info.method));
        passed = validate(quantiles.at(i), reference::quantile(values, info.quantiles[i], info.method));
    }
    return passed && (!info.with_mad || (validate(actual.median(), reference::median(values)) &&
                                         validate(actual.mad(), reference::mad(values))));
}

bool validate_quantiles(Target target, const Problem &problem, const QuantilesInfo &info)
{
    const QuantilesResult result = compute(target, problem, info);
    const auto sets = sets_of(problem, info.per_image);
    BOOST_CHECK_EQUAL(result.num_images(), sets.size());
    bool passed = true;
    for (size_t lane = 0, channels = problem.input.num_channels(); passed && lane < sets.size() * channels; ++lane)
    {
        BOOST_TEST_INFO_SCOPE("set " << lane / channels << ", channel " << lane % channels);
        passed = validate_channel(
            result.image(lane / channels)[lane % channels],
            reference::selected_values(problem.operands(), info, sets[lane / channels], lane % channels), info);
    }
    return passed;
}

/** Quantiles in any order and with repeats. A MAD doubles the kernels to build. */
SetCheck random_quantiles(bool mad)
{
    return [mad](Target target, const Problem &problem, bool per_image, Random &random)
    {
        QuantilesInfo info = with_scope(QuantilesInfo(), problem, per_image);
        info.with_mad = mad;
        info.quantiles.clear();
        for (size_t left = random.pick<size_t>({mad ? 0U : 2U, 1, 3, 20}); left > 0; --left)
        {
            const auto drawn = static_cast<double>(random.below(1000));
            info.quantiles.push_back(random.one_in(4) ? random.pick({0.0, 0.5, 1.0, 1e-320}) : drawn / 1000);
        }
        info.method = static_cast<QuantileMethod>(random.one_in(2) ? 0 : random.below(4));
        return validate_quantiles(target, problem, info);
    };
}

ChannelQuantiles of_row(const std::vector<double> &values, const QuantilesInfo &info = with_mad())
{
    return compute(Target::DesktopGpu, Problem(row_of(DataType::F32, values)), info)[0];
}
} // namespace

BOOST_AUTO_TEST_SUITE(Quantiles)

BOOST_AUTO_TEST_CASE(EveryType)
{
    check_variants(order_variants({{Target::Cpu, DataType::U8, 3, Masked},
                                   {Target::Cpu, DataType::S8},
                                   {Target::Cpu, DataType::S16},
                                   {Target::Cpu, DataType::U16, 2, Ranged},
                                   {Target::Cpu, DataType::S32, 1, Ignoring},
                                   {Target::Cpu, DataType::F16, 1, Omitting}}),
                   order_shapes(), random_quantiles(datasets::is_full_run()));
}

BOOST_AUTO_TEST_CASE(WithMad)
{
    check_variants({{Target::DesktopGpu, DataType::F32},
                    {Target::CpuWithoutAtomics, DataType::U32},
                    {Target::MobileGpu, DataType::S16, 3, Masked}},
                   {{0, 5}, {2, 1}, {7, 1}, {33, 9}, {131, 17}, {21, 6, 1, 2}}, random_quantiles(true));
}

BOOST_AUTO_TEST_CASE(WithoutDoublesOrSubnormals, *label("portable"))
{
    check_variants({{Target::Cpu, DataType::F64}}, {{131, 37}, {21, 6, 3}}, random_quantiles(true));
}

BOOST_AUTO_TEST_CASE(TinyImages, *label("oclgrind"))
{
    Random random(1);
    const Problem problem = random_problem({Target::DesktopGpu, DataType::F32}, {37, 3, 2}, random, Values::Typical);
    validate_quantiles(Target::DesktopGpu, problem, with_scope(QuantilesInfo({0.9, 0.1}), problem, false));
    // Each of several work-groups narrows the searches for itself.
    const Problem batch =
        random_problem({Target::GpuWithGroupsOf7, DataType::U16, 3}, {37, 3, 2}, random, Values::Typical);
    validate_quantiles(Target::GpuWithGroupsOf7, batch, with_scope(with_mad(), batch, false));
}

BOOST_AUTO_TEST_CASE(AnEmptyBatchOnAMobileGpu)
{
    const Problem batch(HostTensor({4, 3, 0}, DataType::F32));
    BOOST_TEST(compute(Target::GpuWithoutAtomics, batch, with_scope(QuantilesInfo(), batch, true)).num_images() == 0U);
}

BOOST_AUTO_TEST_CASE(AMedianOnAMobileGpuTakesFourLaunches, *label("profiles"))
{
    Random random(3);
    const Problem problem(random_tensor({320, 240}, DataType::F32, 1, random));
    // The many work-groups of a desktop GPU would leave the narrowing to launches of its own.
    const auto context =
        fresh_context(Target::GpuWithoutAtomics, [](CLDeviceDescription &device) { device.compute_units = 2; });
    PlacedProblem tensors(context.get(), problem);
    CLQuantiles function(context.get());
    function.configure(tensors.input());
    const auto launches_of_a_run = [&]
    {
        const size_t before = num_launches();
        validate_channel(function.run_async().result()[0],
                         reference::selected_values(problem.operands(), QuantilesInfo(), std::nullopt, 0),
                         QuantilesInfo());
        return num_launches() - before;
    };
    BOOST_TEST(launches_of_a_run() == 4U);
    BOOST_TEST(launches_of_a_run() == 4U);

    // A run that fails may leave counts behind, so the next one clears them first.
    DeviceFailure failure;
    failure.during([&] { function.run(); });
    BOOST_TEST(launches_of_a_run() == 5U);
    BOOST_TEST(launches_of_a_run() == 4U);
}

BOOST_AUTO_TEST_CASE(MedianOfFew)
{
    std::vector<double> ramp(32);
    std::iota(ramp.begin(), ramp.end(), 0);
    BOOST_TEST(of_row({0, 1, 2}).median() == 1);
    BOOST_TEST(of_row(ramp).median() == 15.5);
    BOOST_TEST(of_row(ramp).mad() == 8);
    BOOST_TEST(of_row({5, 5, 5, 6, 4}).mad() == 0);
    BOOST_TEST(of_row({-inf, 1, 2, 4, inf}).median() == 2);
    BOOST_TEST(of_row({-inf, 1, 2, 4, inf}).mad() == 2);
    BOOST_TEST(of_row({-inf, -inf, 2, 4, inf}).mad() == inf);
    BOOST_TEST(std::isnan(of_row({1, not_a_number, 2}).median()));
}

// With distances rounded to doubles, these would be 1 and 1.25 ulp too low.
BOOST_AUTO_TEST_CASE(MadOfDistancesThatFitNoDouble, *label("portable"))
{
    BOOST_TEST(of_row({-9, -5, -0x1.38p-45, 0x1.9p-46, 24, 56}).mad() == 7 - 0x1.cp-48);
    const Problem doubles(row_of(DataType::F64, {-0x1.acb1385162426p+2, -0x1.3924474276814p-2, 0x1.d77dc0afc82acp+0,
                                                 0x1.149e53cd577b7p+1, 0x1.a0fc64d18c90ap+2, 0x1.8bf492e588979p+5}));
    BOOST_TEST(compute(Target::Cpu, doubles, with_mad())[0].mad() == 3.410603674921679);
}

BOOST_AUTO_TEST_CASE(MadIsAsCloseWithAndWithoutTheDevicesDoubles)
{
    Random random(3);
    const auto sets_of_six = [&](DataType type, int bits, int middle_exponent)
    {
        size_t index = 0;
        const auto value = [&]
        {
            const size_t place = index++ % 6;
            const bool is_middle = place == 2 || place == 3;
            const double sign = (is_middle ? random.one_in(2) : place < 2) ? -1 : 1;
            const int exponent = static_cast<int>(random.below(4)) + (is_middle ? middle_exponent : 0);
            return std::ldexp(sign * static_cast<double>(random.bits() >> (64 - bits)), exponent);
        };
        return Problem(generate({6, 1, 600}, type, 1, value));
    };
    const Problem doubles = sets_of_six(DataType::F64, 53, -3);
    const Problem floats = sets_of_six(DataType::F32, 8, -52);
    const QuantilesInfo info = with_scope(with_mad(), floats, true);
    validate_quantiles(Target::Cpu, doubles, info);
    validate_quantiles(Target::DesktopGpu, floats, info);

    const QuantilesResult native = compute(Target::DesktopGpu, floats, info);
    const QuantilesResult portable = compute(Target::CpuWithoutAtomics, floats, info);
    for (size_t set = 0; set < native.num_images(); ++set)
    {
        BOOST_TEST_REQUIRE(portable.image(set)[0].mad() == native.image(set)[0].mad());
    }
}

// 0.1 is a little more than a tenth, but NumPy rounds 10 * 0.1 to the rank 1.
BOOST_AUTO_TEST_CASE(RanksAreRoundedAsNumPyDoes)
{
    QuantilesInfo info({0.1});
    info.method = QuantileMethod::Higher;
    BOOST_TEST(of_row({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, info).quantiles().at(0) == 1);

    // Every product lies on a rank or just beside one.
    std::vector<double> values(1000);
    std::iota(values.begin(), values.end(), 0);
    info.quantiles = values;
    std::transform(values.begin(), values.end(), info.quantiles.begin(), [](double rank) { return rank / 999; });
    for (const QuantileMethod method : {QuantileMethod::Lower, QuantileMethod::Higher})
    {
        info.method = method;
        validate_channel(of_row(values, info), values, info);
    }
}

// More quantiles than one search takes, more images than one chunk, and more pixels than one work-group.
BOOST_AUTO_TEST_CASE(BeyondEachLimit)
{
    Random random(2);
    std::vector<double> percentiles(101);
    for (size_t i = 0; i < percentiles.size(); ++i)
    {
        percentiles[i] = static_cast<double>(i) / 100;
    }
    for (const auto &[target, type] :
         {std::pair{Target::DesktopGpu, DataType::F32}, std::pair{Target::CpuWithoutAtomics, DataType::U32}})
    {
        validate_quantiles(target, Problem(random_tensor({701, 300}, type, 1, random)), QuantilesInfo(percentiles));
    }
    const Problem batch(random_tensor({3, 2, 2500}, DataType::U32, 1, random));
    validate_quantiles(Target::CpuWithoutAtomics, batch, with_scope(with_mad(), batch, true));
}

BOOST_AUTO_TEST_CASE(RunsDoNotWaitAndKeepTheirResults)
{
    CLRuntimeContext *context = context_of(Target::DesktopGpu);
    PlacedTensor first(context, row_of(DataType::F32, {1, 2, 3}));
    PlacedTensor second(context, row_of(DataType::F32, {7, 9, 8}));
    std::optional<CLQuantiles> function(context);
    function->configure(first.get());
    std::optional<Gate> gate(scheduler_of(context));
    const CLAsyncResult<QuantilesResult> earlier = function->run_async();
    first.get()->allocator()->import_memory(second.get()->cl_buffer()).throw_if_error();
    const CLAsyncResult<QuantilesResult> later = function->run_async();
    gate.reset();
    function.reset();
    BOOST_TEST(later.result()[0].median() == 8);
    BOOST_TEST(earlier.result()[0].median() == 2);
}

BOOST_AUTO_TEST_CASE(BadInput)
{
    const TensorInfo image(TensorShape(4, 3), 1, DataType::F32);
    const TensorInfo mask(TensorShape(4, 2), 1, DataType::U8);
    for (const auto &[quantile, text] : {std::pair{-0.1, "-0.1"}, {50, "50"}, {not_a_number, "nan"}})
    {
        const Status status = CLQuantiles::validate(&image, QuantilesInfo({0.5, quantile}));
        validate_throws([&] { status.throw_if_error(); }, {"CLQuantiles", text, "from 0 to 1"});
    }
    validate_throws([&] { CLQuantiles::validate(&image, QuantilesInfo(std::vector<double>())).throw_if_error(); },
                    {"no quantile"});
    validate_throws([&] { CLQuantiles::validate(&image, &mask).throw_if_error(); }, {"CLQuantiles", "4x2", "4x3"});

    CLQuantiles function(context_of(Target::DesktopGpu));
    validate_throws([&] { function.configure(nullptr); }, {"CLQuantiles", "null"});
    validate_throws([&] { function.run(); }, {"CLQuantiles", "not configured"});
    validate_throws([&] { function.result(); }, {"CLQuantiles", "no result"});
    validate_throws([] { of_row({1}, QuantilesInfo({0.25})).median(); }, {"median was not computed"});
    validate_throws([] { of_row({1}, QuantilesInfo()).mad(); }, {"with_mad"});

    const Problem batch(tiled({2, 2, 3}, DataType::F32, {1}));
    const QuantilesResult result = compute(Target::DesktopGpu, batch, with_scope(QuantilesInfo(), batch, true));
    validate_throws([&] { result[0]; }, {"3 images", "image()"});
    validate_throws([&] { result.image(3); }, {"image 3"});
    validate_throws([&] { result.image(2)[1]; }, {"channel 1"});
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test

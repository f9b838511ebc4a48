#include "arm_compute/runtime/CL/CLFunctions.h"
#include "src/runtime/CL/regions/RegionEngine.h"
#include "tests/datasets/TypeDatasets.h"
#include "tests/datasets/VariantDatasets.h"
#include "tests/validation/Elements.h"
#include "tests/validation/fixtures/AxisFixture.h"
#include "tests/validation/fixtures/Gate.h"
#include "tests/validation/fixtures/OpenCLSpy.h"
#include "tests/validation/fixtures/PlacedProblem.h"
#include "tests/validation/fixtures/StatisticsFixture.h"
#include "tests/validation/Validation.h"

#include <boost/test/data/test_case.hpp>

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>

namespace arm_compute::test
{
namespace
{
using Areas = std::vector<size_t>;

/** Regions of these areas, scattered among pixels that have none. */
struct Labelled
{
    Labelled(const Variant &variant, const TensorShape &shape, const Areas &areas, Random &random, Values kind)
        : context(context_of(variant.target)), problem(random_problem(variant, shape, random, kind)),
          count(areas.size())
    {
        problem.info.region.reset();
        for (size_t region = 0; region < areas.size(); ++region)
        {
            labels.insert(labels.end(), areas[region], static_cast<double>(region));
        }
        BOOST_TEST_REQUIRE(labels.size() <= shape[0] * shape[1]);
        labels.resize(shape[0] * shape[1], -7);
        random.shuffle(labels);
    }

    CLRegions regions(Random &random) const
    {
        PlacedTensor image(context,
                           tiled(TensorShape(problem.input.width(), problem.input.height()), DataType::S32, labels),
                           random_layout(random));
        return CLRegions(image.get(), count, context);
    }

    /** The problem with a mask that selects from one region. */
    Problem only(size_t region) const
    {
        Problem one = problem;
        one.info.selection.invert_mask = false;
        one.mask.emplace(problem.input.shape(), DataType::U8);
        for (size_t i = 0; i < one.mask->size(); ++i)
        {
            const bool selects =
                !problem.mask || ((*problem.mask)[i % problem.mask->size()] != 0) != problem.info.selection.invert_mask;
            (*one.mask)[i] = selects && labels[i % labels.size()] == static_cast<double>(region) ? 1 : 0;
        }
        return one;
    }

    CLRuntimeContext *context;
    Problem problem;
    size_t count;
    std::vector<double> labels;
};

void validate_exact(const Variant &variant, const TensorShape &shape, const Areas &areas,
                    const std::vector<Values> &kinds)
{
    uint64_t seed = seed_of(variant);
    for (const Values kind : kinds)
    {
        Random random(++seed);
        const Labelled labelled(variant, shape, areas, random, kind);
        BOOST_TEST_INFO_SCOPE(describe(variant) << ", " << describe(labelled.problem));
        PlacedProblem tensors(labelled.context, labelled.problem);
        CLStatistics function(labelled.context);
        function.configure(tensors.input(), tensors.second(), tensors.mask(), labelled.regions(random),
                           labelled.problem.info);
        function.run();
        const StatisticsResult result = function.run_async().result();
        BOOST_TEST_REQUIRE(result.num_regions() == areas.size());
        validate_region_lists(result);
        for (size_t region = 0; region < areas.size(); ++region)
        {
            const Problem one = labelled.only(region);
            BOOST_TEST_INFO_SCOPE("region " << region);
            validate(result.region(region), reference::statistics(one.operands(), one.info));
        }
        BOOST_TEST(tensors.is_intact());
    }
}

enum Output : size_t
{
    Count,
    Sum,
    Mean,
    StdDev,
    Min,
    Max,
    Median,
    Quantiles,
    Lower,
    Upper,
    Rejected,
    NumOutputs
};
using Results = std::array<std::vector<double>, NumOutputs>;

Results run_regions(const Labelled &labelled, const LineTuning &tuning, const RegionRequest &request, Random &random)
{
    PlacedProblem tensors(labelled.context, labelled.problem);
    std::deque<LineOutput> outputs;
    std::array<ICLTensor *, NumOutputs> wanted{};
    for (size_t i = 0; i < NumOutputs; ++i)
    {
        ICLTensor *output = outputs.emplace_back(labelled.context).get();
        wanted.at(i) = (request.clipping ? i != Quantiles : i < Lower) ? output : nullptr;
    }
    RegionEngine engine({"CLRegionStatistics", labelled.context, labelled.context->compile_context(), tuning},
                        tensors.input(), tensors.mask(), labelled.regions(random),
                        std::apply([](auto... all) { return RegionOutputs{all...}; }, wanted), request);
    const auto gap = random.pick<size_t>({0, 3, 8});
    for (LineOutput &output : outputs)
    {
        output.allocate(gap);
    }
    engine.run(labelled.context->scheduler().queue());
    BOOST_TEST(tensors.is_intact());

    Results results;
    for (size_t i = 0; i < NumOutputs; ++i)
    {
        if (i == Sum && !is_data_type_float(labelled.problem.input.data_type()))
        {
            for (const std::string &digits : outputs[i].read_integers())
            {
                results.at(i).push_back(std::stod(digits));
            }
        }
        else if (wanted.at(i) != nullptr)
        {
            results.at(i) = outputs[i].read();
        }
    }
    return results;
}

void expect_described(Verdict &verdict, const Results &actual, size_t line, const std::vector<double> &values,
                      DataType type, unsigned int ddof)
{
    const reference::SetStatistics expected = reference::statistics_of(values, type, ddof);
    const bool is_float = is_data_type_float(type);
    verdict.expect("the count", line, actual[Count].at(line), static_cast<double>(values.size()));
    verdict.expect("the sum", line, actual[Sum][line], expected.sum,
                   is_float ? epsilon_for(type) * expected.abs_sum : 0);
    verdict.expect_mean(line, actual[Mean][line], expected, type);
    verdict.expect_stddev(line, actual[StdDev][line], expected, type);
    verdict.expect("the minimum", line, actual[Min][line], is_float || !values.empty() ? expected.min : 0);
    verdict.expect("the maximum", line, actual[Max][line], is_float || !values.empty() ? expected.max : 0);
    verdict.expect_quantile(line, actual[Median][line], values, 0.5, type);
}

/** Returns the values that the device kept, having checked its choice wherever the contract leaves none. */
std::vector<double> expect_clipped(Verdict &verdict, const Results &actual, size_t line, const HostTensor &input,
                                   const std::vector<size_t> &indices, const SigmaClipInfo &info)
{
    std::vector<double> values(indices.size());
    std::transform(indices.begin(), indices.end(), values.begin(), [&input](size_t index) { return input[index]; });
    const reference::Clipping expected = reference::sigma_clip(values, info);
    std::vector<double> left;
    for (size_t i = 0; i < values.size(); ++i)
    {
        const double mark = actual[Rejected].at(indices[i]);
        if (expected.is_certain)
        {
            verdict.expect("a rejection", line, mark, expected.rejected[i] ? 1 : 0);
        }
        left.insert(left.end(), mark == 0 ? 1 : 0, values[i]);
    }
    if (expected.is_certain)
    {
        verdict.expect_bounds(line, {actual[Lower][line], actual[Upper][line]}, expected, values, input.data_type());
    }
    return left;
}

void validate_regions_of(const Variant &variant, const TensorShape &shape, const Areas &areas, const LineTuning &tuning,
                         std::optional<SigmaClipInfo> clipping, Values kind)
{
    Random random(seed_of(variant) + static_cast<uint64_t>(kind));
    const Labelled labelled(variant, shape, areas, random, kind);
    BOOST_TEST_INFO_SCOPE(describe(variant) << ", " << describe(labelled.problem) << (clipping ? ", clipped" : ""));
    const RegionStatisticsInfo plain{labelled.problem.info, labelled.problem.info.ddof, {0.1, 0.75}};
    if (clipping)
    {
        clipping->selection = plain.selection;
        clipping->ddof = plain.ddof;
    }
    const Results actual =
        run_regions(labelled, tuning, clipping ? RegionRequest(*clipping) : RegionRequest(plain), random);

    Verdict verdict;
    const size_t channels = variant.num_channels;
    double rejected = 0;
    for (size_t region = 0; region < areas.size(); ++region)
    {
        Problem one = labelled.only(region);
        one.info.selection.nan_policy = clipping ? NanPolicy::Omit : plain.selection.nan_policy;
        for (size_t lane = 0; lane < one.input.num_images() * channels; ++lane)
        {
            const size_t line = (lane / channels * areas.size() + region) * channels + lane % channels;
            std::vector<double> values =
                reference::selected_values(one.operands(), one.info, lane / channels, lane % channels);
            if (clipping)
            {
                const std::vector<size_t> indices =
                    reference::selected_indices(one.operands(), one.info, lane / channels, lane % channels);
                values = expect_clipped(verdict, actual, line, one.input, indices, *clipping);
                rejected += static_cast<double>(indices.size() - values.size());
            }
            for (size_t i = 0; !clipping && i < plain.quantiles.size(); ++i)
            {
                verdict.expect_quantile(line, actual[Quantiles].at(i * actual[Count].size() + line), values,
                                        plain.quantiles[i], variant.type);
            }
            expect_described(verdict, actual, line, values, variant.type, plain.ddof);
        }
    }
    verdict.expect("the number of marks", 0, std::accumulate(actual[Rejected].begin(), actual[Rejected].end(), 0.0),
                   rejected);
    verdict.deliver();
}

SigmaClipInfo clipping_for(size_t turn)
{
    SigmaClipInfo info(1.25);
    info.sigma_upper = 1.5;
    info.center = turn % 2 == 0 ? ClipCenter::Mean : ClipCenter::Median;
    info.spread = turn % 4 < 2 ? ClipSpread::StdDev : ClipSpread::MAD;
    info.final_mask = turn % 3 == 0 ? FinalMask::LastBounds : FinalMask::Cumulative;
    info.max_iterations = turn % 5 == 0 ? std::nullopt : std::optional(3U);
    return info;
}

std::vector<double> read_labels(CLTensor &labels)
{
    labels.map();
    const auto *first = reinterpret_cast<const int32_t *>(labels.buffer());
    std::vector<double> values(first, first + labels.info()->tensor_shape().total_size());
    labels.unmap();
    return values;
}
} // namespace

BOOST_AUTO_TEST_SUITE(Labels)

BOOST_AUTO_TEST_CASE(ExactStatisticsOfRegionsOfAnySize, *label("portable"))
{
    const Areas areas{0, 1, 9000, 0, 17, 4096, 300, 0};
    validate_exact({Target::DesktopGpu, DataType::F32, 1, Masked}, {141, 99}, areas, {Values::Few, Values::NonFinite});
    validate_exact({Target::GpuWithoutAtomics, DataType::U8, 3, Difference | Ranged}, {23, 19, 2, 2}, {0, 1, 300, 64},
                   {Values::Typical});
}

BOOST_AUTO_TEST_CASE(ExactStatisticsOnACpu)
{
    const Variant variant{Target::Cpu, DataType::S16, 2, Masked | Ignoring};
    validate_exact(variant, {141, 99, 2}, {5000, 0, 33}, {Values::Few, Values::Edges});
    validate_exact(variant, {3, 2}, {0, 0}, {Values::Typical});
}

BOOST_DATA_TEST_CASE(EveryTypeWithAndWithoutClipping, boost::unit_test::data::xrange(datasets::num_parts), part)
{
    const std::vector<DataType> types = datasets::is_full_run()
                                            ? datasets::all_types()
                                            : std::vector{DataType::F32, DataType::U16, DataType::S32, DataType::F64};
    for (size_t turn = part; turn < types.size(); turn += datasets::num_parts)
    {
        const Variant variant{turn % 4 == 3 ? Target::Cpu : Target::DesktopGpu, types[turn], turn % 3 + 1,
                              static_cast<unsigned int>((turn * 6 + 1) % 16)};
        for (const Values kind : can_run_lines(variant) ? std::vector{Values::Typical, Values::Few, Values::NonFinite}
                                                        : std::vector<Values>())
        {
            const Areas areas{0, 16, 1, 300, 40, 0, 700, 3, 64};
            const LineTuning tuning = cramped_tuning(variant.target);
            validate_regions_of(variant, {53, 23, 2}, areas, tuning, std::nullopt, kind);
            validate_regions_of(variant, {53, 23, 2}, areas, tuning, clipping_for(turn), kind);
        }
    }
}

BOOST_DATA_TEST_CASE(AreasAroundEveryClass, boost::unit_test::data::xrange(2), shape)
{
    const Target target = shape == 0 ? Target::Cpu : Target::DesktopGpu;
    LineTuning tuning = default_line_tuning(description_of(target));
    tuning.spare_values = 0;
    validate_regions_of({target, DataType::F32}, {251, 179},
                        {16, 17, 64, 65, 256, 257, 1024, 1025, 4096, 4097, 16384, 16385}, tuning, clipping_for(4),
                        Values::Typical);
}

BOOST_AUTO_TEST_CASE(AFewSmallRegionsShareALaunchWithLargerOnes)
{
    const Variant variant{Target::DesktopGpu, DataType::F32};
    LineTuning tuning = default_line_tuning(description_of(variant.target));
    const auto launches = [&](const Areas &areas, Values kind)
    {
        const size_t before = num_launches();
        validate_regions_of(variant, {151, 79}, areas, tuning, clipping_for(4), kind);
        return num_launches() - before;
    };
    const Areas mixed{0, 1, 2, 17, 65, 257, 1025, 5000};
    const size_t for_one_class = launches({4500, 5000}, Values::Typical);
    BOOST_TEST(launches(mixed, Values::Typical) == for_one_class);
    BOOST_TEST(launches(mixed, Values::NonFinite) == for_one_class);
    tuning.spare_values = 0;
    BOOST_TEST(launches({1025, 5000}, Values::Typical) > for_one_class);
}

BOOST_AUTO_TEST_CASE(TinyRegions, *label("portable") * label("oclgrind"))
{
    const Target target = Target::GpuWithGroupsOf7;
    validate_regions_of({target, DataType::U8}, {9, 3}, {0, 16, 5}, cramped_tuning(target), clipping_for(4),
                        Values::Typical);
    validate_exact({target, DataType::U8}, {9, 3}, {0, 16, 5}, {Values::Typical});
}

BOOST_AUTO_TEST_CASE(AMillionRegionsForManyFrames, *label("optimised"))
{
    CLRuntimeContext *context = context_of(native_target());
    constexpr size_t count = 1'000'000;
    HostTensor values(TensorShape(2000, 1000), DataType::S32);
    for (size_t i = 0; i < values.size(); ++i)
    {
        values[i] = static_cast<double>(i % count);
    }
    PlacedTensor labels(context, values);
    LineOutput mean(context);
    RegionOutputs outputs;
    outputs.mean = mean.get();
    CLRegionStatistics function(context);
    function.configure(labels.get(), nullptr, CLRegions(labels.get(), std::nullopt, context), outputs);
    mean.allocate();
    function.run();
    const std::vector<double> means = mean.read();
    BOOST_TEST(std::equal(means.begin(), means.end(), values.begin(), values.begin() + count));

    PlacedTensor next(context, tiled(values.shape(), DataType::S32, {-5}));
    labels.get()->allocator()->import_memory(next.get()->cl_buffer()).throw_if_error();
    const size_t buffers = num_buffers_created();
    {
        const Gate gate(context->scheduler());
        function.run();
    }
    BOOST_TEST(num_buffers_created() == buffers);
    BOOST_TEST((mean.read() == std::vector<double>(count, -5)));
}

BOOST_AUTO_TEST_CASE(RingsTilesAndNarrowLabels)
{
    CLRuntimeContext *context = context_of(native_target());
    CLTensor labels(context);
    make_ring_labels(&labels, 5, 2, {0, 0, 2, 4});
    BOOST_TEST(read_labels(labels) == std::vector<double>({0, 0, 1, 1, 1, 0, 0, 1, 1, -1}));
    make_ring_labels(&labels, 4, 1, {-1, 0, 4});
    BOOST_TEST(read_labels(labels) == std::vector<double>({1, 2, 3, 3}));
    make_tile_labels(&labels, 5, 2, {3, 2});
    BOOST_TEST(read_labels(labels) == std::vector<double>({0, 1, 1, 2, 2, 3, 4, 4, 5, 5}));

    for (const auto &[type, highest] : {std::pair{DataType::U8, 255U}, {DataType::U16, 65535U}})
    {
        PlacedTensor narrow(context, row_of(type, {1, 1.0 * highest, 1}), {1});
        const CLRegions regions(narrow.get(), std::nullopt, context);
        BOOST_TEST(regions.num_regions() == highest + 1);
        BOOST_TEST(regions.area(1) == 2U);
        BOOST_TEST(regions.area(highest) == 1U);
    }
}

BOOST_AUTO_TEST_CASE(RegionsWithoutALabelImage)
{
    CLRuntimeContext *context = context_of(native_target());
    const auto areas = [](const CLRegions &regions)
    {
        std::vector<size_t> all;
        for (size_t region = 0; region < regions.num_regions(); ++region)
        {
            all.push_back(regions.area(region));
        }
        return all;
    };
    BOOST_TEST(areas(CLRegions::rings(4, 2, {0, 0, 4, 8.0}, context)) == std::vector<size_t>({4, 4, 0, 0}));
    BOOST_TEST(areas(CLRegions::tiles(5, 3, {2, 2}, context)) == std::vector<size_t>({2, 3, 4, 6}));
}

BOOST_AUTO_TEST_CASE(BadInput)
{
    CLRuntimeContext *context = context_of(native_target());
    PlacedTensor labels(context, tiled(TensorShape(4, 3), DataType::U8, {0, 5}));
    PlacedTensor floats(context, row_of(DataType::F32, {0}));
    validate_throws([&] { CLRegions(floats.get(), 1, context).width(); }, {"CLRegions", "F32", "U8, U16 or S32"});
    validate_throws([&] { CLRegions(labels.get(), 5, context).width(); }, {"a label is 5", "5 regions"});
    validate_throws([&] { CLRegions(nullptr, 5, context).width(); }, {"null"});
    CLTensor made(context);
    validate_throws([&] { make_ring_labels(&made, 4, 4, {0, 0, 0}); }, {"0 regions"});
    validate_throws([&] { make_ring_labels(&made, 4, 4, {not_a_number, 0, 2}); }, {"centre"});
    validate_throws([&] { make_tile_labels(&made, 4, 4, {5, 1}); }, {"5x1 tiles"});

    const CLRegions regions(labels.get(), std::nullopt, context);
    const TensorInfo image(TensorShape(4, 3), 1, DataType::U8);
    const TensorInfo other(TensorShape(3, 4), 1, DataType::U8);
    const TensorInfo empty;
    const auto refused = [](const Status &status, const std::vector<std::string> &words)
    {
        validate_throws([&] { status.throw_if_error(); }, words);
    };
    refused(CLRegionStatistics::validate(&other, nullptr, regions, {&empty}),
            {"CLRegionStatistics", "labels are 4x3", "3x4"});
    refused(CLNorm::validate(&other, nullptr, nullptr, regions), {"CLNorm", "labels are 4x3"});
    refused(CLRegionStatistics::validate(&image, nullptr, regions, {}), {"no output"});
    refused(CLRegionStatistics::validate(&image, nullptr, regions, {&other}), {"counts", "6 U32"});
    refused(CLRegionStatistics::validate(&image, nullptr, regions, {&empty, &empty}, SigmaClipInfo()),
            {"sums", "of its own"});
    refused(CLRegionStatistics::validate(&image, nullptr, regions, {&empty}, SigmaClipInfo(-1)), {"sigma is -1"});
    RegionOutputInfos bounds;
    bounds.lower = &empty;
    refused(CLRegionStatistics::validate(&image, nullptr, regions, bounds), {"need clipping"});
    const TensorInfo upright(TensorShape(4, 1, 3), 1, DataType::U8);
    RegionOutputInfos marks;
    marks.rejected = &upright;
    refused(CLRegionStatistics::validate(&image, nullptr, regions, marks, SigmaClipInfo()), {"input's shape, 4x3"});
    refused(CLRegionStatistics::validate(&image, nullptr, regions, {&image}), {"counts", "of its own"});
    StatisticsInfo gridded;
    gridded.grid = {2, 1};
    refused(CLStatistics::validate(&image, nullptr, nullptr, regions, gridded), {"neither a grid"});
    validate_throws([] { CLRegionStatistics().run(); }, {"configure()"});
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test

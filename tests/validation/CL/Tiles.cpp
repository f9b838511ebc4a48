#include "arm_compute/runtime/CL/CLFunctions.h"
#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/functions/CLSelectPixels.h"
#include "arm_compute/runtime/CL/functions/CLStandardize.h"
#include "tests/datasets/TypeDatasets.h"
#include "tests/datasets/VariantDatasets.h"
#include "tests/validation/fixtures/OpenCLSpy.h"
#include "tests/validation/fixtures/PlacedProblem.h"
#include "tests/validation/fixtures/StatisticsFixture.h"
#include "tests/validation/framework/Messages.h"
#include "tests/validation/reference/Order.h"
#include "tests/validation/Validation.h"

namespace arm_compute::test
{
namespace
{
ImageRegion covered_by(const Problem &problem)
{
    return problem.info.region.value_or(ImageRegion{0, 0, problem.input.width(), problem.input.height()});
}

/** The scope of one tile alone. */
StatisticsInfo tile_info(const Problem &problem, size_t tile)
{
    const auto [x, y, width, height] = covered_by(problem);
    const auto [columns, rows] = problem.info.grid;
    const size_t left = tile % columns * width / columns;
    const size_t top = tile / columns * height / rows;
    StatisticsInfo info = problem.info;
    info.region = {x + left, y + top, (tile % columns + 1) * width / columns - left,
                   (tile / columns + 1) * height / rows - top};
    return info;
}

Problem tiled_problem(const Variant &variant, const TensorShape &shape, Random &random, Values kind)
{
    Problem problem = random_problem(variant, shape, random, kind);
    if (covered_by(problem).width * covered_by(problem).height < 4)
    {
        problem.info.region.reset();
    }
    const ImageRegion covered = covered_by(problem);
    do
    {
        problem.info.grid = {random.between<size_t>(1, std::min<size_t>(covered.width, 7)),
                             random.between<size_t>(1, std::min<size_t>(covered.height, 4))};
    } while (problem.info.grid.columns * problem.info.grid.rows == 1);
    return problem;
}

void validate_tiles(const Variant &variant, const std::vector<TensorShape> &shapes,
                    const std::optional<StatisticsTuning> &tuning = std::nullopt,
                    const std::vector<Values> &kinds = all_kinds_of_values())
{
    uint64_t seed = seed_of(variant);
    for (const TensorShape &shape : shapes)
    {
        for (const Values kind : kinds)
        {
            Random random(++seed);
            const Problem problem = tiled_problem(variant, shape, random, kind);
            const auto [columns, rows] = problem.info.grid;
            BOOST_TEST_INFO_SCOPE(describe(variant)
                                  << ", " << describe(problem) << ", " << columns << "x" << rows << " tiles");
            const StatisticsResult result = compute(variant.target, problem, tuning);
            BOOST_TEST_REQUIRE(result.num_regions() == columns * rows);
            validate_region_lists(result);
            bool agrees = validate(result, reference::statistics(problem.operands(), problem.info));
            for (size_t tile = 0; agrees && tile < result.num_regions(); ++tile)
            {
                BOOST_TEST_INFO_SCOPE("tile " << tile);
                agrees =
                    validate(result.region(tile), reference::statistics(problem.operands(), tile_info(problem, tile)));
            }
            if (!agrees)
            {
                return;
            }
        }
    }
}

void validate_histograms(const Variant &variant, bool per_image, size_t bins = 13)
{
    Random random(seed_of(variant));
    const Problem problem = tiled_problem(variant, TensorShape(75, 11, 2, 2), random, Values::Typical);
    HistogramInfo info(bins);
    static_cast<TiledScope &>(info) = problem.info;
    info.per_image = per_image;
    PlacedProblem tensors(context_of(variant.target), problem);
    CLHistogram function(context_of(variant.target));
    function.configure(tensors.input(), tensors.mask(), info);
    function.run();
    const HistogramResult result = function.run_async().result();
    BOOST_TEST_REQUIRE(result.num_regions() == info.grid.columns * info.grid.rows);
    validate_throws([&] { result.image(0)[0]; }, {"tiles", "region()"});

    for (size_t set = 0; set < result.num_images(); ++set)
    {
        const auto image = per_image ? std::optional(set) : std::nullopt;
        std::vector<double> all;
        for (size_t channel = 0; channel < variant.num_channels; ++channel)
        {
            const std::vector<double> values = reference::selected_values(problem.operands(), info, image, channel);
            all.insert(all.end(), values.begin(), values.end());
        }
        const std::vector<double> edges = reference::bin_edges(all, info);
        for (size_t lane = 0; lane < result.num_regions() * variant.num_channels; ++lane)
        {
            const size_t tile = lane / variant.num_channels;
            const size_t channel = lane % variant.num_channels;
            const ChannelHistogram actual = result.region(tile).image(set)[channel];
            BOOST_TEST(actual.edges() == edges);
            BOOST_TEST(
                actual.counts() ==
                reference::bin_counts(
                    reference::selected_values(problem.operands(), tile_info(problem, tile), image, channel), edges));
        }
    }
}
} // namespace

BOOST_AUTO_TEST_SUITE(Tiles)

BOOST_AUTO_TEST_CASE(EveryType)
{
    size_t turn = 0;
    for (const DataType type : datasets::all_types())
    {
        for (const Target target :
             datasets::is_full_run() ? datasets::all_targets() : std::vector{datasets::all_targets().at(turn % 5)})
        {
            ++turn;
            validate_tiles({target, type, turn % 4 + 1, static_cast<unsigned int>(turn * 7 % 32)},
                           {{7, 4}, {131, 9, 2}});
        }
    }
}

// The largest tile then takes more launches than the others have pixels for.
BOOST_AUTO_TEST_CASE(TilesThatTakeSeveralLaunchesAndGroups, *label("portable"))
{
    const Variant variant{Target::DesktopGpu, DataType::F32, 1, Masked};
    for (const uint64_t launch_pixels : {16, 200, 1 << 20})
    {
        StatisticsTuning tuning = tuning_of(variant.target);
        tuning.group_size = 4;
        tuning.max_blocks_per_item = 2;
        tuning.launch_pixels = launch_pixels;
        validate_tiles(variant, {{97, 13}}, tuning, {Values::Few, Values::NonFinite});
    }
}

// The narrower tiles end where a block starts, so the last block of each of their rows is empty.
BOOST_AUTO_TEST_CASE(TilesOneBlockNarrowerThanOthers, *label("oclgrind"))
{
    for (const Target target : {Target::GpuWithGroupsOf7, Target::Cpu})
    {
        Random random(1);
        Problem problem = dense_problem({target, DataType::U8, 1, Masked}, TensorShape(49, 3), random);
        problem.info.grid = {3, 2};
        const StatisticsResult result = compute(target, problem);
        for (size_t tile = 0; tile < result.num_regions(); ++tile)
        {
            validate(result.region(tile), reference::statistics(problem.operands(), tile_info(problem, tile)));
        }
    }
}

BOOST_AUTO_TEST_CASE(CornersWhoseProductsPass32Bits)
{
    const Variant variant{Target::Cpu, DataType::U8, 1, Plain, datasets::moments};
    Random random(seed_of(variant));
    Problem problem = dense_problem(variant, TensorShape(1000003), random);
    problem.info.grid = {9001, 1};
    const StatisticsResult result = compute(variant.target, problem);
    for (size_t tile = 0; tile < result.num_regions(); tile += 250)
    {
        validate(result.region(tile), reference::statistics(problem.operands(), tile_info(problem, tile)),
                 variant.statistics);
    }
}

BOOST_AUTO_TEST_CASE(TinyImages, *label("oclgrind"))
{
    validate_tiles({Target::GpuWithGroupsOf7, DataType::U8, 1, Masked}, {{19, 3}}, std::nullopt, {Values::Typical});
    // Each channel then has groups of its own.
    validate_tiles({Target::GpuWithoutAtomics, DataType::F32, 3}, {{5, 2}}, std::nullopt, {Values::Typical});
}

BOOST_AUTO_TEST_CASE(Histograms)
{
    validate_histograms({Target::DesktopGpu, DataType::U8, 3, Masked}, true);
    validate_histograms({Target::DesktopGpu, DataType::U8, 3, Masked}, true, 300);
    validate_histograms({Target::DesktopGpu, DataType::F32, 1, Ranged}, false);
    validate_histograms({Target::Cpu, DataType::U16, 2}, true);
}

BOOST_AUTO_TEST_CASE(ResultsThatStayWhereTheyArrivedOutliveLaterRuns)
{
    CLRuntimeContext *context = context_of(Target::DesktopGpu);
    PlacedTensor ones(context, tiled(TensorShape(32, 16), DataType::F32, {1}));
    PlacedTensor twos(context, tiled(TensorShape(32, 16), DataType::F32, {2}));
    CLTensor frame(context);
    frame.allocator()->init(TensorInfo(*ones.get()->info()));
    StatisticsInfo info(Statistic::Mean | Statistic::StdDev);
    info.grid = {16, 8};
    CLStatistics function(context);
    function.configure(&frame, info);
    std::vector<StatisticsResult> results;
    for (size_t run = 0; run < 6; ++run)
    {
        frame.allocator()->import_memory((run % 3 == 0 ? ones : twos).get()->cl_buffer()).throw_if_error();
        results.push_back(function.run_async().result());
    }
    for (size_t run = 0; run < results.size(); ++run)
    {
        BOOST_TEST(results[run].region_means() == std::vector<double>(128, run % 3 == 0 ? 1 : 2));
    }
}

BOOST_AUTO_TEST_CASE(ChangedPixelsInEachTile)
{
    CLRuntimeContext *context = context_of(native_target());
    const HostTensor before = tiled(TensorShape(50, 20), DataType::U8, {100});
    HostTensor after = before;
    after.at(15, 9) = 130;
    after.at(16, 9) = 70;
    after.at(16, 8) = 105;
    after.at(49, 10) = 0;
    PlacedTensor first(context, after);
    PlacedTensor second(context, before);
    NormInfo info(Norm::L1);
    info.grid = {3, 2};
    info.selection.valid_range = {10, 255};
    CLNorm function(context);
    function.configure(first.get(), second.get(), nullptr, info);
    const NormResult result = function.run_async().result();
    std::vector<double> changes;
    for (size_t tile = 0; tile < result.num_regions(); ++tile)
    {
        changes.push_back(result.region(tile).value());
    }
    BOOST_TEST(changes == std::vector<double>({30, 30, 0, 0, 0, 100}));
    BOOST_TEST(result.count() == 3U);
    validate_throws([&] { result.region(6); }, {"no region 6"});
}

BOOST_AUTO_TEST_CASE(ACameraFrameTakesAtMostEightLaunches, *label("optimised"))
{
    CLRuntimeContext *context = context_of(Target::DesktopGpu);
    PlacedTensor luma(context, tiled(TensorShape(1920, 1080), DataType::U8, {10, 30}), {0, 128});
    StatisticsInfo tiles(Statistic::Mean);
    tiles.grid = {16, 16};
    CLStatistics meter(context);
    meter.configure(luma.get(), tiles);
    CLStatistics motion(context);
    motion.configure(luma.get(), luma.get(), nullptr, tiles);
    CLHistogram histogram(context);
    histogram.configure(luma.get(), HistogramInfo(256, ValueRange{0, 256}));
    CLTensor standard(context);
    CLStandardize standardize(context);
    standardize.configure(luma.get(), &standard);
    standard.allocator()->allocate();

    const auto launches_of = [](IFunction &function)
    {
        function.run();
        const size_t before = num_launches();
        function.run();
        return num_launches() - before;
    };
    BOOST_TEST(launches_of(meter) == 1U);
    BOOST_TEST(launches_of(meter) + launches_of(motion) + launches_of(histogram) + launches_of(standardize) <= 8U);
    BOOST_TEST(meter.result().region(255)[0].mean() == 20);
    BOOST_TEST(meter.result().region(255)[0].count() == 120U * 68);
    context->scheduler().sync();
}

BOOST_AUTO_TEST_CASE(BadGrids)
{
    const TensorInfo image(TensorShape(8, 6), 1, DataType::U8);
    StatisticsInfo info;
    const auto refused = [&](const TileGrid &grid, const std::vector<std::string> &words)
    {
        info.grid = grid;
        validate_throws([&] { CLStatistics::validate(&image, info).throw_if_error(); }, words);
    };
    refused({9, 6}, {"CLStatistics", "9x6 tiles", "8x6 pixels"});
    refused({0, 2}, {"at least one"});
    info.region = {1, 1, 4, 4};
    refused({4, 5}, {"region only 4x4"});
    HistogramInfo histogram;
    histogram.grid = {1, 7};
    validate_throws([&] { CLHistogram::validate(&image, histogram).throw_if_error(); }, {"CLHistogram", "1x7 tiles"});
}

BOOST_AUTO_TEST_CASE(OfOneSizeAndReadInBulk)
{
    Random random(5);
    for (const auto &[target, type] : {std::pair{Target::Cpu, DataType::U16},
                                       {Target::MobileGpu, DataType::U8},
                                       {Target::DesktopGpu, DataType::F32}})
    {
        const HostTensor values = random_tensor({75, 30}, type, 2, random);
        PlacedTensor input(context_of(target), values);
        StatisticsInfo info;
        info.region = {3, 2, 70, 25};
        info.tile_size = {32, 8};
        info.ddof = 1;
        CLStatistics function(context_of(target));
        function.configure(input.get(), info);
        const StatisticsResult result = function.run_async().result();
        BOOST_TEST_REQUIRE(result.num_regions() == 12U);
        for (size_t tile = 0; tile < 12; ++tile)
        {
            Problem alone(values);
            alone.info.region = {3 + tile % 3 * 32, 2 + tile / 3 * 8, tile % 3 == 2 ? 6U : 32U,
                                 tile / 3 == 3 ? 1U : 8U};
            alone.info.ddof = 1;
            const ChannelStatistics found = result.region(tile)[1];
            validate(found, reference::statistics(alone.operands(), alone.info).images[0].channels[1], Statistic::All);
            BOOST_TEST(result.region_sums(1)[tile] == found.sum());
            BOOST_TEST(result.region_variances(1)[tile] == found.variance());
            BOOST_TEST(result.region_minima(1)[tile] == found.min());
            BOOST_TEST(result.region_maxima(1)[tile] == found.max());
        }
        BOOST_CHECK(fails_saying("has 1 tiles; it must have the 12", [&] { function.set_region({0, 0, 9, 8}); }));
        Selection ranged;
        ranged.valid_range = {0, 1};
        BOOST_CHECK(fails_saying("if and only if configure()", [&] { function.set_selection(ranged); }));
        info.grid = {2, 2};
        BOOST_CHECK(fails_saying("give one of them", [&] { function.configure(input.get(), info); }));
    }
}

BOOST_AUTO_TEST_CASE(HistogramsOfOneSize)
{
    PlacedTensor input(context_of(Target::AsItIs), tiled({5, 3}, DataType::U8, {0, 0, 0, 1, 1}));
    HistogramInfo info(2);
    info.tile_size = {4, 2};
    CLHistogram function(context_of(Target::AsItIs));
    function.configure(input.get(), info);
    function.run();
    const std::vector<std::vector<uint64_t>> expected{{6, 2}, {0, 2}, {3, 1}, {0, 1}};
    for (size_t tile = 0; tile < expected.size(); ++tile)
    {
        BOOST_CHECK(function.result().region(tile)[0].counts() == expected[tile]);
    }
}

BOOST_AUTO_TEST_CASE(ARegionMayGrowBetweenRuns)
{
    Random random(6);
    Problem problem(random_tensor({700, 300}, DataType::U8, 1, random));
    CLRuntimeContext *context = context_of(Target::MobileGpu);
    PlacedTensor input(context, problem.input);
    problem.info.region = {1, 1, 2, 2};
    CLStatistics function(context);
    function.configure(input.get(), problem.info);
    for (const ImageRegion &region : {ImageRegion{5, 6, 3, 1}, {1, 0, 699, 300}, {100, 200, 64, 64}})
    {
        function.set_region(region);
        problem.info.region = region;
        validate(function.run_async().result()[0],
                 reference::statistics(problem.operands(), problem.info).images[0].channels[0], Statistic::All);
    }
}

BOOST_AUTO_TEST_CASE(HistogramsChangeBetweenRuns)
{
    CLRuntimeContext *context = context_of(Target::MobileGpu);
    PlacedTensor input(context, tiled({6, 2}, DataType::F32, {0, 1, 2, 3, 4, 5}));
    for (const bool has_range : {true, false})
    {
        HistogramInfo info(2, has_range ? std::optional(ValueRange{0, 8}) : std::nullopt);
        info.selection.valid_range = {0, 9};
        CLHistogram function(context);
        function.configure(input.get(), info);
        const CLAsyncResult<HistogramResult> before = function.run_async();
        function.set_selection({false, {}, ValueRange{2, 9}});
        function.set_region({0, 0, 5, 1});
        if (has_range)
        {
            function.set_range({0, 5});
        }
        else
        {
            BOOST_CHECK(fails_saying("finds its own range", [&] { function.set_range({0, 5}); }));
        }
        using Counts = std::vector<uint64_t>;
        BOOST_CHECK((function.run_async().result()[0].counts() == Counts{1, 2}));
        BOOST_CHECK((before.result()[0].counts() == (has_range ? Counts{8, 4} : Counts{6, 6})));
    }
}

BOOST_AUTO_TEST_CASE(ACropMovesBetweenRuns)
{
    CLRuntimeContext *context = context_of(Target::MobileGpu);
    PlacedTensor input(context, tiled({6, 1}, DataType::U8, {0, 2, 9, 1, 4, 5}));
    PlacedTensor output(context, HostTensor({2, 1}, DataType::F32), {}, 1, CL_MEM_READ_WRITE);
    StandardizeInfo info;
    info.crop = {0, 0, 2, 1};
    CLStandardize function(context);
    function.configure(input.get(), output.get(), info);
    function.set_crop({2, 0, 2, 1});
    function.run();
    BOOST_TEST(output.holds(tiled({2, 1}, DataType::F32, {1, -1})));
    function.set_region({0, 0, 2, 1});
    BOOST_CHECK(fails_saying("must be 3 ", [&] { function.set_crop({0, 0, 3, 1}); }));
    function.run();
    BOOST_TEST(output.holds(tiled({2, 1}, DataType::F32, {8, 0})));
}

BOOST_AUTO_TEST_CASE(WholePixelsAreSelected)
{
    CLRuntimeContext *context = context_of(Target::MobileGpu);
    const std::vector<double> values{10, 250, 10, 20, 0, 20, 30, 30};
    PlacedTensor input(context,
                       generate({2, 1, 2}, DataType::U8, 2, [&, i = size_t{0}]() mutable { return values[i++]; }));
    PlacedTensor mask(context, tiled({2, 1}, DataType::U8, {1, 1}));
    PlacedTensor output(context, HostTensor({2, 1, 2}, DataType::U8), {}, 1, CL_MEM_READ_WRITE);
    CLSelectPixels function(context);
    function.configure(input.get(), nullptr, mask.get(), output.get(), {false, {}, ValueRange{0, 200}});
    function.run();
    BOOST_TEST(output.holds(tiled({2, 1, 2}, DataType::U8, {0, 255, 255, 255})));
    function.set_selection({false, {}, ValueRange{1, 255}});
    function.run();
    BOOST_TEST(output.holds(tiled({2, 1, 2}, DataType::U8, {255, 255, 0, 255})));
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test

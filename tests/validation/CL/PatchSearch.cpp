#include "arm_compute/core/Utils.h"
#include "src/core/CL/kernels/video/CorrelationSearch.h"
#include "tests/datasets/Pairwise.h"
#include "tests/datasets/TestLevel.h"
#include "tests/validation/Elements.h"
#include "tests/validation/fixtures/VideoFixture.h"
#include "tests/validation/Random.h"

#include <boost/test/data/test_case.hpp>
#include <boost/test/unit_test.hpp>

#include <cmath>

namespace arm_compute::test
{
namespace
{
using boost::unit_test::label;
using reference::Search;

constexpr PatchDistance l1 = PatchDistance::L1;
constexpr DistanceTolerance exact{};
// Squares below the least normal float may be flushed, in each of up to 4 * 63^2 terms.
constexpr DistanceTolerance rounded{1e-5, 0x1p-112};

/** All that a kernel is built for. Everything else is an argument, and is varied freely. */
struct Build
{
    Target target;
    DataType type;
    size_t channels;
    unsigned int patch;
    unsigned int step{1};
    PatchDistance distance{PatchDistance::L2Squared};
    bool has_flow_per_query{false};
};

bool has_exact_distances(DataType type)
{
    return !is_data_type_float(type) && data_size_from_type(type) <= 2;
}

bool check(const Search &search, const VideoSetting &setting, const DistanceTolerance &tolerance)
{
    const std::string fault = find_fault(search, run_search(search, setting), tolerance, setting.ring);
    BOOST_CHECK_MESSAGE(fault.empty(), describe(search, setting) << ": " << fault);
    return fault.empty();
}

Search search_of(HostTensor video, const Build &build, unsigned int window)
{
    const size_t frames = video.num_images();
    Search search{std::move(video), PatchSearchInfo(build.patch, window), frames / 2};
    search.info.step = build.step;
    search.info.distance = build.distance;
    return search;
}

/** Values from 0 to @p top, whose distances every type computes exactly, and which tie often. */
HostTensor small_integers(const TensorShape &shape, const Build &build, size_t top, Random &random)
{
    return generate(shape, build.type, build.channels, [&] { return static_cast<double>(random.below(top + 1)); });
}

HostTensor random_flow(const Search &search, bool is_per_query, Random &random)
{
    const size_t frames = search.info.past_frames + 1 + search.info.future_frames;
    const TensorShape per_frame = random.one_in(2) ? TensorShape(frames) : TensorShape(1, 1, frames);
    const bool is_float = random.one_in(2);
    const auto draw = [&]() -> double
    {
        if (random.one_in(12))
        {
            return is_float ? random.pick({not_a_number, inf, -0x1p100, 40.5})
                            : random.pick({-0x1p31, 0x1p31 - 1, -40.0});
        }
        return is_float ? random.between(-24, 24) / 4.0 : random.between(-6, 6);
    };
    return generate(is_per_query ? TensorShape(search.columns(), search.rows(), frames) : per_frame,
                    is_float ? DataType::F32 : DataType::S32, 2, draw);
}

void vary_options(Search &search, bool has_flow_per_query, Random &random)
{
    PatchSearchInfo &info = search.info;
    search.frame = random.below(search.video.num_images());
    info.past_frames = random.between(0U, 3U);
    info.future_frames = random.between(0U, 2U);
    info.ties = random.pick({PatchTies::First, PatchTies::SmallestDisplacement});
    if (random.one_in(3))
    {
        const size_t x = random.below(search.video.width() - info.patch_width + 1);
        const size_t y = random.below(search.video.height() - info.patch_width + 1);
        info.region = ImageRegion{x, y, random.between<size_t>(info.patch_width, search.video.width() - x),
                                  random.between<size_t>(info.patch_width, search.video.height() - y)};
    }
    if (has_flow_per_query || random.one_in(3))
    {
        search.flow = random_flow(search, has_flow_per_query, random);
    }
    if (random.one_in(3))
    {
        // Some match lies exactly on the threshold.
        const std::vector<reference::Match> ranked = reference::ranked_candidates(search, 0, 0);
        const double distance = ranked[random.below(std::min<size_t>(ranked.size(), 6))].distance;
        info.max_distance = std::isnan(distance) ? 1 : distance;
    }
}

VideoSetting random_setting(Target target, const PatchSearchInfo &info, Random &random)
{
    VideoSetting setting{target};
    if (random.one_in(2))
    {
        setting.layout = {random.below(9), random.below(9), random.below(9), random.below(3), 0, random.one_in(4)};
    }
    if (random.one_in(4))
    {
        setting.ring = info.past_frames + 1 + info.future_frames + random.below(2);
    }
    return setting;
}

/** Searches of many sizes and options in both modes. Frames exceed the patch by up to @p most pixels. */
void check_build(const Build &build, size_t rounds, size_t most, std::optional<unsigned int> only_best = {})
{
    Random random(build.patch * 1000 + build.step * 100 + build.channels * 10 + static_cast<size_t>(build.type));
    for (size_t round = 0; round < rounds; ++round)
    {
        // Most frames end inside their first tile; some are barely larger than the patch; a few span many tiles.
        const bool is_large = round % 6 < 2;
        const size_t extra = round % 6 == 2 ? 1 : std::min<size_t>(most, 20);
        const TensorShape shape(build.patch + (is_large ? most : random.below(extra + 1)),
                                build.patch + (is_large ? most / 7 + 1 : random.below(extra + 1)),
                                random.between(1, 5));
        const bool has_ties = round % 4 >= 2 || round % 7 == 0;
        const Values kind = random.pick({Values::Typical, Values::Outliers, Values::NonFinite, Values::Edges});
        Search search = search_of(has_ties ? small_integers(shape, build, random.pick({0, 1, 3}), random)
                                           : random_tensor(shape, build.type, build.channels, random, kind),
                                  build, random.between(1U, is_large || most < 20 ? 5U : 12U));
        if (only_best.value_or(round % 2) != 0)
        {
            search.info.best = only_best.value_or(random.pick({1U, 2U, 5U, 8U, 32U}));
        }
        vary_options(search, build.has_flow_per_query, random);
        if (!check(search, random_setting(build.target, search.info, random),
                   has_ties || has_exact_distances(build.type) ? exact : rounded))
        {
            return;
        }
    }
}

void check_builds(const std::vector<Build> &builds, size_t rounds = 24, size_t most = 300)
{
    for (const Build &build : builds)
    {
        check_build(build, rounds, most);
    }
}

/** Devices without NVIDIA's instructions then run the kernel's portable twin. */
VideoSetting correlating(const Search &search, VideoSetting setting)
{
    const CLDeviceDescription &device = description_of(setting.target);
    setting.tuning = default_patch_search_tuning(device);
    setting.tuning->correlation.local_bytes = 8000;
    const PatchSearchProblem problem(TensorInfo(search.video.shape(), 1, DataType::U8), search.info);
    BOOST_TEST(search.info.window_width >= CorrelationSearch::least_window);
    BOOST_TEST(CorrelationShape::of(problem, device, *setting.tuning, problem.rows).has_value() ==
               device.int64_atomics);
    return setting;
}

void check_correlation(const Build &build, const std::vector<unsigned int> &windows, size_t rounds, Random &random,
                       const std::vector<unsigned int> &bests = {})
{
    for (size_t round = 0; round < rounds; ++round)
    {
        const TensorShape shape(build.patch + (round % 3 == 0 ? 140 : random.below(20)), build.patch + random.below(40),
                                random.between(2, 4));
        Search search = search_of(round % 4 >= 2 ? small_integers(shape, build, random.pick({0, 1}), random)
                                                 : random_tensor(shape, build.type, 1, random, Values::Edges),
                                  build, windows[round % windows.size()]);
        vary_options(search, false, random);
        if (!bests.empty())
        {
            search.info.best = bests[round % bests.size()];
            search.flow.reset();
        }
        VideoSetting setting = correlating(search, random_setting(build.target, search.info, random));
        if (round % 5 < 2)
        {
            // Several tiles down, and a launch for each.
            setting.tuning->correlation.each = {5, 0};
            setting.tuning->correlation.best = {5, 0};
            setting.tuning->launch_work = 100000;
            setting.tuning->list_bytes = 1;
        }
        if (!check(search, setting, exact))
        {
            return;
        }
    }
}

// The builds that the special cases share.
const Build shared_bytes{Target::DesktopGpu, DataType::U8, 1, 7};
const Build shared_floats{Target::GpuWithGroupsOf64, DataType::F32, 1, 5, 2};
const Build sliding_floats{Target::GpuWithGroupsOf64, DataType::F32, 1, 5};
const Build wide_floats{Target::GpuWithGroupsOf64, DataType::F32, 1, 16};
const Build mobile_floats{Target::MobileGpu, DataType::F32, 3, 4, 3, l1};
const Build mobile_bytes{Target::GpuWithDotProduct, DataType::U8, 1, 7};
const Build cpu_bytes{Target::Cpu, DataType::U8, 1, 7};
const Build shared_doubles{Target::GpuWithGroupsOf64, DataType::F64, 1, 5};
const Build mobile_doubles{Target::MobileGpu, DataType::F64, 2, 3, 2, l1};

/** With @p level added and then times 2^power, @p plain must have the same matches. Values below 0 become @p no_data,
 * and their patches are not compared unless they have a match at a distance that it takes no part in. */
void check_rescaled(const Search &plain, const Build &build, double level, int power, double no_data = 0)
{
    BOOST_TEST_INFO_SCOPE(describe(plain, {build.target}) << ", level " << level << ", power " << power);
    Search moved = plain;
    for (double &value : moved.video)
    {
        value = value < 0 ? no_data : std::ldexp(level + value, power);
    }
    const int distance_power = (build.distance == l1 ? 1 : 2) * power;
    if (plain.info.max_distance)
    {
        moved.info.max_distance = std::ldexp(*plain.info.max_distance, distance_power);
    }
    const SearchResult expected = run_search(plain, {build.target});
    BOOST_TEST(find_fault(plain, expected, no_data == 0 ? exact : rounded) == "");
    const SearchResult actual = run_search(moved, {build.target});
    size_t compared = 0;
    size_t wrong = 0;
    for (size_t i = 0; i < expected.distances.size(); ++i)
    {
        if (expected.distances[i] < 1e6 || no_data == 0)
        {
            const double distance = std::ldexp(expected.distances[i], distance_power);
            const double held = build.type == DataType::F64 ? distance : static_cast<float>(distance);
            wrong += actual.indices[i] != expected.indices[i] || actual.distances[i] != held ? 1 : 0;
            ++compared;
        }
    }
    BOOST_TEST(compared > expected.distances.size() / 2);
    BOOST_TEST(wrong == 0U);
}

void check_any_level_and_scale(const Build &build)
{
    Random random(16);
    const bool is_double = build.type == DataType::F64;
    const int least = limits_of(build.type).unit_exponent();
    const int most = limits_of(build.type).max_exponent;
    Search search = search_of(small_integers(TensorShape(24, 17, 3), build, 99, random), build, 5);
    // Values on both sides of a power of two, in the last bits of the type.
    const double level = (is_double ? 0x1p52 : 0x1p23) - 50;
    for (const int power : {0, -83, least, most - limits_of(build.type).fraction_bits})
    {
        check_rescaled(search, build, 0, power);
        check_rescaled(search, build, -level - 100, power);
        search.info.best = search.info.best ? std::nullopt : std::optional(4U);
    }

    Search limited = search;
    limited.info.max_distance = reference::ranked_candidates(search, 2, 2).at(1).distance;
    check_rescaled(limited, build, level, -120);
    check_rescaled(limited, build, 0, 100);

    Search holed = search;
    for (size_t frame = 0; frame < 3; ++frame)
    {
        std::fill_n(&holed.video.at(0, 0, frame), 2 * 24 * build.channels, -1e7);
    }
    holed.video.at(12, 9, 1) = -1e7;
    check_rescaled(holed, build, 0, 0, limits_of(build.type).lowest);
    check_rescaled(holed, build, 0, least + 30, limits_of(build.type).lowest);
    check_rescaled(holed, build, 0, least + 30, -9999);
    check_rescaled(holed, build, level, 70, 0x1p-126);

    // A few dots on black, and then frames that are each flat.
    for (size_t i = 0; i < search.video.size(); ++i)
    {
        search.video[i] = i % 151 == 0 ? search.video[i] : 0;
    }
    check_rescaled(search, build, 0, -100);
    for (size_t i = 0; i < search.video.size(); ++i)
    {
        search.video[i] = std::vector{1, 5, 7}.at(3 * i / search.video.size());
    }
    search.info.best = 4;
    check_rescaled(search, build, 0, 100);
}
} // namespace

BOOST_AUTO_TEST_SUITE(PatchSearch)

BOOST_AUTO_TEST_CASE(SharedTiles)
{
    check_builds({shared_bytes, shared_floats, {Target::GpuWithGroupsOf64, DataType::S16, 2, 4, 4}});
    check_build({Target::GpuWithGroupsOf64, DataType::S8, 3, 18, 9, l1}, 12, 300, 0);
}

BOOST_AUTO_TEST_CASE(CandidatesThatShareTheirLoads)
{
    check_build(sliding_floats, 36, 300, 0);
    check_build({Target::DesktopGpu, DataType::U32, 1, 41, 1, l1}, 8, 150, 0);
}

BOOST_AUTO_TEST_CASE(TheBestOfAllFramesFromSharedLoads)
{
    for (const unsigned int best : {2U, 8U, 32U})
    {
        check_build(wide_floats, 12, 150, best);
    }
    check_build({Target::DesktopGpu, DataType::S32, 1, 17, 1, l1}, 8, 150, 5);
}

BOOST_AUTO_TEST_CASE(WindowsOfNothingButNaNBreakTiesByRule)
{
    Random random(14);
    for (size_t round = 0; round < 12; ++round)
    {
        const HostTensor video(TensorShape(14, 11, 3), DataType::F32, 1, not_a_number);
        Search search = search_of(video, sliding_floats, random.between(1U, 12U));
        vary_options(search, false, random);
        search.info.max_distance.reset();
        check(search, {sliding_floats.target}, exact);

        search = search_of(HostTensor(TensorShape(25, 22, 3), DataType::F32, 1, not_a_number), wide_floats,
                           random.between(1U, 12U));
        search.info.best = 4;
        vary_options(search, false, random);
        search.info.max_distance.reset();
        check(search, {wide_floats.target}, exact);
    }
}

BOOST_AUTO_TEST_CASE(TilesOfOneWorkItem)
{
    check_builds({cpu_bytes,
                  {Target::Cpu, DataType::F16, 4, 3, 3},
                  {Target::MobileGpu, DataType::U16, 1, 6, 2, l1},
                  {Target::MobileGpu, DataType::S32, 1, 1}});
}

BOOST_AUTO_TEST_CASE(RowsOfQueriesInRegisters)
{
    // Rows of 4, 2 and 1 queries; lines with and without a loop; last words with 1, 2 and 4 rows.
    check_builds({mobile_bytes,
                  {Target::GpuWithDotProduct, DataType::S8, 3, 6, 2, l1},
                  {Target::MobileGpu, DataType::F32, 1, 25}},
                 12, 70);
    check_build({Target::GpuWithDotProduct, DataType::U8, 1, 12, 4}, 8, 70, 16);
    check_build({Target::GpuWithDotProduct, DataType::U8, 1, 38, 3, PatchDistance::L2Squared, true}, 6, 30, 0);
}

BOOST_AUTO_TEST_CASE(KeysOfTheGreatestDistancesDoNotOverflow)
{
    // A patch of 16 leaves room for 258 candidates, which three frames need 243 of, and two frames 288.
    for (const auto &[frames, window] : {std::pair(3U, 9U), std::pair(2U, 12U)})
    {
        const Build build{Target::GpuWithDotProduct, DataType::U8, 1, 16, 4};
        Search search = search_of(HostTensor(TensorShape(17, 16, frames), build.type, 1, 255), build, window);
        std::fill_n(&search.video.at(0, 0, search.frame), 17 * 16, 0);
        search.info.ties = PatchTies::SmallestDisplacement;
        search.info.best = 16;
        check(search, {build.target}, exact);
    }
}

BOOST_AUTO_TEST_CASE(GreyBytesByCorrelation)
{
    Random random(11);
    check_correlation({Target::DesktopGpu, DataType::U8, 1, 7}, {7, 14, 127}, 18, random);
    check_correlation({Target::DesktopGpu, DataType::S8, 1, 26}, {11}, 6, random);
    check_correlation({Target::DesktopGpu, DataType::U8, 1, 41}, {9, 33}, 8, random);
}

BOOST_AUTO_TEST_CASE(TheBestOfAllFramesByCorrelation)
{
    // Windows that runs of 3 do not divide repeat candidates, within a batch and across two.
    Random random(13);
    check_correlation({Target::DesktopGpu, DataType::U8, 1, 7}, {7, 14}, 20, random, {8, 2, 32, 1, 11});
    check_correlation({Target::DesktopGpu, DataType::S8, 1, 41}, {9}, 6, random, {3, 32});
}

BOOST_AUTO_TEST_CASE(TinyCorrelation, *label("oclgrind"))
{
    Random random(12);
    const Build build{Target::DesktopGpu, DataType::U8, 1, 2};
    Search search = search_of(small_integers(TensorShape(6, 4, 2), build, 9, random), build, 7);
    check(search, correlating(search, {build.target}), exact);
    search.info.best = 3;
    check(search, correlating(search, {build.target}), exact);
}

BOOST_AUTO_TEST_CASE(CorrelationOfExtremesCannotOverflow)
{
    // The widest patch for each length of run, and for correlation at all.
    for (const unsigned int patch : datasets::is_full_run() ? std::vector{1U, 23U, 28U, 46U} : std::vector{41U})
    {
        for (const auto &[own, other] : {std::pair(0, 255), {255, 0}, {0, 0}, {255, 255}})
        {
            const Build build{Target::DesktopGpu, DataType::U8, 1, patch};
            Search search = search_of(HostTensor(TensorShape(patch + 8, patch + 8, 2), build.type, 1, own), build, 9);
            std::fill_n(search.video.begin(), search.video.size() / 2, other);
            check(search, correlating(search, {build.target}), exact);
        }
    }
}

BOOST_AUTO_TEST_CASE(QueriesThatShareNothing)
{
    check_builds({{Target::DesktopGpu, DataType::U8, 1, 5, 1, PatchDistance::L2Squared, true},
                  {Target::DesktopGpu, DataType::U8, 1, 5, 11}});
}

BOOST_AUTO_TEST_CASE(CommonChoices, *label("portable"))
{
    check_build(mobile_floats, 12, 70);
    check_build({Target::MobileGpu, DataType::U8, 1, 5, 4}, 12, 70);
}

// Oclgrind's compiler announces Arm's dot product, which it cannot run, so the portable twin stands in.
BOOST_AUTO_TEST_CASE(TinyRowsOfPackedBytes, *label("oclgrind"))
{
    Random random(18);
    for (const auto &[step, best] : {std::pair(1U, 2U), std::pair(1U, 4U), std::pair(1U, 9U), std::pair(4U, 4U)})
    {
        const Build build{Target::GpuWithGroupsOf7, DataType::U8, 1, 5, step};
        VideoSetting setting{build.target};
        setting.tuning = default_patch_search_tuning(description_of(build.target));
        setting.tuning->lanes.packs_bytes = true;
        Search search = search_of(small_integers(TensorShape(10, 6, 2), build, 9, random), build, 4);
        search.info.best = best;
        check(search, setting, exact);
    }
}

BOOST_AUTO_TEST_CASE(TinyFrames, *label("oclgrind"))
{
    check_build({Target::GpuWithGroupsOf7, DataType::U8, 1, 5, 4}, 4, 7);
    check_build({Target::GpuWithGroupsOf7, DataType::F32, 1, 4}, 2, 7);

    // Groups of 32 and tiles of 4 rows are as much as a simulator has time for.
    Random random(1);
    const Build build{Target::GpuWithGroupsOf64, DataType::U8, 1, 3};
    VideoSetting setting{build.target};
    setting.tuning = default_patch_search_tuning(description_of(build.target));
    setting.tuning->tiles.narrow_group = 32;
    setting.tuning->tiles.height = 4;
    setting.tuning->tiles.queue = 4;
    Search search = search_of(small_integers(TensorShape(7, 5, 2), build, 9, random), build, 2);
    search.info.best = 3;
    check(search, setting, exact);
    search.info.best.reset();
    check(search, setting, exact);
    search.video = small_integers(search.video.shape(), sliding_floats, 9, random);
    check(search, setting, exact);
    search.info.best = 3;
    check(search, setting, exact);
    search.video = generate(search.video.shape(), DataType::F64, 1, [&] { return std::ldexp(random.below(9), -200); });
    check(search, setting, exact);
}

BOOST_TEST_DECORATOR(*boost::unit_test::precondition([](auto) { return datasets::is_full_run(); }))
BOOST_DATA_TEST_CASE(EveryPairOfBuildOptions, boost::unit_test::data::xrange(datasets::num_parts), part)
{
    const std::vector<Target> targets{Target::Cpu, Target::DesktopGpu, Target::MobileGpu, Target::GpuWithDotProduct,
                                      Target::GpuWithGroupsOf64};
    const std::vector<DataType> types{DataType::U8,  DataType::S8,  DataType::U16, DataType::S16, DataType::U32,
                                      DataType::S32, DataType::F16, DataType::F32, DataType::F64};
    const std::vector<unsigned int> patches{1, 2, 7, 16, 41, 63};
    const std::vector<unsigned int> steps{1, 2, 3, 8, 13};
    for (const datasets::Combination &c : datasets::part_of(
             datasets::pairwise({targets.size(), types.size(), 4, patches.size(), steps.size(), 2}, 1), part))
    {
        check_build({targets[c[0]], types[c[1]], c[2] + 1, patches[c[3]], steps[c[4]],
                     c[5] == 0 ? PatchDistance::L2Squared : l1},
                    6, 270);
    }
}

BOOST_AUTO_TEST_CASE(WidePatchAndWindowFit32KiB)
{
    Random random(2);
    for (const Target target : {Target::DesktopGpu, Target::GpuWithDotProduct})
    {
        const Build build{target, DataType::U8, 1, 41};
        const Search search = search_of(random_tensor(TensorShape(96, 96, 3), build.type, 1, random), build, 41);
        check(search, {target, {}, {}, {}}, exact);
    }
}

BOOST_AUTO_TEST_CASE(WidestWindow)
{
    Random random(3);
    for (const Build &build : {shared_bytes, cpu_bytes})
    {
        Search search = search_of(small_integers(TensorShape(140, 135, 2), build, 1, random), build, 127);
        search.info.region = ImageRegion{63, 63, 9, 8};
        search.info.ties = PatchTies::SmallestDisplacement;
        check(search, {build.target}, exact);
    }
}

// One row of this window takes more iterations than rusticl allows a work-item.
BOOST_AUTO_TEST_CASE(WidestPatchInWidestWindow, *label("portable"))
{
    Random random(19);
    const Build build{Target::MobileGpu, DataType::U8, 4, 63};
    Search search = search_of(small_integers(TensorShape(192, 63, 2), build, 3, random), build, 127);
    search.info.region = ImageRegion{63, 0, 64, 63};
    search.info.best = 32;
    check(search, {build.target}, exact);
}

BOOST_AUTO_TEST_CASE(MoreRowsThanOneLaunchMayHave)
{
    Random random(9);
    const Build &build = native_target() == Target::Cpu ? cpu_bytes : shared_bytes;
    Search search = search_of(random_tensor(TensorShape(8, 66000, 2), build.type, 1, random), build, 3);
    search.info.region = ImageRegion{0, 65520, 8, 480};
    check(search, {build.target}, exact);
}

BOOST_AUTO_TEST_CASE(BenchmarkWorkloads,
                     *boost::unit_test::precondition([](auto) { return description_of(native_target()).is_gpu; }))
{
    // Enough work-groups to fill a large GPU, where a missing barrier would show.
    Random random(10);
    for (const DataType type : {DataType::U8, DataType::F32})
    {
        for (const auto &[patch, window] : {std::pair(7U, 21U), std::pair(41U, 41U)})
        {
            const Build build{native_target(), type, 1, patch};
            Search search = search_of(small_integers(TensorShape(640, 270, 3), build, 99, random), build, window);
            check(search, {}, exact);
            search.info.best = 8;
            check(search, {}, exact);
        }
    }
}

BOOST_AUTO_TEST_CASE(GreatestDistances)
{
    for (const Build &build :
         {Build{Target::Cpu, DataType::U8, 4, 63, 64}, Build{Target::Cpu, DataType::U16, 4, 63, 64}})
    {
        const double top = limits_of(build.type).highest;
        Search search = search_of(HostTensor(TensorShape(63, 63, 2), build.type, 4), build, 1);
        std::fill_n(search.video.begin(), search.video.size() / 2, top);
        BOOST_TEST(run_search(search, {build.target}).distances[0] == 63 * 63 * 4 * top * top);
    }
}

BOOST_AUTO_TEST_CASE(FlatVideoBreaksTiesByRule)
{
    for (const Build &build : {shared_bytes, wide_floats, cpu_bytes})
    {
        Search search = search_of(HostTensor(TensorShape(30, 30, 3), build.type, 1, 9), build, 6);
        const auto matches_at_5_5 = [&]
        {
            const HostTensor positions = run_search(search, {build.target}).positions;
            return std::vector<double>(&positions.at(0, 5, 5), &positions.at(0, 5, 5) + 9);
        };
        BOOST_TEST(matches_at_5_5() == std::vector<double>({0, 2, 2, 1, 5, 5, 2, 2, 2}));
        search.info.best = 3;
        BOOST_TEST(matches_at_5_5() == std::vector<double>({1, 5, 5, 0, 2, 2, 0, 2, 3}));
        search.info.ties = PatchTies::SmallestDisplacement;
        BOOST_TEST(matches_at_5_5() == std::vector<double>({1, 5, 5, 0, 5, 5, 2, 5, 5}));
    }
}

BOOST_AUTO_TEST_CASE(BadValuesSpoilOnlyTheirOwnPatches)
{
    Random random(4);
    for (const Build &build : {shared_floats, sliding_floats, wide_floats, mobile_floats})
    {
        // Tiny differences beside huge values would vanish from any sum that subtracts.
        const auto draw = [&]
        {
            return random.one_in(300) ? random.pick({not_a_number, -not_a_number, inf, 0x1p60, -0x1p127})
                                      : random_float(DataType::F32, -20, random);
        };
        Search search = search_of(generate(TensorShape(70, 40, 3), build.type, build.channels, draw), build, 5);
        check(search, {build.target}, rounded);
        search.info.best = 30;
        check(search, {build.target}, rounded);
    }
}

BOOST_AUTO_TEST_CASE(Doubles)
{
    check_builds({shared_doubles, mobile_doubles}, 12, 70);
}

BOOST_AUTO_TEST_CASE(AnyLevelAndScaleInSharedTiles)
{
    check_any_level_and_scale(sliding_floats);
    check_any_level_and_scale(shared_doubles);
}

BOOST_AUTO_TEST_CASE(AnyLevelAndScale, *label("portable"))
{
    check_any_level_and_scale(mobile_floats);
    check_any_level_and_scale(mobile_doubles);
}

BOOST_AUTO_TEST_CASE(FaintTailsDoNotSetTheScale)
{
    Random random(17);
    const Build &build = shared_doubles;
    Search search = search_of(HostTensor(TensorShape(140, 9, 2), build.type), build, 3);
    search.info.region = ImageRegion{0, 0, 8, 9};
    for (const int power : {0, -200, 100})
    {
        for (size_t i = 0; i < search.video.size(); ++i)
        {
            search.video[i] = std::ldexp(1 + random.below(99), power - 4 * static_cast<int>(i % 140));
        }
        check(search, {build.target}, {rounded.relative, 0});
    }
}

BOOST_AUTO_TEST_CASE(OrdinaryDifferencesCountBetweenTinyAndHugeOnes)
{
    Random random(20);
    for (const Build &build : {sliding_floats, shared_doubles})
    {
        // Every column holds all three, and the patches of the region only the ordinary ones.
        Search search = search_of(small_integers(TensorShape(40, 7, 2), build, 99, random), build, 1);
        search.info.region = ImageRegion{0, 0, 40, 5};
        for (size_t i = 0; i < search.video.size(); ++i)
        {
            const size_t row = i / 40 % 7;
            search.video[i] = std::ldexp(1 + search.video[i], row < 5 ? 0 : (row == 5 ? -125 : 115));
        }
        check(search, {build.target}, rounded);
    }
}

BOOST_AUTO_TEST_CASE(ShortLaunchesAndBandsChangeNothing)
{
    Random random(5);
    for (const Build &build : {shared_bytes, shared_floats, sliding_floats, wide_floats, cpu_bytes, mobile_bytes})
    {
        VideoSetting setting{build.target};
        setting.tuning = default_patch_search_tuning(description_of(build.target));
        setting.tuning->launch_work = 100000;
        setting.tuning->item_loops = build.target == mobile_bytes.target ? 100 : 500;
        setting.tuning->list_bytes = 1;
        Search search = search_of(small_integers(TensorShape(140, 45, 3), build, 1, random), build, 7);
        check(search, setting, exact);
        search.info.best = 6;
        check(search, setting, exact);
    }
}

BOOST_AUTO_TEST_CASE(BoundsFromSomeCandidatesAndAFullQueueChangeNothing)
{
    Random random(15);
    for (const Build &build : {sliding_floats, wide_floats})
    {
        VideoSetting setting{build.target};
        setting.tuning = default_patch_search_tuning(description_of(build.target));
        setting.tuning->tiles.subsampling = 3;
        setting.tuning->tiles.per_match = 1;
        setting.tuning->tiles.queue = 16;
        for (const size_t top : {1, 99})
        {
            Search search = search_of(small_integers(TensorShape(80, 40, 3), build, top, random), build, 9);
            search.info.best = 6;
            check(search, setting, exact);
        }
    }
}

BOOST_AUTO_TEST_CASE(QueriesWithTooManyHitsAreSearchedAgain)
{
    Random random(6);
    for (const Build &build : {shared_bytes, shared_floats, wide_floats})
    {
        VideoSetting setting{build.target};
        setting.tuning = default_patch_search_tuning(description_of(build.target));
        setting.tuning->tiles.room_percent = 15;
        Search search = search_of(small_integers(TensorShape(30, 20, 3), build, 2, random), build, 7);
        search.info.best = 8;
        search.flow = random_flow(search, false, random);
        check(search, setting, exact);
    }
}

// Without cl_khr_fp16 the option must change nothing.
BOOST_AUTO_TEST_CASE(HalfPrecisionIsNearAndCannotOverflow)
{
    Random random(7);
    std::vector<Build> builds{mobile_floats, cpu_bytes, shared_floats};
    if (description_of(native_target()).fp16)
    {
        builds.insert(builds.end(), {mobile_bytes,
                                     {Target::MobileGpu, DataType::U16, 4, 63, 8},
                                     {Target::Cpu, DataType::U16, 4, 63, 8},
                                     {Target::Cpu, DataType::S32, 1, 1, 1, l1}});
    }
    for (const Build &build : builds)
    {
        for (const bool is_extreme : {false, true})
        {
            const bool is_float = is_data_type_float(build.type);
            const double lowest = is_float ? (is_extreme ? -0x1p50 : 1000) : limits_of(build.type).lowest;
            const double span = (is_float ? (is_extreme ? 0x1p50 : 1001) : limits_of(build.type).highest) - lowest;
            const auto draw = [&]
            {
                const double value =
                    span * static_cast<double>(is_extreme ? random.below(2) * 64 : random.below(65)) / 64;
                return lowest + (is_float ? value : std::floor(value));
            };
            const TensorShape shape(build.patch + 17, build.patch + 9, 3);
            Search search = search_of(generate(shape, build.type, build.channels, draw), build, 5);
            search.info.half_precision = true;
            search.info.best = is_extreme ? std::optional(4U) : std::nullopt;
            const double least_step = build.distance == l1 ? span / 1000 : span * span / 1e6;
            check(search, {build.target},
                  description_of(build.target).fp16 ? DistanceTolerance{0.03, least_step} : rounded);
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(PatchGather)

namespace
{
void check_gathers(const std::vector<DataType> &types, size_t rounds)
{
    Random random(8);
    for (size_t round = 0; round < rounds * types.size(); ++round)
    {
        const DataType type = types[round % types.size()];
        const TensorShape shape(random.between(6, 12), random.between(6, 9), 3);
        const Search search{random_tensor(shape, type, random.pick({1, 3, 7}), random, Values::AnyFinite),
                            PatchSearchInfo(random.between(4U, 6U))};
        PatchGatherInfo info(search.info, random.pick({1U, 2U, 5U, 8U}));
        info.layout = random.pick({FeatureLayout::NHWC, FeatureLayout::NCHW});
        info.fill_value = random.pick({0.0, limits_of(type).lowest, is_data_type_float(type) ? 0.25 : 100});

        // Positions are the caller's to edit, so they may be anything.
        const auto draw = [&]
        {
            return random.one_in(20) ? random.pick({-0x1p31, 0x1p31 - 1}) : random.between(-1, 4);
        };
        const HostTensor positions = generate(TensorShape(3, search.columns(), search.rows()), DataType::S32, 3, draw);
        const HostTensor actual =
            run_gather(search.video, positions, info, random_setting(native_target(), search.info, random));
        const HostTensor expected = reference::gather_patches(search.video, positions, info);
        BOOST_REQUIRE(actual.shape() == expected.shape());
        BOOST_REQUIRE_MESSAGE(std::equal(actual.begin(), actual.end(), expected.begin()), "round " << round);
    }
}
} // namespace

BOOST_AUTO_TEST_CASE(EverySizeOfElement)
{
    check_gathers({DataType::S8, DataType::F32, DataType::F64}, 12);
}

BOOST_AUTO_TEST_CASE(HalfFloats, *label("portable"))
{
    check_gathers({DataType::F16}, 12);
}

BOOST_AUTO_TEST_CASE(TinyFrames, *label("oclgrind"))
{
    check_gathers({DataType::F32}, 1);
}

BOOST_AUTO_TEST_CASE(CentrePixels)
{
    const HostTensor video = tiled(TensorShape(4, 4), DataType::S8, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13});
    PatchSearchInfo search(4);
    search.best = 2;
    HostTensor positions(TensorShape(2), DataType::S32, 3);
    std::fill_n(&positions.at(1, 0), 3, -1);
    const HostTensor features = run_gather(video, positions, PatchGatherInfo(search), {});
    BOOST_TEST(std::vector<double>(features.begin(), features.end()) == std::vector<double>({5, 0}));
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test

#include "tests/datasets/TypeDatasets.h"
#include "tests/datasets/VariantDatasets.h"
#include "tests/validation/fixtures/StatisticsFixture.h"
#include "tests/validation/Validation.h"

#include <numeric>

// The reference allows roots either of two doubles. These tests demand the same one every time.

namespace arm_compute::test
{
namespace
{
std::vector<Variant> invariance_variants()
{
    std::vector<Variant> variants{{Target::DesktopGpu, DataType::F32},
                                  {Target::Cpu, DataType::F64},
                                  {Target::DesktopGpu, DataType::S16, 4, Masked | Difference}};
    if (datasets::is_full_run())
    {
        for (const DataType type : datasets::all_types())
        {
            variants.push_back({Target::DesktopGpu, type, 2, Masked});
        }
    }
    return variants;
}

/** Calls `test(target, problem, random)` with a random batch of each variant and kind of values. */
template <typename Test>
void for_each_problem(const Test &test)
{
    for (const Variant &variant : invariance_variants())
    {
        uint64_t seed = seed_of(variant);
        for (int round = 0; round < (datasets::is_full_run() ? 10 : 2); ++round)
        {
            for (const Values kind : all_kinds_of_values())
            {
                Random random(++seed);
                const TensorShape shape{random.between(1, 150), random.between(1, 30), random.between(1, 3)};
                Problem problem = random_problem(variant, shape, random, kind);
                problem.info.region.reset();
                BOOST_TEST_INFO_SCOPE(name_of(variant.target) << ", seed " << seed << ", " << describe(problem));
                test(variant.target, problem, random);
            }
        }
    }
}

std::string with_locations(const ChannelStatistics &statistics)
{
    return fingerprint(statistics) + " " + text_of(statistics.min_location()) + text_of(statistics.max_location());
}

std::string with_locations(const StatisticsResult &result)
{
    std::string text;
    for (size_t image = 0; image < result.num_images(); ++image)
    {
        for (size_t channel = 0; channel < result.num_channels(); ++channel)
        {
            text += with_locations(result.image(image)[channel]) + "\n";
        }
    }
    return text;
}

/** Disjoint rectangles, some of them empty, that cover @p image. */
std::vector<ImageRegion> random_partition(const HostTensor &image, Random &random)
{
    std::vector<ImageRegion> parts{{0, 0, image.width(), image.height()}};
    for (int cut = 0; cut < 6; ++cut)
    {
        ImageRegion &first = parts[random.below(parts.size())];
        ImageRegion second = first;
        if (random.one_in(2))
        {
            first.width = random.below(first.width + 1);
            second.x += first.width;
            second.width -= first.width;
        }
        else
        {
            first.height = random.below(first.height + 1);
            second.y += first.height;
            second.height -= first.height;
        }
        parts.push_back(second);
    }
    return parts;
}

ChannelStatistics merge_in_any_order(std::vector<ChannelStatistics> parts, Random &random)
{
    random.shuffle(parts);
    while (parts.size() > 1)
    {
        const ChannelStatistics last = parts.back();
        parts.pop_back();
        parts[random.below(parts.size())].merge(last);
    }
    return parts.front();
}

/** The tensor whose pixel `i` is @p tensor's pixel `order[i]`. A shared mask is repeated for each image. */
HostTensor reordered(const HostTensor &tensor, const TensorShape &shape, const std::vector<size_t> &order)
{
    const size_t channels = tensor.num_channels();
    HostTensor result(shape, tensor.data_type(), channels);
    for (size_t i = 0; i < result.size(); ++i)
    {
        result[i] = tensor[(order[i / channels] * channels + i % channels) % tensor.size()];
    }
    return result;
}

Problem reordered(Problem problem, const TensorShape &shape, const std::vector<size_t> &order)
{
    problem.input = reordered(problem.input, shape, order);
    if (problem.second)
    {
        problem.second = reordered(*problem.second, shape, order);
    }
    if (problem.mask)
    {
        problem.mask = reordered(*problem.mask, shape, order);
    }
    return problem;
}

/** Each tuning agrees with the reference, and to the last bit with the default one. */
void validate_tunings(const Variant &variant, const std::vector<TensorShape> &shapes,
                      const std::vector<StatisticsTuning> &tunings)
{
    uint64_t seed = seed_of(variant);
    for (const TensorShape &shape : shapes)
    {
        for (const Values kind : {Values::Few, Values::Outliers})
        {
            Random random(++seed);
            const Problem problem = random_problem(variant, shape, random, kind);
            const reference::BatchStatistics expected = reference::statistics(problem.operands(), problem.info);
            const std::string usual = with_locations(compute(variant.target, problem));
            for (const StatisticsTuning &tuning : tunings)
            {
                BOOST_TEST_INFO_SCOPE(name_of(variant.target)
                                      << ", seed " << seed << ", " << describe(problem) << ", tuning {"
                                      << tuning.gpu_shape << ", " << tuning.group_size << ", " << tuning.block_bytes
                                      << ", " << tuning.groups_per_unit << ", " << tuning.min_blocks_per_item << ", "
                                      << tuning.max_blocks_per_item << ", " << tuning.local_bytes << ", "
                                      << tuning.launch_pixels << "}");
                const StatisticsResult result = compute(variant.target, problem, tuning);
                if (!validate(result, expected))
                {
                    return;
                }
                BOOST_TEST(with_locations(result) == usual);
            }
        }
    }
}

/** The default tuning with launches of each size, in few groups and in many. None needs another build. */
std::vector<StatisticsTuning> short_launches(Target target, const std::vector<uint64_t> &launch_sizes)
{
    std::vector<StatisticsTuning> tunings;
    for (const uint64_t pixels : launch_sizes)
    {
        StatisticsTuning tuning = tuning_of(target);
        tuning.launch_pixels = pixels;
        tunings.push_back(tuning);
        tuning.groups_per_unit = 50;
        tuning.min_blocks_per_item = 1;
        tunings.push_back(tuning);
    }
    return tunings;
}
} // namespace

BOOST_AUTO_TEST_SUITE(Invariance)

BOOST_AUTO_TEST_CASE(AnySplitIntoRegionsAndImages)
{
    for_each_problem(
        [](Target target, Problem problem, Random &random)
        {
            const StatisticsResult whole = compute(target, problem);
            const size_t channel = random.below(whole.num_channels());
            std::vector<ChannelStatistics> parts{ChannelStatistics()};
            for (const ImageRegion &region : random_partition(problem.input, random))
            {
                problem.info.region = region;
                const StatisticsResult part = compute(target, problem);
                for (size_t image = 0; image < part.num_images(); ++image)
                {
                    parts.push_back(part.image(image)[channel]);
                }
            }
            BOOST_TEST(with_locations(merge_in_any_order(parts, random)) == with_locations(whole[channel]));
        });
}

BOOST_AUTO_TEST_CASE(AnySplitIntoTensorsOfTheirOwn)
{
    for_each_problem(
        [](Target target, const Problem &problem, Random &random)
        {
            const HostTensor &input = problem.input;
            std::vector<ChannelStatistics> parts;
            for (size_t image = 0; image < input.num_images(); ++image)
            {
                for (const ImageRegion &region : random_partition(input, random))
                {
                    std::vector<size_t> pixels(region.width * region.height);
                    for (size_t i = 0; i < pixels.size(); ++i)
                    {
                        const size_t row = image * input.height() + region.y + i / region.width;
                        pixels[i] = row * input.width() + region.x + i % region.width;
                    }
                    const Problem part = reordered(problem, TensorShape(region.width, region.height), pixels);
                    parts.push_back(compute(target, part)
                                        .pooled()
                                        .shifted(static_cast<int64_t>(region.x), static_cast<int64_t>(region.y),
                                                 static_cast<int64_t>(image)));
                }
            }
            BOOST_TEST(with_locations(merge_in_any_order(parts, random)) ==
                       with_locations(compute(target, problem).pooled()));
        });
}

BOOST_AUTO_TEST_CASE(AnyPermutationAndShape)
{
    for_each_problem(
        [](Target target, const Problem &problem, Random &random)
        {
            const TensorShape &shape = problem.input.shape();
            std::vector<size_t> order(shape.total_size());
            std::iota(order.begin(), order.end(), size_t{0});
            random.shuffle(order);
            const Problem permuted = reordered(problem, TensorShape(shape[1] * shape[2], shape[0]), order);
            BOOST_TEST(fingerprint(compute(target, permuted)[0]) == fingerprint(compute(target, problem)[0]));
        });
}

BOOST_AUTO_TEST_CASE(AnyDevice)
{
    for (const Target target : datasets::all_targets())
    {
        validate_variant({target, DataType::F32}, {{3001, 11}, {45, 7, 3, 2}});
    }
    for (const Values kind : all_kinds_of_values())
    {
        Random random(static_cast<uint64_t>(kind));
        const Problem problem(random_tensor(TensorShape(517, 63, 2), DataType::F32, 1, random, kind));
        const std::string native = with_locations(compute(native_target(), problem));
        for (const Target target : datasets::all_targets())
        {
            BOOST_TEST_INFO_SCOPE(name_of(target) << ", seed " << static_cast<int>(kind));
            BOOST_TEST(with_locations(compute(target, problem)) == native);
        }
    }
}

BOOST_AUTO_TEST_CASE(AnyDeviceWithTheLargestTotals)
{
    const std::vector<Target> targets =
        datasets::is_full_run() ? datasets::all_targets() : std::vector<Target>{Target::GpuWithGroupsOf7};
    for (const Target target : targets)
    {
        validate_variant({target, DataType::F64, 4, Masked | Difference}, {{301, 5, 2}});
    }
}

// Unoptimised, a group of 4096 overflows the stack of PoCL's threads.
BOOST_AUTO_TEST_CASE(AnyTuning, *label("optimised"))
{
    std::vector<StatisticsTuning> tunings{{true, 33, 16, 3, 2, 3, 0, 1U << 20},
                                          {true, 4096, 256, 1, 100, 1000, 1U << 20, 1U << 20}};
    if (datasets::is_full_run())
    {
        tunings.insert(tunings.end(), {{true, 128, 32, 64, 1, 1, 4096, 5000}, {true, 0, 0, 0, 0, 0, 0, 5000}});
    }
    for (const Variant &variant : invariance_variants())
    {
        if (variant.target == Target::DesktopGpu)
        {
            validate_tunings(variant, {{1201, 23}, {45, 7, 3, 2}}, tunings);
        }
    }
}

// Launches end inside a row, after some rows and after some images.
BOOST_AUTO_TEST_CASE(AnyNumberOfLaunches)
{
    std::vector<Variant> variants = invariance_variants();
    variants.insert(variants.end(),
                    {{Target::GpuWithoutAtomics, DataType::F32}, {Target::CpuWithoutAtomics, DataType::F32}});
    for (const Variant &variant : variants)
    {
        validate_tunings(variant, {{5003, 2}, {70, 90}, {33, 5, 7, 3}, {300, 9, 2, 2}},
                         short_launches(variant.target, {100, 1000, 4096, 1U << 20}));
    }
}

BOOST_AUTO_TEST_CASE(SeveralLaunchesOfATinyBatch, *label("portable") * label("oclgrind"))
{
    const Variant variant{Target::GpuWithoutAtomics, DataType::U16, 1, Ignoring | Ranged};
    validate_tunings(variant, {{150, 2, 2}}, short_launches(variant.target, {100}));
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test

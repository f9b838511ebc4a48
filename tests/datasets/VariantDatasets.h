#pragma once

#include "tests/datasets/Pairwise.h"
#include "tests/datasets/TestLevel.h"
#include "tests/validation/fixtures/Problem.h"

#include <vector>

namespace arm_compute::test::datasets
{
constexpr Statistic moments = Statistic::Mean | Statistic::StdDev;

/** One target for each launch shape; in a full run, for each way of summing too. */
inline std::vector<Target> launch_shapes()
{
    if (is_full_run())
    {
        return {Target::Cpu, Target::DesktopGpu, Target::CpuWithoutAtomics, Target::GpuWithoutAtomics};
    }
    return {Target::Cpu, Target::DesktopGpu};
}

inline std::vector<Target> all_targets()
{
    return {Target::Cpu,
            Target::CpuWithoutAtomics,
            Target::DesktopGpu,
            Target::MobileGpu,
            Target::GpuWithoutAtomics,
            Target::GpuWithGroupsOf64,
            Target::GpuWithGroupsOf7,
            Target::GpuWithGroupsOf1};
}

/** Variants among which every two choices of type, channels, target, statistics and features occur together. */
inline std::vector<Variant> pairwise_variants(const std::vector<DataType> &types, const std::vector<Target> &targets,
                                              const std::vector<Statistic> &statistics)
{
    constexpr size_t first_feature = 4;
    const std::vector<size_t> levels{targets.size(), types.size(), 4, statistics.size(), 2, 2, 2, 2, 2};
    std::vector<Variant> variants;
    for (const Combination &choice : pairwise(levels, static_cast<uint64_t>(types.front())))
    {
        unsigned int features = Plain;
        for (size_t factor = first_feature; factor < levels.size(); ++factor)
        {
            features |= static_cast<unsigned int>(choice[factor] << (factor - first_feature));
        }
        variants.push_back({targets[choice[0]], types[choice[1]], choice[2] + 1, features, statistics[choice[3]]});
    }
    return variants;
}

/** Pairwise over all of @p types at once; in a full run, for each type alone and with more choices. */
inline std::vector<Variant> option_variants(const std::vector<DataType> &types)
{
    if (!is_full_run())
    {
        return pairwise_variants(types, {Target::Cpu, Target::DesktopGpu, Target::GpuWithoutAtomics},
                                 {Statistic::All, moments, Statistic::AbsSum | Statistic::Max | Statistic::NonZero});
    }
    std::vector<Variant> variants;
    for (const DataType type : types)
    {
        const std::vector<Variant> more =
            pairwise_variants({type}, launch_shapes(),
                              {Statistic::All, moments, Statistic::Sum | Statistic::Min, Statistic::SqrSum,
                               Statistic::AbsSum | Statistic::NonZero, Statistic::Max, Statistic::Count});
        variants.insert(variants.end(), more.begin(), more.end());
    }
    return variants;
}
} // namespace arm_compute::test::datasets

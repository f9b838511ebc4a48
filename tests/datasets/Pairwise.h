#pragma once

#include "tests/validation/Random.h"

#include <array>
#include <set>
#include <vector>

namespace arm_compute::test::datasets
{
/** One level, counted from 0, for each factor. */
using Combination = std::vector<size_t>;

/** Few combinations, among which each level of each factor meets each level of every other.
 *
 * @param levels How many levels each factor has.
 */
inline std::vector<Combination> pairwise(const std::vector<size_t> &levels, uint64_t seed)
{
    using Pair = std::array<size_t, 4>;
    std::set<Pair> covered;
    const auto new_pairs = [&covered](const Combination &combination)
    {
        std::vector<Pair> pairs;
        for (size_t a = 0; a < combination.size(); ++a)
        {
            for (size_t b = 0; b < a; ++b)
            {
                const Pair pair{a, combination[a], b, combination[b]};
                if (covered.count(pair) == 0)
                {
                    pairs.push_back(pair);
                }
            }
        }
        return pairs;
    };

    size_t num_pairs = 0;
    size_t earlier_levels = 0;
    for (const size_t count : levels)
    {
        num_pairs += count * earlier_levels;
        earlier_levels += count;
    }

    constexpr size_t candidates_per_choice = 3000;
    Random random(seed);
    std::vector<Combination> chosen;
    while (covered.size() < num_pairs)
    {
        Combination best;
        std::vector<Pair> best_pairs;
        for (size_t tries = 0; tries < candidates_per_choice || best.empty(); ++tries)
        {
            Combination candidate = levels;
            for (size_t &level : candidate)
            {
                level = random.below(level);
            }
            std::vector<Pair> pairs = new_pairs(candidate);
            if (pairs.size() > best_pairs.size())
            {
                best = std::move(candidate);
                best_pairs = std::move(pairs);
            }
        }
        covered.insert(best_pairs.begin(), best_pairs.end());
        chosen.push_back(best);
    }
    return chosen;
}
} // namespace arm_compute::test::datasets

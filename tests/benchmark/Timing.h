#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace arm_compute::test
{
/** Starts some work and returns once its result is on the host. */
using Job = std::function<void()>;

/** The median wall seconds of each job, after warm-up. Each runs for about @p seconds, and at least 6 times.
 *
 * Jobs take turns, so that a change of clock speed or of the machine's load touches all alike.
 */
template <typename Key>
std::map<Key, double> median_seconds(const std::map<Key, Job> &jobs, double seconds)
{
    using Clock = std::chrono::steady_clock;
    constexpr int turns = 3;
    constexpr int min_samples_per_turn = 2;

    std::map<Key, std::vector<double>> samples;
    for (int turn = 0; turn < turns; ++turn)
    {
        for (const auto &[key, job] : jobs)
        {
            job();
            double spent = 0;
            for (int taken = 0; taken < min_samples_per_turn || spent < seconds / turns; ++taken)
            {
                const Clock::time_point start = Clock::now();
                job();
                const std::chrono::duration<double> elapsed = Clock::now() - start;
                samples[key].push_back(elapsed.count());
                spent += elapsed.count();
            }
        }
    }

    std::map<Key, double> medians;
    for (auto &[key, times] : samples)
    {
        std::sort(times.begin(), times.end());
        medians[key] = times[times.size() / 2];
    }
    return medians;
}

/** The quickest of several ways to do one thing, each tried for about @p seconds. */
inline Job fastest(const std::vector<Job> &candidates, double seconds)
{
    std::map<size_t, Job> numbered;
    for (const Job &candidate : candidates)
    {
        numbered.emplace(numbered.size(), candidate);
    }
    const std::map<size_t, double> times = median_seconds(numbered, seconds);
    const auto by_time = [](const auto &a, const auto &b)
    {
        return a.second < b.second;
    };
    return candidates.at(std::min_element(times.begin(), times.end(), by_time)->first);
}
} // namespace arm_compute::test

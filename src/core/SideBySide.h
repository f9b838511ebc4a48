#pragma once

#include <algorithm>
#include <future>
#include <thread>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Calls `work(i)` on up to @p most threads, one for each core, of which the caller's is number 0. It waits for all,
 *  even if one throws. The calls must share out the work among themselves.
 */
template <typename Work>
void side_by_side(size_t most, const Work &work)
{
    static const size_t cores = std::thread::hardware_concurrency();
    std::vector<std::future<void>> others;
    for (size_t i = 1; i < std::min(most, cores); ++i)
    {
        others.push_back(std::async(std::launch::async | std::launch::deferred, work, i));
    }
    work(size_t{0});
    for (std::future<void> &other : others)
    {
        other.get();
    }
}
} // namespace clstat_v1
} // namespace arm_compute

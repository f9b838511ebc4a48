#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Threads that do one piece of work side by side. They start when first needed, and sleep until the next. */
class Crew
{
public:
    Crew() = default;
    Crew(const Crew &) = delete;
    Crew &operator=(const Crew &) = delete;
    ~Crew();

    /** Calls `work(i)` on up to @p most threads, one for each core, of which the caller's is number 0.
     *
     * The calls must share out the work among themselves. This waits for all, even if one throws. One caller at a time.
     */
    void run(size_t most, const std::function<void(size_t)> &work);

private:
    void serve(size_t number, size_t rounds_seen);
    /** Makes one call, without the lock. */
    void take_part(size_t number, std::unique_lock<std::mutex> &lock);

    std::vector<std::thread> _threads;
    std::mutex _mutex;
    std::condition_variable _begun;
    std::condition_variable _ended;
    const std::function<void(size_t)> *_work{nullptr};
    size_t _rounds{0};
    size_t _wanted{0};
    size_t _busy{0};
    std::exception_ptr _error;
    bool _is_dismissed{false};
};
} // namespace clstat_v1
} // namespace arm_compute

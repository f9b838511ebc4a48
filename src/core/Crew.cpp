#include "src/core/Crew.h"

#include <algorithm>
#include <utility>

namespace arm_compute
{
inline namespace clstat_v1
{
Crew::~Crew()
{
    {
        const std::lock_guard lock(_mutex);
        _is_dismissed = true;
    }
    _begun.notify_all();
    for (std::thread &thread : _threads)
    {
        thread.join();
    }
}

void Crew::run(size_t most, const std::function<void(size_t)> &work)
{
    static const size_t cores = std::thread::hardware_concurrency();
    std::unique_lock lock(_mutex);
    _wanted = std::max<size_t>(std::min(most, cores), 1);
    while (_threads.size() + 1 < _wanted)
    {
        _threads.emplace_back(&Crew::serve, this, _threads.size() + 1, _rounds);
    }
    _work = &work;
    _busy = _wanted;
    ++_rounds;
    _begun.notify_all();
    take_part(0, lock);
    _ended.wait(lock, [this] { return _busy == 0; });
    if (_error)
    {
        std::rethrow_exception(std::exchange(_error, nullptr));
    }
}

void Crew::serve(size_t number, size_t rounds_seen)
{
    std::unique_lock lock(_mutex);
    for (;;)
    {
        _begun.wait(lock, [&] { return _is_dismissed || _rounds != rounds_seen; });
        if (_is_dismissed)
        {
            return;
        }
        rounds_seen = _rounds;
        if (number < _wanted)
        {
            take_part(number, lock);
        }
    }
}

void Crew::take_part(size_t number, std::unique_lock<std::mutex> &lock)
{
    std::exception_ptr error;
    lock.unlock();
    try
    {
        (*_work)(number);
    }
    catch (...)
    {
        error = std::current_exception();
    }
    lock.lock();
    _error = _error ? _error : error;
    if (--_busy == 0)
    {
        _ended.notify_one();
    }
}
} // namespace clstat_v1
} // namespace arm_compute

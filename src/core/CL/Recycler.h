#pragma once

#include "arm_compute/core/RunMemory.h"
#include "src/core/CL/ProcessExit.h"

#include <functional>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Lends objects that are costly to make. Each comes back with its last owner, from any thread, and may outlive this.
 */
template <typename T>
class Recycler
{
public:
    /** Makes @p ready objects at once, and more only while all are lent. */
    Recycler(size_t ready, std::function<std::unique_ptr<T>()> make) : _make(std::move(make))
    {
        while (_shelf->objects.size() < ready)
        {
            _shelf->objects.push_back(_make());
        }
    }

    std::shared_ptr<T> take()
    {
        std::unique_ptr<T> object = _shelf->take();
        return {(object != nullptr ? std::move(object) : _make()).release(),
                [home = std::weak_ptr<Shelf>(_shelf)](T *used)
                {
                    std::unique_ptr<T> owned(used);
                    if (const std::shared_ptr<Shelf> shelf = home.lock())
                    {
                        shelf->put(std::move(owned));
                    }
                    else
                    {
                        keep_if_exiting(owned);
                    }
                },
                detail::RunMemory<char>()};
    }

private:
    struct Shelf
    {
        std::unique_ptr<T> take()
        {
            const std::lock_guard<std::mutex> lock(mutex);
            std::unique_ptr<T> object;
            if (!objects.empty())
            {
                object = std::move(objects.back());
                objects.pop_back();
            }
            return object;
        }

        void put(std::unique_ptr<T> object)
        {
            const std::lock_guard<std::mutex> lock(mutex);
            objects.push_back(std::move(object));
        }

        std::mutex mutex;
        std::vector<std::unique_ptr<T>> objects;
    };

    std::function<std::unique_ptr<T>()> _make;
    std::shared_ptr<Shelf> _shelf{std::make_shared<Shelf>()};
};
} // namespace clstat_v1
} // namespace arm_compute

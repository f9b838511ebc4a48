#include "arm_compute/runtime/CL/CLMemoryPool.h"

#include "src/core/CL/ProcessExit.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
CLBlock::~CLBlock() = default;

/** Blocks are freed outside the lock, since that may wait for a queue. */
struct CLMemoryPool::Shelf
{
    using Blocks = std::vector<std::unique_ptr<CLBlock>>;

    explicit Shelf(size_t max_bytes) : max_spare_bytes(max_bytes)
    {
    }

    std::unique_ptr<CLBlock> take(size_t size)
    {
        const std::lock_guard lock(mutex);
        const auto fit =
            std::find_if(spare.rbegin(), spare.rend(),
                         [size](const auto &block) { return block->size >= size && block->size - size <= size / 4; });
        if (fit == spare.rend())
        {
            return nullptr;
        }
        std::unique_ptr<CLBlock> block = std::move(*fit);
        spare.erase(std::next(fit).base());
        spare_bytes -= block->size;
        return block;
    }

    void put(std::unique_ptr<CLBlock> &block, size_t clearings_when_lent)
    {
        Blocks oldest;
        const std::lock_guard lock(mutex);
        lent_bytes -= block->size;
        if (clearings != clearings_when_lent || block->size > max_spare_bytes)
        {
            return;
        }
        spare_bytes += block->size;
        spare.push_back(std::move(block));
        while (spare_bytes > max_spare_bytes || spare.size() > max_spare_blocks)
        {
            spare_bytes -= spare.front()->size;
            oldest.push_back(std::move(spare.front()));
            spare.erase(spare.begin());
        }
    }

    const size_t max_spare_bytes;
    std::mutex mutex;
    /** The one that came back last is last. */
    Blocks spare;
    std::atomic<size_t> spare_bytes{0};
    std::atomic<size_t> lent_bytes{0};
    std::atomic<size_t> clearings{0};
};

CLMemoryPool::CLMemoryPool(Make make, size_t max_spare_bytes)
    : _make(std::move(make)), _shelf(make_exit_safe<Shelf>(max_spare_bytes))
{
}

std::shared_ptr<CLBlock> CLMemoryPool::take(size_t size)
{
    const auto give_back = [home = std::weak_ptr(_shelf), clearings = _shelf->clearings.load()](CLBlock *used)
    {
        std::unique_ptr<CLBlock> block(used);
        keep_if_exiting(block);
        if (const std::shared_ptr<Shelf> shelf = home.lock(); shelf != nullptr && block != nullptr)
        {
            shelf->put(block, clearings);
        }
    };
    std::unique_ptr<CLBlock> block = _shelf->take(size);
    if (block == nullptr)
    {
        block = _make(size);
    }
    _shelf->lent_bytes += block->size;
    return {block.release(), give_back};
}

void CLMemoryPool::clear()
{
    Shelf::Blocks all;
    const std::lock_guard lock(_shelf->mutex);
    all.swap(_shelf->spare);
    _shelf->spare_bytes = 0;
    ++_shelf->clearings;
}

size_t CLMemoryPool::spare_bytes() const
{
    return _shelf->spare_bytes;
}

size_t CLMemoryPool::lent_bytes() const
{
    return _shelf->lent_bytes;
}
} // namespace clstat_v1
} // namespace arm_compute

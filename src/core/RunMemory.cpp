#include "arm_compute/core/RunMemory.h"

#include <array>
#include <atomic>
#include <functional>
#include <new>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
// Enough for 128 runs in flight. These need no destructors, so a result may be released while the process exits.
constexpr size_t block_bytes = 512;
constexpr size_t block_count = 256;
alignas(std::max_align_t) std::array<std::byte, block_bytes * block_count> blocks;
std::array<std::atomic<bool>, block_count> is_taken;
} // namespace

void *detail::take_run_memory(size_t bytes)
{
    for (size_t i = 0; bytes <= block_bytes && i < block_count; ++i)
    {
        if (!is_taken[i].load(std::memory_order_relaxed) && !is_taken[i].exchange(true))
        {
            return &blocks[i * block_bytes];
        }
    }
    return ::operator new(bytes);
}

void detail::return_run_memory(void *block) noexcept
{
    const auto *const first = static_cast<const std::byte *>(block);
    if (std::less<>()(first, blocks.data()) || std::less<>()(&blocks.back(), first))
    {
        ::operator delete(block);
        return;
    }
    is_taken[static_cast<size_t>(first - blocks.data()) / block_bytes] = false;
}
} // namespace clstat_v1
} // namespace arm_compute

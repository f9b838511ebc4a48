#pragma once

#include <cstddef>

namespace arm_compute
{
inline namespace clstat_v1
{
/** @cond */
namespace detail
{
void *take_run_memory(size_t bytes);
void return_run_memory(void *block) noexcept;

/** An allocator for the small records of runs in flight. It reuses them, so that a run needs nothing of the heap. */
template <typename T>
struct RunMemory
{
    using value_type = T;

    RunMemory() = default;
    template <typename Other>
    RunMemory(const RunMemory<Other> & /*other*/) noexcept
    {
    }

    T *allocate(size_t count)
    {
        return static_cast<T *>(take_run_memory(count * sizeof(T)));
    }
    void deallocate(T *block, size_t /*count*/) noexcept
    {
        return_run_memory(block);
    }

    template <typename Other>
    bool operator==(const RunMemory<Other> & /*other*/) const
    {
        return true;
    }
    template <typename Other>
    bool operator!=(const RunMemory<Other> & /*other*/) const
    {
        return false;
    }
};
} // namespace detail
/** @endcond */
} // namespace clstat_v1
} // namespace arm_compute

#include "src/core/CL/kernels/Overlap.h"

#include "src/core/Extent.h"

#include <cstdint>
#include <optional>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
/** The lowest bytes of two tensors, in memory that holds both. */
struct Starts
{
    uint64_t a;
    uint64_t b;
};

std::optional<Starts> starts_of(const ICLTensor &a, const ICLTensor &b)
{
    const auto from = [&](uint64_t buffer_of_a, uint64_t buffer_of_b)
    {
        return Starts{buffer_of_a + a.info()->offset_first_element_in_bytes() - bytes_before_first(*a.info()),
                      buffer_of_b + b.info()->offset_first_element_in_bytes() - bytes_before_first(*b.info())};
    };
    const CLMemoryPlace first = a.memory_place();
    const CLMemoryPlace second = b.memory_place();
    if (first.whole == second.whole || (first.dma_buf != 0 && first.dma_buf == second.dma_buf))
    {
        return from(first.offset, second.offset);
    }
    if (first.host != nullptr && second.host != nullptr)
    {
        return from(reinterpret_cast<uintptr_t>(first.host), reinterpret_cast<uintptr_t>(second.host));
    }
    return std::nullopt;
}

/** The bytes from a tensor's first to its last, without the dimensions whose strides are multiples of @p period. */
uint64_t span_within(const ITensorInfo &info, uint64_t period)
{
    uint64_t span = info.element_size();
    for (size_t d = 0; d < info.num_dimensions(); ++d)
    {
        const uint64_t stride = info.strides_in_bytes().distance(d);
        span += stride % period != 0 ? (info.dimension(d) - 1) * stride : 0;
    }
    return span;
}

/** Whether the two keep to different parts of every @p period bytes. */
bool take_turns(const ITensorInfo &a, const ITensorInfo &b, const Starts &starts, uint64_t period)
{
    if (period == 0)
    {
        return false;
    }
    const uint64_t lead = (starts.b % period + period - starts.a % period) % period;
    return span_within(a, period) <= lead && lead + span_within(b, period) <= period;
}
} // namespace

bool overlap(const ICLTensor *a, const ICLTensor *b)
{
    const std::optional<Starts> starts = a != nullptr && b != nullptr ? starts_of(*a, *b) : std::nullopt;
    if (!starts)
    {
        return false;
    }
    const ITensorInfo &first = *a->info();
    const ITensorInfo &second = *b->info();
    constexpr uint64_t beyond_any_buffer = uint64_t{1} << 62U;
    bool is_apart = first.tensor_shape().total_size() == 0 || second.tensor_shape().total_size() == 0 ||
                    take_turns(first, second, *starts, beyond_any_buffer);
    for (size_t d = 0; d < first.num_dimensions(); ++d)
    {
        is_apart = is_apart || take_turns(first, second, *starts, first.strides_in_bytes().distance(d));
    }
    return !is_apart;
}

bool coincide(const ICLTensor &a, const ICLTensor &b)
{
    const std::optional<Starts> starts = starts_of(a, b);
    bool is_same = starts && starts->a == starts->b;
    for (size_t d = 0; d < a.info()->num_dimensions(); ++d)
    {
        is_same = is_same &&
                  (a.info()->dimension(d) == 1 || a.info()->strides_in_bytes()[d] == b.info()->strides_in_bytes()[d]);
    }
    return is_same;
}
} // namespace clstat_v1
} // namespace arm_compute

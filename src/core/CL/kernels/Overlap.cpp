#include "src/core/CL/kernels/Overlap.h"

#include <cstdint>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
/** The bytes from a tensor's first to its last, without the dimensions whose strides are multiples of @p period. */
uint64_t span_within(const ITensorInfo &info, uint64_t period)
{
    uint64_t span = info.element_size();
    for (size_t d = 0; d < info.num_dimensions(); ++d)
    {
        const uint64_t stride = info.strides_in_bytes()[d];
        span += stride % period != 0 ? (info.dimension(d) - 1) * stride : 0;
    }
    return span;
}

/** Whether the two keep to different parts of every @p period bytes. */
bool take_turns(const ITensorInfo &a, const ITensorInfo &b, uint64_t period)
{
    if (period == 0)
    {
        return false;
    }
    const uint64_t lead =
        (b.offset_first_element_in_bytes() % period + period - a.offset_first_element_in_bytes() % period) % period;
    return span_within(a, period) <= lead && lead + span_within(b, period) <= period;
}
} // namespace

bool overlap(const ICLTensor *a, const ICLTensor *b)
{
    if (a == nullptr || b == nullptr || a->cl_buffer()() != b->cl_buffer()())
    {
        return false;
    }
    const ITensorInfo &first = *a->info();
    const ITensorInfo &second = *b->info();
    constexpr uint64_t beyond_any_buffer = uint64_t{1} << 62U;
    bool is_apart = first.tensor_shape().total_size() == 0 || second.tensor_shape().total_size() == 0 ||
                    take_turns(first, second, beyond_any_buffer);
    for (size_t d = 0; d < first.num_dimensions(); ++d)
    {
        is_apart = is_apart || take_turns(first, second, first.strides_in_bytes()[d]);
    }
    return !is_apart;
}
} // namespace clstat_v1
} // namespace arm_compute

/* Lets the last work-group to finish complete a result and pass it to the host, with no second launch and no read.
 *
 * OpenCL 1.2 promises neither step. Use them only where the device's description says coherent_memory.
 *
 * -DINLINE_PTX     use NVIDIA's fences
 * -DLIGHT_FENCES   and of those, the ones that GPUs before compute capability 7.0 lack
 */
#ifndef CLSTAT_HAND_OVER_H
#define CLSTAT_HAND_OVER_H

#include "common/helpers.h"

/* Orders the group's accesses to global memory, up to its last barrier, for every other group. */
INLINE void device_fence()
{
#ifdef LIGHT_FENCES
    __asm__ volatile("fence.acq_rel.gpu;" ::: "memory");
#elif defined(INLINE_PTX)
    __asm__ volatile("membar.gl;" ::: "memory");
#else
    mem_fence(CLK_GLOBAL_MEM_FENCE);
#endif
}

/* Every work-item calls this after its last write. It is true in one of the groups that share a ticket counter, which
 * then sees the writes of all. No group waits for another. The counter must be zero, and is left so.
 */
INLINE bool is_last_group(volatile global uint *tickets, uint groups, local uint *ticket)
{
    barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0 && groups != 1)
    {
        device_fence();
        *ticket = atomic_inc(tickets);
        if (*ticket == groups - 1)
        {
            device_fence();
            *tickets = 0;
        }
    }
    barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);
    return groups == 1 || *ticket == groups - 1;
}

/* Writes one word to the host's Mailbox. Each half travels with the run's tag in one indivisible store, so the host can
 * tell when all have arrived, in whatever order.
 */
INLINE void post_word(global ulong2 *mailbox, uint index, long word, uint tag)
{
    mailbox[index] = (ulong2)(upsample(tag, (uint)word), upsample(tag, (uint)(word >> 32)));
}

/* Without a tag of its own if tags_at is not 0. */
INLINE void post_in_record(global ulong2 *mailbox, uint index, long word, uint tag, uint tags_at)
{
    if (tags_at != 0)
    {
        ((global long *)mailbox)[index] = word;
    }
    else
    {
        post_word(mailbox, index, word, tag);
    }
}

/* For many words, whose tags would double the traffic. Every work-item calls this after writing its share of them to
 * the host as they are; the tag arrives after those.
 */
INLINE void post_tag(global uint *place, uint tag)
{
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) == 0)
    {
#ifdef LIGHT_FENCES
        __asm__ volatile("fence.acq_rel.sys;" ::: "memory");
#elif defined(INLINE_PTX)
        __asm__ volatile("membar.sys;" ::: "memory");
#else
        mem_fence(CLK_GLOBAL_MEM_FENCE);
#endif
        *(volatile global uint *)place = tag;
    }
}

#endif

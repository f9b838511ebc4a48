/* Reductions over the lanes of a line. Every work-item of a group calls these functions. */
#ifndef CLSTAT_AXIS_REDUCE_H
#define CLSTAT_AXIS_REDUCE_H

#include "axis/job.h"

INLINE void lane_barrier()
{
#ifndef SINGLE_LANE
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

#ifdef SINGLE_LANE

#define REDUCTION_SLOTS 1
#define DEFINE_LANE_REDUCTION(name, Type, merge)                                                                       \
    INLINE void name(Type *mine, local Type *shared, const LineJob *job, const Item *item)                             \
    {                                                                                                                  \
    }

#else

#ifdef INLINE_PTX
/* How many lanes of a line lie in one warp, and can trade registers; 1 if lines straddle warps unevenly. */
INLINE uint lanes_in_warp(const LineJob *job)
{
    const bool is_even = popcount(job->adjacent) == 1 && get_local_size(0) % 32 == 0;
    return is_even ? clamp(32u >> (31 - clz(job->adjacent)), 1u, job->lanes) : 1;
}

/* Replaces each word by that of another work-item of the warp. */
INLINE void shuffle_words(uint *words, const uint count, uint source)
{
    UNROLL for (uint i = 0; i < count; ++i)
    {
        __asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(words[i]) : "r"(source));
    }
}

#define SPANS_WARPS(job, near) ((job)->lanes > (near))
#else
INLINE uint lanes_in_warp(const LineJob *job)
{
    return 1;
}

INLINE void shuffle_words(uint *words, const uint count, uint source)
{
}

// PoCL mistranslates barriers under a condition.
#define SPANS_WARPS(job, near) true
#endif

/* Defines name(), which gives each work-item the merge of its line's values. The order of merging is fixed, so rounding
 * is the same in every run, and with or without warps. The work-items share MAX_GROUP values of local memory.
 */
#define REDUCTION_SLOTS MAX_GROUP
#define DEFINE_LANE_REDUCTION(name, Type, merge)                                                                       \
    INLINE void name(Type *mine, local Type *shared, const LineJob *job, const Item *item)                             \
    {                                                                                                                  \
        const uint local_id = get_local_id(0);                                                                         \
        const uint near = lanes_in_warp(job);                                                                          \
        if (SPANS_WARPS(job, near))                                                                                    \
        {                                                                                                              \
            barrier(CLK_LOCAL_MEM_FENCE);                                                                              \
            shared[local_id] = *mine;                                                                                  \
            barrier(CLK_LOCAL_MEM_FENCE);                                                                              \
            NO_UNROLL for (uint gap = job->lanes / 2; gap >= near; gap /= 2)                                           \
            {                                                                                                          \
                if (item->lane < gap)                                                                                  \
                {                                                                                                      \
                    const Type other = shared[local_id + gap * job->adjacent];                                         \
                    merge(mine, &other);                                                                               \
                    shared[local_id] = *mine;                                                                          \
                }                                                                                                      \
                barrier(CLK_LOCAL_MEM_FENCE);                                                                          \
            }                                                                                                          \
            *mine = shared[local_id - (item->lane & -near) * job->adjacent];                                           \
        }                                                                                                              \
        if (near > 1)                                                                                                  \
        {                                                                                                              \
            union                                                                                                      \
            {                                                                                                          \
                Type value;                                                                                            \
                uint words[sizeof(Type) / 4];                                                                          \
            } other;                                                                                                   \
            NO_UNROLL for (uint gap = near / 2; gap != 0; gap /= 2)                                                    \
            {                                                                                                          \
                other.value = *mine;                                                                                   \
                shuffle_words(other.words, sizeof(Type) / 4, local_id + gap * job->adjacent);                          \
                merge(mine, &other.value);                                                                             \
            }                                                                                                          \
            other.value = *mine;                                                                                       \
            shuffle_words(other.words, sizeof(Type) / 4, local_id - (item->lane & (near - 1)) * job->adjacent);        \
            *mine = other.value;                                                                                       \
        }                                                                                                              \
    }

#endif

/* Lines that share barriers must go on as long as any of them does. */
INLINE bool any_in_group(bool mine, local uint *flag)
{
#ifdef SINGLE_LANE
    return mine;
#elif defined(INLINE_PTX)
    uint any = mine;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; barrier.red.or.pred p, 0, p; selp.u32 %0, 1, 0, p; }"
                     : "+r"(any)
                     :
                     : "memory");
    return any != 0;
#else
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
    {
        *flag = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (mine)
    {
        atomic_or(flag, 1);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return *flag != 0;
#endif
}

#endif

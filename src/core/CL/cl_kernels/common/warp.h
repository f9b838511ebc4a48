/* What a work-group of 32, which NVIDIA calls a warp, does together.
 *
 * -DWARP_MINIMUM  use the instructions of NVIDIA's compute capability 8.0
 */
#ifndef CLSTAT_WARP_H
#define CLSTAT_WARP_H

#include "common/helpers.h"

#define WARP 32

#ifdef WARP_MINIMUM
#define WARP_MEMORY 1
#else
#define WARP_MEMORY (WARP * (WARP + 1))
#endif

/* The word arrives by finish_copies(). NVIDIA's instruction needs no register while it waits. */
INLINE void start_copy(local uint *to, global const uint *from)
{
#ifdef WARP_MINIMUM
    __asm__ volatile("cp.async.ca.shared.global [%0], [%1], 4;" : : "r"((uint)(size_t)to), "l"(from) : "memory");
#else
    *to = *from;
#endif
}

/* Every work-item calls this. */
INLINE void finish_copies()
{
#ifdef WARP_MINIMUM
    __asm__ volatile("cp.async.wait_all;" : : : "memory");
#endif
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* A bit for each work-item that agrees. Every work-item calls this, and it is a barrier. */
INLINE uint vote_in_warp(bool agrees, local uint *shared)
{
    barrier(CLK_LOCAL_MEM_FENCE);
#ifdef WARP_MINIMUM
    uint votes = agrees;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; vote.sync.ballot.b32 %0, p, -1; }" : "+r"(votes));
    return votes;
#else
    if (get_local_id(0) == 0)
    {
        *shared = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_or(shared, (uint)agrees << get_local_id(0));
    barrier(CLK_LOCAL_MEM_FENCE);
    return *shared;
#endif
}

/* Gives work-item i the least of all work-items' keys[i]. Every work-item calls this, and loses its keys. */
INLINE uint least_in_warp(uint keys[WARP], local uint shared[WARP_MEMORY])
{
    const uint id = get_local_id(0);
#ifdef WARP_MINIMUM
    UNROLL for (uint i = 0; i < WARP; ++i)
    {
        __asm__ volatile("redux.sync.min.u32 %0, %0, -1;" : "+r"(keys[i]));
    }
    UNROLL for (uint level = 0; level < 5; ++level)
    {
        UNROLL for (uint i = 0; i < WARP; i += 2u << level)
        {
            // The compiler would make this an index, and put the keys in memory.
            __asm__("{ .reg .pred p; setp.ne.u32 p, %2, 0; selp.u32 %0, %1, %0, p; }"
                    : "+r"(keys[i])
                    : "r"(keys[i + (1u << level)]), "r"(id & 1u << level));
        }
    }
    return keys[0];
#else
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (uint i = 0; i < WARP; ++i)
    {
        shared[i * (WARP + 1) + id] = keys[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    uint least = UINT_MAX;
    UNROLL for (uint i = 0; i < WARP; ++i)
    {
        least = min(least, shared[id * (WARP + 1) + i]);
    }
    return least;
#endif
}

#endif

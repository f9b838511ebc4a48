/* The K best candidates of each query, from the winners that search_tiles found in some of the parts.
 *
 * Registers have no room for K matches of every query in a tile. But the K-th best of those winners is a bound on the
 * K-th best of all, and few candidates are within it. So the distances are worked out again, and those few collected
 * and sorted. The options are those of video/tile.h and video/hits.h.
 */
#pragma OPENCL FP_CONTRACT OFF

#include "video/direct_search.h"
#include "video/hits.h"
#include "video/rank_sort.h"

kernel void bound_matches(PatchJob job, global const Match *restrict winners, int parts, global Match *restrict bounds,
                          global uint *restrict counts)
{
    const size_t query = get_global_id(0);
    if (query >= job.list_stride)
    {
        return;
    }
    Match bound = match_of(NO_COST, NO_CODE);
    NO_UNROLL for (int first = 0; first < parts && bound.code == NO_CODE; first += RANKED)
    {
        const Ranked ranked = rank_entries(&job, winners + query, parts, first);
        UNROLL for (int i = 0; i < RANKED; ++i)
        {
            bound.code = ranked.ranks[i] == job.keep - 1 ? ranked.matches[i].code : bound.code;
            bound.cost = ranked.ranks[i] == job.keep - 1 ? ranked.matches[i].cost : bound.cost;
        }
    }
    bounds[query] = bound;
    counts[query] = 0;
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
collect_matches(PatchJob job, PatchLaunch launch, global const staged_t *restrict staged,
                global const uchar *restrict centres, global Match *restrict matches,
                global const WindowPlace *restrict order, uint parts, global const Match *restrict bounds,
                global uint *restrict counts, uint capacity)
{
    local four_sums_t exchange[EXCHANGE_SIZE];
    local candidate_t batch[BATCH];
    local Queue queue;
    const Hits hits = {bounds, counts, matches, capacity, &queue};
    Tile tile;
    start_tile(&tile, &job, staged, launch.first_tile + get_group_id(0), exchange);

    cost_t limits[SEGMENT];
    bool are_limits_loose = true;

    for (uint first = launch.begin; first < launch.end; first += BATCH)
    {
        const uint count = start_batch(batch, &job, &launch, order, centres, parts, first);
        if (get_local_id(0) == 0)
        {
            queue.count = 0;
        }
        // Once the candidates come after a bound's own, they must beat it. Flat video would else pass every one.
        if (are_limits_loose)
        {
            const ulong earliest = tie_order(&job, batch[0].w);
            UNROLL for (int q = 0; q < SEGMENT; ++q)
            {
                const Match bound = bound_of(&hits, &tile, &job, q);
                limits[q] = bound.cost + (bound.code != NO_CODE && earliest <= tie_order(&job, bound.code) ? 1 : 0);
            }
        }

        NO_UNROLL for (uint i = 0; i < count; ++i)
        {
            const candidate_t candidate = batch[i];
            const uint inside = exchange_columns(&tile, &job, staged, candidate, exchange);
            sum_t sums[SEGMENT];
            sum_along(exchange, sums);
            uint found = 0;
            UNROLL for (int q = 0; q < SEGMENT; ++q)
            {
                found |= cost_of(sums[q]) < limits[q] ? 1u << q : 0;
            }
            queue_hits(&hits, &tile, &job, found & inside, sums, candidate.w);
        }

        barrier(CLK_LOCAL_MEM_FENCE);
        are_limits_loose = queue.count > QUEUE;
        record_queued(&hits, &job, queue.count);
    }
}

/* A query with more hits than room for them, which takes very bad luck, is searched again by itself. */
kernel void sort_matches(PatchJob job, global const Match *restrict matches, global const uint *restrict counts,
                         uint capacity, global Match *restrict lists, global const staged_t *restrict staged,
                         global const uchar *restrict centres)
{
    const size_t query = get_global_id(0);
    if (query >= job.list_stride)
    {
        return;
    }
    global Match *const list = lists + query;
    const uint count = counts[query];
    for (int k = count > capacity ? 0 : count; k < job.keep; ++k)
    {
        list[k * job.list_stride] = match_of(NO_COST, NO_CODE);
    }
    if (count > capacity)
    {
        search_directly(&job, staged, centres, query_at(&job, (uint)query / job.rows, (uint)query % job.rows), list);
        return;
    }
    NO_UNROLL for (uint first = 0; first < count; first += RANKED)
    {
        const Ranked ranked = rank_entries(&job, matches + query, count, first);
        UNROLL for (int i = 0; i < RANKED; ++i)
        {
            if (ranked.ranks[i] < job.keep)
            {
                list[ranked.ranks[i] * job.list_stride] = ranked.matches[i];
            }
        }
    }
}

/* The candidates that are within their queries' bounds, on their way to global memory.
 *
 * -DQUEUE  hits that a work-group holds back, so that its loop need not wait for global memory
 */
#ifndef CLSTAT_VIDEO_HITS_H
#define CLSTAT_VIDEO_HITS_H

#include "video/tile.h"

typedef struct
{
    cost_t costs[QUEUE];
    uint codes[QUEUE];
    uint queries[QUEUE];
    uint count; // with those that found no room
} Queue;

typedef struct
{
    global const Match *bounds;
    global uint *counts;
    global Match *matches;
    uint capacity;
    local Queue *queue;
} Hits;

INLINE void record(const PatchJob *job, const Hits *hits, uint query, Match match)
{
    if (!precedes(job, hits->bounds[query], match))
    {
        const uint at = atomic_inc(hits->counts + query);
        if (at < hits->capacity)
        {
            hits->matches[query + at * job->list_stride] = match;
        }
    }
}

/* Of a work-item's segment. */
INLINE uint query_in(const Tile *tile, const PatchJob *job, uint q)
{
    return (uint)list_of(job, tile->column, tile->row) + q * (uint)job->column_stride;
}

/* A query that is not asked for gets another's. */
INLINE Match bound_of(const Hits *hits, const Tile *tile, const PatchJob *job, uint q)
{
    return hits->bounds[tile->exists & 1u << q ? query_in(tile, job, q) : 0];
}

/* sums[q] for a q that is not constant, by halving: an index would move the array out of its registers. */
INLINE sum_t pick(const sum_t sums[SEGMENT], uint q)
{
    sum_t left[32];
    UNROLL for (int i = 0; i < 32; ++i)
    {
        left[i] = sums[i < SEGMENT ? i : SEGMENT - 1];
    }
    UNROLL for (int level = 0; level < 5; ++level)
    {
        UNROLL for (int i = 0; i < 16; ++i)
        {
            const sum_t even = left[2 * i];
            const sum_t odd = left[2 * i + 1];
            left[i] = (q & 1u << level) ? odd : even;
        }
    }
    return left[0];
}

/* One candidate, for the queries of a work-item's segment that have a bit in found. */
INLINE void queue_hits(const Hits *hits, const Tile *tile, const PatchJob *job, uint found, const sum_t sums[SEGMENT],
                       uint code)
{
    while (found != 0)
    {
        const uint q = 31 - clz(found);
        found ^= 1u << q;
        const Match match = match_of(cost_of(pick(sums, q)), code);
        const uint at = atomic_inc(&hits->queue->count);
        if (at < QUEUE)
        {
            hits->queue->costs[at] = match.cost;
            hits->queue->codes[at] = match.code;
            hits->queue->queries[at] = query_in(tile, job, q);
        }
        else
        {
            record(job, hits, query_in(tile, job, q), match);
        }
    }
}

/* The group's work-items share the work. The count is the queue's. */
INLINE void record_queued(const Hits *hits, const PatchJob *job, uint count)
{
    FOR_SHARE_OF_GROUP(i, min(count, (uint)QUEUE))
    {
        record(job, hits, hits->queue->queries[i], match_of(hits->queue->costs[i], hits->queue->codes[i]));
    }
}

#endif

/* As collect_matches of patch_collect_tiles.cl, by video/sliding.h. The options are its and those of video/hits.h. */
#pragma OPENCL FP_CONTRACT OFF

#include "video/hits.h"
#include "video/sliding.h"

/* A candidate is a hit if its cost and its tie_code() beat those here. */
struct Consumer
{
    cost_t costs[SEGMENT];
    uint codes[SEGMENT];
    Hits hits;
    int slot;
    int2 corner;
};

/* The lowest tie_code() in a slot that comes after a bound of the same cost. */
INLINE uint code_after(const PatchJob *job, Match bound, int slot)
{
    const int bound_slot = slot_of(bound.code);
    const uint place = bound.code % code_of(1, 0, 0);
    return code_of(tie_penalty_of(job, bound.code) + (slot < bound_slot ? 1 : 0), 0, 0) +
           (slot == bound_slot ? place + 1 : 0);
}

INLINE void consume_sums(Consumer *consumer, const Tile *tile, const PatchJob *job, const sum_t sums[SEGMENT],
                         uint column, uint row)
{
    const uint code = tie_code(job, column, row);
    uint found = 0;
    UNROLL for (int q = 0; q < SEGMENT; ++q)
    {
        found |= beats(cost_of(sums[q]), code, consumer->costs[q], consumer->codes[q]) ? 1u << q : 0;
    }
    const int2 shift = consumer->corner + (int2)((int)column, (int)row);
    if (found != 0 && !is_itself(job, consumer->slot, shift))
    {
        queue_hits(&consumer->hits, tile, job, found & queries_inside(tile, job, shift), sums,
                   code_of(consumer->slot, column, row));
    }
}

/* A part is a slot, and a step is a column of the window. */
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
collect_sliding(PatchJob job, PatchLaunch launch, global const staged_t *restrict staged,
                global const uchar *restrict centres, global Match *restrict matches,
                global const Match *restrict bounds, global uint *restrict counts, uint capacity)
{
    local four_sums_t exchange[EXCHANGE_SIZE];
    local Queue queue;
    Tile tile;
    start_tile(&tile, &job, staged, launch.first_tile + get_group_id(0), exchange);

    const Hits hits = {bounds, counts, matches, capacity, &queue};
    Consumer consumer;
    consumer.hits = hits;
    consumer.slot = launch.first_part + get_group_id(1);
    consumer.corner = corner_of(&job, centres, consumer.slot, 0, 0);
    UNROLL for (int q = 0; q < SEGMENT; ++q)
    {
        const Match bound = bound_of(&hits, &tile, &job, q);
        consumer.costs[q] = tile.exists & 1u << q ? bound.cost : 0;
        consumer.codes[q] = tile.exists & 1u << q ? code_after(&job, bound, consumer.slot) : 0;
    }

    uint waiting = 0;
    NO_UNROLL for (uint column = launch.begin; column < launch.end; ++column)
    {
        // The barriers of slide_down() come before anything is queued.
        if (get_local_id(0) == 0)
        {
            queue.count = waiting;
        }
        slide_down(&consumer, &tile, &job, staged, consumer.slot, consumer.corner, column, exchange);

        barrier(CLK_LOCAL_MEM_FENCE);
        const uint count = queue.count;
        waiting = count < QUEUE / 4 && column + 1 < launch.end ? count : 0;
        record_queued(&hits, &job, count - waiting);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

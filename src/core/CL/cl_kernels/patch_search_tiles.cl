/* The best candidate of each query in each part of the work, for GPUs with fast local memory.
 *
 * A work-group takes one tile of queries and one part. The options are those of video/tile.h, and:
 *
 * -DTAG_BITS  low bits that distances can spare for a number up to BATCH, so that min() alone picks the winner
 */
#pragma OPENCL FP_CONTRACT OFF

#include "video/tile.h"

#ifdef TAG_BITS
#define TAG_MASK (((cost_t)1 << TAG_BITS) - 1)
#else
#define TAG_BITS 0
#define TAG_MASK 0
#endif

typedef struct
{
    uint code;
    uint tag;       // counts from 1, so the holder from an earlier batch, with its 0, wins a tie
    uint tag_scale; // 1 << TAG_BITS, hidden from the compiler: a shift would compete with min() for one unit
} TaggedCode;

INLINE void keep_better(cost_t *best, uint *code, sum_t sum, TaggedCode tagged)
{
    const cost_t cost = cost_of(sum);
#if TAG_BITS
    *best = min(*best, cost * tagged.tag_scale + tagged.tag);
#else
    *code = cost < *best ? tagged.code : *code;
    *best = min(*best, cost);
#endif
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
search_tiles(PatchJob job, PatchLaunch launch, global const staged_t *restrict staged,
             global const uchar *restrict centres, global Match *restrict lists,
             global const WindowPlace *restrict order, uint parts)
{
    local four_sums_t exchange[EXCHANGE_SIZE];
    local candidate_t batch[BATCH];
    Tile tile;
    start_tile(&tile, &job, staged, launch.first_tile + get_group_id(0), exchange);

    cost_t best[SEGMENT];
    uint codes[SEGMENT];
    UNROLL for (int q = 0; q < SEGMENT; ++q)
    {
        best[q] = NO_COST - TAG_MASK;
        codes[q] = NO_CODE;
    }

    for (uint first = launch.begin; first < launch.end; first += BATCH)
    {
        const uint count = start_batch(batch, &job, &launch, order, centres, parts, first);
        NO_UNROLL for (uint i = 0; i < count; ++i)
        {
            const candidate_t candidate = batch[i];
            const TaggedCode tagged = {candidate.w, i + 1, (uint)(job.step / STEP) << TAG_BITS};
            const uint inside = exchange_columns(&tile, &job, staged, candidate, exchange);
            sum_t sums[SEGMENT];
            sum_along(exchange, sums);
            // Only at the frame's sides need the queries be told apart.
            if (inside == tile.exists)
            {
                UNROLL for (int q = 0; q < SEGMENT; ++q)
                {
                    keep_better(&best[q], &codes[q], sums[q], tagged);
                }
            }
            else if (inside != 0)
            {
                UNROLL for (int q = 0; q < SEGMENT; ++q)
                {
                    if (inside & 1u << q)
                    {
                        keep_better(&best[q], &codes[q], sums[q], tagged);
                    }
                }
            }
        }
        UNROLL for (int q = 0; q < SEGMENT; ++q)
        {
            const uint tag = best[q] & TAG_MASK;
            if (tag != 0)
            {
                codes[q] = batch[tag - 1].w;
            }
            best[q] -= tag;
        }
    }

    const uint part = launch.first_part + get_group_id(1);
    lists += list_of(&job, tile.column, tile.row) + part * job.list_stride;
    UNROLL for (int q = 0; q < SEGMENT; ++q)
    {
        const Match match = match_of(codes[q] == NO_CODE ? NO_COST : best[q] >> TAG_BITS, codes[q]);
        global Match *const entry = lists + q * job.column_stride;
        if ((tile.exists & 1u << q) && (launch.begin == 0 || match.cost < entry->cost))
        {
            *entry = match;
        }
    }
}

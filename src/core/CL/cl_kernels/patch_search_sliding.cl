/* The best candidate of each query in each frame, by video/sliding.h, which has the options. */
#pragma OPENCL FP_CONTRACT OFF

#include "video/sliding.h"

/* The winner of each query of a work-item's segment, with its tie_code(). NaN never gets here. */
struct Consumer
{
    cost_t costs[SEGMENT];
    uint codes[SEGMENT];
};

/* The factor is 1, hidden from the compiler: selecting would compete with comparing for one unit. */
INLINE void take_if_better(cost_t *best_cost, uint *best_code, cost_t cost, uint code, uint factor)
{
#ifdef INLINE_PTX
    __asm__("{ .reg .pred p; .reg .u64 a, b; mov.b64 a, {%3, %2}; mov.b64 b, {%1, %0}; setp.lt.u64 p, a, b;"
            "@p mul.lo.u32 %0, %2, %4; @p mul.lo.u32 %1, %3, %4; }"
            : "+r"(*best_cost), "+r"(*best_code)
            : "r"(cost), "r"(code), "r"(factor));
#else
    const bool wins = beats(cost, code, *best_cost, *best_code);
    *best_cost = wins ? cost : *best_cost;
    *best_code = wins ? code : *best_code;
#endif
}

INLINE void consume_sums(Consumer *winners, const Tile *tile, const PatchJob *job, const sum_t sums[SEGMENT],
                         uint column, uint row)
{
    const uint code = tie_code(job, column, row);
    UNROLL for (int q = 0; q < SEGMENT; ++q)
    {
        take_if_better(winners->costs + q, winners->codes + q, cost_of(sums[q]), code, job->step);
    }
}

/* The candidate that wins if all tie, in a window with this corner; NO_CODE if none lies in the frame. */
INLINE uint first_code(const PatchJob *job, int2 corner)
{
    // Oclgrind miscomputes max() of a vector and a scalar.
    const int2 first = max(-corner, (int2)0);
    const int2 last = min((int2)(job->width, job->height) - PATCH - corner, (int2)(job->window - 1));
    const int2 place = min(max(first, (int2)(job->prefer_nearest ? job->window / 2 : 0)), last);
    return first.x <= last.x && first.y <= last.y ? code_of(0, place.x, place.y) : NO_CODE;
}

/* A step is a column of the window. */
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void search_sliding(PatchJob job, PatchLaunch launch,
                                                                              global const staged_t *restrict staged,
                                                                              global const uchar *restrict centres,
                                                                              global Match *restrict lists)
{
    local four_sums_t exchange[EXCHANGE_SIZE];
    Tile tile;
    start_tile(&tile, &job, staged, launch.first_tile + get_group_id(0), exchange);
    const uint part = launch.first_part + get_group_id(1);
    const int slot = slot_of_part(&job, part);
    const int2 corner = corner_of(&job, centres, slot, 0, 0);

    Consumer winners;
    UNROLL for (int q = 0; q < SEGMENT; ++q)
    {
        winners.costs[q] = NAN_COST;
        winners.codes[q] = 0;
    }
    NO_UNROLL for (uint column = launch.begin; column < launch.end; ++column)
    {
        slide_down(&winners, &tile, &job, staged, slot, corner, column, exchange);
    }

    lists += list_of(&job, tile.column, tile.row) + part * job.list_stride;
    uint unmatched = 0;
    UNROLL for (int q = 0; q < SEGMENT; ++q)
    {
        global Match *const entry = lists + q * job.column_stride;
        if ((tile.exists & 1u << q) &&
            (launch.begin == 0 ||
             (winners.costs[q] != NAN_COST && beats(winners.costs[q], winners.codes[q], entry->cost, entry->code))))
        {
            *entry = match_of(winners.costs[q], winners.codes[q]);
            unmatched |= winners.costs[q] == NAN_COST ? 1u << q : 0;
        }
    }
    // Until a number wins, all of a query's candidates are NaN.
    NO_UNROLL for (int q = 0; unmatched != 0; ++q, unmatched >>= 1)
    {
        if (unmatched & 1)
        {
            lists[q * job.column_stride].code = first_code(&job, query_at(&job, tile.column + q, tile.row) + corner);
        }
    }
}

/* The K best candidates of each query, from the winners that search_tiles found in some of the parts.
 *
 * Registers have no room for K matches of every query in a tile. But the K-th best of those winners is a bound on the
 * K-th best of all, and few candidates are within it. So the distances are worked out again, and those few collected
 * and sorted. The options are those of video/tile.h and video/finds.h.
 */
#pragma OPENCL FP_CONTRACT OFF

#include "video/finds.h"

// Entries that are placed together, so that each load and tie_order() serves that many comparisons.
#define PLACED 16

typedef struct
{
    Match matches[PLACED];
    int places[PLACED]; // how many entries precede each; more than any list holds, beyond its end
} Placed;

/* The entries of a list from first on. */
INLINE Placed place_entries(const PatchJob *job, global const Match *list, int length, int first)
{
    Placed placed;
    ulong orders[PLACED];
    UNROLL for (int i = 0; i < PLACED; ++i)
    {
        placed.matches[i] = list[min(first + i, length - 1) * job->list_stride];
        placed.places[i] = first + i < length ? 0 : INT_MAX / 2;
        orders[i] = tie_order(job, placed.matches[i].code);
    }
    _Pragma("unroll 2") for (int other = 0; other < length; ++other)
    {
        const Match rival = list[other * job->list_stride];
        const ulong order = tie_order(job, rival.code);
        UNROLL for (int i = 0; i < PLACED; ++i)
        {
            // precedes(), without a branch.
            const cost_t cost = placed.matches[i].cost;
            placed.places[i] += (rival.cost < cost) | ((rival.cost == cost) & (order < orders[i]));
        }
    }
    return placed;
}

kernel void bound_matches(PatchJob job, global const Match *restrict winners, int parts, global Match *restrict bounds,
                          global uint *restrict counts)
{
    const size_t query = get_global_id(0);
    if (query >= job.list_stride)
    {
        return;
    }
    Match bound = match_of(NO_COST, NO_CODE);
    NO_UNROLL for (int first = 0; first < parts && bound.code == NO_CODE; first += PLACED)
    {
        const Placed placed = place_entries(&job, winners + query, parts, first);
        UNROLL for (int i = 0; i < PLACED; ++i)
        {
            bound.code = placed.places[i] == job.keep - 1 ? placed.matches[i].code : bound.code;
            bound.cost = placed.places[i] == job.keep - 1 ? placed.matches[i].cost : bound.cost;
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
    const Finds finds = {bounds, counts, matches, capacity, &queue};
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
                const Match bound = bound_of(&finds, &tile, &job, q);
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
            queue_finds(&finds, &tile, &job, found & inside, sums, candidate.w);
        }

        barrier(CLK_LOCAL_MEM_FENCE);
        are_limits_loose = queue.count > QUEUE;
        record_queued(&finds, &job, queue.count);
    }
}

INLINE cost_t patch_distance(global const staged_t *staged, const PatchJob *job, int2 query, int slot, int2 shift)
{
    sum_t total = EMPTY_SUM;
    NO_UNROLL for (int x = query.x; x < query.x + PATCH; ++x)
    {
        global const staged_t *own = staged + staged_index(job, job->own_slot, x, query.y);
        global const staged_t *other = staged + staged_index(job, slot, x + shift.x, query.y + shift.y);
        sum_t sum = EMPTY_SUM;
        for (int y = 0; y < PATCH; ++y, own += ROW_PITCH, other += ROW_PITCH)
        {
#ifdef PACKED
            sum = add_byte_distances(sum, byte_differences(*own, *other), 4 / ROWS_IN_WORD);
#else
            operand_t pixel[PLANES];
            UNROLL for (int plane = 0; plane < PLANES; ++plane)
            {
                pixel[plane] = own[plane * STRIP];
            }
            sum = add_pixel(sum, pixel, other, STRIP);
#endif
        }
        total += sum;
    }
    return cost_of(total);
}

INLINE void search_alone(const PatchJob *job, global const staged_t *staged, global const uchar *centres, int2 query,
                         global Match *list)
{
    Match last = match_of(NO_COST, NO_CODE);
    for (int slot = 0; slot < job->slots; ++slot)
    {
        const int2 centre = centre_of(job, centres, slot, 0, 0);
        for (int place = 0; place < job->window * job->window; ++place)
        {
            const uint code = code_of(slot, place % job->window, place / job->window);
            const int2 shift = centre + displacement_of(job, code);
            if (is_in_frame(job, PATCH, query + shift) && !is_itself(job, slot, shift))
            {
                const Match match = match_of(patch_distance(staged, job, query, slot, shift), code);
                last = precedes(job, match, last) ? insert(job, list, match) : last;
            }
        }
    }
}

/* A query with more finds than room for them, which takes very bad luck, is searched again by itself. */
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
        search_alone(&job, staged, centres, query_at(&job, (uint)query / job.rows, (uint)query % job.rows), list);
        return;
    }
    NO_UNROLL for (uint first = 0; first < count; first += PLACED)
    {
        const Placed placed = place_entries(&job, matches + query, count, first);
        UNROLL for (int i = 0; i < PLACED; ++i)
        {
            if (placed.places[i] < job.keep)
            {
                list[placed.places[i] * job.list_stride] = placed.matches[i];
            }
        }
    }
}

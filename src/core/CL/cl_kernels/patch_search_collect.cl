/* The K best candidates of each query, from the winners that search_tiles found in some of the parts.
 *
 * Registers have no room for K matches of every query in a tile. But the K-th best of those winners is a bound on the
 * K-th best of all, and few candidates are within it. So the distances are worked out again, and those few collected
 * and sorted. The options are those of video/tile.h, and:
 *
 * -DQUEUE  finds that a work-group holds back, so that its loop need not wait for global memory
 */
#pragma OPENCL FP_CONTRACT OFF

#include "video/tile.h"

/* How many entries of a list precede a match. */
INLINE int place_in(const Job *job, global const Match *list, int length, Match match)
{
    int place = 0;
    for (int i = 0; i < length; ++i)
    {
        place += precedes(job, list[i * job->list_stride], match) ? 1 : 0;
    }
    return place;
}

kernel void bound_matches(Job job, global const Match *restrict winners, int parts, global Match *restrict bounds,
                          global uint *restrict counts)
{
    const size_t query = get_global_id(0);
    if (query >= job.list_stride)
    {
        return;
    }
    Match bound = match_of(NO_RANK, NO_CODE);
    for (int part = 0; part < parts; ++part)
    {
        const Match winner = winners[query + part * job.list_stride];
        if (place_in(&job, winners + query, parts, winner) == job.keep - 1)
        {
            bound = winner;
            break;
        }
    }
    bounds[query] = bound;
    counts[query] = 0;
}

typedef struct
{
    global const Match *bounds;
    global uint *counts;
    global Match *matches;
    uint capacity;
} Finds;

INLINE void record(const Job *job, const Finds *finds, uint query, Match match)
{
    if (!precedes(job, finds->bounds[query], match))
    {
        const uint at = atomic_inc(finds->counts + query);
        if (at < finds->capacity)
        {
            finds->matches[query + at * job->list_stride] = match;
        }
    }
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

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
collect_matches(Job job, Piece piece, global const staged_t *restrict staged, global const uchar *restrict centres,
                global Match *restrict matches, global const ushort4 *restrict order, uint parts,
                global const Match *restrict bounds, global uint *restrict counts, uint capacity)
{
    local four_sums_t exchange[EXCHANGE_SIZE];
    local candidate_t batch[BATCH];
    local rank_t queued_ranks[QUEUE];
    local uint queued_codes[QUEUE];
    local uint queued_queries[QUEUE];
    local uint queued;
    const Finds finds = {bounds, counts, matches, capacity};
    Tile tile;
    start_tile(&tile, &job, staged, piece.first_tile + get_group_id(0), exchange);
    const uint first_query = list_of(&job, tile.column, tile.row);

    rank_t limits[SEGMENT];
    bool are_limits_loose = true;

    for (uint first = piece.begin; first < piece.end; first += BATCH)
    {
        const uint count = start_batch(batch, &job, &piece, order, centres, parts, first);
        if (get_local_id(0) == 0)
        {
            queued = 0;
        }
        // Once the candidates come after a bound's own, they must beat it. Flat video would else pass every one.
        if (are_limits_loose)
        {
            const ulong earliest = tie_order(&job, batch[0].w);
            UNROLL for (int q = 0; q < SEGMENT; ++q)
            {
                const Match bound = bounds[tile.exists & 1u << q ? first_query + q * (uint)job.column_stride : 0];
                limits[q] = bound.rank + (bound.code != NO_CODE && earliest <= tie_order(&job, bound.code) ? 1 : 0);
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
                found |= rank_of(sums[q]) < limits[q] ? 1u << q : 0;
            }
            for (found &= inside; found != 0;)
            {
                const uint q = 31 - clz(found);
                found ^= 1u << q;
                const uint query = first_query + q * (uint)job.column_stride;
                const Match match = match_of(rank_of(pick(sums, q)), candidate.w);
                const uint at = atomic_inc(&queued);
                if (at < QUEUE)
                {
                    queued_ranks[at] = match.rank;
                    queued_codes[at] = match.code;
                    queued_queries[at] = query;
                }
                else
                {
                    record(&job, &finds, query, match);
                }
            }
        }

        barrier(CLK_LOCAL_MEM_FENCE);
        are_limits_loose = queued > QUEUE;
        FOR_SHARE_OF_GROUP(i, min(queued, (uint)QUEUE))
        {
            record(&job, &finds, queued_queries[i], match_of(queued_ranks[i], queued_codes[i]));
        }
    }
}

INLINE rank_t patch_distance(global const staged_t *staged, const Job *job, int2 query, int slot, int2 shift)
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
    return rank_of(total);
}

INLINE void search_alone(const Job *job, global const staged_t *staged, global const uchar *centres, int2 query,
                         global Match *list)
{
    Match last = match_of(NO_RANK, NO_CODE);
    for (int slot = 0; slot < job->slots; ++slot)
    {
        const int2 centre = centre_of(job, centres, slot, 0, 0);
        for (int place = 0; place < job->window * job->window; ++place)
        {
            const uint code = code_of(slot, place % job->window, place / job->window);
            const int2 shift = centre + displacement_of(job, code);
            if (is_candidate(job, PATCH, query, slot, shift))
            {
                const Match match = match_of(patch_distance(staged, job, query, slot, shift), code);
                last = precedes(job, match, last) ? insert(job, list, job->keep, match) : last;
            }
        }
    }
}

/* A query with more finds than room for them, which takes very bad luck, is searched again by itself. */
kernel void sort_matches(Job job, global const Match *restrict matches, global const uint *restrict counts,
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
        list[k * job.list_stride] = match_of(NO_RANK, NO_CODE);
    }
    if (count > capacity)
    {
        search_alone(&job, staged, centres, query_at(&job, (uint)query / job.rows, (uint)query % job.rows), list);
        return;
    }
    for (uint i = 0; i < count; ++i)
    {
        const Match match = matches[query + i * job.list_stride];
        const int place = place_in(&job, matches + query, count, match);
        if (place < job.keep)
        {
            list[place * job.list_stride] = match;
        }
    }
}

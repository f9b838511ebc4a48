/* Quantiles, median and MAD of a strip of lines that a CPU holds. The options are those of axis_quantiles.cl. */
#include "axis/quantile_outputs.h"
#include "axis/strip_bisection.h"

/* For each column, two ranks and then the keys that they have. */
typedef struct
{
    uint lower[MAX_HELD_STRIP_LINES] __attribute__((aligned(64)));
    uint upper[MAX_HELD_STRIP_LINES] __attribute__((aligned(64)));
} Pairs;

INLINE void set_ranks(Pairs *pairs, size_t column, Ranks ranks)
{
    pairs->lower[column] = ranks.lower;
    pairs->upper[column] = ranks.upper;
}

INLINE KeyPair pair_in(const Pairs *pairs, size_t column)
{
    const KeyPair pair = {pairs->lower[column], pairs->upper[column]};
    return pair;
}

INLINE void find_keys(Pairs *pairs, const StripKeys *keys, bool is_sorted, uint columns, const LineJob *job)
{
    FOR_ADJACENT(column, is_sorted ? columns : 0)
    {
        pairs->lower[column] = keys->at[min(pairs->lower[column], job->length - 1) * columns + column];
        pairs->upper[column] = keys->at[min(pairs->upper[column], job->length - 1) * columns + column];
    }
    NO_UNROLL for (uint first = 0; !is_sorted && first < columns; first += STRIP_BLOCK)
    {
        bisect_block((uint16 *)(pairs->lower + first), (uint16 *)(pairs->upper + first),
                     (const uint16 *)(keys->at + first), columns, job);
    }
}

/* Most lines have as many values as the one before them, and so the same ranks. */
typedef struct
{
    uint count;
    Ranks ranks;
} LastRanks;

INLINE Ranks ranks_among(uint count, LastRanks *last, global const uchar *table, uint index, const LineJob *job)
{
    if (count != last->count)
    {
        last->count = count;
        last->ranks = ranks_of_quantile(table, index, count, job);
    }
    return last->ranks;
}

kernel void strip_quantiles(LINE_ARGUMENTS)
{
    StripKeys keys;
    StripCounts counts;
    GET_OUTPUTS(outputs);
    const uint columns = columns_of(&job, segments);
    clear_strip(&keys, &counts, columns, &job);
    FOR_EACH_RUN(run, &job, segments)
    {
        const Line line = LINE_OF(&run.item);
        hold_run(&keys, &counts, columns, &run, &line, &job);
    }
    const uint quantiles = job.parameters.quantiles.count;
    const bool needs_middle = is_wanted(&job, QUANTILES_MEDIAN) || is_wanted(&job, QUANTILES_MAD);
    const bool sorts = is_wanted(&job, QUANTILES_MAD) || !is_worth_bisecting(quantiles + (needs_middle ? 1 : 0), &job);
    if (sorts)
    {
        sort_columns(keys.at, job.length, columns);
    }

    Pairs pairs;
    NO_UNROLL for (uint index = 0; index < quantiles; ++index)
    {
        LastRanks last = {job.length, ranks_of_quantile(table, index, job.length, &job)};
        NO_UNROLL for (uint column = 0; column < columns; ++column)
        {
            set_ranks(&pairs, column, ranks_among(counts.selected[column], &last, table, index, &job));
        }
        find_keys(&pairs, &keys, sorts, columns, &job);
        FOR_EACH_RUN(run, &job, segments)
        {
            NO_UNROLL for (uint i = 0, column = run.first; i < run.lines; ++i, ++column)
            {
                const uint count = counts.selected[column];
                const Item item = item_in(&run, i);
                store_quantile(&outputs, index, pair_in(&pairs, column), ranks_among(count, &last, table, index, &job),
                               count != 0 && counts.nans[column] == 0, &job, &item);
            }
        }
    }

    FOR_ADJACENT(column, columns)
    {
        set_ranks(&pairs, column, middle_ranks(counts.selected[column]));
    }
    find_keys(&pairs, &keys, sorts || !needs_middle, columns, &job);
    Pairs distances;
#ifdef NEED_MAD
    const uint none[STRIP_BLOCK] = {0};
    NO_UNROLL for (uint first = 0; first < columns; first += STRIP_BLOCK)
    {
        const BlockMiddles middles = {none, counts.selected + first, pairs.lower + first, pairs.upper + first};
        find_block_distances(distances.lower + first, distances.upper + first, middles, keys.at + first, columns, &job);
    }
#endif

    FOR_EACH_RUN(run, &job, segments)
    {
        FOR_ADJACENT(i, run.lines)
        {
            const size_t column = run.first + i;
            const uint count = counts.selected[column];
            const Item item = item_in(&run, i);
            store_middle(&outputs, pair_in(&pairs, column), pair_in(&distances, column), count,
                         (count != 0) & (counts.nans[column] == 0), &job, &item);
        }
    }
}

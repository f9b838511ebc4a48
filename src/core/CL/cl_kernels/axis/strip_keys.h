/* A strip that is held whole, as keys: a row for each position, with a column for each line. A sorting network then
 * orders all lines at once, whichever way they lie in memory.
 */
#ifndef CLSTAT_AXIS_STRIP_KEYS_H
#define CLSTAT_AXIS_STRIP_KEYS_H

#include "axis/ranks.h"
#include "axis/strip.h"
#include "axis/strip_sort.h"

typedef struct
{
    uint at[MAX_HELD_STRIP_VALUES + MAX_HELD_STRIP_LINES] __attribute__((aligned(64)));
} StripKeys;

/* Of each line. */
typedef struct
{
    uint selected[MAX_HELD_STRIP_LINES];
    uint nans[MAX_HELD_STRIP_LINES];
} StripCounts;

/* Rounded up to whole blocks. The last strip of a batch may be narrower than the others. */
INLINE uint columns_of(const LineJob *job, global const LineSegment *segments)
{
    const uint lines = min(job->group_lines, job->batch_lines - item_at(0, 0, 1, job, segments).slot);
    return (lines + STRIP_BLOCK - 1) & -STRIP_BLOCK;
}

/* Fills a row's columns from a run of lines. */
INLINE void hold_position(uint *row, StripCounts *counts, uint position, const Run *run, const uint lines,
                          const Line *line, const LineJob *job)
{
    const Stretch stretch = stretch_at(line, job, position);
    const size_t first = run->first;
    FOR_ADJACENT(i, lines)
    {
        const value_t value = value_of(number_in(stretch, i));
        const bool is_selected = is_selected_in(stretch, i, line, job);
        row[first + i] = is_selected ? key_of(value) : HIGHEST_KEY;
#ifndef CLIPPING
        counts->selected[first + i] += is_selected ? 1 : 0;
#endif
#ifdef COUNT_NANS
        counts->nans[first + i] += (is_selected & is_nan(as_real_bits(value))) ? 1 : 0;
#endif
    }
}

/* Where a line has no value, its key is the highest. */
INLINE void clear_strip(StripKeys *keys, StripCounts *counts, uint columns, const LineJob *job)
{
    FOR_ADJACENT(i, columns)
    {
        counts->selected[i] = 0;
        counts->nans[i] = 0;
    }
#ifdef SEGMENTS
    const uint first = 0;
#else
    const uint first = columns - STRIP_BLOCK;
#endif
    NO_UNROLL for (uint position = 0; position < job->length; ++position)
    {
        NO_UNROLL for (uint column = first; column < columns; column += STRIP_BLOCK)
        {
            *(uint16 *)(keys->at + position * columns + column) = HIGHEST_KEY;
        }
    }
}

// Frames of a round size all fall into the same few sets of a cache.
#define MOST_CACHED_POSITIONS 64
#define POSITIONS_AHEAD 12

INLINE void hold_run(StripKeys *keys, StripCounts *counts, uint columns, const Run *run, const Line *line,
                     const LineJob *job)
{
    NO_UNROLL for (uint position = 0; run->lines == 1 && position < run->item.length; ++position)
    {
        hold_position(keys->at + position * columns, counts, position, run, 1, line, job);
    }
    NO_UNROLL for (uint position = 0; run->lines > 1 && position < run->item.length; ++position)
    {
        hold_position(keys->at + position * columns, counts, position, run, run->lines, line, job);
        if (job->length <= MOST_CACHED_POSITIONS)
        {
            // The next strip arrives while this one is sorted.
            prefetch_after(stretch_at(line, job, position), job->group_lines, run->lines);
        }
        else
        {
            prefetch_after(stretch_at(line, job, position + POSITIONS_AHEAD), 0, run->lines + STRIP_BLOCK - 1);
        }
    }
}

/* Of a sorted column, after so many keys. A rank beyond the rows gives the last key. */
INLINE KeyPair keys_in_column(const StripKeys *keys, uint column, uint skipped, Ranks ranks, uint columns,
                              const LineJob *job)
{
    const KeyPair found = {keys->at[min(skipped + ranks.lower, job->length - 1) * columns + column],
                           keys->at[min(skipped + ranks.upper, job->length - 1) * columns + column]};
    return found;
}

typedef struct
{
    const uint *block;
    uint column;
    uint pitch;
    uint last;
} Sorted;

INLINE value_t sorted_value(const Sorted *sorted, uint index)
{
    return value_of_key(sorted->block[(int)(min(index, sorted->last) * sorted->pitch + sorted->column)]);
}

#include "axis/sorted.h"

/* For each of a block of sorted columns, which values are kept, and their middle keys. */
typedef struct
{
    const uint *first;
    const uint *count;
    const uint *lower;
    const uint *upper;
} BlockMiddles;

/* The middle ones of those values' distances from their middle. */
INLINE void find_block_distances(uint *lower, uint *upper, BlockMiddles middles, const uint *block, uint columns,
                                 const LineJob *job)
{
    uint skipped[STRIP_BLOCK] = {0};
    FOR_STEPS(step, (job->length + 1) / 2)
    {
        FOR_ADJACENT(i, STRIP_BLOCK)
        {
            const Sorted sorted = {block, i, columns, job->length - 1};
            const Kept kept = {middles.first[i], middles.count[i]};
            const KeyPair middle = {middles.lower[i], middles.upper[i]};
            skipped[i] += starts_later(&sorted, kept, middle, skipped[i], step) ? step : 0;
        }
    }
    FOR_ADJACENT(i, STRIP_BLOCK)
    {
        const Sorted sorted = {block, i, columns, job->length - 1};
        const Kept kept = {middles.first[i], middles.count[i]};
        const KeyPair middle = {middles.lower[i], middles.upper[i]};
        const KeyPair found = distances_at_run(&sorted, kept, middle, skipped[i]);
        lower[i] = found.lower;
        upper[i] = found.upper;
    }
}

#endif

/* The summaries of a strip's lines. They have moments and extrema only, and are not of F64.
 *
 * -DALONG_STRIPS  the positions of a line are adjacent, and the vectors run along it
 */
#ifndef CLSTAT_AXIS_STRIP_SUMMARY_H
#define CLSTAT_AXIS_STRIP_SUMMARY_H

#define TALLIED_LINES MAX_STRIP_LINES

#include "axis/strip_tally.h"
#include "axis/summary.h"

#ifdef REAL_VALUES
INLINE Pair pair_of_double(double x)
{
    const float high = (float)x;
    return pair(high, (float)(x - high));
}

INLINE int exponent_of_double(double x)
{
    return (int)(as_ulong(x) << 1 >> 53) - 1023;
}

INLINE Moments moments_of_strip_tally(const StripTally *tally)
{
    const double count = tally->count != 0 ? tally->count : 1;
    const bool is_finite = exponent_of_double(tally->sum) != 1024;
    const double sum = is_finite ? tally->sum : 0;
#ifdef SQUARES
    // No value is further from 0 than the mean and the root of the squares together.
    const double mean = sum / count;
    const double squares = is_finite ? scaled_squares_of(tally) / count : 0;
    const int exponent = max(exponent_of_double(mean), exponent_of_double(squares) >> 1);
#else
    const int exponent = exponent_of_double(sum);
#endif

    Moments moments;
    moments.count = tally->count;
    moments.non_finite = is_finite ? 0 : (float)tally->sum;
    moments.exponent = min(max(exponent, LOWEST_EXPONENT), -LOWEST_EXPONENT);
    const double scale = power_of_two(-moments.exponent);
    moments.sum = pair_of_double(sum * scale);
#ifdef SQUARES
    moments.mean = pair_of_double(mean * scale);
    moments.squares = pair_of_double(squares * scale * scale);
#endif
    return moments;
}
#else
INLINE Moments moments_of_strip_tally(const StripTally *tally)
{
    Moments moments = no_moments();
    moments.count = tally->count;
    moments.sum = tally->sum;
#ifdef SQUARES
    moments.squares = tally->squares;
#if ELEMENT_BITS == 32
    moments.squares_high = tally->squares_high;
#endif
#endif
    return moments;
}
#endif

#ifdef ALONG_STRIPS

#ifdef EXTREMA
INLINE void offer_extremes(Summary *summary, Stretch stretch, uint first, uint count, const Line *line,
                           const LineJob *job)
{
    const order_t worst = (order_t)-1 < 0 ? INT_MAX : UINT_MAX;
    order_t lowest = worst;
    order_t highest = worst;
    FOR_ADJACENT(i, count)
    {
        const value_t value = value_of(number_in(stretch, i));
        const bool is_selected = is_selected_in(stretch, i, line, job);
        lowest = min(lowest, is_selected ? extreme_key(value, false) : worst);
        highest = min(highest, is_selected ? extreme_key(value, true) : worst);
    }
    uint lowest_at = NO_POSITION;
    uint highest_at = NO_POSITION;
    FOR_ADJACENT(i, count)
    {
        const value_t value = value_of(number_in(stretch, i));
        const uint position = is_selected_in(stretch, i, line, job) ? first + (uint)i : NO_POSITION;
        lowest_at = min(lowest_at, extreme_key(value, false) == lowest ? position : NO_POSITION);
        highest_at = min(highest_at, extreme_key(value, true) == highest ? position : NO_POSITION);
    }
    offer(&summary->minimum, lowest, lowest_at, true);
    offer(&summary->maximum, highest, highest_at, true);
}
#endif

/* How many positions from one on are adjacent. */
INLINE uint adjacent_positions(uint position, const LineJob *job, const Item *item)
{
    bool are_adjacent = job->input.positions.first == ELEMENT_BYTES;
#ifdef HAVE_MASK
    are_adjacent &= job->mask.positions.first == 1;
#endif
#ifdef SEVERAL_AXES
    const uint in_row = job->positions.extents[0].size - point_of(&job->positions, position).first;
#else
    const uint in_row = UINT_MAX;
#endif
    return are_adjacent ? min(in_row, item->end - position) : 1;
}

INLINE void tally_stretch(StripTally *tally, Stretch stretch, uint count, const Line *line, const LineJob *job)
{
#if defined(NATIVE_CPU) && ELEMENT_BITS == 8 && !defined(IS_SIGNED) && !defined(REAL_VALUES) &&                        \
    !defined(HAVE_FILTER) && !defined(READS_KEPT)
    const uint2 sums = sums_of_bytes((const uchar *)(size_t)stretch.elements, count);
    tally->count += count;
    tally->sum += sums.x;
#ifdef SQUARES
    tally->squares += sums.y;
#endif
#else
    FOR_ADJACENT(i, count)
    {
        tally_value(tally, value_of(number_in(stretch, i)), is_selected_in(stretch, i, line, job));
    }
#endif
}

INLINE Summary summarise_along(const Line *line, const LineJob *job, const Item *item)
{
    Summary summary = no_summary();
    StripTally tally = {0};
    NO_UNROLL for (uint first = item->first, count; first < item->end; first += count)
    {
        count = adjacent_positions(first, job, item);
        const Stretch stretch = stretch_at(line, job, first);
#if defined(SQUARES) && defined(REAL_VALUES)
        uint skipped = 0;
        while (tally.count == 0 && skipped + 1 < count && !is_selected_in(stretch, skipped, line, job))
        {
            ++skipped;
        }
        offer_pivot(&tally, value_of(number_in(stretch, skipped)));
#endif
        tally_stretch(&tally, stretch, count, line, job);
#ifdef EXTREMA
        offer_extremes(&summary, stretch, first, count, line, job);
#endif
    }
    summary.moments = moments_of_strip_tally(&tally);
    return summary;
}

#else

// Reading several positions side by side keeps more of memory busy, and spares loading and storing the tallies.
#define POSITIONS_AT_ONCE 4

typedef struct
{
    StripTallies tallies;
    // Of the minima, and of the maxima.
    order_t keys[2][MAX_STRIP_LINES];
    order_t positions[2][MAX_STRIP_LINES];
} RunSummaries;

INLINE Extreme extreme_of(const RunSummaries *all, const uint which, size_t line)
{
    const Extreme extreme = {all->keys[which][line], all->positions[which][line]};
    return extreme;
}

INLINE void set_extreme(RunSummaries *all, const uint which, size_t line, Extreme extreme)
{
    all->keys[which][line] = extreme.key;
    all->positions[which][line] = extreme.position;
}

INLINE void add_positions(RunSummaries *all, uint first, const uint count, const Run *run, const Line *line,
                          const LineJob *job)
{
    Stretch stretches[POSITIONS_AT_ONCE];
    FOR_UNROLLED(step, count)
    {
        stretches[step] = stretch_at(line, job, first + step);
    }
    FOR_ADJACENT(i, run->lines)
    {
        StripTally tally = tally_of(&all->tallies, i);
#ifdef EXTREMA
        Extreme minimum = extreme_of(all, 0, i);
        Extreme maximum = extreme_of(all, 1, i);
#endif
        FOR_UNROLLED(step, count)
        {
            const value_t value = value_of(number_in(stretches[step], i));
            const bool is_selected = is_selected_in(stretches[step], i, line, job);
            offer_pivot(&tally, value);
            tally_value(&tally, value, is_selected);
#ifdef EXTREMA
            offer(&minimum, extreme_key(value, false), is_selected ? first + step : NO_POSITION, true);
            offer(&maximum, extreme_key(value, true), is_selected ? first + step : NO_POSITION, true);
#endif
        }
        set_tally(&all->tallies, i, tally);
#ifdef EXTREMA
        set_extreme(all, 0, i, minimum);
        set_extreme(all, 1, i, maximum);
#endif
    }
}

INLINE void summarise_run(RunSummaries *all, const Run *run, const Line *line, const LineJob *job)
{
    clear_tallies(&all->tallies, run->lines);
#ifdef EXTREMA
    FOR_ADJACENT(i, run->lines)
    {
        set_extreme(all, 0, i, no_summary().minimum);
        set_extreme(all, 1, i, no_summary().maximum);
    }
#endif
    uint first = run->item.first;
    NO_UNROLL for (; first + POSITIONS_AT_ONCE <= run->item.end; first += POSITIONS_AT_ONCE)
    {
        add_positions(all, first, POSITIONS_AT_ONCE, run, line, job);
    }
    NO_UNROLL for (; first < run->item.end; ++first)
    {
        add_positions(all, first, 1, run, line, job);
    }
}

INLINE Summary summary_in_run(const RunSummaries *all, size_t line)
{
    const StripTally tally = tally_of(&all->tallies, line);
    Summary summary;
    summary.moments = moments_of_strip_tally(&tally);
#ifdef EXTREMA
    summary.minimum = extreme_of(all, 0, line);
    summary.maximum = extreme_of(all, 1, line);
#endif
    return summary;
}

#endif

#endif

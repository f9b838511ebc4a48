/* Sigma clipping of a strip of lines that a CPU holds. They are of F16, F32 or integers of up to 16 bits, without
 * corrections. The options are those of axis_clip.cl.
 *
 * A block of lines iterates until all of them have ended. One that has ended repeats its last turn, with the same
 * outcome.
 */
#define TALLIED_LINES STRIP_BLOCK

#include "axis/clipping.h"
#include "axis/strip_keys.h"
#include "axis/strip_tally.h"

#if defined(MEDIAN_CENTRE) || defined(MAD_SPREAD) || defined(NEED_MEDIAN)
#define SORTS
#endif

/* The Clip of each line and what is left of it, with an array for each member. */
typedef struct
{
    value_t kept[2][MAX_HELD_STRIP_LINES];
    value_t last[2][MAX_HELD_STRIP_LINES];
    result_t reported[2][MAX_HELD_STRIP_LINES];
    uint counted[MAX_HELD_STRIP_LINES];
    uint iterations[MAX_HELD_STRIP_LINES];

    uint count[MAX_HELD_STRIP_LINES];
    result_t mean[MAX_HELD_STRIP_LINES];
    result_t median[MAX_HELD_STRIP_LINES];
    result_t stddev[MAX_HELD_STRIP_LINES];
    uint middle[2][MAX_HELD_STRIP_LINES];
    uint below[MAX_HELD_STRIP_LINES];
} Clips;

INLINE Bounds kept_of(const Clips *clips, size_t line)
{
    const Bounds kept = {clips->kept[0][line], clips->kept[1][line]};
    return kept;
}

INLINE Clip clip_of(const Clips *clips, size_t line)
{
    const Clip clip = {kept_of(clips, line),     {clips->last[0][line], clips->last[1][line]},
                       clips->reported[0][line], clips->reported[1][line],
                       clips->counted[line],     clips->iterations[line]};
    return clip;
}

INLINE void set_clip(Clips *clips, size_t line, const Clip *clip)
{
    clips->kept[0][line] = clip->kept.lower;
    clips->kept[1][line] = clip->kept.upper;
    clips->last[0][line] = clip->last.lower;
    clips->last[1][line] = clip->last.upper;
    clips->reported[0][line] = clip->lower;
    clips->reported[1][line] = clip->upper;
    clips->counted[line] = clip->count;
    clips->iterations[line] = clip->iterations;
}

INLINE double median_in(const Clips *clips, size_t line)
{
    return ((double)value_of_key(clips->middle[0][line]) + value_of_key(clips->middle[1][line])) / 2;
}

/* Tallies the values that a block of lines keeps, and finds their middle. The highest key is no number. */
INLINE void tally_block(StripTallies *tallies, Clips *clips, const StripKeys *keys, size_t first, uint columns,
                        const LineJob *job)
{
    uint below[STRIP_BLOCK] = {0};
    clear_tallies(tallies, STRIP_BLOCK);
    NO_UNROLL for (uint position = 0; position < job->length; ++position)
    {
        const uint *const row = keys->at + position * columns + first;
        FOR_ADJACENT(i, STRIP_BLOCK)
        {
            const value_t value = value_of_key(row[i]);
            const Bounds kept = kept_of(clips, first + i);
            StripTally tally = tally_of(tallies, i);
            offer_pivot(&tally, value);
            tally_value(&tally, value, (value >= kept.lower) & (value <= kept.upper));
            set_tally(tallies, i, tally);
#ifdef SORTS
            below[i] += value < kept.lower ? 1 : 0;
#endif
        }
    }
#ifdef SORTS
    FOR_ADJACENT(i, STRIP_BLOCK)
    {
        const KeyPair middle = keys_in_column(keys, first + i, below[i], middle_ranks(tallies->count[i]), columns, job);
        clips->middle[0][first + i] = middle.lower;
        clips->middle[1][first + i] = middle.upper;
        clips->below[first + i] = below[i];
    }
#endif
}

INLINE double deviation_of(const StripTally *tally, uint ddof)
{
    return sqrt(scaled_squares_of(tally) / ((double)tally->count * (tally->count - ddof)));
}

INLINE result_t result_of_double(double x)
{
#ifdef BINARY64_RESULTS
    return as_ulong(x);
#else
    return (float)x;
#endif
}

/* Of each line of a block. In doubles, no bound overflows on the way. */
typedef struct
{
    uint is_active[STRIP_BLOCK];
    double centres[STRIP_BLOCK];
    double spreads[STRIP_BLOCK];
} Estimates;

/* Returns whether any line of the block goes on. */
INLINE bool find_active(Estimates *estimates, const Clips *clips, const StripTallies *tallies, size_t first,
                        const LineJob *job)
{
    uint any = 0;
    FOR_ADJACENT(i, STRIP_BLOCK)
    {
        const Clip clip = clip_of(clips, first + i);
        estimates->is_active[i] = has_ended(&clip, tallies->count[i], job) ? 0 : 1;
        any |= estimates->is_active[i];
    }
    return any != 0;
}

INLINE void estimate_block(Estimates *estimates, const Clips *clips, const StripTallies *tallies, const StripKeys *keys,
                           size_t first, uint columns, const LineJob *job)
{
#ifdef MAD_SPREAD
    uint distances[2][STRIP_BLOCK];
    const BlockMiddles middles = {clips->below + first, tallies->count, clips->middle[0] + first,
                                  clips->middle[1] + first};
    find_block_distances(distances[0], distances[1], middles, keys->at + first, columns, job);
#endif
    FOR_ADJACENT(i, STRIP_BLOCK)
    {
        const StripTally tally = tally_of(tallies, i);
#ifdef MEDIAN_CENTRE
        estimates->centres[i] = median_in(clips, first + i);
#else
        estimates->centres[i] = tally.sum / tally.count;
#endif
#ifdef MAD_SPREAD
        const KeyPair outer = {distances[0][i], distances[1][i]};
        const double inner =
            (double)value_of_key(clips->middle[1][first + i]) - value_of_key(clips->middle[0][first + i]);
        const double mad = (inner + distance_of_key(outer.lower) + distance_of_key(outer.upper)) / 2;
        estimates->spreads[i] = mad < REAL_MAX ? mad : REAL_MAX;
#else
        estimates->spreads[i] = deviation_of(&tally, 0);
#endif
    }
}

/* The greatest finite float that is not above x, which is not below them all. */
INLINE float float_below(double x)
{
    const float nearest = x < REAL_MAX ? (float)x : REAL_MAX;
    return nearest > x ? value_of_key(key_of(nearest) - 1) : nearest;
}

/* The lower or the upper bound of the active lines. The lower one is worked out mirrored. */
INLINE void take_block_bounds(Clips *clips, const uint is_upper, const Estimates *estimates, size_t first,
                              const LineJob *job)
{
    const float sign = is_upper ? 1 : -1;
    const real_t sigma = real_of(is_upper ? job->parameters.clip.upper_sigma : job->parameters.clip.lower_sigma);
    const double reach = with_margin(sigma);
    FOR_ADJACENT(i, STRIP_BLOCK)
    {
        const double centre = sign * estimates->centres[i];
        const double bound = sigma < INFINITY ? centre + sigma * estimates->spreads[i] : INFINITY;
        // An infinite sigma may leave NaN, which is not below the greatest float.
        const float outermost = float_below(centre + reach * estimates->spreads[i]);
        const float kept = sign * clips->kept[is_upper][first + i];
        if (estimates->is_active[i] != 0)
        {
            clips->reported[is_upper][first + i] = result_of_double(sign * bound + 0); // not -0
            clips->last[is_upper][first + i] = sign * outermost;
            clips->kept[is_upper][first + i] = sign * (outermost < kept ? outermost : kept);
        }
    }
}

INLINE void reject_in_block(Clips *clips, const Estimates *estimates, const StripTallies *tallies, size_t first,
                            const LineJob *job)
{
    take_block_bounds(clips, false, estimates, first, job);
    take_block_bounds(clips, true, estimates, first, job);
    FOR_ADJACENT(i, STRIP_BLOCK)
    {
        clips->counted[first + i] = estimates->is_active[i] != 0 ? tallies->count[i] : clips->counted[first + i];
        clips->iterations[first + i] += estimates->is_active[i];
    }
}

/* Returns whether that has changed the bounds of any line of the block. */
INLINE bool apply_last_bounds(Clips *clips, size_t first)
{
    uint changed = 0;
    FOR_ADJACENT(i, STRIP_BLOCK)
    {
        FOR_UNROLLED(side, 2)
        {
            changed |= clips->kept[side][first + i] != clips->last[side][first + i] ? 1 : 0;
            clips->kept[side][first + i] = clips->last[side][first + i];
        }
    }
    return changed != 0;
}

INLINE void clip_block(Clips *clips, const StripKeys *keys, size_t first, uint columns, const LineJob *job)
{
    const Clip start = start_clipping();
    FOR_ADJACENT(i, STRIP_BLOCK)
    {
        set_clip(clips, first + i, &start);
    }
    StripTallies tallies;
    for (bool is_final = false;;)
    {
        tally_block(&tallies, clips, keys, first, columns, job);
        Estimates estimates;
        if (!is_final && find_active(&estimates, clips, &tallies, first, job))
        {
            estimate_block(&estimates, clips, &tallies, keys, first, columns, job);
            reject_in_block(clips, &estimates, &tallies, first, job);
        }
        else if (is_final || !needs_final_pass(job) || !apply_last_bounds(clips, first))
        {
            break;
        }
        else
        {
            is_final = true;
        }
    }

    const uint ddof = job->parameters.ddof;
    FOR_ADJACENT(i, STRIP_BLOCK)
    {
        const StripTally tally = tally_of(&tallies, i);
        clips->count[first + i] = tally.count;
        clips->mean[first + i] = tally.count != 0 ? result_of_double(tally.sum / tally.count) : NO_RESULT;
#ifdef NEED_MEDIAN
        clips->median[first + i] = tally.count != 0 ? result_of_double(median_in(clips, first + i)) : NO_RESULT;
#endif
        clips->stddev[first + i] = tally.count > ddof ? result_of_double(deviation_of(&tally, ddof)) : NO_RESULT;
    }
}

INLINE void store_run(const Outputs *outputs, const uint output, const result_t *of_strip, const Run *run,
                      const LineJob *job)
{
    FOR_ADJACENT(i, is_wanted(job, output) ? run->lines : 0)
    {
        const Item item = item_in(run, i);
        store_real(outputs, output, job, &item, of_strip[run->first + i]);
    }
}

INLINE void mark_run(global uchar *full_output, const Clips *clips, const Run *run, const Line *line,
                     const LineJob *job)
{
    global uchar *const marks = full_output + start_of_line(job, &job->full_output, &run->item);
    NO_UNROLL for (uint position = 0; position < run->item.length; ++position)
    {
        const Stretch stretch = stretch_at(line, job, position);
        global uchar *const row = marks + position_offset(job, &job->full_output, position);
        FOR_ADJACENT(i, run->lines)
        {
            const bool is_kept = is_within(value_of(number_in(stretch, i)), kept_of(clips, run->first + i));
            row[i] = is_selected_in(stretch, i, line, job) && !is_kept ? 1 : 0;
        }
    }
}

kernel void clip_strips(LINE_ARGUMENTS)
{
    StripKeys keys;
    StripCounts counts;
    Clips clips;
    const uint columns = columns_of(&job, segments);
    clear_strip(&keys, &counts, columns, &job);
    FOR_EACH_RUN(run, &job, segments)
    {
        const Line line = LINE_OF(&run.item);
        hold_run(&keys, &counts, columns, &run, &line, &job);
    }
#ifdef SORTS
    sort_columns(keys.at, job.length, columns);
#endif
    NO_UNROLL for (uint first = 0; first < columns; first += STRIP_BLOCK)
    {
        clip_block(&clips, &keys, first, columns, &job);
    }

    GET_OUTPUTS(outputs);
    FOR_EACH_RUN(run, &job, segments)
    {
        store_run(&outputs, CLIPPED_MEAN, clips.mean, &run, &job);
        store_run(&outputs, CLIPPED_MEDIAN, clips.median, &run, &job);
        store_run(&outputs, CLIPPED_STDDEV, clips.stddev, &run, &job);
        store_run(&outputs, CLIPPED_LOWER, clips.reported[0], &run, &job);
        store_run(&outputs, CLIPPED_UPPER, clips.reported[1], &run, &job);
        FOR_ADJACENT(i, run.lines)
        {
            const Item item = item_in(&run, i);
            store(&outputs, CLIPPED_COUNT, &job, &item, clips.count[run.first + i], sizeof(uint));
        }
        // Only segments have kept ranges, and each is a run by itself.
        store_kept(kept_ranges, kept_of(&clips, run.first), &run.item);
#ifdef MARK_REJECTED
        const Line line = LINE_OF(&run.item);
        mark_run(full_output, &clips, &run, &line, &job);
#endif
    }
}

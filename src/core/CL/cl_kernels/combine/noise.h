/* The noise that a model gives a column, and where its values are expected to lie.
 *
 * The options are those of combine/column.h, and -DFITTED or -DDETECTOR for the kind of model.
 */
#ifndef CLSTAT_COMBINE_NOISE_H
#define CLSTAT_COMBINE_NOISE_H

#include "combine/column.h"

/* A desktop GPU unrolls a constant number of turns, which would cost a Mali registers. */
#ifdef DESKTOP
#define PROBE_TURNS PROBED_FRAMES
#else
#define PROBE_TURNS probes
#endif

/* The median of up to five frames. */
INLINE reals_t rough_median(const CombineJob *job, const Sources *sources, const Column *column)
{
    reals_t least = ALL(INFINITY);
    reals_t second = ALL(INFINITY);
    reals_t third = ALL(INFINITY);
    reals_t count = 0;
    const uint probes = min((uint)PROBED_FRAMES, job->count);
    SIDE_BY_SIDE for (uint probe = 0; probe < PROBE_TURNS; ++probe)
    {
        reals_t value = value_at(job, sources, column, probed_frame(job, min(probe, probes - 1), probes));
        value = probe < probes ? value : ALL(NAN);
        count += ONE_IF(value == value);
        value = value == value ? value : ALL(INFINITY);
        third = min(third, max(second, value));
        second = min(second, max(least, value));
        least = min(least, value);
    }
    const reals_t below = count < 3 ? least : (count < 5 ? second : third);
    const reals_t above = count < 2 ? least : (count < 4 ? second : third);
    return below + (above - below) / 2;
}

/* How far the pixels around lie from the column's own. Stars change with the seeing where that is large. */
INLINE reals_t contrast_of(const CombineJob *job, const Sources *sources, const Column *column)
{
    reals_t own = 0;
    reals_t contrast = 0;
    NO_UNROLL for (uint turn = 0; turn < 5; ++turn)
    {
        const int2 wanted = (int2)(column->x, column->y) + (turn == 0 ? 0 : step_to_other(turn - 1));
        const int2 at = clamp(wanted, (int2)(0), (int2)(job->width - LANES, job->height - 1));
        Column other;
        find_column(&other, job, sources, at.x, at.y);
        reals_t level = rough_median(job, sources, &other);
#if LANES != 1
        const reals_t loaded = level;
        FOR_LANES(i)
        {
            // At an edge the lanes could not move all the way.
            for (int step = -CONTRAST_DISTANCE; step <= CONTRAST_DISTANCE; ++step)
            {
                ((real_t *)&level)[i] =
                    step == wanted.x - at.x ? LANE(loaded, clamp(i + step, 0, LANES - 1)) : LANE(level, i);
            }
        }
#endif
        own = turn == 0 ? level : own;
        contrast = fabs(level - own) > contrast ? fabs(level - own) : contrast;
    }
    return contrast;
}

#ifdef DETECTOR
/* Of one frame's value, if its true one is this level. */
INLINE reals_t noise_in_frame(const Sources *sources, const Column *column, reals_t level, uint frame)
{
    const reals_t counts = (level - NUMBER_OF(sources, frame, FRAME_SHIFT)) * NUMBER_OF(sources, frame, FRAME_SCALE) /
                               column->inverse_flat +
                           column->dark * NUMBER_OF(sources, frame, FRAME_DARK_SCALE);
    return sqrt(sources->table[KNOT_VARIANCES] + sources->table[NOISE_SLOPE] * max(counts, ALL(0))) *
           column->inverse_flat * fabs(NUMBER_OF(sources, frame, FRAME_GAIN));
}

INLINE reals_t noise_at(const Sources *sources, const Column *column, reals_t level)
{
    return 1;
}
#else
/* A value's noise is the product of this and the next. */
INLINE reals_t noise_in_frame(const Sources *sources, const Column *column, reals_t level, uint frame)
{
    return NUMBER_OF(sources, frame, FRAME_BOUND);
}

/* The model is of what the detector counts, before the flat and the scales. */
INLINE reals_t noise_at(const Sources *sources, const Column *column, reals_t level)
{
    global const real_t *const table = sources->table;
    const reals_t counts =
        (level * table[MEAN_SCALE] + table[MEAN_OFFSET]) / column->inverse_flat + column->dark * table[MEAN_DARK_SCALE];
    reals_t variance = 0;
    FOR_LANES(i)
    {
        const real_t own = LANE(counts, i);
        uint knot = 0;
        FOR_UNROLLED(turn, 5)
        {
            const uint step = COMBINE_KNOTS / 2 >> turn;
            knot += table[KNOT_LEVELS + knot + step] <= own ? step : 0;
        }
        // Knots that are not in use are infinite, and the last never is in use.
        const real_t rise = max(own - table[KNOT_LEVELS + knot], (real_t)0);
        const real_t run = table[KNOT_LEVELS + knot + 1] - table[KNOT_LEVELS + knot];
        const real_t start = table[KNOT_VARIANCES + knot];
        const real_t slope = run < INFINITY ? (table[KNOT_VARIANCES + knot + 1] - start) / run : table[NOISE_SLOPE];
        // Two knots may have one level.
        const real_t found = rise > 0 ? start + slope * rise : start;
#if LANES == 1
        variance = found;
#else
        ((real_t *)&variance)[i] = found;
#endif
    }
    return sqrt(variance) * table[NOISE_UNIT] * column->inverse_flat / fabs(table[MEAN_SCALE]);
}
#endif

#endif

/* Which of a column's values rejection keeps, and statistics of those. Nothing is held: each pass loads them again.
 *
 * The options are those of combine/noise.h, and:
 *
 * -DGROWN  a mask says which are rejected
 */
#ifndef CLSTAT_COMBINE_KEPT_H
#define CLSTAT_COMBINE_KEPT_H

#include "combine/noise.h"

#if (defined(FITTED) || defined(DETECTOR)) && !defined(GROWN)
#define KEEPS_BY_NOISE
#endif

// The deviation of a normal distribution whose MAD is 1.
#define SIGMA_PER_MAD ((real_t)1.4826022f)

typedef struct
{
    const CombineJob *job;
    const Sources *sources;
    const Column *column;
    global const uchar *grown;
} Pixel;

/* The bounds are included. With a model of the noise they count from the centre, in each frame's own noise. */
typedef struct
{
    reals_t lower;
    reals_t upper;
    reals_t centre;
} Kept;

#define FOR_FRAMES(frame, pixel) SIDE_BY_SIDE for (uint frame = 0; frame < (pixel)->job->count; ++frame)

INLINE void keep_all(Kept *kept)
{
    kept->lower = ALL(-INFINITY);
    kept->upper = ALL(INFINITY);
    kept->centre = 0;
}

INLINE flags_t keeps(const Pixel *pixel, const Kept *kept, reals_t value, uint frame)
{
#if defined(GROWN)
    return (value == value) &
           !load_flags(pixel->grown + offset_in(&pixel->job->grown, pixel->column->x, pixel->column->y, frame));
#elif defined(KEEPS_BY_NOISE)
    const reals_t noise = noise_in_frame(pixel->sources, pixel->column, kept->centre, frame);
    // An infinite bound in a noise of 0 keeps all.
    return (value == value) & !(value - kept->centre < kept->lower * noise) &
           !(value - kept->centre > kept->upper * noise);
#else
    return (value >= kept->lower) & (value <= kept->upper);
#endif
}

INLINE reals_t kept_value(const Pixel *pixel, const Kept *kept, uint frame)
{
    const reals_t value = value_at(pixel->job, pixel->sources, pixel->column, frame);
    return keeps(pixel, kept, value, frame) ? value : ALL(NAN);
}

typedef struct
{
    reals_t count;
    reals_t least;
    reals_t greatest;
    reals_t rough_mean;
} Extent;

INLINE void find_extent(Extent *extent, const Pixel *pixel, const Kept *kept)
{
    const real_t part = 1 / (real_t)pixel->job->count;
    reals_t sum = 0;
    extent->count = 0;
    extent->least = ALL(INFINITY);
    extent->greatest = ALL(-INFINITY);
    FOR_FRAMES(frame, pixel)
    {
        const reals_t value = kept_value(pixel, kept, frame);
        extent->count += ONE_IF(value == value);
        sum += value == value ? value * part : ALL(0);
        extent->least = value < extent->least ? value : extent->least;
        extent->greatest = value > extent->greatest ? value : extent->greatest;
    }
    extent->rough_mean = min(max(sum / (extent->count * part), extent->least), extent->greatest);
}

/* Squares are taken in a unit of about the values' range, so that they stay within that of a real. */
INLINE reals_t unit_for(reals_t least, reals_t greatest)
{
    const reals_t range = greatest / 2 - least / 2;
    return range > ALL(FLT_MIN) ? range : ALL(1);
}

/* The population's deviation, once values have been drawn in to a floor and a ceiling. */
INLINE reals_t deviation_of(const Pixel *pixel, const Kept *kept, reals_t count, reals_t floor, reals_t ceiling,
                            reals_t *mean)
{
    const reals_t unit = unit_for(floor, ceiling);
    const reals_t inverse = 1 / unit;
    reals_t sum = 0;
    reals_t squares = 0;
    FOR_FRAMES(frame, pixel)
    {
        const reals_t value = kept_value(pixel, kept, frame);
        const reals_t distance = value == value ? (min(max(value, floor), ceiling) - *mean) * inverse : ALL(0);
        sum += distance;
        squares += distance * distance;
    }
    *mean += sum / count * unit;
    return sqrt(max(squares - sum * sum / count, ALL(0)) / count) * unit;
}

typedef struct
{
    reals_t value;
    reals_t next;    // of the rank above
    reals_t through; // how many are at most the value
} Ranked;

/* By bisection between values that occur. With is_distance, it ranks the distances from an origin. */
INLINE void find_rank(Ranked *ranked, const Pixel *pixel, const Kept *kept, const Extent *extent, reals_t rank,
                      bool is_distance, reals_t origin)
{
    reals_t low = is_distance ? ALL(0) : extent->least;
    reals_t high = is_distance ? max(extent->greatest - origin, origin - extent->least) : extent->greatest;
    high = extent->count > 0 ? high : low;
    ranked->next = high;
    ranked->through = extent->count;
    NO_UNROLL while (ANY(low < high))
    {
        const reals_t middle = low / 2 + high / 2;
        const reals_t pivot = (middle < high) & (middle > low) ? middle : low;
        reals_t through = 0;
        reals_t below = low;
        reals_t above = high;
        FOR_FRAMES(frame, pixel)
        {
            reals_t value = kept_value(pixel, kept, frame);
            value = is_distance ? fabs(value - origin) : value;
            through += ONE_IF(value <= pivot);
            below = (value <= pivot) & (value > below) ? value : below;
            above = (value > pivot) & (value < above) ? value : above;
        }
        const flags_t falls = (low < high) & (through > rank);
        low = (low < high) & !falls ? above : low;
        high = falls ? below : high;
        ranked->next = falls ? above : ranked->next;
        ranked->through = falls ? through : ranked->through;
    }
    ranked->value = high;
    ranked->next = ranked->through > rank + 1 ? high : ranked->next;
}

/* Of so many values after the lowest few. The MAD, if it is wanted, is of all. */
INLINE reals_t median_of(const Pixel *pixel, const Kept *kept, const Extent *extent, reals_t skipped, reals_t count,
                         bool wants_mad, reals_t *mad)
{
    const reals_t below = floor((count - 1) / 2);
    reals_t median = 0;
    NO_UNROLL for (uint turn = 0; turn < (wants_mad ? 2 : 1); ++turn)
    {
        Ranked ranked;
        find_rank(&ranked, pixel, kept, extent, skipped + below, turn == 1, median);
        *mad = 2 * below + 1 == count ? ranked.value : ranked.value / 2 + ranked.next / 2;
        median = turn == 0 ? *mad : median;
    }
    return count > 0 ? median : ALL(NAN);
}

#endif

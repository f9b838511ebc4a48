/* Calibrates a stack of exposures, rejects each pixel's outliers, and combines what is left.
 *
 * The options are those of combine/kept.h, and:
 *
 * -DSIGMA, -DWINSORIZED, -DPERCENTILE or -DMIN_MAX  the rule, unless it is a model's or there is none
 * -DMEDIAN_CENTRE, -DMAD_SPREAD, -DLAST_BOUNDS      of -DSIGMA
 * -DMEDIAN, -DSTDDEV, -DREJECTED                    these outputs are wanted
 */
#include "combine/kept.h"

#if defined(FITTED) || defined(DETECTOR)
#define HAS_MODEL
#endif

#define REAL_EPSILON (sizeof(real_t) == 8 ? 0x1p-52f : 0x1p-23f)

/* What the mean is made of. */
typedef struct
{
    reals_t usable;
    reals_t count;
    reals_t weights;
    reals_t shift;  // from the centre to the mean
    reals_t errors; // the sum of the squares of each weight times its noise
    reals_t sum;    // these two without weights, in the unit
    reals_t squares;
} Tally;

/* Of the values that equal each bound, it drops the first so many. */
INLINE void take_tally(Tally *tally, const Pixel *pixel, const Kept *kept, reals_t unit, reals_t low_ties,
                       reals_t high_ties, global uchar *rejected)
{
    const CombineJob *const job = pixel->job;
    const reals_t inverse = 1 / unit;
    tally->usable = tally->count = tally->weights = tally->shift = tally->errors = tally->sum = tally->squares = 0;
    SIDE_BY_SIDE for (uint frame = 0; frame < job->count; ++frame)
    {
        const reals_t value = value_at(job, pixel->sources, pixel->column, frame);
        flags_t is_kept = keeps(pixel, kept, value, frame);
#ifdef MIN_MAX
        const flags_t is_low_tie = (value == kept->lower) & (low_ties > 0);
        const flags_t is_high_tie = (value == kept->upper) & (high_ties > 0) & !is_low_tie;
        low_ties -= ONE_IF(is_low_tie);
        high_ties -= ONE_IF(is_high_tie);
        is_kept = is_kept & !is_low_tie & !is_high_tie;
#endif
        const reals_t weight = is_kept ? weight_at(job, pixel->sources, pixel->column, frame) : ALL(0);
        const reals_t distance = is_kept ? value - kept->centre : ALL(0);
        tally->usable += ONE_IF(value == value);
        tally->count += ONE_IF(is_kept);
        tally->weights += weight;
        tally->shift += weight * distance;
#if defined(FITTED)
        const reals_t error = weight * NUMBER_OF(pixel->sources, frame, FRAME_NOISE);
        tally->errors += error * error;
#elif defined(DETECTOR)
        const reals_t error = weight * noise_in_frame(pixel->sources, pixel->column, kept->centre, frame);
        tally->errors += error * error;
#else
        tally->errors += weight * weight;
#endif
#ifndef KEEPS_BY_NOISE
        tally->sum += distance * inverse;
        tally->squares += distance * inverse * (distance * inverse);
#endif
#ifdef REJECTED
        store_flags(rejected + offset_in(&job->rejected, pixel->column->x, pixel->column->y, frame),
                    (value == value) & !is_kept);
#endif
    }
    tally->shift /= tally->weights;
}

#ifdef KEEPS_BY_NOISE
/* Most columns take one pass about a rough median. Returns the noise that the values showed beyond the model's. */
INLINE reals_t reject_by_noise(Tally *tally, Kept *kept, const Pixel *pixel, global uchar *rejected)
{
    global const real_t *const table = pixel->sources->table;
    // A centre that is off by more than this many sigmas could have cost a good value.
    const real_t tolerance = clamp(1.5f * (min(table[BOUND_BELOW], table[BOUND_ABOVE]) - 3), (real_t)0.1f, (real_t)3);
    reals_t own_noise = 0;
    reals_t seeing = 0;
    flags_t has_own = ALL(0) > 1;
    kept->centre = rough_median(pixel->job, pixel->sources, pixel->column);
    NO_UNROLL for (uint round = 0;; ++round)
    {
        const reals_t noise = noise_at(pixel->sources, pixel->column, kept->centre);
        const reals_t allowed = (own_noise > noise ? own_noise : noise) + seeing;
#ifdef FITTED
        // Calibration rounds, so values that were equal may differ even where there is no noise.
        const reals_t least_bound =
            table[LEAST_BOUND] * pixel->column->inverse_flat + 8 * REAL_EPSILON * fabs(kept->centre);
#else
        const reals_t least_bound = 0;
#endif
        // A bound of NaN, from an unknown noise, rejects nothing.
        kept->lower = table[BOUND_BELOW] * allowed < least_bound ? -least_bound : -table[BOUND_BELOW] * allowed;
        kept->upper = table[BOUND_ABOVE] * allowed < least_bound ? least_bound : table[BOUND_ABOVE] * allowed;
        take_tally(tally, pixel, kept, 1, 0, 0, rejected);
        const flags_t rejects = tally->count < tally->usable;
        const flags_t is_lost =
            (tally->usable > 0) & ((2 * tally->count <= tally->usable) | (kept->centre != kept->centre)) & !has_own;
        flags_t goes_on = is_lost;
        if (round == 4 || !ANY(rejects | is_lost))
        {
            return own_noise;
        }
#ifdef FITTED
        if (round == 0 && table[NOISE_PER_CONTRAST] > 0)
        {
            const reals_t excess = contrast_of(pixel->job, pixel->sources, pixel->column) - 3 * noise;
            seeing = rejects & (excess > 0) ? table[NOISE_PER_CONTRAST] * excess : ALL(0);
            goes_on = goes_on | (seeing > 0);
        }
#endif
        const reals_t typical = noise_in_frame(pixel->sources, pixel->column, kept->centre, 0);
        const flags_t moves = rejects & !is_lost & (fabs(tally->shift) > tolerance * allowed * typical);
        if (!ANY(goes_on | moves))
        {
            return own_noise;
        }
        if (ANY(is_lost))
        {
            // Where no majority agrees, the pixel really varies, and goes by its own median and MAD.
            Kept all;
            Extent extent;
            reals_t mad;
            keep_all(&all);
            find_extent(&extent, pixel, &all);
            const reals_t median = median_of(pixel, &all, &extent, 0, extent.count, true, &mad);
            kept->centre = is_lost ? median : kept->centre;
            const reals_t unit = noise_in_frame(pixel->sources, pixel->column, kept->centre, 0);
            own_noise = is_lost & (unit > 0) ? SIGMA_PER_MAD * mad / unit : own_noise;
            has_own = has_own | is_lost;
        }
        kept->centre = moves ? kept->centre + tally->shift : kept->centre;
    }
}
#endif

#if defined(SIGMA) || defined(WINSORIZED)
INLINE reals_t centre_and_spread(const Pixel *pixel, const Kept *kept, const Extent *extent, reals_t *spread)
{
    reals_t mean = extent->rough_mean;
    reals_t median = 0;
#if defined(MAD_SPREAD)
    median = median_of(pixel, kept, extent, 0, extent->count, true, spread);
    *spread *= SIGMA_PER_MAD;
#elif defined(MEDIAN_CENTRE) || defined(WINSORIZED)
    median = median_of(pixel, kept, extent, 0, extent->count, false, spread);
#endif
    reals_t deviation = deviation_of(pixel, kept, extent->count, extent->least, extent->greatest, &mean);
#ifdef WINSORIZED
    // Huber's estimate: values are drawn in to 1.5 sigma, and the factor makes up for that in a normal distribution.
    flags_t is_open = deviation > 0;
    NO_UNROLL for (uint turn = 0; turn < 200 && ANY(is_open); ++turn)
    {
        mean = median;
        const reals_t next = 1.134f * deviation_of(pixel, kept, extent->count, median - 1.5f * deviation,
                                                   median + 1.5f * deviation, &mean);
        const flags_t changes = fabs(next - deviation) > 0.0005f * deviation;
        deviation = is_open ? next : deviation;
        is_open = is_open & changes;
    }
#endif
#ifndef MAD_SPREAD
    *spread = deviation;
#endif
#if defined(MEDIAN_CENTRE) || defined(WINSORIZED)
    return median;
#else
    return mean;
#endif
}

INLINE void reject_by_spread(Kept *kept, Kept *last, const Pixel *pixel)
{
    global const real_t *const table = pixel->sources->table;
    NO_UNROLL for (uint iteration = 0; iteration < pixel->job->iterations; ++iteration)
    {
        Extent extent;
        reals_t spread;
        find_extent(&extent, pixel, kept);
        const reals_t centre = centre_and_spread(pixel, kept, &extent, &spread);
        // Rounding must not reject a value that lies on a bound.
        spread *= 1 + 0x1p-20f;
        const reals_t lower = table[BOUND_BELOW] < INFINITY ? centre - table[BOUND_BELOW] * spread : ALL(-INFINITY);
        const reals_t upper = table[BOUND_ABOVE] < INFINITY ? centre + table[BOUND_ABOVE] * spread : ALL(INFINITY);
        last->lower = extent.count > 0 ? lower : last->lower;
        last->upper = extent.count > 0 ? upper : last->upper;
        kept->lower = max(kept->lower, last->lower);
        kept->upper = min(kept->upper, last->upper);
        if (!ANY((extent.least < lower) | (extent.greatest > upper)))
        {
            break;
        }
    }
#ifdef LAST_BOUNDS
    kept->lower = last->lower;
    kept->upper = last->upper;
#endif
}
#endif

#ifdef MIN_MAX
INLINE void reject_by_rank(Kept *kept, reals_t *low_ties, reals_t *high_ties, const Pixel *pixel)
{
    Extent extent;
    find_extent(&extent, pixel, kept);
    const reals_t end = extent.count - pixel->job->highest;
    const reals_t first = ALL(pixel->job->lowest);
    reals_t lower = 0;
    Ranked ranked;
    NO_UNROLL for (uint turn = 0; turn < 2; ++turn)
    {
        lower = turn == 0 ? lower : ranked.value;
        find_rank(&ranked, pixel, kept, &extent, turn == 0 ? first : end - 1, false, 0);
    }
    kept->lower = first < end ? lower : ALL(NAN);
    kept->upper = ranked.value;
    *high_ties = ranked.through - end;
    find_extent(&extent, pixel, kept);
    *low_ties = first - (ranked.through - extent.count);
}
#endif

INLINE void write_output(const CombineJob *job, const Column *column, uint output, global uchar *image, reals_t values)
{
    if ((job->wanted >> output & 1) == 0)
    {
        return;
    }
    image += place_of(&job->outputs[output], column->x, column->y);
    FOR_LANES(i)
    {
        global uchar *const address = image + i * job->outputs[output].stride_x;
        if (output < COMBINED_COUNT)
        {
            set_output(address, 0, 0, job->is_aligned, LANE(values, i));
        }
        else
        {
            store_bits(address, (uint)LANE(values, i), 4);
        }
    }
}

typedef struct
{
    global const uchar *grown;
    global uchar *rejected;
    global uchar *means;
    global uchar *medians;
    global uchar *deviations;
    global uchar *uncertainties;
    global uchar *lower_bounds;
    global uchar *upper_bounds;
    global uchar *counts;
    global uchar *rejections;
} Targets;

INLINE void combine_column(const CombineJob *job, const Sources *sources, const Column *column, const Targets *to)
{
    const Pixel pixel = {job, sources, column, to->grown};
    Kept kept;
    Kept last;
    Tally tally;
    Extent extent;
    reals_t low_ties = 0;
    reals_t high_ties = 0;
    reals_t unused;
    keep_all(&kept);
    keep_all(&last);

#ifdef KEEPS_BY_NOISE
    const reals_t own_noise = reject_by_noise(&tally, &kept, &pixel, to->rejected);
    const reals_t unit = 1;
#ifdef FITTED
    last.lower = kept.centre + kept.lower;
    last.upper = kept.centre + kept.upper;
#else
    last.lower = kept.centre + kept.lower * noise_in_frame(sources, column, kept.centre, 0);
    last.upper = kept.centre + kept.upper * noise_in_frame(sources, column, kept.centre, 0);
#endif
#if defined(MEDIAN) || defined(STDDEV)
    find_extent(&extent, &pixel, &kept);
#endif
#else
    const reals_t own_noise = 0;
#if defined(SIGMA) || defined(WINSORIZED)
    reject_by_spread(&kept, &last, &pixel);
#elif defined(MIN_MAX)
    reject_by_rank(&kept, &low_ties, &high_ties, &pixel);
    last.lower = kept.lower;
    last.upper = kept.upper;
#elif defined(PERCENTILE)
    find_extent(&extent, &pixel, &kept);
    const reals_t middle = median_of(&pixel, &kept, &extent, 0, extent.count, false, &unused);
    last.lower = kept.lower =
        sources->table[BOUND_BELOW] < INFINITY ? middle - sources->table[BOUND_BELOW] * fabs(middle) : kept.lower;
    last.upper = kept.upper =
        sources->table[BOUND_ABOVE] < INFINITY ? middle + sources->table[BOUND_ABOVE] * fabs(middle) : kept.upper;
#endif
    find_extent(&extent, &pixel, &kept);
    kept.centre = extent.rough_mean;
    const reals_t unit = unit_for(extent.least, extent.greatest);
    take_tally(&tally, &pixel, &kept, unit, low_ties, high_ties, to->rejected);
#endif

    const reals_t mean = tally.count > 0 ? kept.centre + tally.shift : ALL(NAN);
#if defined(KEEPS_BY_NOISE) && defined(STDDEV)
    reals_t plain_mean = extent.rough_mean;
    const reals_t deviation = deviation_of(&pixel, &kept, tally.count, extent.least, extent.greatest, &plain_mean);
#else
    const reals_t deviation =
        sqrt(max(tally.squares - tally.sum * tally.sum / tally.count, ALL(0)) / tally.count) * unit;
#endif
#if defined(VARIANCES)
    const reals_t uncertainty = rsqrt(tally.weights);
#elif defined(HAS_MODEL)
    const reals_t noise = noise_at(sources, column, mean);
    const reals_t uncertainty = (own_noise > noise ? own_noise : noise) * sqrt(tally.errors) / tally.weights;
#else
    const reals_t uncertainty = deviation * sqrt(tally.errors * tally.count / (tally.count - 1)) / tally.weights;
#endif
    write_output(job, column, COMBINED_MEAN, to->means, mean);
    write_output(job, column, COMBINED_UNCERTAINTY, to->uncertainties, tally.count > 0 ? uncertainty : ALL(NAN));
    write_output(job, column, COMBINED_LOWER, to->lower_bounds, tally.usable > 0 ? last.lower : ALL(NAN));
    write_output(job, column, COMBINED_UPPER, to->upper_bounds, tally.usable > 0 ? last.upper : ALL(NAN));
    write_output(job, column, COMBINED_COUNT, to->counts, tally.count);
    write_output(job, column, COMBINED_REJECTIONS, to->rejections, tally.usable - tally.count);
#ifdef STDDEV
    const reals_t freedom = tally.count - job->ddof;
    write_output(job, column, COMBINED_STDDEV, to->deviations,
                 freedom > 0 ? deviation * sqrt(tally.count / freedom) : ALL(NAN));
#endif
#ifdef MEDIAN
    write_output(job, column, COMBINED_MEDIAN, to->medians,
                 median_of(&pixel, &kept, &extent, low_ties, tally.count, false, &unused));
#endif
}

kernel void combine(const CombineJob job, global const real_t *restrict table, global const uchar *restrict frames,
                    global const uchar *mask, global const uchar *weights, global const uchar *bias,
                    global const uchar *dark, global const uchar *flat, global const uchar *grown,
                    global uchar *rejected, global uchar *means, global uchar *medians, global uchar *deviations,
                    global uchar *uncertainties, global uchar *lower_bounds, global uchar *upper_bounds,
                    global uchar *counts, global uchar *rejections)
{
    if (get_global_id(0) * LANES >= job.width || get_global_id(1) >= job.height)
    {
        return;
    }
    const Sources sources = {frames, mask, weights, bias, dark, flat, table};
    const Targets targets = {grown,         rejected,     means,        medians, deviations,
                             uncertainties, lower_bounds, upper_bounds, counts,  rejections};
    Column column;
    // The last lanes of a row overlap those before, and write the same.
    find_column(&column, &job, &sources, min((uint)get_global_id(0) * LANES, job.width - LANES), get_global_id(1));
#ifdef DESKTOP
    // A branch at each load would keep the next from starting.
    if (job.is_aligned != 0)
    {
        column.is_whole = 1;
        combine_column(&job, &sources, &column, &targets);
        return;
    }
    column.is_whole = 0;
#endif
    combine_column(&job, &sources, &column, &targets);
}

/* The mean and the deviation in a sliding square: first down the columns, and then along the rows.
 *
 * As in van Herk's and Gil and Werman's filters, a line is cut into blocks of the window's size, so a window is the end
 * of one block and the start of the next. Each is grown by Welford's update, and the two are merged. Nothing is ever
 * taken out of a sum, so a bright value or a NaN touches only the windows that hold it. Values count from the last one
 * of the first block, the pivot, which lies in all of those windows.
 *
 * The options are those of window/values.h, and:
 *
 * -DROWS  that a group takes in the second pass
 */
#include "window/values.h"

#ifdef CPU
#define STRIP CPU_STRIP
#define FOR_STRIP(i) for (size_t i = 0; i < count; ++i)
#define FOR_ROWS(i) _Pragma("clang loop vectorize(assume_safety) unroll(disable)") for (size_t i = 0; i < ROWS; ++i)
// Gathers and scatters would be slower than single values.
#define FOR_SHARE(i, count) _Pragma("clang loop vectorize(disable)") for (size_t i = 0; i < (count); ++i)
#else
#define STRIP 1
#define FOR_STRIP(i) FOR_UNROLLED(i, 1)
#define FOR_ROWS(i) FOR_UNROLLED(i, 1)
#define FOR_SHARE(i, count) NO_UNROLL for (uint i = get_local_id(0); i < (count); i += get_local_size(0))
#endif

// Few work-items of a group walk blocks, so each must overlap its own divisions and roots.
#if defined(CPU) || defined(MESA_COMPILER)
#define OVERLAPPED NO_UNROLL
#else
#define OVERLAPPED _Pragma("unroll 4")
#endif

#define POWER_BITS(exponent) ((real_bits_t)(REAL_BIAS + (exponent)) << REAL_FRACTION_BITS)
#define LEAST_UNIT POWER_BITS(1 - REAL_BIAS)

/* A spread is a variance. For F32 and F64, whose squares could leave their range, it is a deviation instead, and
 * squares count in a unit that follows the largest term: these are its bits.
 */
typedef struct
{
    real_t mean;
    real_t squares;
    real_bits_t unit;
} Moments;

/* A work-item keeps those of its lines in three arrays, which can be vectorised. */
#define HELD(i) ((Moments){mean[i], squares[i], unit[i]})
#define HOLD(i, moments) (mean[i] = (moments).mean, squares[i] = (moments).squares, unit[i] = (moments).unit)

INLINE Moments no_moments(void)
{
    const Moments none = {0, 0, LEAST_UNIT};
    return none;
}

/* Moves the mean by a share of its distance from a new one, and adds both that distance and a spread to the squares. */
INLINE Moments joined(Moments old, real_t mean, real_t share, real_t weight, real_t spread, real_t spread_weight)
{
    Moments next = old;
    real_t distance = mean - old.mean;
    next.mean += distance * share;
#ifdef HAS_ANY_SCALE
    const real_bits_t exponents = POWER_BITS(REAL_BIAS + 1);
    const real_bits_t largest = max(bits_of_real(distance) & exponents, bits_of_real(spread) & exponents);
    next.unit = max(old.unit, min(largest, POWER_BITS(REAL_BIAS - 1)));
    const real_t shrink = as_real(POWER_BITS(0) - min(next.unit - old.unit, POWER_BITS(40) - POWER_BITS(0)));
    const real_t inverse = as_real(2 * POWER_BITS(0) - next.unit);
    distance *= inverse;
    spread *= inverse;
    next.squares = old.squares * (shrink * shrink) + (weight * distance * distance + spread_weight * spread * spread);
#else
    next.squares += weight * distance * distance + spread_weight * spread;
#endif
    return next;
}

INLINE real_t spread_of(Moments moments)
{
#ifdef HAS_ANY_SCALE
    return sqrt(moments.squares) * as_real(moments.unit);
#else
    return moments.squares;
#endif
}

/* With the count'th value of a block. The squares are those of a whole window, whose values weigh a part each. */
INLINE Moments grown(Moments old, real_t mean, real_t spread, uint count, real_t part)
{
    const real_t share = 1 / (real_t)count;
    return joined(old, mean, share, (1 - share) * part, spread, part);
}

/* A window of so many values at the start of a block, and the end of the block before. */
INLINE Moments merged(Moments start, uint count, real_t mean, real_t spread, uint window, real_t part)
{
    const real_t share = count == 0 ? 1 : (window - count) * part;
    return joined(start, mean, share, share * count * part, spread, 1);
}

INLINE uint count_bands(const LocalJob *job)
{
    return (job->height + job->window - 1) / job->window;
}

INLINE void walk_columns(const LocalJob *job, global const uchar *restrict input, global real_t *restrict pivots,
                         global real_t *restrict means, global real_t *restrict spreads, size_t first, size_t count,
                         uint top, const bool is_dense)
{
    const uint window = job->window;
    const uint rows = min(window, job->height - top);
    const size_t values = (size_t)job->width * CHANNELS;
    const ulong stride = job->input.stride_x;
    const real_t part = 1 / (real_t)window;
    real_t pivot[STRIP];
    real_t mean[STRIP];
    real_t squares[STRIP];
    real_bits_t unit[STRIP];
#define ROW(place) (input + mirrored(top + (place), window, job->height) * job->input.stride_y)

    global const uchar *row = ROW(window - 1);
    FOR_STRIP(i)
    {
        pivots[i] = pivot[i] = input_at(row, stride, first + i, is_dense);
        HOLD(i, no_moments());
    }
    NO_UNROLL for (uint place = window; place-- != 0;)
    {
        row = ROW(place);
        // What lies below the image is overwritten.
        const size_t at = min(place, rows - 1) * values;
        FOR_STRIP(i)
        {
            const real_t value = input_at(row, stride, first + i, is_dense) - pivot[i];
            const Moments end = grown(HELD(i), value, 0, window - place, part);
            HOLD(i, end);
            means[at + i] = end.mean;
            spreads[at + i] = spread_of(end);
        }
    }
    FOR_STRIP(i)
    {
        HOLD(i, no_moments());
    }
    NO_UNROLL for (uint place = 1; place < rows; ++place)
    {
        row = ROW(window - 1 + place);
        const size_t at = place * values;
        FOR_STRIP(i)
        {
            const Moments start = grown(HELD(i), input_at(row, stride, first + i, is_dense) - pivot[i], 0, place, part);
            HOLD(i, start);
            const Moments whole = merged(start, place, means[at + i], spreads[at + i], window, part);
            means[at + i] = whole.mean;
            spreads[at + i] = spread_of(whole);
        }
    }
}

/* A row of pivots for each band, and for each value the mean about its pivot and the spread of its column's window. */
kernel void local_columns(const LocalJob job, global const uchar *input, global real_t *pivots, global real_t *means,
                          global real_t *spreads)
{
    const size_t first = get_global_id(0) * STRIP;
    const size_t values = (size_t)job.width * CHANNELS;
    const uint band = get_global_id(1);
    const size_t image = get_global_id(2);
    if (first >= values || band * job.window >= job.height)
    {
        return;
    }
    const size_t count = STRIP == 1 ? 1 : min(values - first, (size_t)STRIP);
    const uint top = band * job.window;
    const bool is_dense = has_dense_rows(input, &job.input, ELEMENT_BYTES);
    input += offset_in(&job.input, 0, 0, image);
    pivots += (image * count_bands(&job) + band) * values + first;
    const size_t at = (image * job.height + top) * values + first;
    if (is_dense)
    {
        walk_columns(&job, input, pivots, means + at, spreads + at, first, count, top, true);
    }
    else
    {
        walk_columns(&job, input, pivots, means + at, spreads + at, first, count, top, false);
    }
}

/* A tile is these arrays, of which each has the rows of one place side by side. */
enum
{
    PIVOTS,
    MEANS,
    SPREADS,
    NEW_MEANS,
    NEW_SPREADS
};

/* The tile starts at the block. The new arrays hold its ends until the starts of the next block arrive. */
INLINE void walk_block(local const real_t *restrict tile, local real_t *restrict new_means,
                       local real_t *restrict new_spreads, uint size, uint window, uint columns)
{
    const real_t part = 1 / (real_t)window;
    real_t pivot[ROWS];
    real_t mean[ROWS];
    real_t squares[ROWS];
    real_bits_t unit[ROWS];
#define AT(array, place) (tile + (array)*size + (place)*ROWS)[i]
#define GROWN(place, count)                                                                                            \
    grown(HELD(i), AT(PIVOTS, place) - pivot[i] + AT(MEANS, place), AT(SPREADS, place), count, part)

    FOR_ROWS(i)
    {
        pivot[i] = AT(PIVOTS, window - 1);
        HOLD(i, no_moments());
    }
    OVERLAPPED for (uint place = window; place-- != 0;)
    {
        FOR_ROWS(i)
        {
            const Moments end = GROWN(place, window - place);
            HOLD(i, end);
            new_means[place * ROWS + i] = end.mean;
            new_spreads[place * ROWS + i] = spread_of(end);
        }
    }
    FOR_ROWS(i)
    {
        HOLD(i, no_moments());
    }
    OVERLAPPED for (uint place = 0; place < columns; ++place)
    {
        FOR_ROWS(i)
        {
            const Moments whole =
                merged(HELD(i), place, new_means[place * ROWS + i], new_spreads[place * ROWS + i], window, part);
#ifdef HAS_ANY_SCALE
            const real_t deviation = spread_of(whole);
#else
            const real_t deviation = sqrt(whole.squares);
#endif
            const bool is_known = deviation < INFINITY;
            new_means[place * ROWS + i] = is_known ? pivot[i] + whole.mean : NAN;
            new_spreads[place * ROWS + i] = is_known ? deviation : NAN;
            const Moments start = GROWN(window + place, place + 1);
            HOLD(i, start);
        }
    }
}

INLINE void write_row(global uchar *restrict row, ulong stride, local const real_t *restrict values, uint count,
                      bool is_whole)
{
    FOR_SHARE(x, count)
    {
        set_output(row + x * stride, 0, 0, is_whole, values[x * ROWS]);
    }
}

/* A group takes one channel of a strip of whole blocks, in some rows. It walks them in a tile of local memory. */
kernel void local_rows(const LocalJob job, global const real_t *restrict pivots, global const real_t *restrict means,
                       global const real_t *restrict spreads, global uchar *mean, global uchar *deviation,
                       local real_t *restrict tile)
{
    const uint left = (uint)get_group_id(0) / CHANNELS * job.strip;
    const uint channel = (uint)get_group_id(0) % CHANNELS;
    const uint top = get_global_id(1) * ROWS;
    const size_t image = get_global_id(2);
    const size_t values = (size_t)job.width * CHANNELS;
    const uint window = job.window;
    const uint size = (job.strip + window) * ROWS;
    const uint columns = min(job.strip, job.width - left);
    for (uint i = 0; i < ROWS; ++i)
    {
        const uint y = min(top + i, job.height - 1);
        const size_t band = (image * count_bands(&job) + y / window) * values + channel;
        const size_t row = (image * job.height + y) * values + channel;
        FOR_SHARE(place, columns + window)
        {
            const size_t x = mirrored(left + place, window, job.width) * CHANNELS;
            AT(PIVOTS, place) = pivots[band + x];
            AT(MEANS, place) = means[row + x];
            AT(SPREADS, place) = spreads[row + x];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_SHARE(block, (columns + window - 1) / window)
    {
        local real_t *const own = tile + block * window * ROWS;
        walk_block(own, own + NEW_MEANS * size, own + NEW_SPREADS * size, size, window,
                   min(window, columns - (uint)block * window));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const bool is_whole =
        is_aligned(mean, &job.mean, sizeof(real_t)) && is_aligned(deviation, &job.deviation, sizeof(real_t));
    for (uint i = 0; i < ROWS; ++i)
    {
        const uint count = top + i < job.height ? columns : 0;
        write_row(mean + offset_in(&job.mean, left, top + i, image) + channel * sizeof(real_t), job.mean.stride_x,
                  &AT(NEW_MEANS, 0), count, is_whole);
        write_row(deviation + offset_in(&job.deviation, left, top + i, image) + channel * sizeof(real_t),
                  job.deviation.stride_x, &AT(NEW_SPREADS, 0), count, is_whole);
    }
}

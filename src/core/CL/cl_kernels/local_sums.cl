/* The mean and the deviation in a sliding square, from exact running sums of 8- or 16-bit integers.
 *
 * A group slides a strip of columns down a band of rows. The sums wrap around, and what is taken from them does not.
 *
 * The options are those of window/values.h, and -DRUN for the columns of a work-item on a GPU: 4 to 32.
 */
#include "window/values.h"

#if ELEMENT_BITS == 8
typedef uint sum_t;
typedef int signed_sum_t;
typedef uint2 sums_t;
#else
typedef ulong sum_t;
typedef long signed_sum_t;
typedef ulong2 sums_t;
#endif

// NVIDIA's is within 2 ulp, and has no branch for rare arguments.
#ifdef INLINE_PTX
#define ROOT native_sqrt
#else
#define ROOT sqrt
#endif

INLINE int number_at(global const uchar *address, const bool is_whole)
{
    return number_of(load_element(address, is_whole));
}

/* The mean and the deviation. Values count from the whole number nearest to their mean, so nothing cancels. */
INLINE float2 moments_of(sum_t sum, sum_t squares, uint area, float part)
{
    // The sum's last bits are the nearest integer.
    const float shifted = (signed_sum_t)sum * part + 0x1.8p23f;
    const int pivot = as_int(shifted) - as_int(0x1.8p23f);
    const sum_t rest = sum - (sum_t)pivot * area;
    const float offset = (int)rest * part;
    const float variance = (squares - pivot * (sum + rest)) * part - offset * offset;
    return (float2)(shifted - 0x1.8p23f + offset, ROOT(variance));
}

INLINE global const uchar *row_at(const LocalJob *job, global const uchar *input, uint place)
{
    return input + mirrored(place, job->window, job->height) * job->input.stride_y;
}

#ifdef CPU

INLINE void move_down(sum_t *restrict sums, sum_t *restrict squares, global const uchar *restrict entering,
                      global const uchar *restrict leaving, const bool has_leaving, ulong stride, size_t count,
                      const bool is_dense)
{
    for (size_t i = 0; i < count; ++i)
    {
        const ulong at = place_in_row(i, stride, ELEMENT_BYTES, is_dense);
        const int added = number_at(entering + at, is_dense);
        const int taken = has_leaving ? number_at(leaving + at, is_dense) : 0;
        sums[i] += added - taken;
        squares[i] += (signed_sum_t)(added - taken) * (added + taken);
    }
}

INLINE void slide_strip(const LocalJob *job, global const uchar *restrict input, global uchar *restrict mean,
                        global uchar *restrict deviation, uint left, uint top, const bool is_dense)
{
    sum_t sums[LOCAL_SPAN * CHANNELS];
    sum_t squares[LOCAL_SPAN * CHANNELS];
    sum_t window_sums[LOCAL_SPAN * CHANNELS];
    sum_t window_squares[LOCAL_SPAN * CHANNELS];
    const uint window = job->window;
    const uint radius = window / 2;
    const float part = 1.0f / (window * window);
    const uint outputs = min(job->strip, job->width - left);
    const uint columns = outputs + window - 1;
    // These of the strip's columns lie in the image, and the others mirror them.
    const uint first = sub_sat(radius, left);
    const uint end = min(columns, job->width + radius - left);
    const size_t count = (end - first) * CHANNELS;
    const ulong stride = job->input.stride_x;
    const ulong2 output_strides = (ulong2)(job->mean.stride_x, job->deviation.stride_x);
    input += (left + first - radius) * stride;
    for (uint i = 0; i < columns * CHANNELS; ++i)
    {
        sums[i] = squares[i] = 0;
    }
    for (uint y = top; y < top + window; ++y)
    {
        move_down(sums + first * CHANNELS, squares + first * CHANNELS, row_at(job, input, y), input, false, stride,
                  count, is_dense);
    }
    for (uint y = top; y < min(top + job->band, job->height); ++y)
    {
        for (uint x = first == 0 ? end : 0; x < columns; x = x + 1 == first ? end : x + 1)
        {
            const uint from = mirrored(left + x, window, job->width) + radius - left;
            FOR_UNROLLED(channel, CHANNELS)
            {
                sums[x * CHANNELS + channel] = sums[from * CHANNELS + channel];
                squares[x * CHANNELS + channel] = squares[from * CHANNELS + channel];
            }
        }
        const size_t reach = (window - 1) * CHANNELS;
        for (uint channel = 0; channel < CHANNELS; ++channel)
        {
            sum_t sum = 0;
            sum_t square = 0;
            for (size_t i = channel; i < reach; i += CHANNELS)
            {
                sum += sums[i];
                square += squares[i];
            }
            for (size_t i = channel; i < outputs * CHANNELS; i += CHANNELS)
            {
                window_sums[i] = sum += sums[i + reach];
                window_squares[i] = square += squares[i + reach];
                sum -= sums[i];
                square -= squares[i];
            }
        }
        global uchar *const mean_row = mean + offset_in(&job->mean, left, y, 0);
        global uchar *const deviation_row = deviation + offset_in(&job->deviation, left, y, 0);
        for (size_t i = 0; i < outputs * CHANNELS; ++i)
        {
            const float2 moments = moments_of(window_sums[i], window_squares[i], window * window, part);
            set_output(mean_row, output_strides.x, i, is_dense, moments.x);
            set_output(deviation_row, output_strides.y, i, is_dense, moments.y);
        }
        move_down(sums + first * CHANNELS, squares + first * CHANNELS, row_at(job, input, y + window),
                  row_at(job, input, y), true, stride, count, is_dense);
    }
}

kernel void local_sums(const LocalJob job, global const uchar *input, global uchar *mean, global uchar *deviation)
{
    const uint left = get_group_id(0) * job.strip;
    const uint top = get_global_id(1) * job.band;
    const size_t image = get_global_id(2);
    const bool is_dense = has_dense_rows(input, &job.input, ELEMENT_BYTES) && has_dense_rows(mean, &job.mean, 4) &&
                          has_dense_rows(deviation, &job.deviation, 4);
    input += offset_in(&job.input, 0, 0, image);
    mean += image * job.mean.stride_z;
    deviation += image * job.deviation.stride_z;
    if (is_dense)
    {
        slide_strip(&job, input, mean, deviation, left, top, true);
    }
    else
    {
        slide_strip(&job, input, mean, deviation, left, top, false);
    }
}

#else

#define ITEMS (LOCAL_SPAN / RUN)
// A work-item's neighbours take the neighbouring words.
#define COLUMN(x) held[(x) % RUN * ITEMS + (x) / RUN]

INLINE void store_four(global uchar *address, ulong stride, int count, float4 values)
{
    if (count >= 4 && stride == 4 && (uint)(size_t)address % 16 == 0)
    {
        *(global float4 *)address = values;
        return;
    }
    NO_UNROLL for (int i = 0; i < min(count, 4); ++i, values = values.yzwx)
    {
        store_bits(address + i * stride, as_uint(values.x), 4);
    }
}

/* A group takes one channel, and a work-item a run of columns. */
kernel void local_sums(const LocalJob job, global const uchar *restrict input, global uchar *restrict mean,
                       global uchar *restrict deviation)
{
    local sums_t held[LOCAL_SPAN];
    local sums_t totals[ITEMS];
    const uint item = get_local_id(0);
    const uint channel = (uint)get_group_id(0) % CHANNELS;
    const uint left = (uint)get_group_id(0) / CHANNELS * job.strip + item * RUN;
    const uint top = get_global_id(1) * job.band;
    const uint image = get_global_id(2);
    const uint window = job.window;
    const float part = 1.0f / (window * window);
    const int outputs = item * RUN < job.strip ? (int)job.width - (int)left : 0;
    input += offset_in(&job.input, 0, 0, image) + channel * ELEMENT_BYTES;

    uint places[RUN];
    sums_t columns[RUN];
    FOR_UNROLLED(i, RUN)
    {
        places[i] = mirrored(left + i, window, job.width);
        columns[i] = 0;
    }
    NO_UNROLL for (uint y = top; y + 1 < top + window; ++y)
    {
        global const uchar *const row = row_at(&job, input, y);
        FOR_UNROLLED(i, RUN)
        {
            const int added = number_at(row + places[i] * job.input.stride_x, false);
            columns[i] += (sums_t)(added, (signed_sum_t)added * added);
        }
    }
    NO_UNROLL for (uint y = top; y < min(top + job.band, job.height); ++y)
    {
        global const uchar *const entering = row_at(&job, input, y + window - 1);
        global const uchar *const leaving = row_at(&job, input, sub_sat(y, 1u));
        sums_t total = 0;
        FOR_UNROLLED(i, RUN)
        {
            const int added = number_at(entering + places[i] * job.input.stride_x, false);
            const int taken = number_at(leaving + places[i] * job.input.stride_x, false) * (y != top ? 1 : 0);
            columns[i] += (sums_t)(added - taken, (signed_sum_t)(added - taken) * (added + taken));
            held[i * ITEMS + item] = columns[i];
            total += columns[i];
        }
        totals[item] = total;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (outputs > 0)
        {
            const uint last = item * RUN + window - 1;
            sums_t sums = 0;
            NO_UNROLL for (uint run = item; run < last / RUN; ++run)
            {
                sums += totals[run];
            }
            NO_UNROLL for (uint i = 0; i < last % RUN; ++i)
            {
                sums += held[i * ITEMS + last / RUN];
            }
            FOR_UNROLLED(four, RUN / 4)
            {
                float4 means = 0;
                float4 deviations = 0;
                FOR_UNROLLED(i, 4)
                {
                    sums += COLUMN(last + 4 * (uint)four + (uint)i);
                    const float2 moments = moments_of(sums.x, sums.y, window * window, part);
                    means = (float4)(means.yzw, moments.x);
                    deviations = (float4)(deviations.yzw, moments.y);
                    sums -= columns[4 * four + i];
                }
                const uint x = left + 4 * four;
                store_four(mean + offset_in(&job.mean, x, y, image) + 4 * channel, job.mean.stride_x,
                           outputs - 4 * (int)four, means);
                store_four(deviation + offset_in(&job.deviation, x, y, image) + 4 * channel, job.deviation.stride_x,
                           outputs - 4 * (int)four, deviations);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

#endif

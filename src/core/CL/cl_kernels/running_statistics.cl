/* Judges a frame against each pixel's running mean and variance, and then adds it to them.
 *
 * The input's options are those of common/element.h, and:
 *
 * -DCHANNELS
 * -DPIXELS      of a work-item, along a row. A CPU's compiler vectorises the loop over them.
 * -DSPACING     between those pixels, which is the number of work-items whose pixels alternate
 * -DFOREGROUND  write the mask
 */
#include "shared/running.h"
#include "video/value.h"

/* The rows of the four images, and the bytes from pixel to pixel in each. */
INLINE void update_pixels(const RunningJob *job, global const uchar *restrict input, global uchar *restrict means,
                          global uchar *restrict variances, global uchar *restrict mask, const ulong4 steps,
                          size_t first, size_t end, const bool is_whole)
{
    const float rate = job->rate;
    const bool is_first = job->is_first != 0;
    const float limit = job->limit;
    const float least = job->least_variance;
    const bool may_detect = job->may_detect != 0;
    const uchar marked = job->marked;
    for (size_t x = first; x < end; x += SPACING)
    {
        bool is_foreground = false;
        FOR_UNROLLED(channel, CHANNELS)
        {
            global uchar *const mean_at = means + x * steps.y + 4 * channel;
            global uchar *const variance_at = variances + x * steps.z + 4 * channel;
            const float value = value_of(load_element(input + x * steps.x + channel * ELEMENT_BYTES, is_whole));
            float mean = is_whole ? *(global float *)mean_at : as_float(vload4(0, mean_at));
            float variance = is_whole ? *(global float *)variance_at : as_float(vload4(0, variance_at));
            // A pixel starts with its first finite value, and keeps its state through any other.
            const bool is_known = !is_first & (mean == mean);
            const bool is_usable = fabs(value) < INFINITY;
            const float distance = is_known & is_usable ? value - mean : 0;
            variance = is_known ? variance : 0;
            is_foreground |= distance * distance > limit * (variance > least ? variance : least);
            const float step = rate * distance;
            mean = is_known ? mean + step : (is_usable ? value : NAN);
            variance = is_usable ? (1 - rate) * (variance + step * distance) : (is_known ? variance : NAN);
            if (is_whole)
            {
                *(global float *)mean_at = mean;
                *(global float *)variance_at = variance;
            }
            else
            {
                vstore4(as_uchar4(mean), 0, mean_at);
                vstore4(as_uchar4(variance), 0, variance_at);
            }
        }
#ifdef FOREGROUND
        mask[x * steps.w] = is_foreground & may_detect ? marked : 0;
#endif
    }
}

kernel void running_statistics(const RunningJob job, global const uchar *input, global uchar *means,
                               global uchar *variances, global uchar *mask)
{
    const size_t first = get_global_id(0) / SPACING * (SPACING * PIXELS) + get_global_id(0) % SPACING;
    const uint y = get_global_id(1);
    if (first >= job.width || y >= job.height)
    {
        return;
    }
    const size_t end = min(first + SPACING * PIXELS, (size_t)job.width);
    const bool is_whole = is_aligned(input, &job.input, ELEMENT_BYTES) && is_aligned(means, &job.mean, 4) &&
                          is_aligned(variances, &job.variance, 4);
    input += offset_in(&job.input, 0, y, 0);
    means += offset_in(&job.mean, 0, y, 0);
    variances += offset_in(&job.variance, 0, y, 0);
    mask += offset_in(&job.foreground, 0, y, 0);
    const ulong4 steps =
        (ulong4)(job.input.stride_x, job.mean.stride_x, job.variance.stride_x, job.foreground.stride_x);
    const ulong4 dense = (ulong4)(CHANNELS * ELEMENT_BYTES, CHANNELS * 4, CHANNELS * 4, 1);
#ifdef FOREGROUND
    const bool is_mask_dense = steps.w == dense.w;
#else
    const bool is_mask_dense = true;
#endif
    // Only constant steps are vectorised.
    if (is_whole && steps.x == dense.x && steps.y == dense.y && steps.z == dense.z && is_mask_dense)
    {
        update_pixels(&job, input, means, variances, mask, dense, first, end, true);
    }
    else
    {
        update_pixels(&job, input, means, variances, mask, steps, first, end, false);
    }
}

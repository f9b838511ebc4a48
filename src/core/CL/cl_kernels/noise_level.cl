/* Estimates the deviation of white noise in a frame.
 *
 * The second difference along x of the second differences along y cancels planes, and edges along either axis. It
 * multiplies the deviation of noise by 6. The median of its magnitudes is little moved by what texture is left.
 *
 * The options are those of common/element.h, and:
 *
 * -DBIN_SHIFT  low bits of a float that its bin ignores. One more bin, at the end, counts flat neighbourhoods.
 */
#include "video/value.h"

#define BINS (0x80000000u >> BIN_SHIFT)

// The median of |x| for a normal x of deviation 1.
#define MEDIAN_MAGNITUDE 0.6744898f

/* A work-item takes one pixel of a grid with this spacing. The video must be at least 3 by 3. */
kernel void count_residuals(Video video, global const uchar *frames, int spacing, global uint *bins)
{
    const int x = get_global_id(0) * spacing;
    const int y = get_global_id(1) * spacing;
    if (x + 2 >= video.width)
    {
        return;
    }
    for (uint channel = 0; channel < video.channels; ++channel, frames += ELEMENT_BYTES)
    {
        const element_t centre = read_element(frames + pixel_in(&video, x + 1, y + 1, video.first));
        float residual = 0;
        bool is_flat = true;
        UNROLL for (int i = 0; i < 9; ++i)
        {
            const element_t element = read_element(frames + pixel_in(&video, x + i % 3, y + i / 3, video.first));
            const float difference = difference_of(element, centre);
            residual += (i % 2 == 0 ? 1 : -2) * difference;
            is_flat = is_flat && difference == 0;
        }
        if (isfinite(residual))
        {
            atomic_inc(bins + (is_flat ? BINS : as_uint(fabs(residual)) >> BIN_SHIFT));
        }
    }
}

INLINE uint sum_of(uint4 counts)
{
    return counts.x + counts.y + counts.z + counts.w;
}

/* One work-item. */
kernel void median_residual(global const uint *bins, global float *sigma)
{
    uint total = 0;
    for (uint i = 0; i < BINS / 4; ++i)
    {
        total += sum_of(vload4(i, bins));
    }
    // Black bars and saturated areas say nothing of the noise elsewhere. But a frame that is nearly all flat has none.
    if (total <= bins[BINS] / 7)
    {
        *sigma = 0;
        return;
    }

    uint bin = 0;
    uint below = 0;
    for (; 2 * (below + sum_of(vload4(0, bins + bin))) < total; bin += 4)
    {
        below += sum_of(vload4(0, bins + bin));
    }
    for (; 2 * (below + bins[bin]) < total; ++bin)
    {
        below += bins[bin];
    }
    const float share = (0.5f * total - below) / bins[bin];
    const float median = mix(as_float(bin << BIN_SHIFT), as_float(((bin + 1) << BIN_SHIFT) - 1), share);
    *sigma = bin == 0 ? 0 : median / (6 * MEDIAN_MAGNITUDE);
}

/* Estimates the deviation of white noise in a frame.
 *
 * The second difference along x of the second differences along y cancels planes, and edges along either axis. It
 * multiplies the deviation of noise by 6. The median of its magnitudes is little moved by what texture is left.
 *
 * The options are those of common/element.h.
 */
#include "video/value.h"

// The median of |x| for a normal x of deviation 1.
#define MEDIAN_MAGNITUDE 0.6744898f

/* A work-item takes one pixel of a grid with this spacing. The video must be at least 3 by 3. */
kernel void count_residuals(Video video, global const uchar *frames, int spacing, global const VideoScale *scale,
                            global NoiseCounts *counts, uint is_second)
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
            const float difference = difference_of(element, centre, exponent_in(scale));
            residual += (i % 2 == 0 ? 1 : -2) * difference;
            is_flat = is_flat && difference == 0;
        }
        const uint bits = as_uint(fabs(residual));
        if (is_second == 0 && isfinite(residual))
        {
            atomic_inc(is_flat ? &counts->flat : counts->bins + (bits >> NOISE_BIN_SHIFT));
        }
        else if (is_second != 0 && !is_flat && bits >> NOISE_BIN_SHIFT == counts->median_bin)
        {
            atomic_inc(counts->fine_bins + (bits >> NOISE_FINE_SHIFT) % NOISE_FINE_BINS);
        }
    }
}

INLINE uint sum_of(uint4 counts)
{
    return counts.x + counts.y + counts.z + counts.w;
}

/* The bin that holds a rank, which becomes the rank within it. */
INLINE uint bin_of_rank(global const uint *bins, uint *twice_rank)
{
    uint bin = 0;
    for (; 2 * sum_of(vload4(0, bins + bin)) < *twice_rank; bin += 4)
    {
        *twice_rank -= 2 * sum_of(vload4(0, bins + bin));
    }
    for (; 2 * bins[bin] < *twice_rank; ++bin)
    {
        *twice_rank -= 2 * bins[bin];
    }
    return bin;
}

INLINE float deviation_at(uint first_bits, uint shift, uint twice_rank, uint count)
{
    const float fraction = 0.5f * twice_rank / count;
    return mix(as_float(first_bits), as_float(first_bits + (1u << shift) - 1), fraction) / (6 * MEDIAN_MAGNITUDE);
}

/* One work-item. */
kernel void median_residual(global NoiseCounts *counts, global const VideoScale *scale, global NoiseLevel *sigma)
{
    uint total = 0;
    for (uint i = 0; i < NOISE_BINS / 4; ++i)
    {
        total += sum_of(vload4(i, counts->bins));
    }
    // Black bars and saturated areas say nothing of the noise elsewhere. But a frame that is nearly all flat has none.
    uint twice_rank = total <= counts->flat / 7 ? 0 : total;
    const uint bin = bin_of_rank(counts->bins, &twice_rank);
    sigma->value = bin == 0 ? 0 : deviation_at(bin << NOISE_BIN_SHIFT, NOISE_BIN_SHIFT, twice_rank, counts->bins[bin]);
    sigma->exponent = -exponent_in(scale);
    counts->median_bin = bin;
    counts->twice_rank = twice_rank;
}

/* One work-item, after the second count. */
kernel void refine_median(global const NoiseCounts *counts, global NoiseLevel *sigma)
{
    if (counts->median_bin != 0)
    {
        uint twice_rank = counts->twice_rank;
        const uint bin = bin_of_rank(counts->fine_bins, &twice_rank);
        sigma->value = deviation_at(counts->median_bin << NOISE_BIN_SHIFT | bin << NOISE_FINE_SHIFT, NOISE_FINE_SHIFT,
                                    twice_rank, counts->fine_bins[bin]);
    }
}

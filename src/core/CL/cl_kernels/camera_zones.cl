/* From one read of a frame: each zone's sums of its valid pixels, and what the options add. The totals start at 0.
 *
 * -DHISTOGRAM   count every pixel's luma
 * -DROW_SUMS    add up all samples of each row
 * -DLUMA_BYTES  write every pixel's luma: rounded in 1 or 2 bytes, or with its fraction in 4
 */
#include "camera/zones.h"
#include "common/store.h"

// A CPU would wait for each count of a flat scene before the next.
#ifdef ALONE
#define HISTOGRAM_COPIES 4
#else
#define HISTOGRAM_COPIES 1
#endif

/* Weights have a fraction, and their sum keeps this within 32 bits. */
INLINE run_t luma_of(const run_t *samples, const CameraJob *job)
{
    run_t luma = 0;
    FOR_UNROLLED(channel, CHANNELS)
    {
#ifdef PACKED_BITS
        luma += samples[channel] * job->weights[channel];
#else
        luma += min(samples[channel], (run_t)((1u << job->bits) - 1)) * job->weights[channel];
#endif
    }
    return luma;
}

INLINE void count_luma(local uint *counts, run_t luma, run_t inside, const CameraJob *job)
{
    // luma * bins / 2^(bits + WEIGHT_BITS), in halves that cannot overflow.
    const run_t steps = (luma >> WEIGHT_BITS) * job->bins + ((luma & 0xFFFF) * job->bins >> WEIGHT_BITS);
    const run_t bins = min(steps >> job->bits, (run_t)(job->bins - 1));
    const run_t places = bins * HISTOGRAM_COPIES + LANES_OF_RUN % HISTOGRAM_COPIES;
    const run_t ones = inside & 1;
    FOR_UNROLLED(i, RUN)
    {
        add_in_group(counts + LANE(places, i), LANE(ones, i));
    }
}

#ifdef LUMA_BYTES
INLINE void store_luma(global uchar *output, run_t luma, run_t inside, const CameraJob *job, uint x, uint y)
{
#if LUMA_BYTES != 4
    // One byte keeps the highest bits of a deeper sample.
    const uint dropped = WEIGHT_BITS + sub_sat(job->bits, 8u * LUMA_BYTES);
    luma = min(((luma >> (dropped - 1)) + 1) >> 1, (run_t)((1u << 8 * LUMA_BYTES) - 1));
#endif
    output += job->luma.offset + y * job->luma.stride_y;
    FOR_UNROLLED(i, RUN)
    {
        if (LANE(inside, i) != 0)
        {
            store_bits(output + (x + (uint)i) * job->luma.stride_x, LANE(luma, i), LUMA_BYTES);
        }
    }
}
#endif

/* A work-item takes at most 2^16 pixels of a zone, so its sums fit 32 bits. */
kernel void camera_zones(const CameraJob job, global const uchar *restrict input, global ulong *totals,
                         global uchar *restrict output)
{
    local uint halves[2 * ZONE_SUMS];
    clear_in_group(halves, 2 * ZONE_SUMS);
#ifdef HISTOGRAM
    local uint counts[HISTOGRAM_COPIES * MAX_LUMA_BINS];
    clear_in_group(counts, HISTOGRAM_COPIES * job.bins);
#endif
#ifdef ROW_SUMS
    local uint rows[MAX_BAND_ROWS];
    clear_in_group(rows, job.band_rows);
#endif
    GROUP_BARRIER;

    const Band band = band_of_group(&job);
    const bool is_whole = is_aligned(input, &job.input, SAMPLE_BYTES);
    FOR_EACH_ZONE(column, band)
    {
        const uint left = start_of_zone(&job.across, column);
        const uint right = start_of_zone(&job.across, column + 1);
        run_t count = 0;
        run_t sums[CHANNELS];
        FOR_UNROLLED(channel, CHANNELS)
        {
            sums[channel] = 0;
        }
        NO_UNROLL for (uint y = band.top + band.first_row; y < band.bottom; y += band.row_step)
        {
            run_t row_sum = 0;
            NO_UNROLL for (uint x = first_run(&band, left); x < right; x += RUN * band.lanes)
            {
                const run_t inside = inside_zone(x, left, right);
                run_t samples[CHANNELS];
                run_t farthest = 0;
                FOR_UNROLLED(channel, CHANNELS)
                {
                    samples[channel] = load_run(row_of(input, &job, y, channel), &job, x, channel, is_whole);
                    farthest = max(farthest, samples[channel] - job.lowest);
                    row_sum += samples[channel] & inside;
                }
                const run_t valid = inside & WHERE(farthest < job.valid_count);
                count -= valid;
                FOR_UNROLLED(channel, CHANNELS)
                {
                    sums[channel] += samples[channel] & valid;
                }
#ifdef HISTOGRAM
                count_luma(counts, luma_of(samples, &job), inside, &job);
#endif
#ifdef LUMA_BYTES
                store_luma(output, luma_of(samples, &job), inside, &job, x, y);
#endif
            }
#ifdef ROW_SUMS
            add_in_group(rows + (y - band.top), sum_of_run(row_sum));
#endif
        }
        add_wide_in_group(halves, sum_of_run(count));
        FOR_UNROLLED(channel, CHANNELS)
        {
            add_wide_in_group(halves + 2 * (1 + channel), sum_of_run(sums[channel]));
        }
        publish_zone(totals + (size_t)(band.zone_row * job.across.zones + column) * ZONE_WORDS, halves, 1 + CHANNELS);
    }

#ifdef HISTOGRAM
    NO_UNROLL for (uint bin = get_local_id(0); bin < job.bins; bin += get_local_size(0))
    {
        uint count = 0;
        FOR_UNROLLED(copy, HISTOGRAM_COPIES)
        {
            count += counts[HISTOGRAM_COPIES * bin + copy];
        }
        if (count != 0)
        {
            atomic_add((global uint *)totals + job.histogram_at + bin, count);
        }
    }
#endif
#ifdef ROW_SUMS
    NO_UNROLL for (uint y = band.top + get_local_id(0); y < band.bottom; y += get_local_size(0))
    {
        atomic_add((global uint *)totals + job.rows_at + (y - job.down.origin), rows[y - band.top]);
    }
#endif
}

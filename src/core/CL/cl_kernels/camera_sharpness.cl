/* Each zone's sums of the Laplacian of one channel, of its squares, and of the squared Sobel gradients.
 *
 * A work-item goes down a column of runs, and keeps two rows. Neighbours come from beyond the zone, and the frame
 * mirrors at its edges.
 *
 * -DNARROW  samples have at most 8 bits, so that a band's squares fit 32
 */
#include "camera/zones.h"

#ifdef NARROW
typedef run_t squares_t;
#define SQUARES(x) AS_RUN((x) * (x))
#define SUM_OF_SQUARES(x) sum_wide(WIDENED(x))
#else
#define SQUARES(x) (WIDENED(abs(x)) * WIDENED(abs(x)))
#define SUM_OF_SQUARES(x) sum_wide(x)
#endif

#if RUN == 1
typedef ulong wide_run_t;
#define WIDENED(x) ((ulong)(x))
#else
typedef ulong8 wide_run_t;
#define WIDENED(x) convert_ulong8(x)
#endif

#ifndef NARROW
typedef wide_run_t squares_t;
#endif

INLINE ulong sum_wide(wide_run_t run)
{
#if RUN == 1
    return run;
#else
    const ulong4 halves = run.lo + run.hi;
    return halves.x + halves.y + halves.z + halves.w;
#endif
}

/* What the filters need of one row: each pixel, the sum of its two neighbours, and their difference. */
INLINE void load_row(signed_run_t *row, global const uchar *input, const CameraJob *job, uint x, int y, bool is_whole)
{
    const uint channel = job->sharp_channel;
    global const uchar *samples = row_of(input, job, mirrored(y, job->height), channel);
    const run_t centre = load_run(samples, job, x, channel, is_whole);
    const uint before = load_sample(samples, job, mirrored((int)x - 1, job->width), channel, is_whole);
    const uint after = load_sample(samples, job, mirrored(x + RUN, job->width), channel, is_whole);
#if RUN == 1
    const run_t left = before;
    const run_t right = after;
#else
    const run_t left = (uint8)(before, centre.s012, centre.s3456);
    const run_t right = (uint8)(centre.s1234, centre.s567, after);
#endif
    row[0] = AS_SIGNED_RUN(centre);
    row[1] = AS_SIGNED_RUN(left + right);
    row[2] = AS_SIGNED_RUN(right - left);
}

kernel void camera_sharpness(const CameraJob job, global const uchar *restrict input, global ulong *totals)
{
    local uint halves[2 * ZONE_SHARPNESS];
    clear_in_group(halves, 2 * ZONE_SHARPNESS);
    GROUP_BARRIER;

    const Band band = band_of_group(&job);
    const bool is_whole = is_aligned(input, &job.input, SAMPLE_BYTES);
    const uint share = (band.bottom - band.top + band.row_step - 1) / band.row_step;
    const uint top = min(band.top + band.first_row * share, band.bottom);
    const uint bottom = min(top + share, band.bottom);
    FOR_EACH_ZONE(column, band)
    {
        const uint left = start_of_zone(&job.across, column);
        const uint right = start_of_zone(&job.across, column + 1);
        long sum = 0;
        ulong squares = 0;
        ulong energy = 0;
        NO_UNROLL for (uint x = first_run(&band, left); x < right; x += RUN * band.lanes)
        {
            const signed_run_t inside = AS_SIGNED_RUN(inside_zone(x, left, right));
            signed_run_t above[3];
            signed_run_t here[3];
            load_row(above, input, &job, x, (int)top - 1, is_whole);
            load_row(here, input, &job, x, top, is_whole);
            signed_run_t column_sum = 0;
            squares_t column_squares = 0;
            squares_t column_energy = 0;
            NO_UNROLL for (uint y = top; y < bottom; ++y)
            {
                signed_run_t below[3];
                load_row(below, input, &job, x, y + 1, is_whole);
                const signed_run_t laplacian = (above[0] + below[0] + here[1] - 4 * here[0]) & inside;
                const signed_run_t across = (above[2] + 2 * here[2] + below[2]) & inside;
                const signed_run_t down = (below[1] - above[1] + 2 * (below[0] - above[0])) & inside;
                column_sum += laplacian;
                column_squares += SQUARES(laplacian);
                column_energy += SQUARES(across) + SQUARES(down);
                FOR_UNROLLED(i, 3)
                {
                    above[i] = here[i];
                    here[i] = below[i];
                }
            }
            sum += as_int(sum_of_run(AS_RUN(column_sum)));
            squares += SUM_OF_SQUARES(column_squares);
            energy += SUM_OF_SQUARES(column_energy);
        }
        add_wide_in_group(halves, as_ulong(sum));
        add_wide_in_group(halves + 2, squares);
        add_wide_in_group(halves + 4, energy);
        global ulong *zone = totals + (size_t)(band.zone_row * job.across.zones + column) * ZONE_WORDS;
        publish_zone(zone + ZONE_SUMS, halves, ZONE_SHARPNESS);
    }
}

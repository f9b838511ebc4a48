/* The map of Wang et al.'s structural similarity, a strip of some rows for each group.
 *
 * It is worked out from the moments of the images' sum and difference, so equal windows give exactly 1. Moments are
 * taken about the middle value, first of each column and then of the columns' means, so a large mean cancels nothing.
 *
 * The options are those of window/values.h.
 */
#include "window/values.h"

#ifdef CPU
#define STRIP CPU_STRIP
#define ROWS 1
#define FOR_STRIP(i, count) for (size_t i = 0; i < (count); ++i)
#else
#define STRIP (GPU_STRIP - 2 * RADIUS * CHANNELS)
#define ROWS SSIM_ROWS
#define FOR_STRIP(i, count) NO_UNROLL for (uint i = get_local_id(0); i < (count); i += get_local_size(0))
#endif

#define RADIUS (SSIM_WINDOW / 2)
#define HELD (STRIP + 2 * RADIUS * CHANNELS)

/* The Gaussian of sigma 1.5, by distance from the middle. The eleven add up to 1. */
INLINE real_t weight_at(uint distance)
{
    return distance == 0   ? 0.266011725f
           : distance == 1 ? 0.213005538f
           : distance == 2 ? 0.109360690f
           : distance == 3 ? 0.0360007721f
           : distance == 4 ? 0.00759875814f
                           : 0.00102838008f;
}

/* Of values that count from the middle one. */
typedef struct
{
    real_t mean;
    real_t squares;
} Moments;

INLINE void add_pair(Moments *moments, real_t before, real_t after, uint distance)
{
    moments->mean += weight_at(distance) * (before + after);
    moments->squares += weight_at(distance) * (before * before + after * after);
}

INLINE real_t variance_of(Moments moments)
{
    return moments.squares - moments.mean * moments.mean;
}

/* Held for each row are the means and the variances of the sums, and then of the differences. */
INLINE void add_columns(const SsimJob *job, global const uchar *restrict a, global const uchar *restrict b,
                        local real_t *restrict held, size_t first, size_t count, uint rows, const bool is_dense)
{
    const real_t scale = ldexp((real_t)1, job->exponent);
    const Layout in_a = job->first;
    const Layout in_b = job->second;
    FOR_STRIP(i, count)
    {
        real_t of_a[ROWS + 2 * RADIUS];
        real_t of_b[ROWS + 2 * RADIUS];
        FOR_UNROLLED(k, ROWS + 2 * RADIUS)
        {
            const uint y = k <= 2 * RADIUS ? k : min((uint)k, rows - 1 + 2 * RADIUS);
            of_a[k] = input_at(a + y * in_a.stride_y, in_a.stride_x, first + i, is_dense) * scale;
            of_b[k] = input_at(b + y * in_b.stride_y, in_b.stride_x, first + i, is_dense) * scale;
        }
        FOR_UNROLLED(row, ROWS)
        {
            const real_t middle_a = of_a[row + RADIUS];
            const real_t middle_b = of_b[row + RADIUS];
            Moments sum = {0, 0};
            Moments difference = {0, 0};
            FOR_UNROLLED(k, RADIUS)
            {
                const real_t above_a = of_a[row + RADIUS - 1 - k] - middle_a;
                const real_t above_b = of_b[row + RADIUS - 1 - k] - middle_b;
                const real_t below_a = of_a[row + RADIUS + 1 + k] - middle_a;
                const real_t below_b = of_b[row + RADIUS + 1 + k] - middle_b;
                add_pair(&sum, above_a + above_b, below_a + below_b, k + 1);
                add_pair(&difference, above_a - above_b, below_a - below_b, k + 1);
            }
            held[4 * row * HELD + i] = middle_a + middle_b + sum.mean;
            held[(4 * row + 1) * HELD + i] = variance_of(sum);
            held[(4 * row + 2) * HELD + i] = middle_a - middle_b + difference.mean;
            held[(4 * row + 3) * HELD + i] = variance_of(difference);
        }
    }
}

/* The square of the mean, and the variance. */
INLINE Moments add_row(local const real_t *means)
{
    local const real_t *const variances = means + HELD;
    Moments moments = {0, weight_at(0) * variances[0]};
    FOR_UNROLLED(k, RADIUS)
    {
        const int step = (k + 1) * CHANNELS;
        add_pair(&moments, means[-step] - means[0], means[step] - means[0], k + 1);
        moments.squares += weight_at(k + 1) * (variances[-step] + variances[step]);
    }
    const Moments whole = {(means[0] + moments.mean) * (means[0] + moments.mean), variance_of(moments)};
    return whole;
}

INLINE void write_map(const SsimJob *job, local const real_t *restrict held, global uchar *restrict row, size_t first,
                      size_t count, const bool is_dense)
{
    const real_t luminance_floor = job->luminance_floor;
    const real_t contrast_floor = job->contrast_floor;
    const ulong stride = job->map.stride_x;
    FOR_STRIP(i, count)
    {
        const Moments sum = add_row(held + RADIUS * CHANNELS + i);
        const Moments difference = add_row(held + 2 * HELD + RADIUS * CHANNELS + i);
        const real_t luminance = 1 - 2 * difference.mean / (sum.mean + difference.mean + luminance_floor);
        const real_t contrast = 1 - 2 * difference.squares / (sum.squares + difference.squares + contrast_floor);
        set_output(row, stride, first + i, is_dense, luminance * contrast);
    }
}

kernel void ssim(const SsimJob job, global const uchar *a, global const uchar *b, global uchar *map)
{
    local real_t held[4 * ROWS * HELD];
    const size_t first = get_group_id(0) * STRIP;
    const size_t count = min(job.values - first, (size_t)STRIP);
    const uint y = get_global_id(1) * ROWS;
    const uint rows = ROWS == 1 ? 1 : min(job.rows - y, (uint)ROWS);
    const uint image = get_global_id(2);
    const bool is_dense = has_dense_rows(a, &job.first, ELEMENT_BYTES) && has_dense_rows(b, &job.second, ELEMENT_BYTES);
    a += offset_in(&job.first, 0, y, image);
    b += offset_in(&job.second, 0, y, image);
    if (is_dense)
    {
        add_columns(&job, a, b, held, first, count + HELD - STRIP, rows, true);
    }
    else
    {
        add_columns(&job, a, b, held, first, count + HELD - STRIP, rows, false);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    NO_UNROLL for (uint i = 0; i < rows; ++i)
    {
        global uchar *const row = map + offset_in(&job.map, 0, y + i, image);
        if (has_dense_rows(map, &job.map, sizeof(real_t)))
        {
            write_map(&job, held + 4 * i * HELD, row, first, count, true);
        }
        else
        {
            write_map(&job, held + 4 * i * HELD, row, first, count, false);
        }
    }
}

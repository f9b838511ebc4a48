/* A cubic B-spline at each pixel. Its knots are the middles of boxes, and a cell lies between two of them.
 *
 * The table has the least value, the range of the values, and then the coefficients, with two more on each side. The
 * options are those of window/values.h. A work-item takes a pixel, or on a CPU one row of a cell.
 */
#include "window/values.h"

INLINE real_t spline_at(const real_t *knots, real_t t)
{
    const real_t slope = (knots[2] - knots[0]) / 2;
    const real_t curve = (knots[0] + knots[2]) / 2 - knots[1];
    const real_t cube = (knots[3] - knots[0]) * (1 / (real_t)6) + (knots[1] - knots[2]) / 2;
    return knots[1] + curve * (1 / (real_t)3) + t * (slope + t * (curve + t * cube));
}

INLINE uint cell_of(uint pixel, uint box)
{
    return (2 * pixel + 1 + box) / (2 * box);
}

/* From 0 to 1. */
INLINE real_t place_in_cell(uint pixel, uint cell, uint box)
{
    return (int)(2 * pixel + 1 + box - 2 * box * cell) * (1 / (real_t)(2 * box));
}

INLINE void write_cell(const ZoomJob *job, global uchar *restrict row, const real_t *knots, real_t least, real_t range,
                       uint cell, size_t first, size_t end, const bool is_dense)
{
    const ulong stride = job->output.stride_x;
    const uint box = job->box_width;
    for (size_t x = first; x < end; ++x)
    {
        const real_t value = spline_at(knots, place_in_cell(x, cell, box));
        set_output(row, stride, x, is_dense, least + (value < 0 ? 0 : (value > range ? range : value)));
    }
}

kernel void zoom_mesh(const ZoomJob job, global const real_t *restrict table, global uchar *restrict output)
{
#ifdef CPU
    const uint cell = get_global_id(0);
    const uint first = sub_sat(cell * job.box_width, (job.box_width + 1) / 2);
    const uint end = min((cell + 1) * job.box_width - (job.box_width + 1) / 2, job.width);
#else
    const uint first = get_global_id(0);
    const uint cell = cell_of(first, job.box_width);
    const uint end = min(first + 1, job.width);
#endif
    if (first >= end)
    {
        return;
    }
    const uint y = job.first_row + get_global_id(1);
    const uint row = cell_of(y, job.box_height);
    real_t knots[4];
    FOR_UNROLLED(i, 4)
    {
        real_t column[4];
        FOR_UNROLLED(j, 4)
        {
            column[j] = table[2 + (size_t)(row + j) * (job.columns + 4) + cell + i];
        }
        knots[i] = spline_at(column, place_in_cell(y, row, job.box_height));
    }
    global uchar *const line = output + offset_in(&job.output, 0, get_global_id(1), 0);
    if (has_dense_rows(output, &job.output, sizeof(real_t)))
    {
        write_cell(&job, line, knots, table[0], table[1], cell, first, end, true);
    }
    else
    {
        write_cell(&job, line, knots, table[0], table[1], cell, first, end, false);
    }
}

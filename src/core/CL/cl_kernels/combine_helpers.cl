/* What comes before and between the runs of combine.cl. The options are those of combine/column.h, with one lane. */
#include "combine/column.h"

/* A work-item writes one number of one sampled pixel. The pixels lie a step apart, counted through the rows. */
kernel void sample_stack(const CombineJob job, global const real_t *table, global const uchar *frames,
                         global const uchar *mask, global const uchar *weights, global const uchar *bias,
                         global const uchar *dark, global const uchar *flat, uint first, uint step,
                         global real_t *samples)
{
    const uint number = get_global_id(0);
    const uint sample = get_global_id(1);
    if (number >= job.count + SAMPLE_EXTRAS)
    {
        return;
    }
    const uint pixel = first + sample * step;
    int2 at = (int2)(pixel % job.width, pixel / job.width);
    uint frame = sub_sat(number, (uint)SAMPLE_VALUES);
    if (frame >= job.count)
    {
        const uint probe = frame - job.count;
        at = clamp(at + step_to_other(probe / PROBED_FRAMES), (int2)(0), (int2)(job.width - 1, job.height - 1));
        frame = probed_frame(&job, probe % PROBED_FRAMES, PROBED_FRAMES);
    }
    const Sources sources = {frames, mask, weights, bias, dark, flat, table};
    Column column;
    find_column(&column, &job, &sources, at.x, at.y);
    const real_t value = value_at(&job, &sources, &column, frame);
    samples[(size_t)sample * (job.count + SAMPLE_EXTRAS) + number] =
        number == SAMPLE_INVERSE_FLAT ? column.inverse_flat : (number == SAMPLE_DARK ? column.dark : value);
}

/* A work-item marks the disc around one value, if that was rejected. The marks start as zeros. */
kernel void grow_rejected(const CombineJob job, global const uchar *rejected, global uchar *grown, int squared_radius,
                          int radius)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    const uint frame = get_global_id(2);
    if (x >= job.width || rejected[offset_in(&job.grown, x, y, frame)] == 0)
    {
        return;
    }
    for (int row = max(y - radius, 0); row <= min(y + radius, (int)job.height - 1); ++row)
    {
        for (int column = max(x - radius, 0); column <= min(x + radius, (int)job.width - 1); ++column)
        {
            if ((row - y) * (row - y) + (column - x) * (column - x) <= squared_radius)
            {
                grown[offset_in(&job.grown, column, row, frame)] = 1;
            }
        }
    }
}

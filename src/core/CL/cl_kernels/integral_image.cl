/* The sum of all U8 pixels up to each row and column, modulo 2^32: first along the rows, and then down the columns. */
#include "shared/running.h"
#include "video/tensor.h"

kernel void integrate_rows(const AccumulateJob job, global const uchar *input, global uchar *output)
{
    const uint y = get_global_id(0);
    uint sum = 0;
    NO_UNROLL for (uint x = 0; y < job.height && x < job.width; ++x)
    {
        sum += input[offset_in(&job.first, x, y, 0)];
        store_bits(output + offset_in(&job.output, x, y, 0), sum, 4);
    }
}

kernel void integrate_columns(const AccumulateJob job, global uchar *output)
{
    const uint x = get_global_id(0);
    uint sum = 0;
    NO_UNROLL for (uint y = 0; x < job.width && y < job.height; ++y)
    {
        const ulong offset = offset_in(&job.output, x, y, 0);
        sum += load_word(output, &job.output, offset);
        store_bits(output + offset, sum, 4);
    }
}

/* Writes 1 for each value that is selected but lies outside its lane's window, and 0 for all others.
 *
 * It takes the options of statistics/block.h.
 */
#include "order/byte_output.h"
#include "order/sets.h"

/* mark  what to write in place of 1 */
kernel void clip_mark(global const uchar *restrict input, global uchar *restrict output,
                      global const uchar *restrict mask, const Job job, const SetChunk chunk,
                      global const ClipWindow *restrict windows, uchar mark)
{
    const Partition partition = partition_in_chunk(input, output, mask, job, chunk);
    order_t lower[CHANNELS];
    order_t upper[CHANNELS];
    FOR_UNROLLED(channel, CHANNELS)
    {
        lower[channel] = windows[(ulong)set_of(&partition, chunk) * CHANNELS + channel].lower;
        upper[channel] = windows[(ulong)set_of(&partition, chunk) * CHANNELS + channel].upper;
    }

    NO_UNROLL for (Cursor cursor = first_cursor(&partition); cursor.block < partition.end_block;
                   advance(&cursor, &partition))
    {
        Block block;
        load_block(&block, &partition, &cursor);
        uchar marks[BLOCK_VALUES];
        FOR_EACH_PIXEL(i, &block)
        {
            FOR_UNROLLED(channel, CHANNELS)
            {
                const Sample sample = sample_of(&block, i, channel);
                const bool is_kept = (order_of(sample.a) >= lower[channel]) & (order_of(sample.a) <= upper[channel]);
                marks[i * CHANNELS + channel] = sample.selected && !is_kept ? mark : 0;
            }
        }
        store_bytes(output, &partition, &cursor, &block, marks);
    }
}

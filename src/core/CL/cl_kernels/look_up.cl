/* Replaces each pixel of a U8 image with its entry in a table. The output may be the input.
 *
 * It takes the options of statistics/block.h.
 */
#include "order/byte_output.h"
#include "order/sets.h"

kernel void look_up(global const uchar *input, global uchar *output, global const uchar *mask, const Job job,
                    const SetChunk chunk, global const uchar *restrict table)
{
    const Partition partition = partition_in_chunk(input, output, mask, job, chunk);
    NO_UNROLL for (Cursor cursor = first_cursor(&partition); cursor.block < partition.end_block;
                   advance(&cursor, &partition))
    {
        Block block;
        load_block(&block, &partition, &cursor);
        uchar levels[BLOCK_PIXELS];
        FOR_EACH_PIXEL(i, &block)
        {
            levels[i] = table[sample_of(&block, i, 0).a];
        }
        store_bytes(output, &partition, &cursor, &block, levels);
    }
}

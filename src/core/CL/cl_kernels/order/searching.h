/* Loops over a block whose body holds another loop, such as a binary search.
 *
 * Mesa unrolls no such loop, and a variable index would put the whole block in memory.
 */
#ifndef CLSTAT_ORDER_SEARCHING_H
#define CLSTAT_ORDER_SEARCHING_H

#include "statistics/block.h"

/* Spells out a statement for each channel, whose number is a constant in it. */
#define FOR_EACH_CHANNEL(channel, statement)                                                                           \
    IN_CHANNEL(0, channel, statement)                                                                                  \
    IN_CHANNEL(1, channel, statement) IN_CHANNEL(2, channel, statement) IN_CHANNEL(3, channel, statement)
#define IN_CHANNEL(number, channel, statement)                                                                         \
    if (number < CHANNELS)                                                                                             \
    {                                                                                                                  \
        const uint channel = number % CHANNELS;                                                                        \
        statement;                                                                                                     \
    }

/* sample_of(), for a loop over the pixels that holds another loop. */
INLINE Sample pick_sample(const Block *block, size_t pixel, uint channel)
{
#if defined(GPU_SHAPE) && defined(MESA_COMPILER)
    Sample picked = {0, 0, false};
    uint selected = 0;
    FOR_EACH_PIXEL(i, block)
    {
        const Sample sample = sample_of(block, i, channel);
        picked.a = (uint)i == (uint)pixel ? sample.a : picked.a;
        selected = (uint)i == (uint)pixel ? sample.selected : selected;
    }
    picked.selected = selected != 0;
    return picked;
#else
    return sample_of(block, pixel, channel);
#endif
}

#endif

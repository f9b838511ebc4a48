/* Sorts the columns of a table of keys by a network, several layers of which are made in registers at a time.
 *
 * The rows beyond the last would hold the highest key and never move, so one spare row stands for them all.
 */
#ifndef CLSTAT_AXIS_STRIP_SORT_H
#define CLSTAT_AXIS_STRIP_SORT_H

#include "common/cpu.h"

#if defined(NATIVE_CPU) && VECTOR_BYTES == 64
typedef uint16 sorted_t;
#define HELD_LAYERS 4
#else
typedef uint8 sorted_t;
#define HELD_LAYERS 3
#endif
#define HELD_ROWS (1 << HELD_LAYERS)

INLINE void order_rows(sorted_t *held, const uint low, const uint high)
{
    const sorted_t a = held[low];
    const sorted_t b = held[high];
    held[low] = a < b ? a : b;
    held[high] = a < b ? b : a;
}

/* Of the layers of a bitonic merge, the last few. A mirrored one merges two sorted halves. */
INLINE void merge_held(sorted_t *held, uint layers, const bool mirrors)
{
    FOR_UNROLLED(layer, HELD_LAYERS)
    {
        const uint gap = HELD_ROWS / 2 >> layer;
        if (layer + layers >= HELD_LAYERS)
        {
            FOR_UNROLLED(i, HELD_ROWS / 2)
            {
                const uint low = i + (i & -gap);
                order_rows(held, low, mirrors && layer == 0 ? HELD_ROWS - 1 - low : low + gap);
            }
        }
    }
}

/* By Batcher's odd-even merges, as far as the table's rows need. */
INLINE void sort_held(sorted_t *held, size_t rows)
{
    FOR_UNROLLED(level, HELD_LAYERS)
    {
        if (rows > 1u << level)
        {
            FOR_UNROLLED(layer, HELD_LAYERS)
            {
                const uint gap = HELD_ROWS / 2 >> layer;
                FOR_UNROLLED(i, HELD_ROWS / 2)
                {
                    const uint low = i + (i & -gap) + (gap < 1u << level ? gap : 0);
                    if (gap <= 1u << level && (low ^ (low + gap)) < 2u << level)
                    {
                        order_rows(held, low, low + gap);
                    }
                }
            }
        }
    }
}

enum SortPass
{
    SORT_RUNS,
    MERGE_MIRRORED,
    MERGE_ON
};

/* Takes rows that lie a stride apart together. The pitch counts vectors. */
INLINE void sort_pass(sorted_t *table, size_t rows, size_t pitch, size_t stride, uint layers, const enum SortPass pass)
{
    const size_t spare = rows * pitch;
    NO_UNROLL for (size_t run = 0; run + stride < rows; run += HELD_ROWS * stride)
    {
        NO_UNROLL for (size_t offset = 0; offset < stride; ++offset)
        {
            NO_UNROLL for (sorted_t *column = table; column != table + pitch; ++column)
            {
                size_t places[HELD_ROWS];
                sorted_t held[HELD_ROWS];
                FOR_UNROLLED(i, HELD_ROWS)
                {
                    const bool is_mirrored = pass == MERGE_MIRRORED && i >= HELD_ROWS / 2;
                    const size_t place = (run + (is_mirrored ? stride - 1 - offset : offset) + i * stride) * pitch;
                    places[i] = place < spare ? place : spare;
                    held[i] = column[places[i]];
                }
                if (pass == SORT_RUNS)
                {
                    sort_held(held, rows);
                }
                else
                {
                    merge_held(held, layers, pass == MERGE_MIRRORED);
                }
                FOR_UNROLLED(i, HELD_ROWS)
                {
                    column[places[i]] = held[i];
                }
            }
        }
    }
}

/* The table is aligned as a uint16, and has room for the spare row. */
INLINE void sort_columns(uint *keys, uint rows, uint columns)
{
    sorted_t *const table = (sorted_t *)keys;
    const size_t pitch = columns * sizeof(uint) / sizeof(sorted_t);
    NO_UNROLL for (size_t i = 0; i < pitch; ++i)
    {
        table[rows * pitch + i] = UINT_MAX;
    }
    sort_pass(table, rows, pitch, 1, HELD_LAYERS, SORT_RUNS);
    NO_UNROLL for (uint level = HELD_LAYERS + 1; 1u << (level - 1) < rows; ++level)
    {
        sort_pass(table, rows, pitch, 1u << (level - HELD_LAYERS), HELD_LAYERS, MERGE_MIRRORED);
        NO_UNROLL for (int left = level - HELD_LAYERS; left > 0; left -= HELD_LAYERS)
        {
            sort_pass(table, rows, pitch, 1u << max(left - HELD_LAYERS, 0), min(left, HELD_LAYERS), MERGE_ON);
        }
    }
}

#endif

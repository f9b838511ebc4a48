/* Exact sums of up to MAX_TALLIED_VALUES integers of 8 or 16 bits, in few registers and with no 64-bit arithmetic. */
#ifndef CLSTAT_AXIS_INTEGER_TALLY_H
#define CLSTAT_AXIS_INTEGER_TALLY_H

#include "axis/chunk.h"
#include "common/packed_bytes.h"

// The values that add_to_tally() takes at once.
#if ELEMENT_BITS == 16 && defined(HAVE_FILTER)
#define TALLY_STEP 2
#else
#define TALLY_STEP 4
#endif

typedef struct
{
    uint count;
    int sum;
    uint squares; // modulo 2^32
#if ELEMENT_BITS == 16
    uint upper_halves; // of the squares
#endif
} Tally;

INLINE void clear_tally(Tally *tally)
{
    tally->count = 0;
    tally->sum = 0;
    tally->squares = 0;
#if ELEMENT_BITS == 16
    tally->upper_halves = 0;
#endif
}

/* Each count is 1 or 0. Values that do not count must be 0. */
INLINE void add_to_tally(Tally *tally, const number_t *values, const uint *counts)
{
#if defined(DOT_PRODUCT) && ELEMENT_BITS == 8 && !defined(IS_SIGNED)
    const uint bytes = as_uint((uchar4)(values[0], values[1], values[2], values[3]));
    tally->count =
        add_byte_products(tally->count, as_uint((uchar4)(counts[0], counts[1], counts[2], counts[3])), 0x01010101);
    tally->sum = add_byte_products(tally->sum, bytes, 0x01010101);
    tally->squares = add_byte_products(tally->squares, bytes, bytes);
#else
    FOR_UNROLLED(i, TALLY_STEP)
    {
        const uint square = (uint)values[i] * (uint)values[i];
        tally->count += counts[i];
        tally->sum += values[i];
        tally->squares += square;
#if ELEMENT_BITS == 16
        tally->upper_halves += square >> 16;
#endif
    }
#endif
}

INLINE ulong squares_of(const Tally *tally)
{
#if ELEMENT_BITS == 16
    // The lower halves add up to less than 2^32, so they carry at most once.
    return upsample((tally->upper_halves >> 16) + (tally->squares < tally->upper_halves << 16 ? 1 : 0), tally->squares);
#else
    return tally->squares;
#endif
}

#endif

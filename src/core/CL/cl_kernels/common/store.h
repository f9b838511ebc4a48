/* Writing to the caller's tensors, whose elements may lie at any byte.
 *
 * -DSTORES_ANYWHERE  the device takes any address at full speed, and a test of it would keep a loop from being
 * vectorised
 */
#ifndef CLSTAT_STORE_H
#define CLSTAT_STORE_H

#include "common/helpers.h"

#ifdef STORES_ANYWHERE
#define STORED_ALIGNMENT(bytes) 1
#else
#define STORED_ALIGNMENT(bytes) (bytes)
#endif
typedef ushort __attribute__((aligned(STORED_ALIGNMENT(2)))) stored_ushort_t;
typedef uint __attribute__((aligned(STORED_ALIGNMENT(4)))) stored_uint_t;
typedef ulong __attribute__((aligned(STORED_ALIGNMENT(8)))) stored_ulong_t;

/* Stores the lowest 1, 2, 4 or 8 bytes. */
INLINE void store_bits(global uchar *address, ulong bits, const uint bytes)
{
    if (bytes == 1)
    {
        *address = (uchar)bits;
    }
    else if ((uint)(size_t)address % STORED_ALIGNMENT(bytes) != 0)
    {
        UNROLL for (uint i = 0; i < bytes; ++i)
        {
            address[i] = (uchar)(bits >> (8 * i));
        }
    }
    else if (bytes == 2)
    {
        *(global stored_ushort_t *)address = (ushort)bits;
    }
    else if (bytes == 4)
    {
        *(global stored_uint_t *)address = (uint)bits;
    }
    else
    {
        *(global stored_ulong_t *)address = bits;
    }
}

#endif

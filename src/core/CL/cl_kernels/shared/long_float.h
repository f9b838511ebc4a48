/* A LongFloat of common/long_float.h, as it lies in a buffer. */
#ifndef CLSTAT_SHARED_LONG_FLOAT_H
#define CLSTAT_SHARED_LONG_FLOAT_H

#include "types.h"

BEGIN_SHARED

enum
{
    // Below that of any other number, so that adding 0 costs no bits.
    EXPONENT_OF_ZERO = -(1 << 20)
};

/* significand * 2^exponent. The leading bit of the significand's magnitude is bit 61. */
typedef struct
{
    int64 significand;
    int64 exponent;
} StoredLongFloat;

END_SHARED

#endif

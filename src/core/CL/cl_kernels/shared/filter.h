/* A Selection as kernels take it. common/filter.h applies it. */
#ifndef CLSTAT_SHARED_FILTER_H
#define CLSTAT_SHARED_FILTER_H

#include "types.h"

BEGIN_SHARED

typedef struct
{
    // A run of bit patterns, with or without the sign, is one value, both zeros, all NaNs or nothing.
    uint64 ignored_bits;
    uint64 first_ignored;
    uint64 ignored_patterns;
    // The range, as orders.
    int64 lower;
    int64 upper;
    uint64 invert_mask;
} Filter;

END_SHARED

#endif

/* The exact engine's records, as the kernels that derive standardising's factors read them. */
#ifndef CLSTAT_ORDER_LANE_RECORDS_H
#define CLSTAT_ORDER_LANE_RECORDS_H

#include "order/exact_moments.h"

/* Mirrors CLStandardizeKernel::KernelRecords. */
typedef struct
{
    ulong first; // word
    uint lanes;  // of all images
    uint lane_words;
    SumFields fields;
    uint is_float; // then three counters of values that are not finite follow the count
    int unit_exponent;
} Records;

INLINE global const long *lane_of(global const long *words, const Records *records, uint index)
{
    return words + records->first + (ulong)index * records->lane_words;
}

INLINE bool has_finite_moments(global const long *lane, const Records *records)
{
    return lane[0] != 0 && (records->is_float == 0 || (lane[1] | lane[2] | lane[3]) == 0);
}

#endif

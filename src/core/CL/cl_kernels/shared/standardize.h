/* What standardising applies to a channel, and the arguments of its kernels. */
#ifndef CLSTAT_SHARED_STANDARDIZE_H
#define CLSTAT_SHARED_STANDARDIZE_H

#include "layout.h"
#include "long_float.h"
#include "sums.h"

BEGIN_SHARED

/* For types that a float holds: (x * scale - centre - centre_rest) * inverse.
 *
 * The scale is a power of two near the deviation's inverse, so that nothing overflows or vanishes on the way. All are 0
 * for a flat channel.
 */
typedef struct
{
    float scale;
    float centre;
    float centre_rest;
    float inverse;
} Factors;

/* For S32, U32 and F64: (x - centre - centre_rest) * inverse * gain. */
typedef struct
{
    StoredLongFloat centre;
    StoredLongFloat centre_rest;
    StoredLongFloat inverse;
    float gain; // 1; or 0 for a flat channel, or NaN for one without statistics
    uint32 unused;
} WideFactors;

/* The exact engine's records, from which the factors are derived. */
typedef struct
{
    uint64 first_word;
    uint64 lanes; // of all images
    SumLayout sums;
} MeasuredLanes;

typedef struct
{
    Layout input;
    Layout output;
    uint32 width;
    uint32 height;
    uint32 depth;
    uint32 factor_period; // an image has the factors of its number modulo this
    float steps_per_unit;
    float zero_point;
    float lowest_step;
    uint32 unused;
} StandardizeParameters;

END_SHARED

#endif

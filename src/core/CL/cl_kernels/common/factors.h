/* What standardising applies to a channel. Mirrored in CLStandardizeKernel.h. */
#ifndef CLSTAT_FACTORS_H
#define CLSTAT_FACTORS_H

#include "common/long_float.h"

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
    LongFloat centre;
    LongFloat centre_rest;
    LongFloat inverse;
    float gain; // 1; or 0 for a flat channel, or NaN for one without statistics
} WideFactors;

#endif

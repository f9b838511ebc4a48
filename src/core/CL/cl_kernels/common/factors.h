#ifndef CLSTAT_FACTORS_H
#define CLSTAT_FACTORS_H

/* Standardises x as (x * scale - centre - centre_rest) * inverse. Mirrored in CLStandardizeKernel.h.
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

#endif

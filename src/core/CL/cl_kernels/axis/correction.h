/* What makes the values of one channel of one frame comparable with the other frames'. */
#ifndef CLSTAT_AXIS_CORRECTION_H
#define CLSTAT_AXIS_CORRECTION_H

#include "axis/binary64.h"

/* Mirrored in FrameCorrections.cpp. */
typedef struct
{
    binary64_t offset;
    binary64_t scale;
    binary64_t weight;
} Correction;

INLINE binary64_t corrected(number_t x, Correction correction)
{
    const binary64_t difference = subtract64(binary64_of_number(x), correction.offset);
    return correction.scale == BINARY64_ONE ? difference : divide64(difference, correction.scale);
}

#endif

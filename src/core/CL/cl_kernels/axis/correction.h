/* Applies a frame's correction to a value. */
#ifndef CLSTAT_AXIS_CORRECTION_H
#define CLSTAT_AXIS_CORRECTION_H

#include "axis/binary64.h"
#include "shared/lines.h"

INLINE binary64_t corrected(number_t x, LineCorrection correction)
{
    const binary64_t difference = subtract64(binary64_of_number(x), correction.offset);
    return correction.scale == BINARY64_ONE ? difference : divide64(difference, correction.scale);
}

#endif

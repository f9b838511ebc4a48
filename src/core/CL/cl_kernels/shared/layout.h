/* Where a tensor lies in its buffer. */
#ifndef CLSTAT_SHARED_LAYOUT_H
#define CLSTAT_SHARED_LAYOUT_H

#include "types.h"

BEGIN_SHARED

/* All in bytes. */
typedef struct
{
    uint64 offset; // of the first pixel that the launch covers
    uint64 stride_x;
    uint64 stride_y;
    uint64 stride_z;
    uint64 stride_w;
    uint64 end; // nothing is read from here on
} Layout;

END_SHARED

#endif

/* The values of one channel of one set that sigma clipping has left so far. */
#ifndef CLSTAT_ORDER_WINDOW_H
#define CLSTAT_ORDER_WINDOW_H

#include "common/helpers.h"

/* Mirrors ClipWindow on the host. */
typedef struct
{
    long lower; // orders; 1 and 0 if there are none
    long upper;
    ulong is_active; // it has changed since it was last measured
    long bounds[2];  // the last iteration's lower and upper, as orders of doubles
    long limits[2];  // the orders of the outermost elements that they keep
    ulong first_count;
    ulong last_count;
} Window;

#endif

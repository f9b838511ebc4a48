/* The arguments of the kernels that work on each pixel alone. */
#ifndef CLSTAT_SHARED_RUNNING_H
#define CLSTAT_SHARED_RUNNING_H

#include "filter.h"
#include "layout.h"

BEGIN_SHARED

typedef struct
{
    Layout input;
    Layout mean;
    Layout variance;
    Layout foreground;
    uint32 width;
    uint32 height;
    float rate;
    // A value is foreground if its squared distance from the mean exceeds limit * max(variance, least_variance).
    float limit;
    float least_variance;
    uint32 may_detect;
    uint32 is_first; // the mean and the variance hold nothing yet
    uint32 marked;   // the mask's value for foreground
} RunningJob;

typedef struct
{
    Layout first;
    Layout second;
    Layout output;
    uint32 width;
    uint32 height;
    float alpha;
    uint32 shift;
} AccumulateJob;

typedef struct
{
    Layout input;
    Layout second;
    Layout mask;
    Layout output;
    Filter filter;
    uint32 width;
    uint32 depth;
} SelectionJob;

END_SHARED

#endif

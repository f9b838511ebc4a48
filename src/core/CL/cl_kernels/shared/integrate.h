/* The arguments of integrate.cl. */
#ifndef CLSTAT_SHARED_INTEGRATE_H
#define CLSTAT_SHARED_INTEGRATE_H

#include "layout.h"

BEGIN_SHARED

enum
{
    INTEGRATE_GROUP = 256
};

/* The reals that a region's result is. */
enum
{
    TOTAL_SIGNAL,
    TOTAL_NORMALIZATION,
    TOTAL_SQUARED_NORMALIZATION,
    TOTAL_VARIANCE,
    TOTAL_COUNT,
    REGION_TOTALS
};

typedef struct
{
    Layout input;
    Layout mask;
    Layout dark;
    Layout normalization;
    Layout variance;
    uint64 entries;
    // The bits of reals. Values from the third to the fourth are ignored.
    uint64 least_valid;
    uint64 greatest_valid;
    uint64 least_ignored;
    uint64 greatest_ignored;
    uint32 width;
    uint32 invert_mask;
    uint32 iterations;
    uint32 clips_by_scatter;
    uint32 reports_scatter;
    uint32 has_chauvenet;
    float sigma;
    uint32 unused;
} IntegrateJob;

END_SHARED

#endif

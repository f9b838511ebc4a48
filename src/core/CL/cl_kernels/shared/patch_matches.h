/* The parameters of the kernels that gather or average the matches of a patch search. */
#ifndef CLSTAT_SHARED_PATCH_MATCHES_H
#define CLSTAT_SHARED_PATCH_MATCHES_H

#include "layout.h"

BEGIN_SHARED

typedef struct
{
    Layout positions;
    Layout features; // x counts features, y columns and z rows, whichever is fastest
    uint64 fill;     // an element's bits; for F16 those of a float
    uint32 columns;
    uint32 pixels; // of all the patches of one query
    uint32 patch;
    int32 margin; // from a match to its gathered patch
    uint32 first_row;
    int32 columns_first; // neighbouring work-items take neighbouring queries, not pixels
} GatherJob;

typedef struct
{
    int32 columns;
    int32 rows;
    int32 best;
    int32 width; // of the dense video
    int32 height;
    int32 own; // the query frame's place in it
} AverageJob;

typedef struct
{
    uint64 step; // from one sampled query to the next, in 65,536ths
    AverageJob search;
    int32 width; // without the dense video's padding
    int32 height;
    uint32 samples;
    uint32 unused;
} NoiseJob;

typedef struct
{
    float noise_fraction; // of sigma, that the searched frames hold
    float if_smooth;      // what they hold beyond that, of noise that is wholly smooth
    float tolerance;      // the excess, in variances of that noise, at which a weight falls to 1/e
} MatchWeighting;

typedef struct __attribute__((aligned(16)))
{
    int64 offset; // in elements, from the query to the match
    float weight;
} WeightedMatch;

END_SHARED

#endif

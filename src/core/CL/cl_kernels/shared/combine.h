/* The arguments of the kernels that combine exposures. */
#ifndef CLSTAT_SHARED_COMBINE_H
#define CLSTAT_SHARED_COMBINE_H

#include "layout.h"

BEGIN_SHARED

enum
{
    COMBINE_KNOTS = 32,
    // A pixel's contrast is judged against four others this far away, each the median of so many frames.
    CONTRAST_DISTANCE = 2,
    PROBED_FRAMES = 5,
    // A sampled pixel is these numbers, then a value for each frame, and then those of the four others.
    SAMPLE_INVERSE_FLAT = 0,
    SAMPLE_DARK = 1,
    SAMPLE_VALUES = 2,
    SAMPLE_EXTRAS = SAMPLE_VALUES + 4 * PROBED_FRAMES
};

/* The places in a table of reals. */
enum
{
    LEAST_VALID,
    GREATEST_VALID,
    IGNORED_VALUE,
    FLAT_LEVEL,
    BOUND_BELOW, // in sigmas, or as a share of the median
    BOUND_ABOVE,
    MEAN_SCALE,
    MEAN_OFFSET,
    MEAN_DARK_SCALE,
    NOISE_UNIT,  // variances are in its square
    NOISE_SLOPE, // above the last knot
    NOISE_PER_CONTRAST,
    LEAST_BOUND,
    KNOT_LEVELS = 16,
    KNOT_VARIANCES = KNOT_LEVELS + COMBINE_KNOTS,
    FRAME_RECORDS = KNOT_VARIANCES + COMBINE_KNOTS
};

/* And those in the record of a frame, whose values become signal / flat * GAIN + SHIFT. */
enum
{
    FRAME_GAIN,
    FRAME_SHIFT,
    FRAME_WEIGHT,
    FRAME_NOISE, // relative to the model's
    FRAME_BOUND, // the same, but not far below that of a centre which all frames share
    FRAME_DARK_SCALE,
    FRAME_SCALE,
    FRAME_RECORD = 8
};

enum
{
    COMBINED_MEAN,
    COMBINED_MEDIAN,
    COMBINED_STDDEV,
    COMBINED_UNCERTAINTY,
    COMBINED_LOWER,
    COMBINED_UPPER,
    COMBINED_COUNT,
    COMBINED_REJECTIONS,
    COMBINED_OUTPUTS
};

typedef struct
{
    uint64 offset;
    uint64 stride_x;
    uint64 stride_y;
} ImagePlace;

typedef struct
{
    Layout frames;
    Layout mask;
    Layout weights;
    Layout grown;
    Layout rejected;
    ImagePlace bias;
    ImagePlace dark;
    ImagePlace flat;
    ImagePlace outputs[COMBINED_OUTPUTS];
    uint32 width;
    uint32 height;
    uint32 count;
    uint32 wanted; // a bit for each of the outputs
    uint32 invert_mask;
    uint32 is_aligned; // every output to its reals, and every input to all its lanes
    uint32 iterations;
    uint32 lowest;
    uint32 highest;
    uint32 ddof;
} CombineJob;

END_SHARED

#endif

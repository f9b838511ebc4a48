/* The arguments of the kernels that work along axes. */
#ifndef CLSTAT_SHARED_LINES_H
#define CLSTAT_SHARED_LINES_H

#include "filter.h"

BEGIN_SHARED

/* The numbers of each function's outputs. */
enum
{
    STATISTICS_COUNT,
    STATISTICS_SUM,
    STATISTICS_MEAN,
    STATISTICS_STDDEV,
    STATISTICS_MIN,
    STATISTICS_MAX,
    STATISTICS_MIN_INDEX,
    STATISTICS_MAX_INDEX,
    STATISTICS_MEAN_REMAINDER,
    MAX_LINE_OUTPUTS
};

enum
{
    REDUCTION_RESULT
};

enum
{
    QUANTILES_VALUES,
    QUANTILES_MEDIAN,
    QUANTILES_MAD,
    QUANTILES_COUNT
};

enum
{
    CLIPPED_MEAN,
    CLIPPED_MEDIAN,
    CLIPPED_STDDEV,
    CLIPPED_COUNT,
    CLIPPED_LOWER,
    CLIPPED_UPPER
};

/* What happens to a streamed line between two passes. */
enum LineStep
{
    STEP_START,
    STEP_SEEK_QUANTILE,
    STEP_SEEK_MIDDLE,
    STEP_SEEK_DISTANCES,
    STEP_STORE_QUANTILE,
    STEP_REJECT,
    STEP_END_CLIPPING,
    STEP_STORE_RESULTS
};

enum
{
    // The counters of axis/radix.h: for each lane of a GPU, the words that those take at most, and for a CPU's line.
    LANE_COUNTERS = 16,
    COUNTER_WORDS_PER_LANE = 20,
    CPU_LINE_COUNTERS = 512,
    // A bracket reaches so many samples beyond its margin.
    BRACKET_SPARE_SAMPLES = 5,
    SAMPLES_AT_ONCE = 4,
    // The states of streamed lines follow a header, whose first word is 1 while any of them is being clipped.
    LINE_HEADER_BYTES = 16,
    LINE_STATE_BYTES_BESIDE_SUMMARY = 144,
    // The most values that a Tally can take, and the local memory for those of a work-item of axis/across.h.
    MAX_TALLIED_VALUES = 2048,
    TALLY_BYTES_PER_ITEM = 192,
    // The limits of axis/strip.h: the lines of a vector, of a strip that is summed and of one that is held.
    STRIP_BLOCK = 16,
    MAX_STRIP_LINES = 1024,
    MAX_STRIP_LENGTH = 16384,
    MAX_HELD_STRIP_LINES = 15 * STRIP_BLOCK,
    MAX_HELD_STRIP_VALUES = 12288 * STRIP_BLOCK
};

/* A number below 2^31, divided by size, is mul_hi(2 * number, magic) >> shift. */
typedef struct
{
    uint32 size;
    uint32 magic;
    uint32 shift;
} LineExtent;

/* Splits a number into up to four coordinates. */
typedef struct
{
    LineExtent extents[3];
    uint32 rank;
} LineGrid;

/* Bytes for each step of a coordinate. */
typedef struct
{
    uint64 first, second, third, fourth;
} LineStrides;

/* A tensor with an element for each line. */
typedef struct
{
    uint64 offset;
    LineStrides lines;
} LineView;

/* A tensor with an element for each position of each line. */
typedef struct
{
    LineView start;
    LineStrides positions;
} FullView;

/* The bits of a double for lines of F64, and otherwise those of a float. */
typedef struct
{
    uint64 bits;
} LineReal;

/* With a MAD for the spread, the sigmas include the factor that makes it comparable with a deviation. */
typedef struct
{
    LineReal lower_sigma;
    LineReal upper_sigma;
    uint32 max_iterations;
    uint32 applies_last_bounds;
} LineClipParameters;

enum LineQuantileMethod
{
    METHOD_LINEAR,
    METHOD_LOWER,
    METHOD_HIGHER,
    METHOD_NEAREST
};

typedef struct
{
    uint64 output_stride; // the bytes between one line's quantiles
    uint32 count;         // of the LineQuantiles in the table
    uint32 method;
    uint32 lane_samples; // for brackets
    float margin;        // of a bracket, in standard errors of the sample
} LineQuantileParameters;

typedef struct
{
    float scale;
    float offset;
} LineQuantization;

typedef struct
{
    LineQuantization input;
    LineQuantization output;
    uint32 takes_mean;    // and not the sum
    uint32 takes_maximum; // and not the minimum
} LineReductionParameters;

/* Each function sets and reads its own. */
typedef struct
{
    LineClipParameters clip;
    LineQuantileParameters quantiles;
    LineReal root_of_epsilon;
    LineReductionParameters reduction;
    uint32 ddof;
    uint32 unused;
} LineParameters;

/* Where things start in the scratch memory, in bytes. */
typedef struct
{
    uint64 counters;
    uint64 partials;
    uint64 lists;
} LineScratch;

typedef struct
{
    FullView input;
    FullView mask;
    FullView full_output;
    LineView outputs[MAX_LINE_OUTPUTS];
    Filter filter;
    LineParameters parameters;
    LineScratch scratch;
    LineGrid lines;
    LineGrid positions;
    uint32 length;
    uint32 channels;
    uint32 wanted;      // a bit for each output
    uint32 has_vectors; // the strides and offsets of the input and the mask keep vectors aligned
    uint32 list_slots;  // in each work-item's list
    uint32 first_line;  // of the batch: the lines that the scratch memory serves at once
    uint32 batch_lines;
    uint32 first_group;
    uint32 line_groups; // groups that cover the batch's lines once
    uint32 adjacent;    // lines whose lanes interleave
    uint32 lanes;       // a power of two
    uint32 group_lines;
    uint32 parts;
    uint32 part_length;
    uint32 step;               // a LineStep
    uint32 step_argument;      // each kernel that takes one says what it is
    uint32 has_adjacent_lines; // in every tensor, those along the first coordinate lie one value apart
    uint32 unused;
} LineJob;

/* A stretch of a row that holds the pixels of a labelled region. */
typedef struct
{
    uint32 region;
    uint32 start;
    uint32 length;
} LineSegment;

/* significand / 2^shift */
typedef struct
{
    uint64 significand;
    uint64 shift;
} LineQuantile;

/* What makes the values of one channel of one frame comparable with the other frames', as the bits of doubles. */
typedef struct
{
    uint64 offset;
    uint64 scale;
    uint64 weight;
} LineCorrection;

/* Which members of a LineCorrection come from the frame's median. */
typedef struct
{
    uint32 offset;
    uint32 scale;
    uint32 weight;
} MedianCorrections;

END_SHARED

#endif

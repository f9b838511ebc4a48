/* What the host tells the kernels for histograms, selection and whole-image clipping, and what those leave for it.
 *
 * A set is the pixels that get one result for each channel: an image, or a whole batch. A lane is one channel of one
 * set. An order is an integer that compares as a value does; see common/element.h. Places count 64-bit words.
 */
#ifndef CLSTAT_SHARED_ORDER_H
#define CLSTAT_SHARED_ORDER_H

#include "sums.h"

BEGIN_SHARED

/* As many consecutive sets as the scratch memory serves at once. */
typedef struct
{
    uint32 first_set;
    uint32 per_image; // 1 if each image is a set, else 0
} SetChunk;

// Histograms

enum
{
    BYTE_VALUES = 256
};

/* The bins that are asked for. */
typedef struct
{
    int64 type_lowest; // the orders of the type's finite values
    int64 type_highest;
    int64 lower; // the range that is given, as orders of doubles
    int64 upper;
    uint32 format; // a NumberFormat
    uint32 bins;
} BinRequest;

/* One channel's extrema in a record of statistics. A place is 0 if there is no value. */
typedef struct
{
    int64 minimum;
    uint64 minimum_place;
    int64 maximum;
    uint64 maximum_place;
} RecordedExtrema;

/* Where a pass of statistics has left the finite extrema of each image. All 0 if the range is given. */
typedef struct
{
    uint64 at; // those of the first image
    uint64 images_per_set;
    uint32 record_words;
    uint32 channels;
} ExtremaRecords;

/* How one histogram's values are put in bins. A threshold for each bin follows it; see order/binning.h. */
typedef struct
{
    int64 lowest; // the orders that are counted; 1 and 0 if none is
    int64 highest;
    int64 first_edge; // as orders of doubles
    int64 step;
    float scale; // position = scale * offset from the lowest value + start
    float start;
    int32 margin;     // the most that this can be wrong by
    uint32 top_scale; // F64: the largest scale_of() of a counted value
} Binning;

enum
{
    BINNING_WORDS = sizeof(Binning) / sizeof(int64)
};

/* One pass over the pixels counts as many bins as it has counters for. They are numbered through the channels. */
typedef struct
{
    uint64 binning_stride; // from set to set; 0 if all share one binning
    uint32 bins;           // of one channel
    uint32 first;
    uint32 count;
    uint32 copies; // of each counter
} HistogramPassParameters;

/* Likewise for the intervals between any edges, of which a pass counts the same ones in every channel. */
typedef struct
{
    int64 lowest; // the orders in them
    int64 highest;
    int64 first_cell;
    uint32 cell_shift;
    uint32 first;
    uint32 count;
    uint32 copies;
} IntervalPassParameters;

// Selection: see order/search.h and order/ranked.h.

/* The words of a lane's record. */
enum
{
    RANKED_COUNT_AT,
    RANKED_HAS_NAN_AT,
    RANKED_PAIRS_AT
};

/* A lane's bins are followed by two more counters, which are not 0 if it had a NaN, and a counted key that was not the
 * first of its bin. Without such a key the search is over: whole numbers stored as floats end it early.
 */
enum
{
    SAW_NAN,
    SAW_LOWER_BITS,
    FLAG_COUNTERS
};

enum
{
    MAX_RANK_TARGETS = 128,
    MAX_BIN_SEGMENTS = 256
};

/* A lane's search is an array of these, one for each target. */
typedef struct
{
    uint64 slot_key; // where the range of the slot with this index starts
    uint64 rank;     // within the target's range
    uint32 slot;
    uint32 is_over; // the same in all
} RankTarget;

/* The local memory in which a work-group narrows a search. */
typedef struct
{
    uint64 segment_sums[MAX_BIN_SEGMENTS];
    uint64 keys[MAX_RANK_TARGETS];
} NarrowingMemory;

/* The bits of the keys that one pass counts by. */
typedef struct
{
    uint32 counters_at; // those of the first lane
    uint32 counters_per_lane;
    uint32 is_first;
    uint32 shift; // a bin is 2^shift keys
    uint32 bits;
} RadixDigit;

/* The argument of rank_count and rank_choose. */
typedef struct
{
    uint64 key_offset; // a key minus its order
    RadixDigit digit;
    RadixDigit previous;     // all 0, unless rank_count is to narrow the searches by its counts
    uint32 search_copies;    // of each lane's search: if rank_count narrows, one for each work-group of a set; else 1
    uint32 earlier_counters; // for each lane: those of earlier digits that are left for rank_choose to clear
    uint32 channels;
    uint32 targets;
    uint32 first_quantile;
    uint32 first_pair; // of those in the record, the first that the targets are for
    uint32 record_words;
    uint32 copies;        // of each counter
    uint32 only_active;   // skip the lanes whose window is not active
    uint32 may_end_early; // rank_count looks for SAW_LOWER_BITS
    uint32 round;         // as a Shortlist numbers them; 0 if there is none
    uint32 is_retry;      // skip it all, unless the round before has missed
    uint32 is_last_digit;
    uint32 unused;
} RankPassParameters;

// Clipping

/* The values of one lane that sigma clipping has left so far. */
typedef struct
{
    int64 lower; // orders; 1 and 0 if there are none
    int64 upper;
    uint64 is_active; // it has changed since it was last measured
    int64 bounds[2];  // the last iteration's lower and upper, as orders of doubles
    int64 limits[2];  // the orders of the outermost elements that they keep
    uint64 first_count;
    uint64 last_count;
} ClipWindow;

typedef enum
{
    CLIP_START,
    CLIP_ITERATION,
    CLIP_SPARE_ITERATION, // makes up for one that missed with a shortlist, and otherwise only ends a measurement
    CLIP_APPLY_LAST_BOUNDS
} ClipStepKind;

/* The argument of clip_step. */
typedef struct
{
    int64 lowest; // the orders that are selected
    int64 highest;
    int64 lower_sigma; // as orders of doubles
    int64 upper_sigma;
    int64 lenient_lower_sigma;
    int64 lenient_upper_sigma;
    int64 deviations_per_mad;
    uint64 lanes;
    uint64 records_at;
    uint64 flag_at;
    SumLayout sums;
    uint32 ranked_words;
    uint32 centers_on_median;
    uint32 spreads_by_mad;
    uint32 has_shortlist;
} ClipStepParameters;

END_SHARED

#endif

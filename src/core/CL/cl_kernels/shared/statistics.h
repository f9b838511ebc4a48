/* The arguments of the kernels that walk over whole images, and the limits of their sums. */
#ifndef CLSTAT_SHARED_STATISTICS_H
#define CLSTAT_SHARED_STATISTICS_H

#include "filter.h"
#include "layout.h"

BEGIN_SHARED

enum
{
    // The pixels that one work-item's sums hold: in general, and those of statistics/window_in_floats.h.
    MAX_ITEM_PIXELS = 65536,
    MAX_ITEM_PIXELS_IN_FLOATS = 511,
    // The pixels that one block may add to statistics/window_in_limbs.h, and to statistics/window_in_doubles.h.
    MAX_BLOCK_PIXELS_IN_LIMBS = 128,
    MAX_BLOCK_PIXELS_IN_DOUBLES = 1024,
    // The longest loop that FOR_UNROLLED takes.
    MAX_UNROLLED_PIXELS = 64,
    // The additions that one of a group's digits holds, and those that a work-item's flush makes to one.
    MAX_DIGIT_ADDITIONS = 32767,
    DIGIT_ADDITIONS_PER_FLUSH = 5
};

/* How images are cut into tiles, or into the pieces of labelled regions. Any other image is one tile. */
typedef struct
{
    uint32 tiles; // in one image
    uint32 columns;
    // What the tiles divide evenly, and the region, which may cut the last ones short.
    uint32 covered_width;
    uint32 covered_height;
    uint32 region_width;
    uint32 region_height;
    // The launch's slice of the largest tile, whose width and offsets the job has.
    uint32 slice_x;
    uint32 slice_y;
    uint32 slice_height;
    uint32 unused;
} Tiling;

/* How far the next block of a work-item lies from its last in one input, in bytes and modulo 2^64. */
typedef struct
{
    uint64 within_row;
    uint64 past_row_end; // if the step of columns passes the end of a row
} ByteSteps;

/* One launch. Only the offsets need 64 bits, but NVIDIA's compiler would keep pairs of narrower numbers in registers.
 */
typedef struct
{
    Layout input;
    Layout second;
    Layout mask;
    ByteSteps input_steps;
    ByteSteps second_steps;
    ByteSteps mask_steps;
    Filter filter;
    uint64 first_pixel; // row-major number, in the whole region, of the launch's first pixel
    uint64 width;
    uint64 blocks_per_row;
    uint64 blocks; // in one image
    uint64 blocks_per_group;
    uint64 column_step; // with row_step, the size of a group in blocks
    uint64 row_step;
    uint64 groups_per_image;
    uint64 first_image;
    uint64 depth; // images along dimension 2
    Tiling tiling;
} Job;

/* Where the parts of the scratch buffer start, in 64-bit words. */
typedef struct
{
    uint64 totals;      // a record for each image, zero before the first launch of a run
    uint64 next_totals; // the records of the next run, which this one leaves zero
    uint64 tickets;     // with coherent memory, a counter for each image; see common/hand_over.h
    uint64 table;       // a row of extrema for each work-group; unused where an image has one group
} ScratchPlaces;

END_SHARED

#endif

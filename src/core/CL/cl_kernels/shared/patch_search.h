/* The parameters of the kernels of a patch search.
 *
 * The frames in reach of the query's are its slots, counted from the earliest. A candidate's code holds its slot and
 * its row and column in the window.
 */
#ifndef CLSTAT_SHARED_PATCH_SEARCH_H
#define CLSTAT_SHARED_PATCH_SEARCH_H

#include "layout.h"

BEGIN_SHARED

enum
{
    // Of a code's row, and of its column below that.
    PLACE_BITS = 7,
    // Of a slot in an entry of video/best_lists.h.
    ENTRY_SLOT_BITS = 9,
    // The columns of a strip of video/staged.h.
    STRIP = 32,
    // The words of these rows above a strip hold its first rows of pixels.
    ROWS_ABOVE = 3,
    // The candidates that video/row_tile.h takes at a time, which are the words of an aligned load.
    ROW_LANES = 4
};

/* What the flow tensor holds. */
enum
{
    NO_CENTRES,
    INTEGER_CENTRES,
    FLOAT_CENTRES
};

typedef struct
{
    Layout centres;
    uint64 staged_guard; // words before the first slot, which loads may stray into
    uint64 staged_frame; // words in a slot
    uint64 list_stride;  // between the entries of one query's list, and so on
    uint64 column_stride;
    uint64 row_stride;
    int32 width;
    int32 height;
    int32 x; // of the first query of this band of rows
    int32 y;
    int32 columns;
    int32 rows;
    int32 first_row; // of the band among all queries
    int32 step;
    int32 window;
    int32 slots;
    int32 own_slot;
    int32 first_frame;     // the frame in slot 0
    int32 first_neighbour; // its place among past + 1 + future frames
    int32 keep;            // matches wanted besides the query itself; -1 for the best of each frame
    int32 prefer_nearest;
    int32 centre_type;
    uint64 last_entry;  // from the first entry of a sorted list
    int32 staged_pitch; // words in one plane of a row, without strips
    int32 patch;        // as PATCH, for loops that must not be unrolled
} PatchJob;

/* The work of one launch: these tiles of queries, a part for each index in dimension 1, and these steps of each. */
typedef struct
{
    uint32 first_tile;
    uint32 tiles;
    uint32 first_part;
    uint32 begin;
    uint32 end;
    // The rest is for search_lanes.
    int32 first_column; // of the window; its aligned lanes are taken if they end before end_column
    int32 end_column;
    uint32 starts_lists; // no launch before this one has written them
    uint32 ends_lists;
    uint32 slot; // for the K best; else 0
} PatchLaunch;

/* An entry of a table that lists the places in the window in the order in which they win ties. Among peers, which are
 * as near as each other, the earlier frame wins. */
typedef struct __attribute__((aligned(8)))
{
    unsigned short column;
    unsigned short row;
    unsigned short first_peer;
    unsigned short peers;
} WindowPlace;

/* The sizes of the planes of video/correlation.h, and how the work on them is cut up. */
typedef struct
{
    uint32 pitch;
    uint32 height;
    uint32 tile_rows;
    uint32 strips; // tiles side by side
    uint32 tiles;
    uint32 batches; // of the candidates in a window
} CorrelationPlanes;

enum
{
    U32_DISTANCES,
    U64_DISTANCES,
    F32_DISTANCES,
    F64_DISTANCES,
    WORKING_DISTANCES // F32, left in the scale of the costs
};

/* The caller's outputs. A layout whose end is 0 is of one that is not wanted. */
typedef struct
{
    Layout positions;
    Layout distances;
    Layout indices;
    uint64 threshold; // on the bits of a distance; for floats, times 2^threshold_exponent
    uint32 neighbours;
    uint32 capacity; // of the video's tensor, in frames
    int32 distance_type;
    int32 power; // of the differences in a distance
    float largest_difference;
    int32 threshold_exponent;
} PatchReport;

END_SHARED

#endif

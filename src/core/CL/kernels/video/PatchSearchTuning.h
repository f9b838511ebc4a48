#pragma once

#include "arm_compute/core/CL/CLDeviceDescription.h"

#include <cstdint>

namespace arm_compute
{
inline namespace clstat_v1
{
/** How a patch search spreads over work-items. No value here changes an 8- or 16-bit result.
 *
 * All numbers are wishes: each is cut down to what the device and the kernel allow.
 */
struct PatchSearchTuning
{
    /** Work-groups that share a tile through local memory: cl_kernels/video/tile.h. */
    struct Tiles
    {
        unsigned narrow_group; /**< Work-items for patches of up to an eighth of that; 0 uses no local memory. */
        unsigned wide_group;   /**< Work-items for wider patches. */
        unsigned height;       /**< Pixels between the first and the last row of queries, at most 32. */
        unsigned held_words;   /**< Registers to spend on the query frame. */
        unsigned run;          /**< Candidates in a round of cl_kernels/video/sliding.h; 0 does without it. */
        unsigned batch;        /**< Candidates between two rounds of bookkeeping. */
        unsigned queue;        /**< Hits of the K best that a group holds back. */
        unsigned subsampling;  /**< As few as one in this many candidates may serve to bound the K best, */
        unsigned per_match;    /**< if this many remain for each match. */
        unsigned room_percent; /**< Room for the hits, as a share of what bad luck may need. */
    } tiles;

    /** Work-items that take a tile each: cl_kernels/patch_search_lanes.cl. */
    struct Lanes
    {
        unsigned group;   /**< Work-items in a group. */
        unsigned count;   /**< Displacements at a time: 4 or 8. */
        unsigned pixels;  /**< Between the first and the last query along a tile's side. */
        unsigned queries; /**< The most along a side. With 0, tiles are the rows of cl_kernels/video/row_tile.h. */
        unsigned keys;    /**< Registers that such a row may spend on its lists. */
        bool packs_bytes; /**< Whether it takes four bytes at a time, by dot products. */
    } lanes;

    /** Of a tile for correlation. */
    struct Height
    {
        unsigned rows;    /**< Of queries, */
        unsigned patches; /**< and this many patch widths more, since a tile starts with one patch of work. */
    };

    /** Warps that correlate grey bytes: cl_kernels/video/correlation_task.h. */
    struct Correlation
    {
        unsigned local_bytes; /**< Of a warp, roughly; 0 leaves such searches to the other kernels. */
        unsigned registers;   /**< Of a work-item, for NVIDIA's compiler. */
        unsigned run;         /**< Candidates of a work-item, at most 3. */
        unsigned sums;        /**< That a work-item keeps in registers, at least. */
        Height each;          /**< For the best match of each frame. */
        Height best; /**< For the K best, whose bounds tighten sooner with more tiles; 0 rows for other kernels. */
    } correlation;

    /** The pixels that a work-item takes in the kernels around the search. */
    struct Runs
    {
        unsigned staged;   /**< Of a column. */
        unsigned copied;   /**< Of a row: 1 or 16. */
        unsigned averaged; /**< Values of a column, at most; with 0 it takes up to 4 pixels of a row. */
    } runs;

    uint64_t
        launch_work; /**< Differences of pixels or packed words in one launch, so that no driver's watchdog stops it. */
    uint64_t item_loops; /**< Some drivers end a work-item's loops after 65535 iterations in all. */
    uint64_t list_bytes; /**< Scratch for lists of matches; the queries are taken in bands that fit. */
};

/** The row of the tuning table for @p device, with any values that were tuned for it. */
PatchSearchTuning default_patch_search_tuning(const CLDeviceDescription &device);
} // namespace clstat_v1
} // namespace arm_compute

#pragma once

#include "arm_compute/core/CL/CLDeviceDescription.h"

#include <cstdint>

namespace arm_compute
{
inline namespace clstat_v1
{
/** How the per-line kernels spread lines over work-items. All numbers are wishes, cut down to what is allowed. */
struct LineTuning
{
    bool gpu_shape;            /**< False: every line has a single lane. */
    unsigned group_size;       /**< Work-items in a group. */
    unsigned chunk;            /**< Values that a work-item loads at once: 8 or 16. */
    unsigned long_chunk;       /**< The same for lines of several such chunks; more than 16 only without gpu_shape. */
    unsigned vector_bytes;     /**< 16 if a pass that summarises lines loads vectors where it can; otherwise 0. */
    unsigned vector_lines;     /**< The most lines of U8 in such a vector: 16 or 8; 0 if none lies across lines. */
    unsigned adjacent_lines;   /**< Neighbouring columns that a group takes, where there are few. */
    unsigned items_per_unit;   /**< Work-items that keep a compute unit busy; lines are cut until there are as many. */
    unsigned max_item_values;  /**< Some drivers end a work-item's loops after 65535 iterations in all. */
    unsigned strided_values;   /**< The most in a column. The next work-item must still find their neighbours cached. */
    unsigned one_lane_values;  /**< The longest line that one work-item holds, to clip or sort it. */
    unsigned lane_values;      /**< The most that each lane holds of a longer line; 0 if none is held. */
    unsigned long_values;      /**< The same for a line that no group can hold otherwise, if no ranks are needed. */
    unsigned bracketed_values; /**< The most that a lane takes of a row whose quantiles are bracketed from a sample. */
    unsigned resident_group;   /**< Work-items in a group that holds lines. Small groups wait less at barriers. */
    unsigned spare_values;     /**< Padding that costs less than a launch, by which classes of regions are joined. */
    uint64_t launch_values;    /**< Values or vectors in one launch, so that no driver's watchdog stops it. */
    uint64_t scratch_bytes;    /**< Lines are taken in batches that need no more. */

    /** Clipping by mean and deviation that reads a line once: cl_kernels/axis/tails.h. */
    struct Splitting
    {
        unsigned least_row;      /**< Shorter rows are held in registers, */
        unsigned least_column;   /**< and so are shorter columns. */
        double least_sigma;      /**< Below it, lists overflow and bounds reach the core too often. */
        unsigned item_values;    /**< For each lane, where the group allows. */
        unsigned adjacent_lines; /**< Neighbouring columns that a group takes. */
        unsigned items_per_unit; /**< With fewer work-items than this, lines are cut into parts. */
        unsigned least_slots;    /**< In a work-item's list, which has one more for every 20 values. */
        uint64_t scratch_bytes;  /**< It may take this much, or an eleventh of the input up to 16 times this much. */
        unsigned most_chunk;     /**< Values that a work-item loads at once: 4, 8 or 16. */
    } splitting;

    /** A CPU's vectors, across lines or along them: cl_kernels/axis/strip.h. */
    struct Strips
    {
        unsigned lines;          /**< The most that a work-item sums side by side; 0 for no such strips. */
        unsigned length;         /**< The most of a line that it sums. */
        unsigned held_length;    /**< The longest line that a strip holds, to clip or sort it. */
        unsigned items_per_unit; /**< Strips are narrowed, or lines cut, until there are as many. */
    } strips;

    /** How far a bracket reaches, in standard errors of the sample. A launch waits for the 1 in 30,000 that misses. */
    float bracket_margin{4.2F};
};

/** The row of the tuning table for @p device, with any values that were tuned for it. */
LineTuning default_line_tuning(const CLDeviceDescription &device);
} // namespace clstat_v1
} // namespace arm_compute

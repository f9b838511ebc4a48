/* Each work-item's place among the lines.
 *
 * A line, or one part of a long line, goes to one or more work-items, its lanes, which take turns at the positions. The
 * lanes of a group's lines interleave, so that neighbouring work-items read neighbouring memory whichever way the lines
 * run.
 *
 * -DMAX_GROUP      the most work-items in a group
 * -DSINGLE_LANE    every line has one lane, so reductions need no barrier
 * -DSEVERAL_AXES   positions may lie on a grid, and not at one stride
 * -DSEGMENTS       lines are stretches of one row, and a line's fourth coordinate picks its LineSegment
 * -DSHORT_OFFSETS  no tensor spans 4 GiB
 * -DVECTOR         this many adjacent elements are loaded at once: a run of a line's positions, or with
 * -DACROSS_LINES   one position of as many lines
 */
#ifndef CLSTAT_AXIS_JOB_H
#define CLSTAT_AXIS_JOB_H

#include "axis/pair.h"
#include "common/filter.h"
#include "shared/lines.h"

// The adjacent positions that a lane takes in one turn.
#if defined(VECTOR) && !defined(ACROSS_LINES)
#define RUN VECTOR
#else
#define RUN 1
#endif

#ifdef SEGMENTS
#define HAS_ALL_COORDINATES(grid) true
#else
#define HAS_ALL_COORDINATES(grid) ((grid)->rank > 1)
#endif

#define LINE_ARGUMENTS                                                                                                 \
    global const uchar *input, global const uchar *mask, global const uchar *table, global uchar *scratch,             \
        global const LineSegment *segments, global long *kept_ranges, global uchar *full_output,                       \
        global uchar *output0, global uchar *output1, global uchar *output2, global uchar *output3,                    \
        global uchar *output4, global uchar *output5, global uchar *output6, global uchar *output7,                    \
        global uchar *output8, const LineJob job

INLINE real_t real_of(LineReal x)
{
    return as_real((real_bits_t)x.bits);
}

typedef struct
{
    uint first, second, third, fourth;
} Point;

/* Leaves the quotient in rest, and returns the remainder. */
INLINE uint take_coordinate(uint *rest, LineExtent extent)
{
    const uint whole = *rest;
    *rest = mul_hi(2 * whole, extent.magic) >> extent.shift;
    return whole - *rest * extent.size;
}

INLINE Point point_of(const LineGrid *grid, uint number)
{
    Point point = {number, 0, 0, 0};
    if (HAS_ALL_COORDINATES(grid))
    {
        point.first = take_coordinate(&number, grid->extents[0]);
        point.second = take_coordinate(&number, grid->extents[1]);
        point.third = take_coordinate(&number, grid->extents[2]);
        point.fourth = number;
    }
    return point;
}

#ifdef SHORT_OFFSETS
typedef uint offset_t;
#else
typedef ulong offset_t;
#endif

INLINE offset_t offset_of(const LineGrid *grid, Point point, const LineStrides *strides)
{
    const offset_t first = point.first * (offset_t)strides->first;
    return HAS_ALL_COORDINATES(grid)
               ? first + point.second * (offset_t)strides->second + point.third * (offset_t)strides->third +
                     point.fourth * (offset_t)strides->fourth
               : first;
}

INLINE offset_t position_offset(const LineJob *job, const FullView *view, uint position)
{
#ifdef SEVERAL_AXES
    return offset_of(&job->positions, point_of(&job->positions, position), &view->positions);
#else
    return position * (offset_t)view->positions.first;
#endif
}

/* The same, for a grid of positions whose rank is at most 2. */
INLINE offset_t flat_offset(const LineJob *job, const FullView *view, uint position)
{
    const uint first = take_coordinate(&position, job->positions.extents[0]);
    return first * (offset_t)view->positions.first + position * (offset_t)view->positions.second;
}

/* One work-item's place. */
typedef struct
{
    bool has_line; // false in the last group's spare work-items, which get no positions but must reach every barrier
    uint slot;     // of the line in the batch
    uint line;
    Point point; // of the line
    uint line_in_group;
    uint lane;
    uint part;
    uint first; // position
    uint end;
    uint length; // of the line
    uint origin; // where its first position lies in the row
#ifdef STRIPS
    size_t neighbour; // results are those of the line that lies so many values further on
#endif
} Item;

INLINE uint lanes_of(const LineJob *job)
{
#ifdef SINGLE_LANE
    return 1;
#else
    return job->lanes;
#endif
}

/* The place of a lane of one of the group's lines. A work-item that takes several adjacent lines has the first one's.
 */
INLINE Item item_at(uint line_in_group, uint lane, const uint item_lines, const LineJob *job,
                    global const LineSegment *segments)
{
    Item item;
    item.line_in_group = line_in_group;
    item.lane = lane;
#ifdef STRIPS
    item.neighbour = 0;
#endif
    const uint group = job->first_group + get_group_id(0);
#ifdef CAPACITY
    item.part = 0; // lines that are held are whole
#else
    item.part = job->parts > 1 ? group / job->line_groups : 0;
#endif

    const uint slot = (group - item.part * job->line_groups) * job->group_lines + line_in_group;
    item.has_line = slot < job->batch_lines;
    item.slot = min(slot, job->batch_lines - item_lines);
    item.line = job->first_line + item.slot;
    item.point = point_of(&job->lines, item.line);
#ifdef SEGMENTS
    const LineSegment segment = segments[item.point.fourth];
    item.point.fourth = segment.region;
    item.length = segment.length;
    item.origin = segment.start;
#else
    item.length = job->length;
    item.origin = 0;
#endif

    const uint start = item.part * job->part_length;
    item.first = start + item.lane * RUN;
    item.end = item.has_line ? min(start + job->part_length, item.length) : 0;
    return item;
}

INLINE Item this_item_with(const uint item_lines, const LineJob *job, global const LineSegment *segments)
{
    const uint id = get_local_id(0);
#ifdef SINGLE_LANE
    return item_at(id * item_lines, 0, item_lines, job, segments);
#else
    const uint row = id / job->adjacent;
    const uint index = id + ((row >> (31 - clz(job->lanes))) - row) * job->adjacent;
    return item_at(index * item_lines, row & (job->lanes - 1), item_lines, job, segments);
#endif
}

INLINE Item this_item(const LineJob *job, global const LineSegment *segments)
{
    return this_item_with(1, job, segments);
}

/* The same place. Finding it anew frees registers in the meantime. NVIDIA's compiler then runs more work-items,
 * each with fewer loads in flight, which pays only for bytes and for clipping integers.
 */
INLINE Item item_again(const Item *item, const LineJob *job, global const LineSegment *segments)
{
#if defined(MOBILE_GPU) || ELEMENT_BITS == 8 || (defined(CLIPPING) && !defined(IS_FLOAT))
    return this_item(job, segments);
#else
    return *item;
#endif
}

INLINE offset_t line_offset(const LineJob *job, const LineView *view, const Item *item)
{
    return (offset_t)view->offset + offset_of(&job->lines, item->point, &view->lines);
}

INLINE offset_t start_of_line(const LineJob *job, const FullView *view, const Item *item)
{
    return line_offset(job, &view->start, item) + item->origin * (offset_t)view->positions.first;
}

INLINE bool is_first_lane(const Item *item)
{
    return item->has_line && item->lane == 0;
}

#endif

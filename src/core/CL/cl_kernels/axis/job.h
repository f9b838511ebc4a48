/* The arguments that all per-line kernels share, and each work-item's place among the lines.
 *
 * A team of work-items takes one line, or one part of a long line; its members take turns at the positions. The teams
 * of a group interleave, so that neighbouring work-items read neighbouring memory whichever way the lines run.
 *
 * -DMAX_GROUP     the most work-items in a group
 * -DSOLO          every team is one work-item, so there is no barrier
 * -DSEVERAL_AXES  positions may lie on a grid, and not at one stride
 * -DSEGMENTS      lines are stretches of one row, and a line's fourth coordinate picks its Segment
 */
#ifndef CLSTAT_AXIS_JOB_H
#define CLSTAT_AXIS_JOB_H

#include "axis/pair.h"
#include "common/filter.h"

// The structures down to LineJob mirror those in LineWalk.cpp.

/* A number below 2^31, divided by size, is mul_hi(2 * number, magic) >> shift. */
typedef struct
{
    uint size;
    uint magic;
    uint shift;
} Extent;

/* Splits a number into up to four coordinates. */
typedef struct
{
    Extent extents[3];
    uint rank;
} Grid;

/* Bytes for each step of a coordinate. */
typedef struct
{
    ulong first, second, third, fourth;
} Strides;

/* A tensor with an element for each line. */
typedef struct
{
    ulong offset;
    Strides lines;
} LineView;

/* A tensor with an element for each position of each line. */
typedef struct
{
    LineView start;
    Strides positions;
} FullView;

#define MAX_OUTPUTS 9

typedef struct
{
    FullView input;
    FullView mask;
    FullView full_output;
    LineView outputs[MAX_OUTPUTS];
    Filter filter;
    ulong parameters[8]; // each kernel names its own
    Grid lines;
    Grid positions;
    uint length;
    uint channels;
    uint wanted;     // a bit for each output
    uint first_line; // of the wave: the lines that the scratch memory serves at once
    uint wave_lines;
    uint first_group;
    uint line_groups; // groups that cover the wave's lines once
    uint adjacent;    // teams that interleave
    uint team;        // a power of two
    uint group_lines;
    uint parts;
    uint part_length;
    uint step; // for kernels that do one of several
    uint step_argument;
} LineJob;

/* Mirrored in RegionEngine.cpp. */
typedef struct
{
    uint region;
    uint start;
    uint length;
} Segment;

#ifdef SEGMENTS
#define HAS_ALL_COORDINATES(grid) true
#else
#define HAS_ALL_COORDINATES(grid) ((grid)->rank > 1)
#endif

#define LINE_ARGUMENTS                                                                                                 \
    global const uchar *input, global const uchar *mask, global const uchar *table, global uchar *scratch,             \
        global const Segment *segments, global long *kept_ranges, global uchar *full_output, global uchar *output0,    \
        global uchar *output1, global uchar *output2, global uchar *output3, global uchar *output4,                    \
        global uchar *output5, global uchar *output6, global uchar *output7, global uchar *output8, const LineJob job

INLINE real_t real_parameter(const LineJob *job, const uint index)
{
    return as_real((real_bits_t)job->parameters[index]);
}

typedef struct
{
    uint first, second, third, fourth;
} Point;

/* Leaves the quotient in rest, and returns the remainder. */
INLINE uint take_coordinate(uint *rest, Extent extent)
{
    const uint whole = *rest;
    *rest = mul_hi(2 * whole, extent.magic) >> extent.shift;
    return whole - *rest * extent.size;
}

INLINE Point point_of(const Grid *grid, uint number)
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

INLINE ulong offset_of(const Grid *grid, Point point, const Strides *strides)
{
    const ulong first = point.first * strides->first;
    return HAS_ALL_COORDINATES(grid)
               ? first + point.second * strides->second + point.third * strides->third + point.fourth * strides->fourth
               : first;
}

INLINE ulong position_offset(const LineJob *job, const FullView *view, uint position)
{
#ifdef SEVERAL_AXES
    return offset_of(&job->positions, point_of(&job->positions, position), &view->positions);
#else
    return position * view->positions.first;
#endif
}

/* One work-item's share of the work. */
typedef struct
{
    bool has_line; // false in the last group's spare teams, which get no positions but must reach every barrier
    uint slot;     // of the line in the wave
    uint line;
    Point point; // of the line
    uint team_in_group;
    uint member;
    uint part;
    uint first; // position; the next ones are a team apart
    uint end;
    uint length; // of the line
    uint origin; // where its first position lies in the row
} Seat;

INLINE uint team_size(const LineJob *job)
{
#ifdef SOLO
    return 1;
#else
    return job->team;
#endif
}

INLINE Seat take_seat(const LineJob *job, global const Segment *segments)
{
    Seat seat;
    const uint item = get_local_id(0);
#ifdef SOLO
    seat.team_in_group = item;
    seat.member = 0;
#else
    const uint row = item / job->adjacent;
    seat.member = row & (job->team - 1);
    seat.team_in_group = item + ((row >> (31 - clz(job->team))) - row) * job->adjacent;
#endif
    const uint group = job->first_group + get_group_id(0);
    seat.part = job->parts > 1 ? group / job->line_groups : 0;

    const uint slot = (group - seat.part * job->line_groups) * job->group_lines + seat.team_in_group;
    seat.has_line = slot < job->wave_lines;
    seat.slot = min(slot, job->wave_lines - 1);
    seat.line = job->first_line + seat.slot;
    seat.point = point_of(&job->lines, seat.line);
#ifdef SEGMENTS
    const Segment segment = segments[seat.point.fourth];
    seat.point.fourth = segment.region;
    seat.length = segment.length;
    seat.origin = segment.start;
#else
    seat.length = job->length;
    seat.origin = 0;
#endif

    const uint start = seat.part * job->part_length;
    seat.first = start + seat.member;
    seat.end = seat.has_line ? min(start + job->part_length, seat.length) : 0;
    return seat;
}

INLINE ulong line_offset(const LineJob *job, const LineView *view, const Seat *seat)
{
    return view->offset + offset_of(&job->lines, seat->point, &view->lines);
}

INLINE ulong start_of_line(const LineJob *job, const FullView *view, const Seat *seat)
{
    return line_offset(job, &view->start, seat) + seat->origin * view->positions.first;
}

INLINE bool leads_team(const Seat *seat)
{
    return seat->has_line && seat->member == 0;
}

#endif

/* A strip: the lines that one work-item takes on a CPU, with a loop over them that the compiler makes into vectors.
 *
 * The lines of a strip come in runs. Those of a run are adjacent in every tensor, so one position of all is one stretch
 * of memory. Where lines are not adjacent, each is a run by itself.
 *
 * -DSTRIPS  a group is one work-item, and group_lines is the width of its strip. The device must have fp64.
 */
#ifndef CLSTAT_AXIS_STRIP_H
#define CLSTAT_AXIS_STRIP_H

#include "axis/chunk.h"
#include "common/cpu.h"

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// No turn of such a loop may write what another one reads. Its sums are added in any order, but always the same.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed"
#define IN_VECTORS _Pragma("clang loop vectorize(assume_safety) vectorize_width(16) unroll(disable)")
#else
#define IN_VECTORS
#endif
#define FOR_ADJACENT(i, count) IN_VECTORS for (size_t i = 0, i##_end = (count); i < i##_end; ++i)

typedef struct
{
    uint first; // within the strip
    uint lines; // 0 after the strip's end
    Item item;  // of its first line
} Run;

INLINE Run run_from(uint first, const LineJob *job, global const LineSegment *segments)
{
    Run run = {first, 0, item_at(first, 0, 1, job, segments)};
    if (first < job->group_lines && run.item.has_line)
    {
        const uint adjacent = job->has_adjacent_lines != 0 ? job->lines.extents[0].size - run.item.point.first : 1;
        run.lines = min(adjacent, min(job->group_lines - first, job->batch_lines - run.item.slot));
    }
    return run;
}

#define FOR_EACH_RUN(run, job, segments)                                                                               \
    NO_UNROLL for (Run run = run_from(0, job, segments); run.lines != 0;                                               \
                   run = run_from(run.first + run.lines, job, segments))

/* For storing the results of one of a run's lines. */
INLINE Item item_in(const Run *run, size_t line)
{
    Item item = run->item;
    item.neighbour = line;
    return item;
}

/* The elements that are adjacent to one, be they of other lines or of other positions, and their mask. */
typedef struct
{
    global const uchar *elements;
    global const uchar *mask;
} Stretch;

INLINE Stretch stretch_at(const Line *line, const LineJob *job, uint position)
{
    const Stretch stretch = {line->input + position_offset(job, &job->input, position),
                             line->mask + position_offset(job, &job->mask, position)};
    return stretch;
}

/* Asks for so many elements after the first few. The address need not be valid. */
INLINE void prefetch_after(Stretch stretch, size_t skipped, size_t count)
{
    NO_UNROLL for (size_t at = skipped * ELEMENT_BYTES; at < (skipped + count) * ELEMENT_BYTES; at += CACHE_LINE)
    {
        prefetch_line((size_t)stretch.elements + at);
    }
}

INLINE number_t number_in(Stretch stretch, size_t i)
{
    typedef element_t __attribute__((aligned(1))) unaligned_element_t;
    return number_of(((global const unaligned_element_t *)stretch.elements)[i]);
}

INLINE bool is_selected_in(Stretch stretch, size_t i, const Line *line, const LineJob *job)
{
    bool is_selected = passes_filter(number_in(stretch, i), line, job);
#ifdef HAVE_MASK
    is_selected &= mask_selects(stretch.mask[i], &job->filter);
#endif
    return is_selected;
}

#endif

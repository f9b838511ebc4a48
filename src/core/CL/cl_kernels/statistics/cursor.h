/* A work-item's way through its group's blocks. Neighbouring work-items take neighbouring blocks. */
#ifndef CLSTAT_STATISTICS_CURSOR_H
#define CLSTAT_STATISTICS_CURSOR_H

#include "common/vector_fetch.h"
#include "statistics/job.h"

/* With -DSHORT_BLOCKS, the cursor's place in one input. It moves by additions, as products would outweigh the block. */
typedef struct
{
    // An address in halves. Mesa 26 may put a number of 64 bits that lives long in a 65th register, and crash.
    uint low;
    uint high;
    uint aligned_columns; // the blocks at the start of each row that load_aligned_run() can take
    uint unused;
} Track;

typedef struct
{
    uint block;
    uint column;
    uint row;
    uint column_step;
    uint row_step;
    uint unused; // Mesa would keep a struct in memory if it had gaps and was returned
#ifdef SHORT_BLOCKS
    Track input;
    Track second;
    Track mask;
#endif
} Cursor;

INLINE ulong offset_at(const Plane *plane, const Cursor *cursor)
{
    return pixel_offset(plane, cursor->column * BLOCK_PIXELS, cursor->row);
}

INLINE global const uchar *address_of(const Track *track)
{
    return (global const uchar *)(size_t)upsample(track->high, track->low);
}

INLINE void start_track(Track *track, const Plane *plane, const Partition *partition, const Cursor *cursor,
                        const uint pixel_bytes)
{
    const ulong address = (size_t)plane->buffer + offset_at(plane, cursor);
    track->low = (uint)address;
    track->high = (uint)(address >> 32);
    track->aligned_columns = aligned_runs_per_row(plane, partition->width, BLOCK_PIXELS, pixel_bytes);
}

INLINE Cursor first_cursor(const Partition *partition)
{
    Cursor cursor;
    cursor.block = partition->first_block + get_local_id(0);
    cursor.column = cursor.block % partition->blocks_per_row;
    cursor.row = cursor.block / partition->blocks_per_row;
#ifdef SHORT_BLOCKS
    // Arguments take none of a Mali's registers.
    cursor.column_step = partition->column_step;
    cursor.row_step = partition->row_step;
    start_track(&cursor.input, &partition->input, partition, &cursor, PIXEL_BYTES);
    start_track(&cursor.second, &partition->second, partition, &cursor, PIXEL_BYTES);
    start_track(&cursor.mask, &partition->mask, partition, &cursor, 1);
#else
    cursor.column_step = (uint)get_local_size(0) % partition->blocks_per_row;
    cursor.row_step = (uint)get_local_size(0) / partition->blocks_per_row;
#endif
    return cursor;
}

INLINE void advance_track(Track *track, const ByteSteps *steps, bool wraps)
{
    const ulong step = select(steps->within_row, steps->past_row_end, (ulong)wraps);
    track->low += (uint)step;
    track->high += (uint)(step >> 32) + (track->low < (uint)step ? 1 : 0);
}

INLINE void advance(Cursor *cursor, const Partition *partition)
{
    cursor->block += get_local_size(0);
    cursor->column += cursor->column_step;
    cursor->row += cursor->row_step;
    const bool wraps = cursor->column >= partition->blocks_per_row;
    if (wraps)
    {
        cursor->column -= partition->blocks_per_row;
        ++cursor->row;
    }
#ifdef SHORT_BLOCKS
    advance_track(&cursor->input, &partition->input_steps, wraps);
    advance_track(&cursor->second, &partition->second_steps, wraps);
    advance_track(&cursor->mask, &partition->mask_steps, wraps);
#endif
}

#endif

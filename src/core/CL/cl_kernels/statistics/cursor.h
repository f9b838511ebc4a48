/* A work-item's way through its group's blocks. Neighbouring work-items take neighbouring blocks. */
#ifndef CLSTAT_STATISTICS_CURSOR_H
#define CLSTAT_STATISTICS_CURSOR_H

#include "common/vector_fetch.h"
#include "statistics/job.h"

/* With -DSHORT_BLOCKS, the cursor's place in one input. It moves by additions, as products would outweigh the block. */
typedef struct
{
    global const uchar *address;
    size_t step;
    size_t wrapping_step; // for a step that passes the end of a row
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

INLINE void start_track(Track *track, const Plane *plane, const Share *share, const Cursor *cursor,
                        const uint pixel_bytes)
{
    track->address = plane->buffer + offset_at(plane, cursor);
    track->step = cursor->row_step * plane->stride_y + cursor->column_step * BLOCK_PIXELS * plane->stride_x;
    track->wrapping_step = track->step + plane->stride_y - share->blocks_per_row * BLOCK_PIXELS * plane->stride_x;
    track->aligned_columns = has_aligned_runs(plane, BLOCK_PIXELS, pixel_bytes) ? share->width / BLOCK_PIXELS : 0;
}

INLINE Cursor first_cursor(const Share *share)
{
    const uint step = get_local_size(0);
    Cursor cursor;
    cursor.block = share->first_block + get_local_id(0);
    cursor.column = cursor.block % share->blocks_per_row;
    cursor.row = cursor.block / share->blocks_per_row;
    cursor.column_step = step % share->blocks_per_row;
    cursor.row_step = step / share->blocks_per_row;
#ifdef SHORT_BLOCKS
    start_track(&cursor.input, &share->input, share, &cursor, PIXEL_BYTES);
    start_track(&cursor.second, &share->second, share, &cursor, PIXEL_BYTES);
    start_track(&cursor.mask, &share->mask, share, &cursor, 1);
#endif
    return cursor;
}

INLINE void advance_track(Track *track, bool wraps)
{
    track->address += select(track->step, track->wrapping_step, (size_t)wraps);
}

INLINE void advance(Cursor *cursor, const Share *share)
{
    cursor->block += get_local_size(0);
    cursor->column += cursor->column_step;
    cursor->row += cursor->row_step;
    const bool wraps = cursor->column >= share->blocks_per_row;
    if (wraps)
    {
        cursor->column -= share->blocks_per_row;
        ++cursor->row;
    }
#ifdef SHORT_BLOCKS
    advance_track(&cursor->input, wraps);
    advance_track(&cursor->second, wraps);
    advance_track(&cursor->mask, wraps);
#endif
}

#endif

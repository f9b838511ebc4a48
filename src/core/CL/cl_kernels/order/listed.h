/* How a pass reads a shortlist in place of the image. See shared/shortlist.h.
 *
 * -DLISTED  the one set, of one channel, has a shortlist
 */
#ifndef CLSTAT_ORDER_LISTED_H
#define CLSTAT_ORDER_LISTED_H

#include "common/helpers.h"
#include "shared/shortlist.h"

INLINE bool is_readable(global const Shortlist *list, uint round)
{
    return round <= list->last_round && !list->has_overflowed;
}

INLINE global ulong *core_sums_of(global Shortlist *list)
{
    return (global ulong *)list + SHORTLIST_WORDS;
}

/* The element at which a sublist's insides start and its tails end. */
INLINE uint middle_of_sublist(global const Shortlist *list, uint sublist)
{
    return sublist * (list->tail_capacity + list->inside_capacity) + list->tail_capacity;
}

/* 0 for the inside of a bracket. Where brackets touch, a zone's own count may fall short of an earlier one's. */
INLINE ulong unlisted_in_zone(global const Shortlist *list, uint zone)
{
    ulong below = 0;
    NO_UNROLL for (uint earlier = sub_sat(zone, (uint)ZONES_PER_BRACKET); earlier < zone; ++earlier)
    {
        below = max(below, list->zones[earlier].cumulative);
    }
    return zone % ZONES_PER_BRACKET != INSIDE_OF_BRACKET ? max(list->zones[zone].cumulative, below) - below : 0;
}

#ifdef LISTED

#include "statistics/job.h"

INLINE void set_listed_plane(Plane *plane, ByteSteps *steps, global const uchar *values, ulong first, ulong size,
                             const uint pixel_bytes)
{
    plane->buffer = values;
    plane->offset = first * pixel_bytes;
    plane->stride_x = pixel_bytes;
    plane->stride_y = 0;
    plane->end = size * pixel_bytes;
    steps->within_row = steps->past_row_end = get_local_size(0) * BLOCK_PIXELS * pixel_bytes;
}

/* Makes the partition this group's share of the list. There must be a group for each sublist. A mask reads any bytes,
 * and selects them all.
 */
INLINE void enter_list(Partition *partition, global const Shortlist *list, global const uchar *values,
                       const bool with_insides)
{
    const uint sublist = (uint)get_group_id(0) % list->sublists;
    const uint tails = list->lengths[sublist].tails;
    const uint first = middle_of_sublist(list, sublist) - tails;
    const uint size = list->sublists * (list->tail_capacity + list->inside_capacity);
    set_listed_plane(&partition->input, &partition->input_steps, values, first, size, ELEMENT_BYTES);
    set_listed_plane(&partition->mask, &partition->mask_steps, values, first, size, 1);
    partition->filters[0].invert_mask = IGNORE_MASK;

    partition->width = tails + (with_insides ? list->lengths[sublist].insides : 0);
    const uint blocks = (partition->width + BLOCK_PIXELS - 1) / BLOCK_PIXELS;
    const uint parts = (uint)get_num_groups(0) / list->sublists;
    const uint part_blocks = (blocks + parts - 1) / parts;
    partition->blocks_per_row = INT_MAX;
    partition->column_step = get_local_size(0);
    partition->row_step = 0;
    partition->first_block = (uint)get_group_id(0) / list->sublists * part_blocks;
    partition->end_block = min(partition->first_block + part_blocks, blocks);
}

#endif

#endif

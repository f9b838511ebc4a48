/* The search of one query by one work-item, in the strips of video/tile.h. It shares no sums, so it is slow. */
#ifndef CLSTAT_VIDEO_DIRECT_SEARCH_H
#define CLSTAT_VIDEO_DIRECT_SEARCH_H

#include "video/tile.h"

INLINE cost_t patch_distance(global const staged_t *staged, const PatchJob *job, int2 query, int slot, int2 shift)
{
    sum_t total = EMPTY_SUM;
    NO_UNROLL for (int x = query.x; x < query.x + PATCH; ++x)
    {
        global const staged_t *own = staged + staged_index(job, job->own_slot, x, query.y);
        global const staged_t *other = staged + staged_index(job, slot, x + shift.x, query.y + shift.y);
        sum_t sum = EMPTY_SUM;
        for (int y = 0; y < PATCH; ++y, own += ROW_PITCH, other += ROW_PITCH)
        {
#ifdef PACKED
            sum = add_byte_distances(sum, byte_differences(*own, *other), 4 / ROWS_IN_WORD);
#else
            operand_t pixel[PLANES];
            UNROLL for (int plane = 0; plane < PLANES; ++plane)
            {
                pixel[plane] = own[plane * STRIP];
            }
            sum = add_pixel(sum, pixel, other, STRIP);
#endif
        }
        total += sum;
    }
    return cost_of(total);
}

INLINE void search_directly(const PatchJob *job, global const staged_t *staged, global const uchar *centres, int2 query,
                            global Match *list)
{
    Match last = match_of(NO_COST, NO_CODE);
    for (int slot = 0; slot < job->slots; ++slot)
    {
        const int2 centre = centre_of(job, centres, slot, 0, 0);
        for (int place = 0; place < job->window * job->window; ++place)
        {
            const uint code = code_of(slot, place % job->window, place / job->window);
            const int2 shift = centre + displacement_of(job, code);
            if (is_in_frame(job, PATCH, query + shift) && !is_itself(job, slot, shift))
            {
                const Match match = match_of(patch_distance(staged, job, query, slot, shift), code);
                last = precedes(job, match, last) ? insert(job, list, match) : last;
            }
        }
    }
}

#endif

/* What the kernels of one patch search share: its geometry, its candidates and their order.
 *
 * -DWIDE_DISTANCES  distances take 64 bits
 */
#ifndef CLSTAT_VIDEO_JOB_H
#define CLSTAT_VIDEO_JOB_H

#include "shared/patch_search.h"
#include "video/tensor.h"

// Further than any frame is wide, and small enough for sums of coordinates to fit an int.
#define FAR_AWAY (1 << 28)

/* A cost is an unsigned integer that compares as the distance does: for floats, their bits, with one NaN above all. */
#ifdef WIDE_DISTANCES
typedef ulong cost_t;
#else
typedef uint cost_t;
#endif
#define NAN_COST 0x7FFFFFFFu
#define NO_COST ((cost_t)-1)
#define NO_CODE UINT_MAX

/* With a cost of 32 bits it can be compared as one 64-bit number. */
typedef struct __attribute__((aligned(2 * sizeof(cost_t))))
{
    uint code;
    cost_t cost;
} Match;

INLINE Match match_of(cost_t cost, uint code)
{
    const Match match = {code, cost};
    return match;
}

INLINE bool is_per_frame(const PatchJob *job)
{
    return job->keep < 0;
}

INLINE uint code_of(uint slot, uint column, uint row)
{
    return slot << 2 * PLACE_BITS | row << PLACE_BITS | column;
}

INLINE int slot_of(uint code)
{
    return code >> 2 * PLACE_BITS;
}

INLINE int column_of(uint code)
{
    return code & ((1 << PLACE_BITS) - 1);
}

INLINE int row_of(uint code)
{
    return column_of(code >> PLACE_BITS);
}

INLINE int2 displacement_of(const PatchJob *job, uint code)
{
    return (int2)(column_of(code), row_of(code)) - job->window / 2;
}

/* The square of the displacement, if the smallest wins a tie. */
INLINE uint tie_penalty_of(const PatchJob *job, uint code)
{
    const int2 d = displacement_of(job, code);
    return job->prefer_nearest ? (uint)(d.x * d.x + d.y * d.y) : 0;
}

/* Among equal distances the lower value wins. NO_CODE has the highest. */
INLINE ulong tie_order(const PatchJob *job, uint code)
{
    return upsample(tie_penalty_of(job, code), code);
}

/* A code with the tie penalty in the slot's place. Within one slot, the lower wins a tie. */
INLINE uint tie_code(const PatchJob *job, uint column, uint row)
{
    return code_of(tie_penalty_of(job, code_of(0, column, row)), column, row);
}

INLINE bool precedes(const PatchJob *job, Match a, Match b)
{
    return a.cost != b.cost ? a.cost < b.cost : tie_order(job, a.code) < tie_order(job, b.code);
}

INLINE ulong list_of(const PatchJob *job, int column, int row)
{
    return column * job->column_stride + row * job->row_stride;
}

INLINE int list_length(const PatchJob *job)
{
    return max(job->keep, 1);
}

/* Puts a match, which must precede the last, into a sorted list. Returns the new last. */
INLINE Match insert(const PatchJob *job, global Match *list, Match match)
{
    global Match *const last = list + job->last_entry;
    global Match *at = last;
    // Ties are rare and slow to settle, so they have a loop of their own.
    for (; at != list && match.cost < (at - job->list_stride)->cost; at -= job->list_stride)
    {
        *at = *(at - job->list_stride);
    }
    for (; at != list && precedes(job, match, *(at - job->list_stride)); at -= job->list_stride)
    {
        *at = *(at - job->list_stride);
    }
    *at = match;
    return at == last ? match : *last;
}

INLINE int2 query_at(const PatchJob *job, int column, int row)
{
    return (int2)(job->x + column * job->step, job->y + row * job->step);
}

/* From a query to the centre of its window in a slot. */
INLINE int2 centre_of(const PatchJob *job, global const uchar *centres, int slot, int column, int row)
{
    if (job->centre_type == NO_CENTRES)
    {
        return 0;
    }
    const ulong offset = offset_in(&job->centres, column, job->first_row + row, job->first_neighbour + slot);
    const uint2 bits =
        (uint2)(load_word(centres, &job->centres, offset), load_word(centres, &job->centres, offset + 4));
    if (job->centre_type == FLOAT_CENTRES)
    {
        const float2 flow = select(as_float2(bits), (float2)0, isnan(as_float2(bits)));
        return convert_int2(rint(clamp(flow, (float)-FAR_AWAY, (float)FAR_AWAY)));
    }
    return clamp(as_int2(bits), -FAR_AWAY, FAR_AWAY);
}

/* From a query to the first candidate of its window in a slot. */
INLINE int2 corner_of(const PatchJob *job, global const uchar *centres, int slot, int column, int row)
{
    return centre_of(job, centres, slot, column, row) - (int)((uint)job->window / 2);
}

/* The query itself is no candidate: it always comes first. */
INLINE bool is_itself(const PatchJob *job, int slot, int2 shift)
{
    return slot == job->own_slot && shift.x == 0 && shift.y == 0;
}

/* Whether the patch with this corner lies wholly inside. */
INLINE bool is_in_frame(const PatchJob *job, int patch, int2 at)
{
    return at.x >= 0 && at.y >= 0 && at.x <= job->width - patch && at.y <= job->height - patch;
}

/* In the mode of one match for each frame, the parts of the work are the slots but the query's own. */
INLINE int slot_of_part(const PatchJob *job, int part)
{
    return part + (part >= job->own_slot ? 1 : 0);
}

#endif

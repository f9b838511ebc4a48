/* Fills the planes of video/correlation.h, whose options it takes with common/element.h's. */
#include "common/element.h"
#include "video/correlation.h"

/* The pixel at the corner of a slot's planes. */
INLINE int2 origin_of(const PatchJob *job, global const uchar *centres, int slot)
{
    return query_at(job, 0, 0) - job->window / 2 + (slot != job->own_slot ? centre_of(job, centres, slot, 0, 0) : 0);
}

INLINE int centred_pixel(const Video *video, global const uchar *frame, int x, int y)
{
    if ((uint)x >= (uint)video->width || (uint)y >= (uint)video->height)
    {
        return 0;
    }
    const uchar bits = frame[(uint)x * video->layout.stride_x + (uint)y * video->layout.stride_y];
#ifdef IS_SIGNED
    return (char)bits;
#else
    return bits - 128;
#endif
}

/* A work-item takes a run of a column. */
kernel void stage_pairs(PatchJob job, CorrelationPlanes planes, Video video, global const uchar *restrict frames,
                        global const uchar *restrict centres, global uint *restrict staged, uint run)
{
    const uint x = get_global_id(0);
    const uint first = get_global_id(1) * run;
    const int slot = get_global_id(2);
    if (x >= planes.pitch)
    {
        return;
    }
    global const uchar *frame = frames + pixel_in(&video, 0, 0, job.first_frame + slot);
    const int2 corner = origin_of(&job, centres, slot);
    for (uint y = first; y < min(first + run, planes.height); ++y)
    {
        const int2 at = corner + (int2)((int)x, (int)y);
        uint pairs = 0;
        UNROLL for (int i = 0; i < 4; ++i)
        {
            pairs |= (uint)(uchar)centred_pixel(&video, frame, at.x + i / 2, at.y - i % 2 * PATCH) << 8 * i;
        }
        staged[index_in_plane(&planes, PAIRS(slot), x, y)] = pairs;

        if (slot == job.own_slot)
        {
            const int2 own = query_at(&job, x, y);
            const ushort entering = (ushort)(-2 * TAGS * centred_pixel(&video, frame, own.x, own.y));
            const ushort leaving = (ushort)(2 * TAGS * centred_pixel(&video, frame, own.x, own.y - PATCH));
            staged[index_in_plane(&planes, FACTORS, x, y)] = upsample(leaving, entering);
            staged[index_in_plane(&planes, FIRST_FACTORS, x, y)] = entering;
        }
    }
}

/* What a row of a patch adds to its energy, less what the row that it replaces added, if there is one. */
INLINE uint energy_gained(global const uint *pairs, const bool replaces)
{
    int gained = 0;
    int lost = 0;
    UNROLL for (int x = 0; x < PATCH; x += 2)
    {
        const uint entering = x + 1 < PATCH ? 0x00ff00ff : 0xff;
        gained = add_signed_byte_products(gained, pairs[x], pairs[x] & entering);
        lost = add_signed_byte_products(lost, pairs[x], pairs[x] & entering << 8);
    }
    return gained - (replaces ? lost : 0);
}

/* Likewise, once the pairs are there. */
kernel void stage_energies(PatchJob job, CorrelationPlanes planes, global const uchar *restrict centres,
                           global uint *staged, uint run)
{
    const uint x = get_global_id(0);
    const uint first = get_global_id(1) * run;
    const int slot = get_global_id(2);
    if (x + PATCH > planes.pitch)
    {
        return;
    }
    global const uint *restrict pairs = staged + index_in_plane(&planes, PAIRS(slot), x, 0);
    global uint *restrict energies = staged + index_in_plane(&planes, ENERGIES(slot), x, 0);
    const int2 corner = origin_of(&job, centres, slot);
    const bool is_in_columns = (uint)(corner.x + (int)x) <= (uint)(job.width - PATCH);

    uint energy = 0;
    for (uint y = first; y < first + PATCH; ++y)
    {
        energy += energy_gained(pairs + (ulong)y * planes.pitch, false);
    }
    for (uint y = first; y < min(first + run, planes.height - PATCH); ++y)
    {
        const bool is_inside = is_in_columns && (uint)(corner.y + (int)y) <= (uint)(job.height - PATCH);
        const uint next = energy + energy_gained(pairs + (ulong)(y + PATCH) * planes.pitch, true);
        energies[(ulong)y * planes.pitch] = is_inside ? energy * TAGS : OUTSIDE;
        energy = next;
    }
}

/* How work-groups share out the zones. A group takes a band of rows, from one zone or from several side by side.
 *
 * -DALONE  a group is one work-item, which needs no atomics in local memory
 */
#ifndef CLSTAT_CAMERA_ZONES_H
#define CLSTAT_CAMERA_ZONES_H

#include "camera/frame.h"
#include "common/total.h"

/* There are fewer than 2^16 zones, so no product overflows. */
INLINE uint start_of_zone(const ZoneAxis *axis, uint zone)
{
    const uint start = zone * (axis->covered / axis->zones) + zone * (axis->covered % axis->zones) / axis->zones;
    return axis->origin + min(start, axis->size);
}

typedef struct
{
    uint first_column; // of zones
    uint end_column;
    uint zone_row;
    uint top;
    uint bottom;
    uint lane; // of this work-item, and its row among the group's
    uint lanes;
    uint first_row;
    uint row_step;
} Band;

INLINE Band band_of_group(const CameraJob *job)
{
    const uint groups_across = (job->across.zones + job->zones_per_group - 1) / job->zones_per_group;
    const uint group = get_group_id(0);
    const uint number = group / groups_across;
    Band band;
    band.first_column = group % groups_across * job->zones_per_group;
    band.end_column = min(band.first_column + job->zones_per_group, job->across.zones);
    band.zone_row = number / job->bands;
    const uint end = start_of_zone(&job->down, band.zone_row + 1);
    band.top = min(start_of_zone(&job->down, band.zone_row) + number % job->bands * job->band_rows, end);
    band.bottom = min(band.top + job->band_rows, end);
    band.lanes = 1u << job->lane_bits;
    band.lane = get_local_id(0) & (band.lanes - 1);
    band.first_row = (uint)get_local_id(0) >> job->lane_bits;
    band.row_step = (uint)get_local_size(0) >> job->lane_bits;
    return band;
}

/* A work-item's first run in a zone that starts here. */
INLINE uint first_run(const Band *band, uint left)
{
    return (RUN == 1 ? left : left & ~1u) + RUN * band->lane;
}

/* All bits set for the pixels of a run that lie in the zone. */
INLINE run_t inside_zone(uint x, uint left, uint right)
{
    return RUN == 1 ? (run_t)UINT_MAX : WHERE(x + LANES_OF_RUN - left < right - left);
}

INLINE void add_in_group(local uint *total, uint amount)
{
#ifdef ALONE
    *total += amount;
#else
    atomic_add(total, amount);
#endif
}

/* To a total in two halves, modulo 2^64. */
INLINE void add_wide_in_group(local uint *halves, ulong amount)
{
#ifdef ALONE
    const uint before = halves[0];
    halves[0] += (uint)amount;
#else
    const uint before = atomic_add(halves, (uint)amount);
#endif
    const uint high = (uint)((amount + before) >> 32);
    if (high != 0)
    {
        add_in_group(halves + 1, high);
    }
}

INLINE void clear_in_group(local uint *words, uint count)
{
    NO_UNROLL for (uint i = get_local_id(0); i < count; i += get_local_size(0))
    {
        words[i] = 0;
    }
}

/* Where a group has one zone, the barrier is in no loop. */
#ifdef ALONE
#define FOR_EACH_ZONE(column, band) for (uint column = (band).first_column; column < (band).end_column; ++column)
#define GROUP_BARRIER
#else
#define FOR_EACH_ZONE(column, band) const uint column = (band).first_column;
#define GROUP_BARRIER barrier(CLK_LOCAL_MEM_FENCE)
#endif

/* Adds the group's totals to those of a zone, and clears them. */
INLINE void publish_zone(global ulong *zone, local uint *halves, const uint count)
{
    GROUP_BARRIER;
    FOR_SHARE_OF_GROUP(i, count)
    {
        add_to_total(zone + i, upsample(halves[2 * i + 1], halves[2 * i]));
        halves[2 * i] = halves[2 * i + 1] = 0;
    }
}

#endif

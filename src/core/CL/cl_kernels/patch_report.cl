/* Turns the lists of a search into the caller's outputs. A work-item takes one neighbour of one query.
 *
 * The options are those of video/job.h, and:
 *
 * -DFLOAT_COSTS  costs are floats, whatever the type of the distances
 * -DHALVES       they have the scale of video/half_range.h
 * -DSCALED       the range is a VideoScale, and they have its scale
 * -DSPLIT        as in video/staged.h
 */
#include "common/long_float.h"
#include "video/half_range.h"
#include "video/job.h"

#define F64_INFINITY 0x7FF0000000000000L

#ifdef FLOAT_COSTS
/* Costs are distances times 2 to this power. */
INLINE int cost_exponent(const PatchReport *report, global const uint *range)
{
#ifdef HALVES
    return report->power * half_exponent(range, report->largest_difference);
#elif defined(SCALED)
    return report->power * ((global const VideoScale *)range)->exponent;
#else
    return 0;
#endif
}

INLINE float distance_in(const PatchReport *report, cost_t cost, int exponent)
{
#ifdef SPLIT
    const bool may_be_folded = true;
#else
    const bool may_be_folded = exponent > 0;
#endif
    // A difference from a value that leading_unit() folded is not the true one. Its square overflows by itself.
    return may_be_folded && report->power == 1 && as_float(cost) >= 0x1p88f ? INFINITY : as_float(cost);
}

INLINE ulong distance_bits(const PatchReport *report, global const uint *range, cost_t cost)
{
    const int exponent = cost_exponent(report, range);
    const float distance = distance_in(report, cost, exponent);
    switch (report->distance_type)
    {
#ifdef HALVES
        case U32_DISTANCES:
            return convert_uint_sat_rte(ldexp(distance, -exponent));
        case U64_DISTANCES:
            return convert_ulong_sat_rte(ldexp(distance, -exponent));
#endif
#ifdef SPLIT
        case F64_DISTANCES:
            return isfinite(distance) ? nearest_bits(long_float_of_float(distance, -exponent), 64)
                                      : (isnan(distance) ? LONG_MAX : F64_INFINITY);
#endif
        default:
            return exponent != 0 && isfinite(distance) && report->distance_type == F32_DISTANCES
                       ? nearest_bits(long_float_of_float(distance, -exponent), 32)
                       : as_uint(distance);
    }
}

/* Floats are compared in the scale of the costs, since the output may have no room for either. */
INLINE bool is_near_enough(const PatchReport *report, global const uint *range, cost_t cost, ulong bits)
{
    if (report->distance_type <= U64_DISTANCES || report->threshold == ULONG_MAX)
    {
        return bits <= report->threshold;
    }
    const int exponent = cost_exponent(report, range);
    const float threshold = as_float((uint)report->threshold);
    const float limit = ldexp(threshold, report->threshold_exponent + exponent);
    return distance_in(report, cost, exponent) <= (isinf(threshold) ? threshold : fmin(limit, FLT_MAX));
}
#else
INLINE ulong distance_bits(const PatchReport *report, global const uint *range, cost_t cost)
{
    return cost;
}

INLINE bool is_near_enough(const PatchReport *report, global const uint *range, cost_t cost, ulong bits)
{
    return bits <= report->threshold;
}
#endif

/* The entry of a query's list that a neighbour shows. */
#define ITSELF (-1)
#define MISSING (-2)

INLINE int entry_of(const PatchJob *job, int neighbour)
{
    if (!is_per_frame(job))
    {
        return neighbour - 1;
    }
    const int slot = neighbour - job->first_neighbour;
    if (slot < 0 || slot >= job->slots)
    {
        return MISSING;
    }
    return slot == job->own_slot ? ITSELF : slot - (slot > job->own_slot ? 1 : 0);
}

kernel void report_matches(PatchJob job, PatchReport report, global const Match *restrict lists,
                           global const uchar *centres, global const uint *range, global uchar *positions,
                           global uchar *distances, global uchar *indices)
{
    const uint neighbour = (uint)get_global_id(0) % report.neighbours;
    const int column = (uint)get_global_id(0) / report.neighbours;
    const int row = get_global_id(1);
    if (column >= job.columns || row >= job.rows)
    {
        return;
    }

    const int entry = entry_of(&job, neighbour);
    bool is_found = entry == ITSELF;
    int slot = job.own_slot;
    int2 at = query_at(&job, column, row);
    ulong distance = 0;
    if (entry >= 0)
    {
        const Match match = lists[list_of(&job, column, row) + entry * job.list_stride];
        if (match.code != NO_CODE)
        {
            slot = is_per_frame(&job) ? slot_of_part(&job, entry) : slot_of(match.code);
            at += centre_of(&job, centres, slot, column, row) + displacement_of(&job, match.code);
            distance = distance_bits(&report, range, match.cost);
            is_found = is_near_enough(&report, range, match.cost, distance);
        }
    }

    const uint frame = job.first_frame + slot;
    const uint missing = is_found ? 0 : UINT_MAX;
    if (report.positions.end != 0)
    {
        const ulong offset = offset_in(&report.positions, neighbour, column, job.first_row + row);
        store_bits(positions + offset, frame | missing, 4);
        store_bits(positions + offset + 4, at.y | missing, 4);
        store_bits(positions + offset + 8, at.x | missing, 4);
    }
    if (report.distances.end != 0)
    {
        const ulong offset = offset_in(&report.distances, neighbour, column, job.first_row + row);
        const bool is_long = report.distance_type == U64_DISTANCES || report.distance_type == F64_DISTANCES;
        const ulong infinity = is_long ? F64_INFINITY : as_uint(INFINITY);
        const ulong bits = is_found ? distance : (report.distance_type <= U64_DISTANCES ? ULONG_MAX : infinity);
        store_bits(distances + offset, (uint)bits, 4);
        if (is_long)
        {
            store_bits(distances + offset + 4, (uint)(bits >> 32), 4);
        }
    }
    if (report.indices.end != 0)
    {
        const uint index = (frame % report.capacity * job.height + at.y) * job.width + at.x;
        store_bits(indices + offset_in(&report.indices, neighbour, column, job.first_row + row), index | missing, 4);
    }
}

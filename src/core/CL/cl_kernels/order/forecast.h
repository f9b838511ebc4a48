/* Where a sample says that quantiles, a MAD and the bounds of clipping will lie. It is rough, and all in floats.
 *
 * A range of cells is the first and the one after the last.
 */
#ifndef CLSTAT_ORDER_FORECAST_H
#define CLSTAT_ORDER_FORECAST_H

#include "common/helpers.h"
#include "shared/shortlist.h"

#define SEGMENT_CELLS 32
#define SEGMENTS (SAMPLE_CELLS / SEGMENT_CELLS)

// The share of the distance to the nearest bounds that the core takes.
#define CORE_SHARE 0.9f
#define DEVIATIONS_PER_MAD 1.4826f

typedef struct
{
    float offsets[SPLITTERS];      // of the splitters, ascending; those that are missing repeat the last
    uint before[SAMPLE_CELLS + 1]; // the values in earlier cells
    uint segment_counts[SEGMENTS];
    float segment_sums[SEGMENTS][2]; // of the offsets and of their squares
    uint splitters;
} Distribution;

typedef struct
{
    uint2 brackets[MAX_BRACKETS]; // the first and the last cell
    uint2 core;                   // a range, which starts and ends with a splitter if there is clipping
} Forecast;

INLINE uint count_before(local const Distribution *sample, uint cell)
{
    return sample->before[cell];
}

/* The least offset in a cell for a side of -1, the greatest for 1, and the one between them for 0. */
INLINE float offset_in(local const Distribution *sample, uint cell, int side)
{
    const float least = sample->offsets[sub_sat(cell, 1u) / 2];
    const float greatest = sample->offsets[cell / 2];
    return side == 0 ? 0.5f * (least + greatest) : (side < 0 ? least : greatest);
}

INLINE float2 sums_of_cell(local const Distribution *sample, uint cell, uint count)
{
    const float offset = offset_in(sample, cell, 0);
    return (float2)(offset, offset * offset) * (float)count;
}

/* Every work-item calls this, once `before` has the count of each cell itself. It ends with a barrier. */
INLINE void sum_distribution(local Distribution *sample)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_SHARE_OF_GROUP(segment, SEGMENTS)
    {
        uint count = 0;
        float2 sums = 0;
        for (uint i = 0; i < SEGMENT_CELLS; ++i)
        {
            // Work-items start in different banks.
            const uint cell = segment * SEGMENT_CELLS + (i + segment) % SEGMENT_CELLS;
            count += sample->before[cell];
            sums += sums_of_cell(sample, cell, sample->before[cell]);
        }
        sample->segment_counts[segment] = count;
        sample->segment_sums[segment][0] = sums.x;
        sample->segment_sums[segment][1] = sums.y;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_SHARE_OF_GROUP(segment, SEGMENTS)
    {
        uint total = 0;
        for (uint earlier = 0; earlier < SEGMENTS; ++earlier)
        {
            total += earlier < segment ? sample->segment_counts[earlier] : 0;
        }
        for (uint cell = segment * SEGMENT_CELLS; cell < (segment + 1) * SEGMENT_CELLS; ++cell)
        {
            const uint count = sample->before[cell];
            sample->before[cell] = total;
            total += count;
        }
        if (segment == SEGMENTS - 1)
        {
            sample->before[SAMPLE_CELLS] = total;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* The first or the last cell for a rank that lies beyond the sample. */
INLINE uint cell_of_rank(local const Distribution *sample, float rank)
{
    const uint whole = (uint)fmax(rank, 0);
    uint cell = 0;
    NO_UNROLL for (uint step = SAMPLE_CELLS / 2; step != 0; step /= 2)
    {
        cell += sample->before[cell + step] <= whole ? step : 0;
    }
    return rank < 0 ? 0 : cell;
}

/* The first cell whose middle lies above an offset, or with a side of -1, at or above it. */
INLINE uint cell_past(local const Distribution *sample, float offset, int side)
{
    uint cell = 0;
    NO_UNROLL for (uint step = SAMPLE_CELLS / 2; step != 0; step /= 2)
    {
        const float middle = offset_in(sample, cell + step - 1, 0);
        cell += middle < offset || (side > 0 && middle == offset) ? step : 0;
    }
    return cell;
}

/* The mean and the deviation. No sum is a difference of two, which outliers would drown. */
INLINE float2 moments_in(local const Distribution *sample, uint2 cells)
{
    float2 sums = 0;
    NO_UNROLL for (uint cell = cells.x; cell < cells.y;)
    {
        const bool is_whole = cell % SEGMENT_CELLS == 0 && cell + SEGMENT_CELLS <= cells.y;
        local const float *segment = sample->segment_sums[cell / SEGMENT_CELLS];
        sums += is_whole ? (float2)(segment[0], segment[1])
                         : sums_of_cell(sample, cell, sample->before[cell + 1] - sample->before[cell]);
        cell += is_whole ? SEGMENT_CELLS : 1;
    }
    sums /= (float)(sample->before[cells.y] - sample->before[cells.x]);
    return (float2)(sums.x, sqrt(fmax(sums.y - sums.x * sums.x, 0)));
}

/* The least distance from a centre that holds so many values of a window. A side of -1 errs low, and one of 1 high. */
INLINE float distance_holding(local const Distribution *sample, uint2 window, float center, float count, int side)
{
    // As a run of that many values moves up, its lower end comes nearer and its upper end goes away.
    const float last_start = sample->before[window.y] - count;
    float best = FLT_MAX;
    NO_UNROLL for (uint low = window.x, high = window.y; low < high;)
    {
        const uint first = (low + high) / 2;
        const float start = fmin(sample->before[first], last_start);
        const float down = center - offset_in(sample, first, -side);
        const float up = offset_in(sample, cell_of_rank(sample, start + count - 1), side) - center;
        const bool is_whole = sample->before[first] <= last_start;
        best = is_whole ? fmin(best, fmax(down, up)) : best;
        low = is_whole && down > up ? first + 1 : low;
        high = low > first ? high : first;
    }
    return best;
}

INLINE void widen_bracket(local Forecast *forecast, uint bracket, uint first, uint last)
{
    forecast->brackets[bracket].x = min(forecast->brackets[bracket].x, first);
    forecast->brackets[bracket].y = max(forecast->brackets[bracket].y, last);
}

/* How far the rank of a quantile of the values in a window may be wrong. What is clipped is uncertain too. */
INLINE float doubt_of_rank(local const Distribution *sample, float count, float quantile, float margin)
{
    const float all = sample->before[SAMPLE_CELLS];
    return margin * (sqrt(all * quantile * (1 - quantile)) + 2 + 0.02f * (all - count));
}

/* Widens the two brackets in which the MAD of a window will end. Returns the MAD, and the least that it may be. */
INLINE float2 bracket_mad(local Forecast *forecast, local const Distribution *sample, uint2 window,
                          const ShortlistPlan *plan)
{
    // The errors of the median and of the distance seldom add up.
    const float count = sample->before[window.y] - sample->before[window.x];
    const float doubt = doubt_of_rank(sample, count, 0.5f, 0.8f * plan->margin);
    const float middle = sample->before[window.x] + count / 2;
    const float median = offset_in(sample, cell_of_rank(sample, middle), 0);
    const float lowest = offset_in(sample, cell_of_rank(sample, middle - doubt), -1);
    const float highest = offset_in(sample, cell_of_rank(sample, middle + doubt), 1);
    const float nearest = distance_holding(sample, window, median, fmax(count / 2 - doubt, 1), -1);
    const float furthest = distance_holding(sample, window, median, fmin(count / 2 + doubt, count), 1);
    NO_UNROLL for (uint i = 0; i < 2; ++i)
    {
        const float from = lowest + (i == 0 ? -furthest : nearest);
        const float to = highest + (i == 0 ? -nearest : furthest);
        widen_bracket(forecast, plan->quantile_count + i, sub_sat(cell_past(sample, from, 1), 1u),
                      cell_past(sample, to, -1));
    }
    return (float2)(0.5f * (nearest + furthest), nearest);
}

/* Mesa 22 crashes on a variable index into a kernel's argument. */
INLINE float quantile_of(const ShortlistPlan *plan, uint index)
{
    float quantile = 0;
    FOR_UNROLLED(i, MAX_BRACKETS)
    {
        quantile += (uint)i == index ? plan->quantiles[i] : 0;
    }
    return quantile;
}

/* One work-item follows the iterations of clipping on the sample, or makes one round without any. */
INLINE void make_forecast(local Forecast *forecast, local const Distribution *sample, const ShortlistPlan *plan)
{
    NO_UNROLL for (uint i = 0; i < MAX_BRACKETS; ++i)
    {
        forecast->brackets[i] = (uint2)(SAMPLE_CELLS - 1, 0);
    }
    uint2 window = (uint2)(0, SAMPLE_CELLS);
    uint2 core = window;
    uint earlier_count = 0;
    NO_UNROLL for (uint round = 0; round < max(plan->clip_rounds, 1u); ++round)
    {
        const uint count = sub_sat(sample->before[window.y], sample->before[window.x]);
        if (count == 0 || count == earlier_count)
        {
            break;
        }
        earlier_count = count;

        // The lowest and the highest that the centre may be.
        float2 centers = 0;
        NO_UNROLL for (uint i = 0; i < plan->quantile_count; ++i)
        {
            const float rank = sample->before[window.x] + count * quantile_of(plan, i);
            const float doubt = doubt_of_rank(sample, count, quantile_of(plan, i), plan->margin);
            const uint first = cell_of_rank(sample, rank - doubt);
            const uint last = cell_of_rank(sample, rank + doubt);
            widen_bracket(forecast, i, first, last);
            centers = i == 0 ? (float2)(offset_in(sample, first, -1), offset_in(sample, last, 1)) : centers;
        }
        float2 spreads = plan->with_mad ? DEVIATIONS_PER_MAD * bracket_mad(forecast, sample, window, plan) : 0;
        if (plan->clip_rounds != 0)
        {
            const float2 moments = moments_in(sample, window);
            const float error = plan->margin * moments.y * rsqrt((float)count);
            centers = plan->centers_on_median ? centers : moments.x + (float2)(-error, error);
            spreads = plan->with_mad ? spreads : moments.y;
            const float center = 0.5f * (centers.x + centers.y);
            window.x = max(window.x, cell_past(sample, center - plan->lower_sigma * spreads.x, -1));
            window.y = min(window.y, cell_past(sample, center + plan->upper_sigma * spreads.x, 1));
            core.x = max(core.x, cell_past(sample, centers.y - CORE_SHARE * plan->lower_sigma * spreads.y, -1)) | 1;
            core.y = min(core.y, cell_past(sample, centers.x + CORE_SHARE * plan->upper_sigma * spreads.y, 1));
            core.y = min(core.y, 2 * sample->splitters) & ~1u;
        }
    }
    forecast->core = earlier_count != 0 ? core : 0;
}

/* Each is taken once. */
INLINE uint2 take_lowest_bracket(local Forecast *forecast, uint brackets)
{
    uint lowest = 0;
    NO_UNROLL for (uint i = 1; i < brackets; ++i)
    {
        lowest = forecast->brackets[i].x < forecast->brackets[lowest].x ? i : lowest;
    }
    const uint2 cells = forecast->brackets[lowest];
    forecast->brackets[lowest].x = UINT_MAX;
    return cells;
}

#endif

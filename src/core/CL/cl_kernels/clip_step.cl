/* What sigma clipping does between its passes over the pixels. One work-item takes one lane.
 *
 * What a pass has measured of a window stays valid until the window changes, which makes it active and clears its sums.
 * For data in pieces, src/core/pieces/ClipStep.cpp finds the same bounds on the host, operation for operation.
 */
#include "order/exact_moments.h"
#include "order/ranked.h"
#include "shared/shortlist.h"

#define ORDER_OF_NAN LONG_MAX

/* With a sign of 1, the median. With -1, half the gap between the two middle values. */
INLINE void combine_middles(local Real *x, global const long *ranked, int sign, NumberFormat format, local Real *spare)
{
    set_to_scaled_order(x, upper_order(ranked, 0), format, -1);
    set_to_scaled_order(spare, lower_order(ranked, 0), format, -1);
    add_real(x, spare, sign);
}

/* Makes half that gap the MAD, as distances are measured from the middle values. The key of a float's distance is the
 * sum of two orders of doubles, and stands for the mean of their values.
 */
INLINE void add_middle_distances(local Real *x, global const long *ranked, NumberFormat format, local Real *spare)
{
    const bool is_float = format != INTEGER_FORMAT;
    NO_UNROLL for (uint i = 0; i < 4; ++i)
    {
        const ulong key = i < 2 ? lower_order(ranked, 1) : upper_order(ranked, 1);
        set_to_scaled_order(spare, (key + i % 2) / 2, is_float ? DOUBLE_FORMAT : format, is_float ? -2 : -1);
        add_real(x, spare, 1);
    }
}

/* Finds the window's bounds, and the limits that follow from the lenient sigmas. */
INLINE void find_bounds(global ClipWindow *window, const ClipStepParameters *clip, global const long *sums,
                        global const long *ranked, ulong count, local LaneReals *reals)
{
    const NumberFormat format = clip->sums.format;
    local Real *const center = &reals->center;
    local Real *const spread = &reals->spread;
    local Real *const spare = &reals->spare;
    if (!clip->centers_on_median || !clip->spreads_by_mad)
    {
        mean_and_deviation(center, spread, sums, &clip->sums, count, spare);
    }
    NO_UNROLL for (int sign = clip->centers_on_median ? 1 : -1; sign >= (clip->spreads_by_mad ? -1 : 1); sign -= 2)
    {
        combine_middles(sign > 0 ? center : spread, ranked, sign, format, spare);
    }
    if (clip->spreads_by_mad)
    {
        add_middle_distances(spread, ranked, format, spare);
        set_to_order(spare, clip->deviations_per_mad, DOUBLE_FORMAT);
        multiply_real(spread, spare);
    }

    // Each sigma waits in the place of its result, so that one loop serves all four.
    window->bounds[0] = -clip->lower_sigma;
    window->bounds[1] = clip->upper_sigma;
    window->limits[0] = -clip->lenient_lower_sigma;
    window->limits[1] = clip->lenient_upper_sigma;
    NO_UNROLL for (uint i = 0; i < 4; ++i)
    {
        const uint side = i % 2;
        const bool is_limit = i >= 2;
        global long *place = is_limit ? window->limits + side : window->bounds + side;
        const long sigma = *place;
        set_to_order(spare, sigma, DOUBLE_FORMAT);
        multiply_real(spare, spread);
        add_real(spare, center, 1);
        const Rounding inwards = side == 0 ? UP : DOWN;
        const long order = order_of_real(spare, is_limit ? format : DOUBLE_FORMAT, is_limit ? inwards : NEAREST);
        *place = abs(sigma) == DOUBLE_ORDER_OF_INFINITY ? sigma : order;
    }
}

INLINE void clear_sums(global long *sums, uint words)
{
    for (uint i = 0; i < words; ++i)
    {
        sums[i] = 0;
    }
}

/* Returns whether that is a change. */
INLINE bool move_window(global ClipWindow *window, long lower, long upper, global long *sums, uint words)
{
    const bool is_empty = lower > upper;
    const bool changes = is_empty ? window->lower <= window->upper : lower != window->lower || upper != window->upper;
    window->lower = is_empty ? 1 : lower;
    window->upper = is_empty ? 0 : upper;
    clear_sums(sums, changes ? words : 0);
    return changes;
}

/* state   as for clip_moments, all zero before CLIP_START. Its word flag_at becomes the round, if a window changes.
 * ranks   the records of selection; unused without a median or a MAD
 * step    a ClipStepKind
 * list    unused unless clip.has_shortlist
 */
kernel void clip_step(global long *state, global const long *ranks, const ClipStepParameters clip, uint step,
                      uint round, global const Shortlist *list)
{
    local LaneReals reals[MAX_REAL_GROUP_SIZE];

    const ulong lane = get_global_id(0);
    if (lane >= clip.lanes)
    {
        return;
    }
    global ClipWindow *window = (global ClipWindow *)state + lane;
    global long *sums = state + clip.records_at + lane * clip.sums.lane_words;
    global const long *ranked = ranks + lane * clip.ranked_words;

    if (step == CLIP_START)
    {
        window->lower = window->limits[0] = clip.lowest;
        window->upper = window->limits[1] = clip.highest;
        window->bounds[0] = window->bounds[1] = ORDER_OF_NAN;
        window->is_active = true;
    }
    else if (step == CLIP_APPLY_LAST_BOUNDS)
    {
        window->is_active |= move_window(window, max(window->limits[0], clip.lowest),
                                         min(window->limits[1], clip.highest), sums, clip.sums.lane_words);
    }
    else if (clip.has_shortlist && list->last_round == round)
    {
        clear_sums(sums, clip.sums.lane_words);
        *(global uint *)(state + clip.flag_at) = round;
    }
    else if (step == CLIP_SPARE_ITERATION && (list->last_round == 0 || list->last_round > round))
    {
        window->is_active = false;
    }
    else if (window->is_active)
    {
        const ulong count = clip.centers_on_median || clip.spreads_by_mad ? ranked_count(ranked) : count_of_lane(sums);
        const bool has_ended = count == 0 || count == window->last_count;
        window->first_count = max(window->first_count, count);
        window->last_count = count;
        window->is_active = false;
        if (!has_ended)
        {
            find_bounds(window, &clip, sums, ranked, count, reals + get_local_id(0));
            if (move_window(window, max(window->limits[0], window->lower), min(window->limits[1], window->upper), sums,
                            clip.sums.lane_words))
            {
                window->is_active = true;
                atomic_xchg((global uint *)(state + clip.flag_at), round);
            }
        }
    }
}

/* What sigma clipping does between its passes over the pixels. One work-item takes one lane.
 *
 * What a pass has measured of a window stays valid until the window changes, which makes it active and clears its sums.
 * For data in pieces, src/core/pieces/ClipStep.cpp finds the same bounds on the host, operation for operation.
 */
#include "order/exact_moments.h"
#include "order/ranked.h"
#include "order/window.h"

// 2^52 times 1.482602218505602, which makes the MAD of a normal distribution its deviation.
#define MAD_TO_DEVIATION 0x17b8bd1a975674L

#define ORDER_OF_NAN LONG_MAX

/* Mirrors CLSigmaClipKernel::Step. */
typedef enum
{
    START,
    ITERATION,
    APPLY_LAST_BOUNDS
} Step;

/* Mirrors CLSigmaClipKernel::KernelClip. */
typedef struct
{
    long lowest; // the orders that are selected
    long highest;
    long lower_sigma; // as orders of doubles
    long upper_sigma;
    long lenient_lower_sigma;
    long lenient_upper_sigma;
    ulong lanes;
    ulong records_at;
    ulong flag_at;
    Format format;
    Format distance_format; // in which the two halves of a key add up to its distance
    uint lane_words;
    SumFields fields;
    uint ranked_words;
    uint centers_on_median;
    uint spreads_by_mad;
} Clip;

INLINE Format halved(Format format)
{
    format.unit_exponent -= 1;
    return format;
}

static void measure(Real *center, Real *spread, const Clip *clip, global const long *sums, global const long *ranked,
                    ulong count)
{
    if (!clip->centers_on_median || !clip->spreads_by_mad)
    {
        mean_and_deviation(center, spread, clip->fields, clip->format.unit_exponent, sums, count);
    }
    if (clip->centers_on_median)
    {
        set_to_order(center, lower_order(ranked, 0), halved(clip->format));
        add_order(center, upper_order(ranked, 0), halved(clip->format));
    }
    if (clip->spreads_by_mad)
    {
        // The distances were measured from the middle values, which lie half their gap from the median.
        set_to_order(spread, upper_order(ranked, 0), halved(clip->format));
        add_order(spread, -lower_order(ranked, 0), halved(clip->format));
        NO_UNROLL for (uint i = 0; i < 4; ++i)
        {
            const ulong key = i < 2 ? lower_order(ranked, 1) : upper_order(ranked, 1);
            add_order(spread, (key + i % 2) / 2, halved(clip->distance_format));
        }
        scale_real(spread, MAD_TO_DEVIATION, -52);
    }
}

/* The bound that lies sigma spreads above the centre; sigma is the order of a double. */
static long bound_at(long sigma, const Real *center, const Real *spread, Format format, Rounding rounding)
{
    Real bound;
    set_to_order(&bound, sigma, double_format());
    multiply_real(&bound, spread);
    add_real(&bound, center, 1);
    return abs(sigma) == DOUBLE_ORDER_OF_INFINITY ? sigma : order_of_real(&bound, format, rounding);
}

/* Returns whether that is a change. */
static bool move_window(global Window *window, long lower, long upper, global long *sums, uint words)
{
    const bool is_empty = lower > upper;
    const bool changes = is_empty ? window->lower <= window->upper : lower != window->lower || upper != window->upper;
    window->lower = is_empty ? 1 : lower;
    window->upper = is_empty ? 0 : upper;
    for (uint i = 0; changes && i < words; ++i)
    {
        sums[i] = 0;
    }
    return changes;
}

/* state   as for clip_moments, all zero before START. Its word flag_at becomes the round, if a window changes.
 * ranks   the records of selection; unused without a median or a MAD
 */
kernel void clip_step(global long *state, global const long *ranks, const Clip clip, uint step, uint round)
{
    const ulong lane = get_global_id(0);
    if (lane >= clip.lanes)
    {
        return;
    }
    global Window *window = (global Window *)state + lane;
    global long *sums = state + clip.records_at + lane * clip.lane_words;
    global const long *ranked = ranks + lane * clip.ranked_words;

    if (step == START)
    {
        window->lower = window->limits[0] = clip.lowest;
        window->upper = window->limits[1] = clip.highest;
        window->bounds[0] = window->bounds[1] = ORDER_OF_NAN;
        window->is_active = true;
    }
    else if (step == APPLY_LAST_BOUNDS)
    {
        window->is_active |= move_window(window, max(window->limits[0], clip.lowest),
                                         min(window->limits[1], clip.highest), sums, clip.lane_words);
    }
    else if (window->is_active)
    {
        const ulong count = clip.centers_on_median || clip.spreads_by_mad ? ranked_count(ranked) : sums[0];
        const bool has_ended = count == 0 || count == window->last_count;
        window->first_count = max(window->first_count, count);
        window->last_count = count;
        window->is_active = false;
        if (!has_ended)
        {
            Real center;
            Real spread;
            measure(&center, &spread, &clip, sums, ranked, count);
            NO_UNROLL for (int side = 0; side < 2; ++side)
            {
                const long sigma = side == 0 ? -clip.lower_sigma : clip.upper_sigma;
                const long lenient = side == 0 ? -clip.lenient_lower_sigma : clip.lenient_upper_sigma;
                window->bounds[side] = bound_at(sigma, &center, &spread, double_format(), NEAREST);
                window->limits[side] = bound_at(lenient, &center, &spread, clip.format, side == 0 ? UP : DOWN);
            }
            if (move_window(window, max(window->limits[0], window->lower), min(window->limits[1], window->upper), sums,
                            clip.lane_words))
            {
                window->is_active = true;
                atomic_xchg((global uint *)(state + clip.flag_at), round);
            }
        }
    }
}

/* Adds a CPU's block that fits no window in several, a band of magnitudes at a time. Each pass in vectors takes about a
 * twentieth of the time that adding value by value does.
 *
 * statistics/float_moments.h includes this.
 */
#ifndef CLSTAT_STATISTICS_FLOAT_BANDS_H
#define CLSTAT_STATISTICS_FLOAT_BANDS_H

#define BAND_EXPONENTS (WINDOW_EXPONENTS + (MAY_WIDEN ? LIMB_BITS : 0))
#define LOWEST_BAND_TOP (LOWEST_TOP + BAND_EXPONENTS - WINDOW_EXPONENTS)
#define MOST_BANDS 12

INLINE void add_in_bands(const Block *block, uint lane, local digit_t *digits)
{
    // What lies above every window, such as a NaN, says nothing of where the others are.
    number_t largest = 0;
    const Span span = span_of(block, lane);
    FOR_EACH_PIXEL(i, block)
    {
        const number_t doubled = 2 * summand_of(block, i, lane).a;
        largest = max(largest, doubled < (number_t)HIGHEST_TOP << SPAN_SHIFT ? doubled : 0);
    }
    const uint lowest = (span.below_smallest + 1) >> SPAN_SHIFT;
    const uint top = max((uint)(largest >> SPAN_SHIFT) + 1, (uint)LOWEST_BAND_TOP);

    uint covered = 0;
    NO_UNROLL while (top - covered > lowest && top - covered >= LOWEST_BAND_TOP &&
                     covered < MOST_BANDS * BAND_EXPONENTS)
    {
        Moments band;
        open_window(&band, top - covered, BAND_EXPONENTS);
        add_picked_to_window(&band, block, lane, MAY_WIDEN, true);
        flush_moments(&band, digits_of_lane(digits, lane));
        covered += BAND_EXPONENTS;
    }
    NO_UNROLL for (size_t i = 0, end = is_outside(span, top, covered) ? block->pixels : 0; i < end; ++i)
    {
        const number_t doubled = 2 * summand_of(block, i, lane).a;
        const Span one = {doubled, doubled - 1};
        if (is_outside(one, top, covered))
        {
            add_summand_to_digits(block, i, lane, digits);
        }
    }
}

#endif

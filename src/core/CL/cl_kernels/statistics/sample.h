/* One value of an image, or of the difference of two, and whether it takes part.
 *
 * -DCHANNELS        interleaved channels
 * -DHAVE_SECOND     the value is |input - second|
 * -DZERO_POINT      the code of a quantised input that stands for 0: magnitudes are distances from it
 *
 * common/filter.h has the options of the selection.
 *
 * A lane is a stream of values with totals of its own: a channel, or a channel's reference. The references
 * follow the channels, and take |second|, selected as the difference is.
 */
#ifndef CLSTAT_STATISTICS_SAMPLE_H
#define CLSTAT_STATISTICS_SAMPLE_H

#include "common/element.h"
#include "statistics/job.h"

/* The value is a, or |a - b| with two images. Unless it is selected, a and b mean nothing. */
typedef struct
{
    number_t a;
    number_t b;
    bool selected;
} Sample;

// rank_t orders samples as order_t orders elements. An integer sample's rank is its value.
#if defined(HAVE_SECOND) && defined(IS_FLOAT)

#include "common/float_difference.h"

typedef long rank_t;
#define RANK_OF_INFINITY DOUBLE_INFINITY_BITS

INLINE rank_t rank_of(Sample sample)
{
    return rounded_difference(sample.a, sample.b);
}

INLINE bool is_in_range(Sample sample, const Filter *filter)
{
    const Difference difference = absolute_difference(sample.a, sample.b);
    return (difference.bits - (difference.error < 0) >= filter->lower) &
           (difference.bits + (difference.error > 0) <= filter->upper);
}

INLINE uint one_if_nonzero(Sample sample)
{
    return (order_of(sample.a) != order_of(sample.b)) | !is_finite(sample.a);
}

#else

#ifdef HAVE_SECOND
typedef uint rank_t;

INLINE rank_t rank_of(Sample sample)
{
    return (uint)max(sample.a, sample.b) - (uint)min(sample.a, sample.b);
}
#else
typedef order_t rank_t;
#define RANK_OF_INFINITY ((rank_t)INFINITY_BITS)

INLINE rank_t rank_of(Sample sample)
{
    return order_of(sample.a);
}
#endif

INLINE bool is_in_range(Sample sample, const Filter *filter)
{
    return (rank_of(sample) >= (rank_t)filter->lower) & (rank_of(sample) <= (rank_t)filter->upper);
}

INLINE uint one_if_nonzero(Sample sample)
{
#ifdef IS_FLOAT
    return min((number_t)(2 * sample.a), (number_t)1);
#elif defined(ZERO_POINT)
    return (int)sample.a != ZERO_POINT;
#else
    return min((uint)rank_of(sample), 1u);
#endif
}

#endif

/* The sample of one lane, from its channel's elements. Absent inputs may be anything. */
INLINE Sample make_sample(element_t input, element_t second, uchar mask, uint lane, const Filter *filter)
{
    Sample sample = {number_of(input), 0, true};
    sample.selected = is_usable(sample.a, filter);
#ifdef HAVE_SECOND
    sample.b = number_of(second);
    sample.selected &= is_usable(sample.b, filter);
#endif
#ifdef HAVE_MASK
    sample.selected &= mask_selects(mask, filter);
#endif
#ifdef HAVE_RANGE
    sample.selected &= is_in_range(sample, filter);
#endif
    if (lane >= CHANNELS)
    {
        sample.a = 0;
    }
    return sample;
}

/* Reads one sample on its own; blocks are the fast way. */
INLINE Sample sample_at(const Partition *partition, uint x, uint y, uint lane)
{
    const uint record_lane = partition->first_lane + lane;
    const uint channel_offset = record_lane % CHANNELS * ELEMENT_BYTES;
    const element_t input =
        read_element(partition->input.buffer + pixel_offset(&partition->input, x, y) + channel_offset);
    element_t second = 0;
    uchar mask = 0;
#ifdef HAVE_SECOND
    second = read_element(partition->second.buffer + pixel_offset(&partition->second, x, y) + channel_offset);
#endif
#ifdef HAVE_MASK
    mask = partition->mask.buffer[pixel_offset(&partition->mask, x, y)];
#endif
    return make_sample(input, second, mask, record_lane, partition->filters + lane % FILTERS);
}

#endif

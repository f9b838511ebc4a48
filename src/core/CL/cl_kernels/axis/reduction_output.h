/* The one output of CLReductionOperation: an index, or a number of the input's type.
 *
 * -DQUANTIZED    the input and the output each have a scale and an offset
 * -DINDEX_BYTES  the output is the index of an extremum, of this size
 *
 * Integers saturate.
 */
#ifndef CLSTAT_AXIS_REDUCTION_OUTPUT_H
#define CLSTAT_AXIS_REDUCTION_OUTPUT_H

#include "axis/outputs.h"
#include "axis/summary.h"

#ifndef IS_FLOAT
INLINE element_t saturated(long x)
{
#ifdef IS_SIGNED
    return (element_t)clamp(x, -(1L << (ELEMENT_BITS - 1)), (1L << (ELEMENT_BITS - 1)) - 1);
#else
    return (element_t)clamp(x, 0L, (1L << ELEMENT_BITS) - 1);
#endif
}
#endif

#if defined(PRODUCT) && (defined(IS_FLOAT) || defined(QUANTIZED))
INLINE real_t real_product(const Summary *summary)
{
    return ldexp(summary->product.fraction, (int)clamp(summary->product.exponent, -4096L, 4096L));
}
#endif

#ifdef IS_FLOAT

INLINE element_t converted(element_t element, const LineJob *job)
{
    return element;
}

INLINE element_t total_of(const Summary *summary, const LineJob *job)
{
    const Moments *moments = &summary->moments;
#ifdef PRODUCT
    return element_of(real_product(summary));
#elif defined(SQUARES)
    const real_t unit = power_of_two(moments->exponent);
    return element_of(moments->non_finite != 0 ? moments->non_finite : scaled_sum_of_squares(moments) * unit * unit);
#else
    return element_of(job->parameters.reduction.takes_mean == 0 ? sum_of(moments) : mean_of(moments));
#endif
}

#elif defined(QUANTIZED)

/* Of a number in steps of the output. Halves round away from 0. */
INLINE element_t quantized(real_t steps, const LineJob *job)
{
    return saturated((long)round(clamp(steps + job->parameters.reduction.output.offset, -1024.0f, 1024.0f)));
}

INLINE real_t steps_per_input_step(const LineJob *job)
{
    const real_t input_scale = job->parameters.reduction.input.scale;
    return input_scale == job->parameters.reduction.output.scale ? 1
                                                                 : input_scale / job->parameters.reduction.output.scale;
}

INLINE element_t converted(element_t element, const LineJob *job)
{
    return quantized((REAL(number_of(element)) - job->parameters.reduction.input.offset) * steps_per_input_step(job),
                     job);
}

INLINE element_t total_of(const Summary *summary, const LineJob *job)
{
    const long offset = (long)job->parameters.reduction.input.offset;
    Moments moments = summary->moments;
    moments.sum -= offset * moments.count;
#ifdef PRODUCT
    return quantized(real_product(summary) / job->parameters.reduction.output.scale, job);
#elif defined(SQUARES)
    const long squares = (long)moments.squares - offset * (moments.sum + summary->moments.sum);
    return quantized(REAL(squares) * job->parameters.reduction.input.scale * steps_per_input_step(job), job);
#else
    return quantized((job->parameters.reduction.takes_mean == 0 ? REAL(moments.sum) : mean_of(&moments)) *
                         steps_per_input_step(job),
                     job);
#endif
}

#else

INLINE element_t converted(element_t element, const LineJob *job)
{
    return element;
}

INLINE element_t total_of(const Summary *summary, const LineJob *job)
{
    const Moments *moments = &summary->moments;
#ifdef PRODUCT
    return saturated(summary->product.value);
#elif defined(SQUARES)
    return saturated(moments->squares_high != 0 ? LONG_MAX : (long)moments->squares);
#else
    return saturated(job->parameters.reduction.takes_mean == 0 ? moments->sum : moments->sum / moments->count);
#endif
}

#endif

/* No line is empty. */
INLINE void store_results(const Summary *summary, const Line *line, const Outputs *outputs, const LineJob *job,
                          const Item *item)
{
#ifdef EXTREMA
    const uint position =
        job->parameters.reduction.takes_maximum != 0 ? position_of(summary->maximum) : position_of(summary->minimum);
#ifdef INDEX_BYTES
    store(outputs, REDUCTION_RESULT, job, item, position, INDEX_BYTES);
#else
    store(outputs, REDUCTION_RESULT, job, item, converted(element_at(line, job, position), job), ELEMENT_BYTES);
#endif
#else
    store(outputs, REDUCTION_RESULT, job, item, total_of(summary, job), ELEMENT_BYTES);
#endif
}

#endif

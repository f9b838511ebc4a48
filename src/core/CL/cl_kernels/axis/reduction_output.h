/* The one output of CLReductionOperation: an index, or a number of the input's type.
 *
 * -DQUANTIZED   parameters 0 to 3 are the input's scale and offset, and the output's
 * -DLONG_INDEX  an index has 64 bits
 *
 * Parameter 4 is the operation. Integers saturate.
 */
#ifndef CLSTAT_AXIS_REDUCTION_OUTPUT_H
#define CLSTAT_AXIS_REDUCTION_OUTPUT_H

#include "axis/outputs.h"
#include "axis/summary.h"

/* As ReductionOperation on the host. */
enum
{
    ARG_IDX_MAX,
    ARG_IDX_MIN,
    MEAN_SUM,
    PROD,
    SUM_SQUARE,
    SUM,
    MINIMUM,
    MAXIMUM
};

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
    return element_of(job->parameters[4] == SUM ? sum_of(moments) : mean_of(moments));
#endif
}

#elif defined(QUANTIZED)

/* Of a number in steps of the output. Halves round away from 0. */
INLINE element_t quantized(real_t steps, const LineJob *job)
{
    return saturated((long)round(clamp(steps + real_parameter(job, 3), -1024.0f, 1024.0f)));
}

INLINE real_t steps_per_input_step(const LineJob *job)
{
    const real_t input_scale = real_parameter(job, 0);
    return input_scale == real_parameter(job, 2) ? 1 : input_scale / real_parameter(job, 2);
}

INLINE element_t converted(element_t element, const LineJob *job)
{
    return quantized((REAL(number_of(element)) - real_parameter(job, 1)) * steps_per_input_step(job), job);
}

INLINE element_t total_of(const Summary *summary, const LineJob *job)
{
    const long offset = (long)real_parameter(job, 1);
    Moments moments = summary->moments;
    moments.sum -= offset * moments.count;
#ifdef PRODUCT
    return quantized(real_product(summary) / real_parameter(job, 2), job);
#elif defined(SQUARES)
    const long squares = (long)moments.squares - offset * (moments.sum + summary->moments.sum);
    return quantized(REAL(squares) * real_parameter(job, 0) * steps_per_input_step(job), job);
#else
    return quantized((job->parameters[4] == SUM ? REAL(moments.sum) : mean_of(&moments)) * steps_per_input_step(job),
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
    return saturated(job->parameters[4] == SUM ? moments->sum : moments->sum / moments->count);
#endif
}

#endif

/* No line is empty. */
INLINE void store_results(const Summary *summary, const Line *line, const Outputs *outputs, const LineJob *job,
                          const Seat *seat)
{
#ifdef EXTREMA
    const uint operation = job->parameters[4];
    const uint position = operation == ARG_IDX_MIN || operation == MINIMUM ? position_of(summary->minimum)
                                                                           : position_of(summary->maximum);
    if (operation == ARG_IDX_MIN || operation == ARG_IDX_MAX)
    {
#ifdef LONG_INDEX
        store(outputs, 0, job, seat, position, sizeof(long));
#else
        store(outputs, 0, job, seat, position, sizeof(int));
#endif
    }
    else
    {
        store(outputs, 0, job, seat, converted(element_at(line, job, position), job), ELEMENT_BYTES);
    }
#else
    store(outputs, 0, job, seat, total_of(summary, job), ELEMENT_BYTES);
#endif
}

#endif

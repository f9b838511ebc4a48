/* Stores per-line results, at any address.
 *
 * -DWANTED  the job's bits for the outputs. In a vectorised loop, a store that is masked off is slow.
 */
#ifndef CLSTAT_AXIS_OUTPUTS_H
#define CLSTAT_AXIS_OUTPUTS_H

#include "axis/chunk.h"
#include "common/store.h"

/* Where one line's results go. */
typedef struct
{
    global uchar *buffers[MAX_LINE_OUTPUTS];
} Outputs;

#define GET_OUTPUTS(outputs)                                                                                           \
    const Outputs outputs = {{output0, output1, output2, output3, output4, output5, output6, output7, output8}}

INLINE bool is_wanted(const LineJob *job, const uint output)
{
#ifdef WANTED
    return (WANTED >> output & 1) != 0;
#else
    return (job->wanted >> output & 1) != 0;
#endif
}

INLINE global uchar *output_address(const Outputs *outputs, const uint output, const LineJob *job, const Item *item,
                                    const uint bytes)
{
    global uchar *address = outputs->buffers[output] + line_offset(job, &job->outputs[output], item);
#ifdef STRIPS
    address += item->neighbour * bytes;
#endif
    return address;
}

INLINE void store(const Outputs *outputs, const uint output, const LineJob *job, const Item *item, ulong bits,
                  const uint bytes)
{
    if (is_wanted(job, output))
    {
        store_bits(output_address(outputs, output, job, item, bytes), bits, bytes);
    }
}

#ifdef WIDE_RESULTS
#define RESULT_BYTES sizeof(binary64_t)
#else
#define RESULT_BYTES sizeof(real_t)
#endif

INLINE ulong bits_of_result(result_t x)
{
#ifdef WIDE_RESULTS
    return x;
#elif defined(BINARY64_RESULTS)
    return as_uint(float_of_binary64(x));
#else
    return as_real_bits(x);
#endif
}

INLINE void store_real(const Outputs *outputs, const uint output, const LineJob *job, const Item *item, result_t x)
{
    store(outputs, output, job, item, bits_of_result(x), RESULT_BYTES);
}

/* The element of the input's type that is nearest to a value. */
INLINE element_t element_of(value_t value)
{
#if defined(IS_FLOAT) && ELEMENT_BITS == 16
    ushort bits;
    vstore_half_rte(REAL(value), 0, (half *)&bits);
    return bits;
#elif defined(IS_FLOAT)
    return as_real_bits(REAL(value));
#else
    return (element_t)(number_t)value;
#endif
}

/* What stands for a value of an empty line. */
INLINE element_t no_element()
{
#if defined(IS_FLOAT) && defined(REAL_VALUES)
    return element_of(NAN);
#else
    return 0;
#endif
}

#endif

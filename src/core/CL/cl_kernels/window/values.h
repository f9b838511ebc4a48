/* A row's values as floating point, numbered through the channels of each pixel in turn.
 *
 * The options are those of common/element.h, and:
 *
 * -DCHANNELS
 * -DWIDE      work in doubles, and write them
 * -DCPU       a work-item takes a strip of values, in loops that the compiler vectorises
 */
#ifndef CLSTAT_WINDOW_VALUES_H
#define CLSTAT_WINDOW_VALUES_H

#include "shared/window.h"
#include "video/value.h"

#ifdef WIDE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real_t;
typedef long real_bits_t;
#define as_real as_double
#define bits_of_real as_long
#define REAL_FRACTION_BITS 52
#define REAL_BIAS 1023
#else
typedef float real_t;
typedef int real_bits_t;
#define as_real as_float
#define bits_of_real as_int
#define REAL_FRACTION_BITS 23
#define REAL_BIAS 127
#endif

/* A place in a line that has half a window more at each end. */
INLINE uint mirrored(uint place, uint window, uint size)
{
    return mirror(abs((int)place - (int)(window / 2)), size);
}

/* Whether values of so many bytes are aligned, and follow each other without gaps. */
INLINE bool has_dense_rows(global const uchar *buffer, const Layout *layout, uint bytes)
{
    return is_aligned(buffer, layout, bytes) && layout->stride_x == CHANNELS * bytes;
}

INLINE ulong place_in_row(size_t value, ulong stride, uint bytes, const bool is_dense)
{
    return is_dense ? value * bytes : (uint)value / CHANNELS * stride + (uint)value % CHANNELS * bytes;
}

INLINE real_t input_at(global const uchar *row, ulong stride, size_t value, const bool is_dense)
{
    const element_t element = load_element(row + place_in_row(value, stride, ELEMENT_BYTES, is_dense), is_dense);
#ifdef IS_FLOAT
    return as_real(number_of(element));
#else
    return number_of(element);
#endif
}

INLINE void set_output(global uchar *row, ulong stride, size_t value, const bool is_dense, real_t result)
{
    global uchar *const address = row + place_in_row(value, stride, sizeof(real_t), is_dense);
    if (is_dense)
    {
        *(global real_t *)address = result;
    }
    else
    {
        store_bits(address, bits_of_real(result), sizeof(real_t));
    }
}

#endif

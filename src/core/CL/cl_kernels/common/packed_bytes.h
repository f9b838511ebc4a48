/* Arithmetic on four bytes in a word. Every way gives the same result.
 *
 * -DINLINE_PTX   use NVIDIA's instructions
 * -DDOT_PRODUCT  use Arm's or Khronos's dot product, whichever the compiler offers
 */
#ifndef CLSTAT_PACKED_BYTES_H
#define CLSTAT_PACKED_BYTES_H

#include "common/helpers.h"

#if defined(DOT_PRODUCT) && defined(cl_arm_integer_dot_product_int8)
#pragma OPENCL EXTENSION cl_arm_integer_dot_product_int8 : enable
#endif

INLINE uint byte_differences(uint a, uint b)
{
#ifdef INLINE_PTX
    uint result;
    __asm__("vabsdiff4.u32.u32.u32 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(0));
    return result;
#else
    return as_uint(max(as_uchar4(a), as_uchar4(b)) - min(as_uchar4(a), as_uchar4(b)));
#endif
}

INLINE uint add_byte_products(uint sum, uint a, uint b)
{
#ifdef INLINE_PTX
    uint result;
    __asm__("dp4a.u32.u32 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(sum));
    return result;
#elif defined(DOT_PRODUCT) && defined(cl_arm_integer_dot_product_int8)
    return sum + arm_dot(as_uchar4(a), as_uchar4(b));
#elif defined(DOT_PRODUCT) && defined(__opencl_c_integer_dot_product_input_4x8bit_packed)
    return sum + dot_4x8packed_uu_uint(a, b);
#else
    const uint4 products = convert_uint4(as_uchar4(a)) * convert_uint4(as_uchar4(b));
    return sum + products.x + products.y + products.z + products.w;
#endif
}

INLINE int add_signed_byte_products(int sum, uint a, uint b)
{
#ifdef INLINE_PTX
    __asm__("dp4a.s32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
    return sum;
#else
    const int4 products = convert_int4(as_char4(a)) * convert_int4(as_char4(b));
    return sum + products.x + products.y + products.z + products.w;
#endif
}

/* The sum plus two signed 16-bit factors times the lower or the upper two signed bytes, modulo 2^32. */
INLINE uint add_pair_products(uint sum, uint factors, uint bytes, const bool upper)
{
#ifdef INLINE_PTX
    if (upper)
    {
        __asm__("dp2a.hi.s32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(factors), "r"(bytes));
    }
    else
    {
        __asm__("dp2a.lo.s32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(factors), "r"(bytes));
    }
    return sum;
#else
    const uint pair = upper ? bytes >> 16 : bytes;
    return sum + (uint)((short)factors * (char)pair + (short)(factors >> 16) * (char)(pair >> 8));
#endif
}

/* In this form a Mali picks the byte without a shift. */
INLINE uchar chosen_byte(uint a, uint b, const uint source)
{
    const uchar4 bytes = as_uchar4(source & 4 ? b : a);
    const uchar2 pair = source & 2 ? bytes.hi : bytes.lo;
    return source & 1 ? pair.y : pair.x;
}

/* Byte i of the result is the byte of a (0 to 3) or b (4 to 7) that hexadecimal digit i of the choice names. */
INLINE uint choose_bytes(uint a, uint b, const uint choice)
{
    uint result = 0;
#ifdef INLINE_PTX
    __asm__("prmt.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(choice));
#else
    result = as_uint((uchar4)(chosen_byte(a, b, choice), chosen_byte(a, b, choice >> 4), chosen_byte(a, b, choice >> 8),
                              chosen_byte(a, b, choice >> 12)));
#endif
    return result;
}

/* 255 for each byte that is not 0. */
INLINE uint nonzero_bytes(uint bytes)
{
#ifdef INLINE_PTX
    // A digit of 8 or more spreads a byte's top bit over it.
    return choose_bytes(((bytes & 0x7f7f7f7f) + 0x7f7f7f7f) | bytes, 0, 0xba98);
#else
    return as_uint(as_uchar4(bytes) != (uchar4)0);
#endif
}

/* The sum plus the distances of the lowest count of four differences: their squares, or with -DL1 themselves. */
INLINE uint add_byte_distances(uint sum, uint differences, int count)
{
    const uint wanted = UINT_MAX >> (32 - 8 * count);
#ifdef L1
    return add_byte_products(sum, differences, 0x01010101 & wanted);
#else
    return add_byte_products(sum, differences, differences & wanted);
#endif
}

#endif

/* OpenVX's accumulations and absolute difference, of U8 and S16 images. A work-item takes a pixel.
 *
 * -DFIRST_BYTES, -DSECOND_BYTES, -DOUTPUT_BYTES  1 for U8 and 2 for S16. An accumulator is the second and the output.
 * -DWEIGHTED, -DSQUARED, -DDIFFERENCE, -DHAMMING the operation, unless it is the plain sum
 */
#include "shared/running.h"
#include "video/tensor.h"

INLINE int load_number(global const uchar *bytes, const uint size)
{
    return size == 1 ? bytes[0] : (short)(bytes[0] | bytes[1] << 8);
}

kernel void accumulate(const AccumulateJob job, global const uchar *first, global const uchar *second,
                       global uchar *output)
{
    const uint x = get_global_id(0);
    const uint y = get_global_id(1);
    if (x >= job.width || y >= job.height)
    {
        return;
    }
    const int a = load_number(first + offset_in(&job.first, x, y, 0), FIRST_BYTES);
    const int b = load_number(second + offset_in(&job.second, x, y, 0), SECOND_BYTES);
#if defined(WEIGHTED)
    // In this form, a pixel that equals its accumulator leaves that as it is.
    const int result = (int)fma(job.alpha, (float)(a - b), (float)b);
#elif defined(SQUARED)
    const int result = b + (a * a >> job.shift);
#elif defined(DIFFERENCE)
    const int result = max(a, b) - min(a, b);
#elif defined(HAMMING)
    // The shift is 1 to count pairs of bits, and alpha is 0 without a second image.
    const int bits = job.alpha != 0 ? a ^ b : a;
    const int result = popcount(job.shift != 0 ? (bits | bits >> 1) & 0x55 : bits);
#else
    const int result = a + b;
#endif
    store_bits(output + offset_in(&job.output, x, y, 0), (ushort)min(result, SHRT_MAX), OUTPUT_BYTES);
}

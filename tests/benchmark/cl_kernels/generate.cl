/* Fills a buffer with random values, one for each work-item.
 *
 * Type and distribution are arguments, so that one build serves every workload.
 */

// In the order of Distribution, in Distribution.h.
enum Distribution
{
    UNIFORM,
    NOISY,
    NOISY_WITH_NAN,
    NORMAL,
    SPAN_40,
    WHOLE_RANGE,
    HALF_SET,
    NOISY_COUNTS,
    SOFTMAX
};

// The output function of SplitMix64, whose state is a plain counter.
ulong random_bits(ulong counter)
{
    ulong z = counter * 0x9E3779B97F4A7C15UL;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9UL;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBUL;
    return z ^ (z >> 31);
}

// In (0, 1], from the low 24 bits.
float unit_interval(ulong bits)
{
    return (float)(((uint)bits & 0xFFFFFFu) + 1) * 0x1p-24f;
}

float standard_normal(ulong bits)
{
    return sqrt(-2.0f * log(unit_interval(bits))) * cospi(2.0f * unit_interval(bits >> 24));
}

float draw_float(uint distribution, ulong bits, ulong more_bits)
{
    const uint sign_bit = (uint)(bits >> 63) << 31;
    switch (distribution)
    {
        case NORMAL:
            return standard_normal(bits);
        case SPAN_40:
            return as_float(as_uint(exp2(40.0f * unit_interval(bits) - 20.0f)) | sign_bit);
        case SOFTMAX:
            return exp2(-100.0f * unit_interval(bits));
        case WHOLE_RANGE:
            return as_float((uint)(more_bits % 0x7F800000u) | sign_bit);
        default:
            if (distribution == NOISY_WITH_NAN && unit_interval(more_bits >> 24) <= 0.1f)
            {
                return NAN;
            }
            return 1000.0f + 10.0f * standard_normal(bits) + (unit_interval(more_bits) <= 0.01f ? 500.0f : 0.0f);
    }
}

// The double next to a normal float, with the rest of its significand random. Needs no fp64.
ulong widen(float value, ulong bits)
{
    const ulong narrow = as_uint(value);
    const ulong magnitude = ((narrow & 0x7FFFFFFFu) << 29) + ((ulong)(1023 - 127) << 52);
    return (narrow >> 31 << 63) | magnitude | (bits >> 35);
}

__kernel void generate(__global uchar *values, ulong count, uint value_size, uint distribution, uint seed)
{
    const ulong i = get_global_id(0);
    if (i >= count)
    {
        return;
    }

    ulong bits = random_bits(((ulong)seed << 48) + i);
    if (distribution == HALF_SET)
    {
        bits = (bits >> 63) * 255;
    }
    else if (distribution == NOISY_COUNTS)
    {
        bits = convert_uint_rte(draw_float(NOISY, bits, random_bits(bits)));
    }
    else if (distribution != UNIFORM)
    {
        const ulong more_bits = random_bits(bits);
        const float value = draw_float(distribution, bits, more_bits);
        if (value_size == 2)
        {
            vstore_half(value, i, (__global half *)values);
            return;
        }
        bits = value_size == 4 ? as_uint(value) : widen(value, more_bits);
    }

    switch (value_size)
    {
        case 1:
            values[i] = (uchar)bits;
            break;
        case 2:
            ((__global ushort *)values)[i] = (ushort)bits;
            break;
        case 4:
            ((__global uint *)values)[i] = (uint)bits;
            break;
        default:
            ((__global ulong *)values)[i] = bits;
    }
}

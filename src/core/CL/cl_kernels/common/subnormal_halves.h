/* Keeps subnormal halves on a device whose own conversions may flush them. As floats they are normal.
 *
 * -DFLUSHES_HALVES  replace the built-in functions; the pointers must be to private memory
 */
#ifndef CLSTAT_SUBNORMAL_HALVES_H
#define CLSTAT_SUBNORMAL_HALVES_H

#ifdef FLUSHES_HALVES

static float load_any_half(size_t index, const half *halves)
{
    const uint bits = ((const ushort *)halves)[index];
    const float subnormal = as_float(as_uint((float)(bits & 0x3FF) * 0x1p-24f) | (bits & 0x8000) << 16);
    return (bits & 0x7C00) == 0 ? subnormal : vload_half(index, halves);
}

static void store_any_half(float value, size_t index, half *halves)
{
    vstore_half_rte(value, index, halves);
    if (fabs(value) < 0x1p-14f)
    {
        ((ushort *)halves)[index] = (as_uint(value) >> 16 & 0x8000) | convert_uint_rte(fabs(value) * 0x1p24f);
    }
}

#undef vload_half
#undef vstore_half
#undef vstore_half_rte
#define vload_half load_any_half
#define vstore_half store_any_half
#define vstore_half_rte store_any_half

#endif

#endif

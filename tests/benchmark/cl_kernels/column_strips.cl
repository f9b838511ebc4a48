/* Sum and sum of squares of a dense U8 image, in the Arm Compute Library's launch shape: each work-item walks down
 * 8 columns for the full height, then adds to the two totals atomically.
 */

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

ulong add_lanes(ulong8 lanes)
{
    const ulong4 four = lanes.lo + lanes.hi;
    return four.x + four.y + four.z + four.w;
}

__kernel void column_strips(__global const uchar *image, uint width, uint height, __global ulong *totals)
{
    __global const uchar *pixels = image + 8 * get_global_id(0);
    uint8 sums = 0;
    ulong8 squares = 0;
    for (uint y = 0; y < height; ++y, pixels += width)
    {
        const uint8 values = convert_uint8(vload8(0, pixels));
        sums += values;
        squares += convert_ulong8(values * values);
    }
    atom_add(totals, add_lanes(convert_ulong8(sums)));
    atom_add(totals + 1, add_lanes(squares));
}

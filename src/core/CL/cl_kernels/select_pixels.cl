/* Marks the pixels whose channels are all selected. The options are those of statistics/sample.h. */
#define LANE_GROUPS 1
#include "shared/running.h"
#include "statistics/sample.h"

INLINE ulong place_in(const Layout *layout, uint x, uint y, uint z, uint w)
{
    return layout->offset + x * layout->stride_x + y * layout->stride_y + z * layout->stride_z + w * layout->stride_w;
}

kernel void select_pixels(const SelectionJob job, global const uchar *input, global const uchar *second,
                          global const uchar *mask, global uchar *output)
{
    const uint x = get_global_id(0);
    const uint y = get_global_id(1);
    const uint z = (uint)get_global_id(2) % job.depth;
    const uint w = (uint)get_global_id(2) / job.depth;
    if (x >= job.width)
    {
        return;
    }
    bool is_selected = true;
    FOR_UNROLLED(channel, CHANNELS)
    {
        element_t other = 0;
        uchar flag = 0;
#ifdef HAVE_SECOND
        other = read_element(second + place_in(&job.second, x, y, z, w) + channel * ELEMENT_BYTES);
#endif
#ifdef HAVE_MASK
        flag = mask[place_in(&job.mask, x, y, z, w)];
#endif
        const element_t own = read_element(input + place_in(&job.input, x, y, z, w) + channel * ELEMENT_BYTES);
        is_selected &= make_sample(own, other, flag, channel, &job.filter).selected;
    }
    output[place_in(&job.output, x, y, z, w)] = is_selected ? 255 : 0;
}

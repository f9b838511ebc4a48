/* Copies matched patches into a feature tensor. A work-item takes one pixel of one patch.
 *
 * The options are those of common/element.h.
 */
#include "shared/patch_matches.h"
#include "video/value.h"

INLINE element_t fill_element(ulong bits)
{
#if defined(IS_FLOAT) && ELEMENT_BITS == 16
    return half_element(as_float((uint)bits));
#else
    return bits;
#endif
}

kernel void gather_patches(GatherJob gather, Video video, global const uchar *frames, global const uchar *positions,
                           global uchar *features)
{
    const uint id = get_global_id(0);
    if (id >= gather.columns * gather.pixels)
    {
        return;
    }
    const uint column = gather.columns_first ? id % gather.columns : id / gather.pixels;
    const uint pixel = gather.columns_first ? id / gather.columns : id % gather.pixels;
    const uint row = gather.first_row + get_global_id(1);

    const int3 match = load_position(positions, &gather.positions, pixel / gather.patch / gather.patch, column, row);
    const bool is_held = match.x >= video.first && match.x < video.end;
    const int x = clamp(add_sat(match.z, gather.margin + (int)(pixel % gather.patch)), 0, video.width - 1);
    const int y =
        clamp(add_sat(match.y, gather.margin + (int)(pixel / gather.patch % gather.patch)), 0, video.height - 1);
    global const uchar *source = frames + pixel_in(&video, x, y, is_held ? match.x : 0);

    const bool is_source_aligned = is_aligned(frames, &video.layout, ELEMENT_BYTES);
    for (uint channel = 0; channel < video.channels; ++channel, source += ELEMENT_BYTES)
    {
        element_t element = fill_element(gather.fill);
        if (is_held)
        {
            element = load_element(source, is_source_aligned);
        }
        store_bits(features + offset_in(&gather.features, pixel * video.channels + channel, column, row), element,
                   ELEMENT_BYTES);
    }
}

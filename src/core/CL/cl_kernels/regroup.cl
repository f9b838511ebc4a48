/* Copies between images and their grouped form, in which pixel i of a dense row is the image's pixel pixels[i].
 *
 * -DELEMENT_BITS, -DCHANNELS  of both
 * -DTURNS                     pixels that a work-item takes
 *
 * Dimensions 1 and 2 of the launch are those of the batch.
 */
#include "common/element.h"
#include "common/plane.h"

#define REGROUP_ARGUMENTS                                                                                              \
    Layout layout, global uchar *restrict images, Layout row_layout, global uchar *restrict rows,                      \
        global const uint *restrict pixels, uint width, uint count, uint labelled

INLINE uint index_in_turn(const uint turn)
{
    return ((uint)get_group_id(0) * TURNS + turn) * (uint)get_local_size(0) + (uint)get_local_id(0);
}

INLINE ulong offset_of_image(const Layout *layout)
{
    return layout->offset + get_global_id(1) * layout->stride_z + get_global_id(2) * layout->stride_w;
}

INLINE ulong offset_of_pixel(const Layout *layout, uint pixel, uint width)
{
    const bool rows_adjoin = layout->stride_y == width * layout->stride_x;
    const uint y = rows_adjoin ? 0 : pixel / width;
    return offset_of_image(layout) + y * layout->stride_y + (pixel - y * width) * layout->stride_x;
}

kernel void gather_pixels(REGROUP_ARGUMENTS)
{
    const bool is_whole = is_aligned(images, &layout, ELEMENT_BYTES);

    // All loads are under way before any is used.
    element_t elements[TURNS][CHANNELS];
    UNROLL for (uint turn = 0; turn < TURNS; ++turn)
    {
        global const uchar *pixel =
            images + offset_of_pixel(&layout, pixels[min(index_in_turn(turn), count - 1)], width);
        UNROLL for (uint channel = 0; channel < CHANNELS; ++channel)
        {
            elements[turn][channel] =
                is_whole ? ((global const element_t *)pixel)[channel] : read_element(pixel + channel * ELEMENT_BYTES);
        }
    }

    global element_t *row = (global element_t *)(rows + offset_of_image(&row_layout));
    UNROLL for (uint i = 0; i < TURNS * CHANNELS; ++i)
    {
        const uint index = index_in_turn(i / CHANNELS);
        if (index < count)
        {
            row[(ulong)index * CHANNELS + i % CHANNELS] = elements[i / CHANNELS][i % CHANNELS];
        }
    }
}

/* Of bytes. The pixels after the labelled ones become 0. */
kernel void scatter_pixels(REGROUP_ARGUMENTS)
{
    global const uchar *row = rows + offset_of_image(&row_layout);
    for (uint turn = 0; turn < TURNS && index_in_turn(turn) < count; ++turn)
    {
        const uint index = index_in_turn(turn);
        global uchar *pixel = images + offset_of_pixel(&layout, pixels[index], width);
        UNROLL for (uint channel = 0; channel < CHANNELS; ++channel)
        {
            pixel[channel] = index < labelled ? row[(ulong)index * CHANNELS + channel] : 0;
        }
    }
}

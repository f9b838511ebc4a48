/* A set is the pixels that get one result for each channel: an image, or a whole batch. A wave is as many sets as the
 * scratch memory serves at once.
 */
#ifndef CLSTAT_ORDER_WAVE_H
#define CLSTAT_ORDER_WAVE_H

#include "order/window.h"
#include "statistics/job.h"

/* Mirrors KernelWave in SetWalk.cpp. */
typedef struct
{
    uint first_set;
    uint per_image; // 1 if each image is a set, else 0
} Wave;

INLINE Share share_in_wave(global const uchar *input, global const uchar *second, global const uchar *mask, Job job,
                           Wave wave)
{
    job.first_image += wave.first_set * tiles_per_image(&job);
    return share_of_group(input, second, mask, &job);
}

INLINE uint set_of(const Share *share, Wave wave)
{
    return share->image * wave.per_image;
}

/* Lets a filter take only a window's values; or none, if it need not be measured. Returns whether it must be. */
INLINE bool enter_window(Filter *filter, global const Window *window, bool only_active)
{
    const bool is_open = !only_active || window->is_active;
    filter->lower = is_open ? window->lower : 1;
    filter->upper = is_open ? window->upper : 0;
    return is_open;
}

#endif

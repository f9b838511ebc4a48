/* The arguments of one launch, and the part of them that one work-group sees.
 *
 * -DCHANNEL_RANGES  each channel has a copy of the filter, whose range a kernel may change before it reads pixels
 */
#ifndef CLSTAT_STATISTICS_JOB_H
#define CLSTAT_STATISTICS_JOB_H

#include "common/filter.h"
#include "common/plane.h"

#ifdef CHANNEL_RANGES
#define FILTERS CHANNELS
#else
#define FILTERS 1
#endif

/* Mirrors KernelJob on the host. Every field has 64 bits, so that no compiler pads it. */
typedef struct
{
    Layout input;
    Layout second;
    Layout mask;
    Filter filter;
    ulong width;
    ulong blocks_per_row;
    ulong blocks; // in one image
    ulong blocks_per_group;
    ulong groups_per_image;
    ulong first_image;
    ulong depth;       // images along dimension 2
    ulong first_pixel; // row-major number, in the whole region, of the launch's first pixel
} Job;

/* One image's inputs, and which of its blocks this work-group takes. */
typedef struct
{
    Plane input;
    Plane second;
    Plane mask;
    Filter filters[FILTERS];
    uint image;
    uint part; // number of the group among those of the image
    uint width;
    uint blocks_per_row;
    uint first_block;
    uint end_block;
} Share;

INLINE Share share_of_group(global const uchar *input, global const uchar *second, global const uchar *mask,
                            const Job *job)
{
    const uint group = get_group_id(0);
    Share share;
    share.image = (uint)job->first_image + group / (uint)job->groups_per_image;
    share.part = group % (uint)job->groups_per_image;

    const uint z = share.image % (uint)job->depth;
    const uint w = share.image / (uint)job->depth;
    share.input = plane_of(input, &job->input, z, w);
    share.second = plane_of(second, &job->second, z, w);
    share.mask = plane_of(mask, &job->mask, z, w);
    UNROLL for (uint i = 0; i < FILTERS; ++i)
    {
        share.filters[i] = job->filter;
    }

    share.width = job->width;
    share.blocks_per_row = job->blocks_per_row;
    share.first_block = share.part * (uint)job->blocks_per_group;
    share.end_block = min(share.first_block + (uint)job->blocks_per_group, (uint)job->blocks);
    return share;
}

#endif

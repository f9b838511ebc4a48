/* Which set, as shared/order.h defines it, a work-group's pixels belong to. */
#ifndef CLSTAT_ORDER_SETS_H
#define CLSTAT_ORDER_SETS_H

#include "shared/order.h"
#include "statistics/job.h"

INLINE Partition partition_in_chunk(global const uchar *input, global const uchar *second, global const uchar *mask,
                                    Job job, SetChunk chunk)
{
    job.first_image += chunk.first_set * tiles_per_image(&job);
    return partition_of_group(input, second, mask, &job);
}

INLINE uint set_of(const Partition *partition, SetChunk chunk)
{
    return partition->image * chunk.per_image;
}

/* Lets a filter take only a window's values; or none, if it need not be measured. Returns whether it must be. */
INLINE bool enter_window(Filter *filter, global const ClipWindow *window, bool only_active)
{
    const bool is_open = !only_active || window->is_active;
    filter->lower = is_open ? window->lower : 1;
    filter->upper = is_open ? window->upper : 0;
    return is_open;
}

#endif

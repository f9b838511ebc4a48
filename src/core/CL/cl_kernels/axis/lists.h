/* Each work-item's list of elements, in the scratch memory. The lists of a group's work-items interleave. */
#ifndef CLSTAT_AXIS_LISTS_H
#define CLSTAT_AXIS_LISTS_H

#include "axis/outputs.h"

typedef struct
{
    global element_t *first;
    uint step;
    uint room; // in elements from the first, as the end of a list is
} List;

/* Among all the work-items of its batch. */
INLINE ulong first_item_of_group(const LineJob *job)
{
    return (ulong)(job->first_group + get_group_id(0)) * get_local_size(0);
}

INLINE List list_of(global uchar *scratch, const LineJob *job)
{
    const uint slots = job->list_slots;
    global element_t *all = (global element_t *)(scratch + job->scratch.lists);
    const uint group = get_local_size(0);
    const List list = {all + first_item_of_group(job) * slots + get_local_id(0), group, (slots - 1) * group};
    return list;
}

/* A full list takes the value in a spare slot, where it is lost. */
INLINE void list_if(bool is_listed, value_t value, uint *end, List list)
{
    if (is_listed)
    {
        list.first[*end] = element_of(value);
        *end = min(*end + list.step, list.room);
    }
}

#endif

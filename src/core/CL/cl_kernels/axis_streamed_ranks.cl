/* One digit of the radix selection in streamed lines. axis/streamed.h has the options. */
#include "axis/streamed.h"

/* They are zero between digits. */
INLINE global uint *line_totals(global uchar *scratch, const LineJob *job, const Item *item)
{
    return (global uint *)(scratch + job->scratch.counters) + (ulong)item->slot * counters_of_line(job);
}

/* Like load_bounds(). A line that is at rest, or a spare one, has nothing to search for. */
INLINE Search load_search(global const State *state, const Item *item)
{
    global const Search *stored = &state->search;
    const Search search = {{stored->keys.lower, stored->keys.upper},
                           stored->lower,
                           stored->upper,
                           item->has_line && state->is_active != 0 ? stored->bits : 0};
    return search;
}

kernel void streamed_count(LINE_ARGUMENTS)
{
    local uint counters[GROUP_COUNTERS];
    Item item = this_item(&job, segments);
    const Line line = LINE_OF(&item);
    global State *state = state_of(scratch, &item);
    const Bounds kept = kept_of(state);
    const Search search = load_search(state, &item);
    const Digit digit = next_digit(&search, &job);
    const KeyPair middle = state->middle;
    const bool seeks_distances = state->seeks_distances != 0;
    item.end = search.bits != 0 ? item.end : 0;

    local uint *mine = clear_counters(counters, &job, &item);
    FOR_EACH_CHUNK(first, &job, &item)
    {
        Chunk chunk;
        load_kept(&chunk, kept, &line, &job, first, item.end, 0);
        FOR_CHUNK(i)
        {
            const value_t value = chunk.values[i];
            count_key(mine, &digit,
                      seeks_distances ? distance_key(value, value_of_key(middle.lower), value_of_key(middle.upper))
                                      : key_of(value),
                      chunk.selected[i]);
        }
    }
    lane_barrier();
    global uint *totals = line_totals(scratch, &job, &item);
    NO_UNROLL for (uint i = item.lane; i < counters_of_line(&job); i += lanes_of(&job))
    {
        if (mine[i] != 0)
        {
            atomic_add(totals + i, mine[i]);
        }
    }
}

/* It has the lanes of streamed_count, and whole lines. */
kernel void streamed_choose(LINE_ARGUMENTS)
{
    local uint counters[GROUP_COUNTERS];
    const Item item = this_item(&job, segments);
    global State *state = state_of(scratch, &item);
    Search search = load_search(state, &item);
    const bool is_open = search.bits != 0;

    local uint *mine = clear_counters(counters, &job, &item);
    global uint *totals = line_totals(scratch, &job, &item);
    const uint count = is_open ? counters_of_line(&job) : 0;
    for (uint i = item.lane; i < count; i += lanes_of(&job))
    {
        mine[i] = totals[i];
    }
    for (uint i = item.lane; i < count; i += lanes_of(&job))
    {
        totals[i] = 0;
    }
#ifndef SINGLE_LANE
    // Every lane has read the state before one writes it.
    barrier(CLK_GLOBAL_MEM_FENCE);
#endif
    choose_digits(&search, mine, &job, &item);
    if (is_open && is_first_lane(&item))
    {
        state->search = search;
    }
}

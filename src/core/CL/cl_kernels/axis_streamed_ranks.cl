/* One digit of the radix selection in streamed lines. step_argument is its shift, and axis/streamed.h has the options.
 */
#include "axis/streamed.h"

kernel void streamed_count(LINE_ARGUMENTS)
{
    local uint counters[MAX_GROUP_LINES * LINE_COUNTERS];
    const Item item = this_active_item(scratch, &job, segments);
    const Line line = LINE_OF(&item);
    global State *state = state_of(scratch, &item);
    const Bounds kept = kept_of(state);
    const KeyPair found = state->search.keys;
    const KeyPair middle = state->middle;
    const bool seeks_distances = state->seeks_distances != 0;

    local uint *mine = clear_counters(counters, &job, &item);
    FOR_EACH_CHUNK(first, &job, &item)
    {
        Chunk chunk;
        load_kept(&chunk, kept, &line, &job, first, item.end, 0);
        FOR_CHUNK(i)
        {
            const value_t value = chunk.values[i];
            if (chunk.selected[i])
            {
                count_key(mine, found,
                          seeks_distances ? distance_key(value, value_of_key(middle.lower), value_of_key(middle.upper))
                                          : key_of(value),
                          job.step_argument);
            }
        }
    }
    lane_barrier();
    NO_UNROLL for (uint i = item.lane; i < LINE_COUNTERS; i += lanes_of(&job))
    {
        if (mine[i] != 0)
        {
            atomic_add(&state->counters[i], mine[i]);
        }
    }
}

/* A work-item takes a line. */
kernel void streamed_choose(LINE_ARGUMENTS)
{
    const Item item = this_item(&job, segments);
    if (item.has_line)
    {
        global State *state = state_of(scratch, &item);
        Search search = state->search;
        CHOOSE_DIGITS(search, state->counters, job.step_argument)
        state->search = search;
        clear_state_counters(state);
    }
}

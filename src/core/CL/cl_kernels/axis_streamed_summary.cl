/* The pass that summarises what is left of streamed lines. axis/streamed.h has the options. */
#include "axis/streamed.h"

#ifdef SPLITS

typedef Summary Core;

INLINE void clear_core(Core *core)
{
    *core = no_summary();
}

#define add_to_core add_chunk
#include "axis/split.h"

/* What a work-item keeps between passes. */
typedef struct
{
    Core core;
    Split split;
} SplitValues;

typedef char split_values_fit[sizeof(SplitValues) <= SUMMARY_BYTES ? 1 : -1];

kernel void streamed_guess(LINE_ARGUMENTS)
{
    local Samples shared[REDUCTION_SLOTS];
    const Item item = this_item(&job, segments);
    const Line line = LINE_OF(&item);
    const Guess guess = guess_core(&line, shared, &job, &item);
    if (is_first_lane(&item))
    {
        state_of(scratch, &item)->guess = guess;
    }
}

/* Of a work-item's own values. */
INLINE Summary summarise_kept(global const State *state, global uchar *scratch, const Line *line, const LineJob *job,
                              const Item *item)
{
    if (item->first >= item->end)
    {
        return no_summary();
    }
    const Bounds kept = kept_of(state);
    const bool is_first = state->clip.iterations == 0;
    const List tails = list_of(scratch, job);
    // These lie before the lists, in reverse order.
    global SplitValues *const saved =
        (global SplitValues *)(scratch + job->scratch.lists) - 1 - first_item_of_group(job) - get_local_id(0);
    SplitValues values;
    values.split.kept = load_bounds(&saved->split.kept);
    values.split.core = load_bounds(is_first ? &state->guess.core : &saved->split.core);
    values.split.end = saved->split.end;
    if (is_first || !serves(&values.split, kept))
    {
        split_values(&values.core, &values.split, state->guess.centre, kept, is_first, tails, line, job, item);
        *saved = values;
    }
    else
    {
        values.core = saved->core;
    }
    NO_UNROLL for (uint first = 0; first < values.split.end; first += CHUNK * tails.step)
    {
        Chunk chunk;
        load_tails(&chunk, CHUNK, first, kept, &values.split, tails);
        add_chunk(&values.core, &chunk, job, 0);
    }
    return values.core;
}

#else

INLINE Summary summarise_kept(global const State *state, global uchar *scratch, const Line *line, const LineJob *job,
                              const Item *item)
{
    return summarise_values(kept_of(state), line, job, item);
}

#endif

kernel void streamed_summarise(LINE_ARGUMENTS)
{
    local Summary shared[REDUCTION_SLOTS];
    const Item item = this_active_item(scratch, &job, segments);
    const Line line = LINE_OF(&item);
    global State *state = state_of(scratch, &item);

    Summary summary = summarise_kept(state, scratch, &line, &job, &item);
    if (finish_part(&summary, shared, scratch, &job, &item))
    {
        state->summary = summary;
    }
}

kernel void streamed_fold(LINE_ARGUMENTS)
{
    local Summary shared[REDUCTION_SLOTS];
    const Item item = this_item(&job, segments);
    Summary summary;
    if (fold_parts(&summary, shared, scratch, &job, &item))
    {
        state_of(scratch, &item)->summary = summary;
    }
}

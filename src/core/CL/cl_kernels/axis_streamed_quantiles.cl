/* What the search for quantiles does to streamed lines between passes. axis/streamed.h has the options. */
#include "axis/quantile_outputs.h"
#include "axis/streamed.h"

INLINE bool has_quantiles(global const State *state)
{
#ifdef COUNT_NANS
    return state->summary.moments.count != 0 && state->summary.nans == 0;
#else
    return state->summary.moments.count != 0;
#endif
}

/* A work-item takes a line. step_argument is the number of a quantile. */
kernel void streamed_quantile_step(LINE_ARGUMENTS)
{
    const Item item = this_item(&job, segments);
    global State *state = state_of(scratch, &item);
    if (!item.has_line)
    {
        return;
    }
    if (job.step == STEP_START)
    {
        start_state(state);
        return;
    }

    GET_OUTPUTS(outputs);
    const uint count = state->summary.moments.count;
    if (job.step == STEP_SEEK_MIDDLE || job.step == STEP_SEEK_DISTANCES)
    {
        seek_middle(state, job.step == STEP_SEEK_DISTANCES);
    }
    else if (job.step == STEP_STORE_RESULTS)
    {
        store_middle(&outputs, middle_of(state), state->search.keys, count, has_quantiles(state), &job, &item);
    }
    else
    {
        const Ranks ranks = ranks_of_quantile(table, job.step_argument, count, &job);
        if (job.step == STEP_SEEK_QUANTILE)
        {
            state->search = start_search(ranks);
        }
        else
        {
            store_quantile(&outputs, job.step_argument, state->search.keys, ranks, has_quantiles(state), &job, &item);
        }
    }
}

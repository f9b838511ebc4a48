/* What sigma clipping does to streamed lines between passes. axis/streamed.h has the options. */
#include "axis/streamed.h"

/* Like load_bounds(). */
INLINE Clip load_clip(global const Clip *stored)
{
    const Clip clip = {
        load_bounds(&stored->kept), load_bounds(&stored->last), stored->lower, stored->upper, stored->count,
        stored->iterations};
    return clip;
}

/* A work-item takes a line. step_argument marks the first step after an iteration's pass. */
kernel void streamed_clip_step(LINE_ARGUMENTS)
{
    const Item item = this_item(&job, segments);
    global State *state = state_of(scratch, &item);
    global uint *any_line = (global uint *)scratch;
    if (!item.has_line)
    {
        return;
    }
    if (job.step == STEP_START)
    {
        start_state(state);
        state->clip = start_clipping();
        if (item.slot == 0)
        {
            *any_line = 0;
        }
        return;
    }

    Clip clip = load_clip(&state->clip);
    const Moments moments = load_moments(&state->summary.moments);
    if (job.step_argument != 0 && has_ended(&clip, moments.count, &job))
    {
        state->is_active = 0;
    }
    if (job.step == STEP_SEEK_MIDDLE || job.step == STEP_SEEK_DISTANCES)
    {
        seek_middle(state, job.step == STEP_SEEK_DISTANCES);
    }
    else if (job.step == STEP_END_CLIPPING)
    {
        apply_final_rule(&clip, &job);
        state->clip = clip;
        state->is_active = 1;
    }
    else if (job.step == STEP_STORE_RESULTS)
    {
        GET_OUTPUTS(outputs);
        store_clipping(&outputs, &clip, describe(&moments, &job), middle_of(state), &job, &item);
        store_kept(kept_ranges, clip.kept, &item);
    }
    else if (state->is_active != 0)
    {
        reject_outliers(&clip, estimate_of(&moments, middle_of(state), state->search.keys, 0), moments.count, &job);
        state->clip = clip;
        atomic_or(any_line, 1);
    }
}

#ifdef MARK_REJECTED
kernel void streamed_mark(LINE_ARGUMENTS)
{
    const Item item = this_item(&job, segments);
    const Line line = LINE_OF(&item);
    mark_rejected(full_output, state_of(scratch, &item)->clip.kept, &line, &job, &item);
}
#endif

/* Quantiles or sigma clipping of lines too long for a team's registers. Each pass over the values is a launch, so the
 * host orders the work, and each line's state waits in the scratch memory.
 *
 * -DCLIPPING  with the options of axis_clip.cl; otherwise those of axis_quantiles.cl apply
 * -DSIFTS     passes go through axis/sieve.h. Each work-item has this many bytes before the lists, for what it keeps.
 */
#include "axis/passes.h"
#include "axis/radix.h"

#ifdef CLIPPING
#include "axis/clipping.h"
#else
#include "axis/quantile_outputs.h"
#endif

#ifdef SIFTS
#include "axis/sieve.h"
#endif

typedef struct
{
    Summary summary;
#ifdef CLIPPING
    Clip clip;
#endif
#ifdef SIFTS
    Guess guess;
#endif
    Search search;
    KeyPair middle;
    uint counters[TEAM_COUNTERS];
    uint is_active;
    uint seeks_distances;
} State;

// The host reserves this much for each line, after a header whose first word is 1 while any line is being clipped.
typedef char state_fits[sizeof(State) <= STATE_BYTES ? 1 : -1];
#define HEADER_BYTES 16

INLINE global State *state_of(global uchar *scratch, const Seat *seat)
{
    return (global State *)(scratch + HEADER_BYTES) + seat->slot;
}

/* A seat with no positions if its line is at rest. */
INLINE Seat take_active_seat(global uchar *scratch, const LineJob *job, global const Segment *segments)
{
    Seat seat = take_seat(job, segments);
    seat.end = state_of(scratch, &seat)->is_active != 0 ? seat.end : 0;
    return seat;
}

INLINE Bounds kept_of(global const State *state)
{
#ifdef CLIPPING
    return state->clip.kept;
#else
    const Bounds unused = {0, 0};
    return unused;
#endif
}

#ifdef SIFTS

typedef Summary Core;

INLINE void clear_core(Core *core)
{
    *core = no_summary();
}

#define add_to_core add_chunk
#include "axis/sifting.h"

typedef struct
{
    Core core;
    Sieve sieve;
} Sifted;

typedef char sifted_fits[sizeof(Sifted) <= SIFTS ? 1 : -1];

kernel void streamed_guess(LINE_ARGUMENTS)
{
    local Picks shared[TEAM_MEMORY];
    const Seat seat = take_seat(&job, segments);
    const Line line = LINE_OF(&seat);
    const Guess guess = guess_core(&line, shared, &job, &seat);
    if (leads_team(&seat))
    {
        state_of(scratch, &seat)->guess = guess;
    }
}

/* Of a work-item's own values. */
INLINE Summary summarise_kept(global const State *state, global uchar *scratch, const Line *line, const LineJob *job,
                              const Seat *seat)
{
    if (seat->first >= seat->end)
    {
        return no_summary();
    }
    const Clip clip = state->clip;
    const Tails tails = tails_of(scratch, job);
    // These lie before the lists, in reverse order.
    global Sifted *const saved =
        (global Sifted *)(scratch + job->parameters[TAILS_AT]) - 1 - first_item_of_group(job) - get_local_id(0);
    Sifted sifted = *saved;
    if (clip.iterations == 0 || !serves(&sifted.sieve, clip.kept))
    {
        sifted.sieve = sift_share(&sifted.core, state->guess, &clip, tails, line, job, seat);
        *saved = sifted;
    }
    NO_UNROLL for (uint first = 0; first < sifted.sieve.end; first += CHUNK * tails.step)
    {
        Chunk chunk;
        load_tails(&chunk, CHUNK, first, clip.kept, &sifted.sieve, tails);
        add_chunk(&sifted.core, &chunk, job, 0);
    }
    return sifted.core;
}

#else

INLINE Summary summarise_kept(global const State *state, global uchar *scratch, const Line *line, const LineJob *job,
                              const Seat *seat)
{
    return summarise_share(kept_of(state), line, job, seat);
}

#endif

kernel void streamed_summarise(LINE_ARGUMENTS)
{
    local Summary shared[TEAM_MEMORY];
    const Seat seat = take_active_seat(scratch, &job, segments);
    const Line line = LINE_OF(&seat);
    global State *state = state_of(scratch, &seat);

    Summary summary = summarise_kept(state, scratch, &line, &job, &seat);
    if (finish_part(&summary, shared, scratch, &job, &seat))
    {
        state->summary = summary;
    }
}

kernel void streamed_fold(LINE_ARGUMENTS)
{
    local Summary shared[TEAM_MEMORY];
    const Seat seat = take_seat(&job, segments);
    Summary summary;
    if (fold_parts(&summary, shared, scratch, &job, &seat))
    {
        state_of(scratch, &seat)->summary = summary;
    }
}

/* step_argument is the digit's shift. */
kernel void streamed_count(LINE_ARGUMENTS)
{
    local uint counters[MAX_TEAMS * TEAM_COUNTERS];
    const Seat seat = take_active_seat(scratch, &job, segments);
    const Line line = LINE_OF(&seat);
    global State *state = state_of(scratch, &seat);
    const Bounds kept = kept_of(state);
    const KeyPair found = state->search.keys;
    const KeyPair middle = state->middle;
    const bool seeks_distances = state->seeks_distances != 0;

    local uint *mine = clear_counters(counters, &job, &seat);
    FOR_EACH_CHUNK(first, &job, &seat)
    {
        Chunk chunk;
        load_kept(&chunk, kept, &line, &job, first, seat.end, 0);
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
    team_barrier();
    NO_UNROLL for (uint i = seat.member; i < TEAM_COUNTERS; i += team_size(&job))
    {
        if (mine[i] != 0)
        {
            atomic_add(&state->counters[i], mine[i]);
        }
    }
}

/* As LineStep on the host. */
enum
{
    START,
    SEEK_QUANTILE, // whose number is step_argument
    SEEK_MIDDLE,
    SEEK_DISTANCES,
    CHOOSE_DIGIT, // at the shift in step_argument
    STORE_QUANTILE,
    REJECT,
    END_CLIPPING,
    STORE_RESULTS
};

INLINE void clear_state_counters(global State *state)
{
    UNROLL for (uint i = 0; i < TEAM_COUNTERS; ++i)
    {
        state->counters[i] = 0;
    }
}

/* The middle values, wherever the latest search has left them. */
INLINE KeyPair middle_of(global const State *state)
{
    const KeyPair middle = state->middle;
    const KeyPair found = state->search.keys;
    const KeyPair either = {state->seeks_distances != 0 ? middle.lower : found.lower,
                            state->seeks_distances != 0 ? middle.upper : found.upper};
    return either;
}

#ifdef CLIPPING

INLINE void take_step(global State *state, global uchar *scratch, global const uchar *table, const Outputs *outputs,
                      const LineJob *job, const Seat *seat)
{
    Clip clip = state->clip;
    const Moments moments = state->summary.moments;
    if (job->step == END_CLIPPING)
    {
        apply_final_rule(&clip, job);
        state->is_active = 1;
    }
    else if (job->step == STORE_RESULTS)
    {
        store_clipping(outputs, &clip, describe(&moments, job), middle_of(state), job, seat);
    }
    else if (state->is_active != 0)
    {
        reject_outliers(&clip, estimate_of(&moments, middle_of(state), state->search.keys), moments.count, job);
        atomic_or((global uint *)scratch, 1);
    }
    state->clip = clip;
}

#else

INLINE void take_step(global State *state, global uchar *scratch, global const uchar *table, const Outputs *outputs,
                      const LineJob *job, const Seat *seat)
{
    const uint count = state->summary.moments.count;
#ifdef COUNT_NANS
    const bool exists = count != 0 && state->summary.nans == 0;
#else
    const bool exists = count != 0;
#endif
    if (job->step == STORE_RESULTS)
    {
        store_middle(outputs, middle_of(state), state->search.keys, count, exists, job, seat);
        return;
    }
    const Ranks ranks = ranks_of_quantile(table, job->step_argument, count, job);
    if (job->step == SEEK_QUANTILE)
    {
        state->search = start_search(ranks);
    }
    else
    {
        store_quantile(outputs, job->step_argument, state->search.keys, ranks, exists, job, seat);
    }
}

#endif

/* What happens to each line between passes. A work-item takes a line. */
kernel void streamed_step(LINE_ARGUMENTS)
{
    const Seat seat = take_seat(&job, segments);
    global State *state = state_of(scratch, &seat);
    if (!seat.has_line)
    {
        return;
    }

    if (job.step == START)
    {
        const KeyPair none = {0, 0};
#ifdef CLIPPING
        state->clip = start_clipping();
        if (seat.slot == 0)
        {
            *(global uint *)scratch = 0;
        }
#endif
        state->search = start_search(middle_ranks(0));
        state->middle = none;
        state->is_active = 1;
        state->seeks_distances = 0;
        clear_state_counters(state);
        return;
    }

    const uint count = state->summary.moments.count;
#ifdef CLIPPING
    // The first step after an iteration's count, which step_argument marks, lets a line rest that has lost no value.
    if (job.step != CHOOSE_DIGIT && job.step_argument != 0)
    {
        const Clip clip = state->clip;
        state->is_active = state->is_active != 0 && !has_ended(&clip, count, &job) ? 1 : 0;
    }
#endif
    if (job.step == SEEK_MIDDLE || job.step == SEEK_DISTANCES)
    {
        state->middle = state->search.keys;
        state->seeks_distances = job.step == SEEK_DISTANCES ? 1 : 0;
        state->search = start_search(middle_ranks(count));
    }
    else if (job.step == CHOOSE_DIGIT)
    {
        Search search = state->search;
        CHOOSE_DIGITS(search, state->counters, job.step_argument)
        state->search = search;
        clear_state_counters(state);
    }
    else
    {
        GET_OUTPUTS(outputs);
        take_step(state, scratch, table, &outputs, &job, &seat);
#ifdef CLIPPING
        store_kept(kept_ranges, state->clip.kept, &seat);
#endif
    }
}

#ifdef MARK_REJECTED
kernel void streamed_mark(LINE_ARGUMENTS)
{
    const Seat seat = take_seat(&job, segments);
    const Line line = LINE_OF(&seat);
    mark_rejected(full_output, state_of(scratch, &seat)->clip.kept, &line, &job, &seat);
}
#endif

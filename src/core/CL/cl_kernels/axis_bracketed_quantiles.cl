/* Quantiles, median and MAD of long lines that a group takes whole, mostly in one read.
 *
 * A sample suggests a bracket of keys around each quantile. A pass counts the keys below the brackets and lists those
 * inside, and the search ends among those. A line whose bracket has missed, or a work-item whose list was too short,
 * reads its values again for each digit. So the sample bears only on speed.
 *
 * -DBRACKETS  that one pass serves
 *
 * The other options are those of axis_quantiles.cl.
 */
#include "axis/lists.h"
#include "axis/quantile_outputs.h"
#include "axis/radix.h"

/* What the keys stand for: values, or their distances from the middle ones. */
typedef struct
{
    bool of_distances;
    KeyPair middle;
} Ranking;

INLINE sort_key_t ranked_key(value_t value, const Ranking *ranking)
{
#ifdef NEED_MAD
    if (ranking->of_distances)
    {
        return distance_key(value, value_of_key(ranking->middle.lower), value_of_key(ranking->middle.upper));
    }
#endif
    return key_of(value);
}

/* Where a work-item finds the values that a search needs. */
typedef struct
{
    List list;
    uint end;
    bool is_line; // and not the list
} Source;

#define FOR_LISTED(at, end, list) _Pragma("unroll 4") for (uint at = 0; at < (end); at += (list).step)

/* Every work-item calls this. */
INLINE KeyPair finish_search(Search search, const Source *source, const Ranking *ranking, const Line *line,
                             local uint *counters, const LineJob *job, const Item *item)
{
    do
    {
        local uint *mine = clear_counters(counters, job, item);
        const Digit digit = next_digit(&search, job);
        const uint listed = search.bits != 0 && !source->is_line ? source->end : 0;
        FOR_LISTED(at, listed, source->list)
        {
            count_key(mine, &digit, ranked_key(value_of(number_of(source->list.first[at])), ranking), true);
        }
        const uint end = search.bits != 0 && source->is_line ? item->end : 0;
        NO_UNROLL for (uint first = item->first; first < end; first += CHUNK * lanes_of(job))
        {
            Chunk chunk;
            load_chunk(&chunk, line, job, first, end, 0);
            FOR_CHUNK(i)
            {
                count_key(mine, &digit, ranked_key(chunk.values[i], ranking), chunk.selected[i]);
            }
        }
        choose_digits(&search, mine, job, item);
    } while (any_in_group(search.bits != 0, FLAG_AMONG(counters)));
    return search.keys;
}

/* Lists one value from anywhere in each of the line's equal stretches, and returns how many are selected. */
INLINE uint list_samples(Source *source, const Line *line, const LineJob *job, const Item *item)
{
    const uint stretch = item->length / (job->parameters.quantiles.lane_samples * lanes_of(job));
    uint count = 0;
    source->end = 0;
    source->is_line = false;
    NO_UNROLL for (uint turn = 0; turn < job->parameters.quantiles.lane_samples; turn += SAMPLES_AT_ONCE)
    {
        Chunk samples[SAMPLES_AT_ONCE];
        FOR_UNROLLED(i, SAMPLES_AT_ONCE)
        {
            const uint number = (turn + (uint)i) * lanes_of(job) + item->lane;
            const uint mixed = (number + item->line) * 0x9e3779b1u;
            const uint position = number * stretch + mul_hi((mixed ^ mixed >> 15) * 0x85ebca6bu, stretch);
            load_spaced(&samples[i], 1, line, job, position, 1, item->end, 0);
        }
        FOR_UNROLLED(i, SAMPLES_AT_ONCE)
        {
            list_if(samples[i].selected[0], samples[i].values[0], &source->end, source->list);
            count += samples[i].selected[0] ? 1 : 0;
        }
    }
    return count;
}

/* The keys from lower to upper, and how many a work-item has inside and below. */
typedef struct
{
    KeyPair keys;
    ticks_t inside;
    ticks_t below;
} Bracket;

/* Takes the first bracket away, and puts another last. A variable index would put them all in memory. */
INLINE Bracket shift_brackets(Bracket *brackets, Bracket last)
{
    const Bracket first = brackets[0];
    FOR_UNROLLED(i, BRACKETS - 1)
    {
        brackets[i] = brackets[i + 1];
    }
    brackets[BRACKETS - 1] = last;
    return first;
}

/* Around the place of a quantile among so many listed samples. Every work-item calls this. */
INLINE Bracket guess_bracket(uint place, uint samples, const Source *source, const Ranking *ranking, const Line *line,
                             local uint *counters, const LineJob *job, const Item *item)
{
    const float variance = (float)place * (float)(samples - place) / (float)max(samples, 1u);
    const uint reach = (uint)(job->parameters.quantiles.margin * sqrt(variance)) + BRACKET_SPARE_SAMPLES;
    Bracket bracket = {{0, HIGHEST_KEY}, 0, 0};
    FOR_ROLLED(is_upper, 2)
    {
        Ranks ranks = middle_ranks(0);
        ranks.lower = is_upper ? place + reach : place - reach;
        ranks.upper = ranks.lower;
        const bool is_sampled = ranks.lower < samples;
        Search search = start_search(ranks);
        search.bits = is_sampled ? search.bits : 0;
        const sort_key_t key = finish_search(search, source, ranking, line, counters, job, item).lower;
        bracket.keys.lower = is_sampled && !is_upper ? key : bracket.keys.lower;
        bracket.keys.upper = is_sampled && is_upper ? key : bracket.keys.upper;
    }
    return bracket;
}

INLINE void collect_chunk(const Chunk *chunk, Counts *all, Bracket *brackets, Source *source, const Ranking *ranking)
{
    FOR_CHUNK(i)
    {
        const bool is_selected = chunk->selected[i];
        const sort_key_t key = ranked_key(chunk->values[i], ranking);
        bool is_listed = false;
        FOR_UNROLLED(b, BRACKETS)
        {
            const KeyPair keys = brackets[b].keys;
            const bool is_inside = is_selected & (key - keys.lower <= keys.upper - keys.lower);
            tick_if(&brackets[b].inside, is_inside);
            tick_if(&brackets[b].below, is_selected & (key < keys.lower));
            // However many values tie there, a bracket of one key needs no list.
            is_listed |= is_inside & (keys.lower != keys.upper);
        }
        all->count += is_selected ? 1 : 0;
#ifdef IS_FLOAT
        all->others = (is_selected & (isnan(chunk->values[i]) != 0)) ? 1 : all->others;
#endif
#ifdef GPU_SHAPE
        list_if(is_listed, chunk->values[i], &source->end, source->list);
#else
        // A branch would be mispredicted.
        source->list.first[source->end] = element_of(chunk->values[i]);
        source->end = min(source->end + (is_listed ? source->list.step : 0), source->list.room);
#endif
    }
}

/* The pass over a work-item's values. It returns how many are selected, and whether any is a NaN. */
INLINE Counts collect(Bracket *brackets, Source *source, const Ranking *ranking, const Line *line, const LineJob *job,
                      const Item *item)
{
    Counts all = {0, 0};
    Chunk chunk;
    source->end = 0;
    uint first = item->first;
    NO_UNROLL for (; has_whole_chunk(first, job, item); first += CHUNK * lanes_of(job))
    {
        load_chunk(&chunk, line, job, first, item->end, CHUNK);
        collect_chunk(&chunk, &all, brackets, source, ranking);
    }
    load_chunk(&chunk, line, job, first, item->end, 0);
    collect_chunk(&chunk, &all, brackets, source, ranking);
    return all;
}

/* Of the turns, the median's comes after the quantiles'. */
INLINE Ranks ranks_in_turn(uint turn, uint count, global const uchar *table, const LineJob *job)
{
    Ranks ranks = middle_ranks(count);
    if (turn < job->parameters.quantiles.count)
    {
        ranks = ranks_of_quantile(table, turn, count, job);
    }
    return ranks;
}

kernel void bracketed_quantiles(LINE_ARGUMENTS)
{
    local Counts shared[REDUCTION_SLOTS];
    local uint counters[GROUP_COUNTERS];
    const Item item = this_item(&job, segments);
    const Line line = LINE_OF(&item);
    GET_OUTPUTS(outputs);

    const uint quantiles = job.parameters.quantiles.count;
    const uint turns = quantiles + (is_wanted(&job, QUANTILES_MEDIAN) || is_wanted(&job, QUANTILES_MAD) ? 1 : 0);
    Source source = {list_of(scratch, &job), 0, false};
    Ranking ranking = {false, {0, 0}};
    KeyPair distances = {0, 0};
    Counts all;
    uint first_turn = 0;
    do
    {
#ifdef NEED_MAD
        ranking.of_distances = first_turn >= turns;
#endif
        Counts samples = {list_samples(&source, &line, &job, &item), 0};
        reduce_counts(&samples, shared, &job, &item);
        Bracket brackets[BRACKETS] = {{{0, 0}, 0, 0}};
        FOR_ROLLED(b, BRACKETS)
        {
            // A bracket without a turn gets no samples, and stays one key.
            const bool has_turn = first_turn + b < turns || (b == 0 && ranking.of_distances);
            const uint place = ranks_in_turn(first_turn + b, samples.count, table, &job).lower;
            Bracket bracket =
                guess_bracket(place, has_turn ? samples.count : 0, &source, &ranking, &line, counters, &job, &item);
            bracket.keys.upper = has_turn ? bracket.keys.upper : bracket.keys.lower;
            shift_brackets(brackets, bracket);
        }

        all = collect(brackets, &source, &ranking, &line, &job, &item);
        reduce_counts(&all, shared, &job, &item);
        const bool exists = all.count != 0 && all.others == 0;

        FOR_ROLLED(b, BRACKETS)
        {
            const uint turn = first_turn + b;
            const bool has_turn = turn < turns || (b == 0 && ranking.of_distances);
            const Bracket bracket = shift_brackets(brackets, brackets[0]);
            Counts counts = {(uint)bracket.inside, (uint)bracket.below};
            reduce_counts(&counts, shared, &job, &item);
            const Ranks ranks = ranks_in_turn(turn, all.count, table, &job);
            Ranks inside = ranks;
            inside.lower -= counts.others;
            inside.upper -= counts.others;
            const bool has_hit = inside.lower < counts.count && inside.upper < counts.count;
            Search search = start_search(ranks);
            if (has_hit)
            {
                search = search_within(bracket.keys, inside);
            }
            search.bits = exists && has_turn ? search.bits : 0;
            source.is_line = !has_hit || source.end == source.list.room;
            const KeyPair found = finish_search(search, &source, &ranking, &line, counters, &job, &item);
            if (turn < quantiles && is_first_lane(&item))
            {
                store_quantile(&outputs, turn, found, ranks, exists, &job, &item);
            }
            if (has_turn && ranking.of_distances)
            {
                distances = found;
            }
            else if (has_turn)
            {
                ranking.middle = found;
            }
            // Without this, PoCL takes the first work-item's branches above for the whole group.
            lane_barrier();
        }
        first_turn += BRACKETS;
#ifdef NEED_MAD
    } while (!ranking.of_distances);
#else
    } while (first_turn < turns);
#endif
    if (is_first_lane(&item))
    {
        store_middle(&outputs, ranking.middle, distances, all.count, all.count != 0 && all.others == 0, &job, &item);
    }
}

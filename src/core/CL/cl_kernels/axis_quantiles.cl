/* Quantiles, median and MAD of lines that fit a team's registers.
 *
 * -DNEED_MAD  the MAD is wanted
 *
 * axis/resident.h and the headers before it have the other options.
 */
#include "axis/quantile_outputs.h"
#include "axis/resident.h"

kernel void resident_quantiles(LINE_ARGUMENTS)
{
    local Census shared[TEAM_MEMORY];
    local uint counters[RESIDENT_COUNTERS];
    const Seat seat = take_seat(&job, segments);
    const Line line = LINE_OF(&seat);
    GET_OUTPUTS(outputs);

    Keys keys;
    Census census = {0, 0};
    ulong selected = 0; // a bit for each value that a team's member holds
    FOR_HELD_CHUNKS(start)
    {
        Chunk chunk;
        load_held_chunk(&chunk, start, &line, &job, &seat);
        FOR_CHUNK(i)
        {
            keys.at[start + i] = chunk.selected[i] ? key_of(chunk.values[i]) : HIGHEST_KEY;
            census.count += chunk.selected[i] ? 1 : 0;
            selected |= (ulong)(chunk.selected[i] ? 1 : 0) << (start + i) % 64;
#ifdef IS_FLOAT
            census.others = chunk.selected[i] && isnan(chunk.values[i]) ? 1 : census.others;
#endif
        }
    }
    merge_team_censuses(&census, shared, &job, &seat);
    arrange(&keys);
    const bool exists = census.count != 0 && census.others == 0;

    // The last turn is the median's, so that the search is compiled once.
    const uint quantiles = is_wanted(&job, QUANTILES_OUTPUT) ? job.parameters[0] : 0;
    const uint turns = quantiles + (is_wanted(&job, MEDIAN_OUTPUT) || is_wanted(&job, MAD_OUTPUT) ? 1 : 0);
    KeyPair found = {0, 0};
    NO_UNROLL for (uint turn = 0; turn < turns; ++turn)
    {
        Ranks ranks = middle_ranks(census.count);
        if (turn < quantiles)
        {
            ranks = ranks_of_quantile(table, turn, census.count, &job);
        }
        found = keys_at(&keys, ranks, counters, &job, &seat);
        if (turn < quantiles && leads_team(&seat))
        {
            store_quantile(&outputs, turn, found, ranks, exists, &job, &seat);
        }
    }

    KeyPair distances = {0, 0};
#ifdef NEED_MAD
    FOR_HELD(i)
    {
        // A true value may have the highest key too, so the key cannot tell which were left out.
#ifdef SOLO
        const bool is_value = i < census.count;
#else
        const bool is_value = (selected >> i & 1) != 0;
#endif
        const sort_key_t distance =
            distance_key(value_of_key(keys.at[i]), value_of_key(found.lower), value_of_key(found.upper));
        keys.at[i] = is_value ? distance : HIGHEST_KEY;
    }
    arrange_distances(&keys);
    distances = keys_at(&keys, middle_ranks(census.count), counters, &job, &seat);
#endif
    if (leads_team(&seat))
    {
        store_middle(&outputs, found, distances, census.count, exists, &job, &seat);
    }
}

/* Quantiles, median and MAD of lines that fit their lanes' registers.
 *
 * -DNEED_MAD  the MAD is wanted
 *
 * axis/resident.h and the headers before it have the other options.
 */
#include "axis/quantile_outputs.h"
#include "axis/resident.h"

kernel void resident_quantiles(LINE_ARGUMENTS)
{
    local Counts shared[REDUCTION_SLOTS];
    local uint counters[RESIDENT_COUNTERS];
    const Item item = this_item(&job, segments);
    const Line line = LINE_OF(&item);
    GET_OUTPUTS(outputs);

    Keys keys;
    Counts counts = {0, 0};
    ulong selected = 0; // a bit for each value that the lane holds
    FOR_HELD_CHUNKS(index)
    {
        const uint start = index * CHUNK;
        Chunk chunk;
        load_held_chunk(&chunk, start, &line, &job, &item);
        FOR_CHUNK(i)
        {
            keys.at[start + i] = chunk.selected[i] ? key_of(chunk.values[i]) : HIGHEST_KEY;
            counts.count += chunk.selected[i] ? 1 : 0;
            selected |= (ulong)(chunk.selected[i] ? 1 : 0) << (start + i) % 64;
#ifdef IS_FLOAT
            counts.others = chunk.selected[i] && isnan(chunk.values[i]) ? 1 : counts.others;
#endif
        }
    }
    reduce_counts(&counts, shared, &job, &item);
    arrange(&keys);
    const bool exists = counts.count != 0 && counts.others == 0;

    // The last turn is the median's, so that the search is compiled once.
    const uint quantiles = job.parameters.quantiles.count;
    const uint turns = quantiles + (is_wanted(&job, QUANTILES_MEDIAN) || is_wanted(&job, QUANTILES_MAD) ? 1 : 0);
    KeyPair found = {0, 0};
    NO_UNROLL for (uint turn = 0; turn < turns; ++turn)
    {
        Ranks ranks = middle_ranks(counts.count);
        if (turn < quantiles)
        {
            ranks = ranks_of_quantile(table, turn, counts.count, &job);
        }
        found = keys_at(&keys, ranks, counters, &job, &item);
        if (turn < quantiles && is_first_lane(&item))
        {
            store_quantile(&outputs, turn, found, ranks, exists, &job, &item);
        }
    }

    KeyPair distances = {0, 0};
#ifdef NEED_MAD
    FOR_HELD(i)
    {
        // A true value may have the highest key too, so the key cannot tell which were left out.
#ifdef SINGLE_LANE
        const bool is_value = i < counts.count;
#else
        const bool is_value = (selected >> i & 1) != 0;
#endif
        const sort_key_t distance =
            distance_key(value_of_key(keys.at[i]), value_of_key(found.lower), value_of_key(found.upper));
        keys.at[i] = is_value ? distance : HIGHEST_KEY;
    }
    arrange_distances(&keys);
    distances = keys_at(&keys, middle_ranks(counts.count), counters, &job, &item);
#endif
    if (is_first_lane(&item))
    {
        store_middle(&outputs, found, distances, counts.count, exists, &job, &item);
    }
}

/* The guesses of a shortlist, from a sample. See shared/shortlist.h.
 *
 * It takes the options of order/counters.h, and those of statistics/record.h for the core's sums.
 */
#include "order/counters.h"
#include "order/forecast.h"
#include "order/listed.h"
#include "statistics/record.h"

#ifdef IS_FLOAT
#include "common/float_difference.h"
#endif

// It sorts after every splitter. The last one is always this.
#define NO_SPLITTER ((order_t)(sizeof(order_t) == 8 ? LONG_MAX : ((order_t)-1 < 0 ? INT_MAX : UINT_MAX)))

INLINE uint scramble(uint x)
{
    x = (x ^ x >> 16) * 0x9e3779b1u;
    x = (x ^ x >> 15) * 0x85ebca6bu;
    return x ^ x >> 13;
}

/* The value at a place that the index picks, as if at random. A NaN counts as not selected. */
INLINE Sample draw(uint index, Partition *partition, const Job *job, const ShortlistPlan *plan)
{
    const uint image = mul_hi(scramble(3 * index + 1), plan->images);
    set_plane(&partition->input, partition->input.buffer, &job->input, image % (uint)job->depth,
              image / (uint)job->depth);
    set_plane(&partition->mask, partition->mask.buffer, &job->mask, image % (uint)job->depth, image / (uint)job->depth);
    Sample sample = sample_at(partition, mul_hi(scramble(3 * index + 2), plan->width),
                              mul_hi(scramble(3 * index + 3), plan->height), 0);
#ifdef IS_FLOAT
    sample.selected &= !is_nan(sample.a);
#endif
    return sample;
}

/* Every work-item calls this. It is a bitonic sort, between barriers. */
INLINE void sort_splitters(local order_t *splitters)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    NO_UNROLL for (uint run = 2, gap = 1; run <= SPLITTERS; run *= gap == 1 ? 2 : 1, gap = gap == 1 ? run / 2 : gap / 2)
    {
        FOR_SHARE_OF_GROUP(pair, SPLITTERS / 2)
        {
            const uint first = 2 * pair - (pair & (gap - 1));
            const uint second = first ^ (2 * gap == run ? run - 1 : gap);
            const order_t a = splitters[first];
            const order_t b = splitters[second];
            splitters[first] = min(a, b);
            splitters[second] = max(a, b);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

INLINE uint cell_of(order_t order, local const order_t *splitters)
{
    uint below = 0;
    UNROLL for (uint step = SPLITTERS / 2; step != 0; step /= 2)
    {
        below += splitters[below + step - 1] < order ? step : 0;
    }
    return 2 * below + (splitters[below] == order && order != NO_SPLITTER ? 1 : 0);
}

/* Each group sorts the same first few values of the sample, and counts its share of the rest between those. */
kernel void shortlist_sample(global const uchar *restrict input, global const uchar *restrict second,
                             global const uchar *restrict mask, const Job job, const ShortlistPlan plan,
                             global Shortlist *list)
{
    local order_t splitters[SPLITTERS];
    local uint memory[SAMPLE_CELLS];

    Partition partition = partition_of_group(input, second, mask, &job);
    FOR_SHARE_OF_GROUP(i, SPLITTERS)
    {
        const Sample sample = draw(i, &partition, &job, &plan);
        splitters[i] = sample.selected && i != 0 ? order_of(sample.a) : NO_SPLITTER;
    }
    sort_splitters(splitters);
    FOR_SHARE_OF_GROUP(i, get_group_id(0) == 0 ? SPLITTERS : 0)
    {
        list->splitters[i] = splitters[i];
    }

    Counters counters;
    clear_counters(&counters, memory, SAMPLE_CELLS, 1);
    // Several loads are in flight at once.
    NO_UNROLL for (uint first = 4 * get_global_id(0); first < plan.samples; first += 4 * get_global_size(0))
    {
        order_t orders[4];
        uint selected = 0;
        FOR_UNROLLED(i, 4)
        {
            const Sample sample = draw(SPLITTERS + first + i, &partition, &job, &plan);
            orders[i] = order_of(sample.a);
            selected |= (uint)sample.selected << i;
        }
        FOR_UNROLLED(i, 4)
        {
            count_if(&counters, cell_of(orders[i], splitters), (selected >> i & 1) != 0);
        }
    }
    publish_counters(&counters, SAMPLE_CELLS, list->sample_counts);
}

/* The distance between two orders as the bits of a double, roughly. */
INLINE long distance_bits(order_t a, order_t b)
{
#ifdef IS_FLOAT
    return rounded_difference(number_of_order(a), number_of_order(b));
#else
    const float distance = (uint)max(a, b) - (uint)min(a, b);
    return a != b ? ((long)as_uint(distance) << 29) + (896L << 52) : 0;
#endif
}

/* A splitter's value, from the middle one's and in units of about the spread of most. It is within 2^40. */
INLINE float offset_of_splitter(global const long *splitters, uint count, uint index)
{
    const order_t middle = splitters[count / 2];
    const long of_most = distance_bits(splitters[count / 4], splitters[count - 1 - count / 4]);
    const long unit = of_most != 0 ? of_most : distance_bits(splitters[0], splitters[count - 1]);
    const long bits = distance_bits(splitters[index], middle);
    const float size = as_float((int)clamp((bits >> 29) - (unit >> 52 << 23), -(40L << 23), 40L << 23) + (127 << 23));
    return bits == 0 ? 0 : (splitters[index] < middle ? -size : size);
}

/* Every work-item calls this, to take the sample's counts and leave them zero. It ends with a barrier. */
INLINE void load_distribution(local Distribution *sample, global Shortlist *list)
{
    uint count = 0;
    NO_UNROLL for (uint step = SPLITTERS / 2; step != 0; step /= 2)
    {
        count += list->splitters[count + step - 1] != NO_SPLITTER ? step : 0;
    }
    FOR_SHARE_OF_GROUP(i, SPLITTERS)
    {
        sample->offsets[i] = count != 0 ? offset_of_splitter(list->splitters, count, min(i, count - 1)) : 0;
        sample->before[2 * i] = list->sample_counts[2 * i];
        sample->before[2 * i + 1] = list->sample_counts[2 * i + 1];
        list->sample_counts[2 * i] = list->sample_counts[2 * i + 1] = 0;
    }
    FOR_SHARE_OF_GROUP(i, 1)
    {
        sample->splitters = count;
    }
    sum_distribution(sample);
}

/* The order of the splitter at or below a cell, for a side of -1, or at or above it. */
INLINE long order_beside(uint cell, int side, local const Distribution *sample, global const Shortlist *list,
                         const ShortlistPlan *plan)
{
    const uint splitter = side < 0 ? (cell + 1) / 2 - 1 : cell / 2;
    return splitter < sample->splitters ? list->splitters[splitter] : (cell == 0 ? plan->lowest : plan->highest);
}

/* Puts the brackets in order and inside the core, and cuts the core into zones. Returns the sample's values in them. */
INLINE uint lay_out_zones(local Forecast *forecast, uint brackets, local const Distribution *sample,
                          global Shortlist *list, const ShortlistPlan *plan)
{
    long reached = list->core[0] - 1;
    uint reached_cell = forecast->core.x;
    uint inside = 0;
    NO_UNROLL for (uint bracket = 0; bracket < brackets; ++bracket)
    {
        const uint2 cells = take_lowest_bracket(forecast, brackets);
        const long lower =
            clamp(order_beside(cells.x, -1, sample, list, plan), max(reached, list->core[0]), list->core[1]);
        const long upper = clamp(order_beside(cells.y, 1, sample, list, plan), lower, list->core[1]);
        list->brackets[bracket][0] = lower;
        list->brackets[bracket][1] = upper;
        NO_UNROLL for (uint i = 0; i < ZONES_PER_BRACKET; ++i)
        {
            global Zone *zone = list->zones + bracket * ZONES_PER_BRACKET + i;
            zone->lower = reached + 1;
            zone->upper = reached = max(reached, (i < 2 ? lower : upper) - (i % 2 == 0 ? 1 : 0));
        }
        // An end at an odd cell is not listed.
        const uint first = max(cells.x + cells.x % 2, reached_cell);
        reached_cell = max(min((cells.y & ~1u) + 1, forecast->core.y), first);
        inside += count_before(sample, reached_cell) - count_before(sample, first);
    }
    list->zones[brackets * ZONES_PER_BRACKET].lower = reached + 1;
    list->zones[brackets * ZONES_PER_BRACKET].upper = list->core[1];
    list->num_zones = brackets * ZONES_PER_BRACKET + 1;
    return inside;
}

/* One work-group makes the guesses, and clears what shortlist_collect adds to. */
kernel void shortlist_guess(const ShortlistPlan plan, global Shortlist *list)
{
    local Distribution sample;
    local Forecast forecast;

    FOR_SHARE_OF_GROUP(i, RECORD_WORDS)
    {
        core_sums_of(list)[i] = 0;
    }
    FOR_SHARE_OF_GROUP(i, MAX_SUBLISTS)
    {
        list->lengths[i].tails = list->lengths[i].insides = 0;
    }
    FOR_SHARE_OF_GROUP(i, MAX_ZONES)
    {
        list->zones[i].cumulative = 0;
    }
    load_distribution(&sample, list);

    FOR_SHARE_OF_GROUP(one, 1)
    {
        make_forecast(&forecast, &sample, &plan);
        const bool has_core = forecast.core.x < forecast.core.y && sample.splitters != 0;
        const bool clips = has_core && plan.clip_rounds != 0;
        list->core[0] = clips ? list->splitters[forecast.core.x / 2] : plan.lowest;
        list->core[1] = clips ? list->splitters[forecast.core.y / 2 - 1] : plan.highest;
        const uint inside = lay_out_zones(&forecast, plan.quantile_count + 2 * plan.with_mad, &sample, list, &plan);
        const uint tails = count_before(&sample, forecast.core.x) + count_before(&sample, SAMPLE_CELLS) -
                           count_before(&sample, forecast.core.y);
        const bool fits = inside * plan.values_per_sample <= (float)plan.inside_capacity * plan.sublists &&
                          tails * plan.values_per_sample <= (float)plan.tail_capacity * plan.sublists;
        list->sublists = plan.sublists;
        list->tail_capacity = plan.tail_capacity;
        list->inside_capacity = plan.inside_capacity;
        list->last_round = has_core && fits ? UINT_MAX : 0;
        list->has_overflowed = false;
        list->has_nan = false;
        list->values_per_listed = count_before(&sample, SAMPLE_CELLS) / (inside + tails + 1);
    }
}

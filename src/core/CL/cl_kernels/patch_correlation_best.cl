/* The K best candidates of each query, in one pass. The options are those of video/correlation_task.h.
 *
 * Each batch gives its winner, its runner-up and so on, for as long as they are within the bound of the query's list.
 * Once a few batches are done, most give nothing.
 */
#include "video/best_lists.h"
#include "video/correlation_task.h"

/* Hits wait here until every work-item has one to offer, since offering takes long. */
typedef struct
{
    entry_t entries[2 * WARP];
    uint queries[2 * WARP];
    uint4 floors[WARP / 4];
    uint votes;
} Queue;

INLINE entry_t entry_of_tag(const Task *task, local const Shared *shared, uint distance, uint tag)
{
    const uint code = shared->codes[tag];
    return entry_of(distance, slot_of(code), code_of(task->slot, 0, 0) | code % code_of(1, 0, 0));
}

/* Keys below this may beat the bound. On flat video all distances tie, so the batch's place in the order counts. */
INLINE uint limit_of(const Task *task, local const Shared *shared, entry_t bound, uint rest)
{
    const uint distance = bound >> ENTRY_TIE_BITS;
    const uint beyond = distance + (entry_of_tag(task, shared, distance, 0) < bound ? 1 : 0);
    return min((ulong)(beyond - rest) * TAGS, (ulong)OUTSIDE);
}

/* False for the query itself, and for a candidate that the batch only repeats. */
INLINE bool is_offered(const Task *task, const PatchJob *job, entry_t entry)
{
    const int2 shift = displacement_of(job, (uint)entry);
    const uint2 place = convert_uint2(shift + WINDOW / 2);
    const uint run = place.y * RUNS_IN_ROW + place.x / RUN;
    return run - task->first_run < RUNS_IN_BATCH && !is_itself(job, task->slot, shift);
}

/* Offers the last of so many hits, one for each work-item, and returns how many are left. */
INLINE uint offer_queued(local const Queue *queue, uint count, const Task *task, const PatchJob *job, BestLists lists)
{
    const uint left = count - min(count, (uint)WARP);
    const uint at = left + get_local_id(0);
    if (at < count && is_offered(task, job, queue->entries[at]))
    {
        offer_entry(lists, job, queue->queries[at], queue->entries[at]);
    }
    return left;
}

/* Of column first + get_local_id(0) of a row of the tile. Places beyond the queries give the nearest. */
INLINE uint query_of(const Task *task, const PatchJob *job, uint y, const int first)
{
    return list_of(job, min(task->x + first + (uint)get_local_id(0), job->columns - 1u), min(y, task->end - 1));
}

/* Queues the hits of 32 columns of a chunk's row, and returns how many then wait. Every work-item calls this. */
INLINE uint collect(local Queue *queue, uint count, const Task *task, local Shared *shared, const PatchJob *job,
                    BestLists lists, entry_t bound, uint chunk, uint row, const int first)
{
    const uint id = get_local_id(0);
    const uint column = task->x + first + id;
    const uint query = query_of(task, job, chunk + row, first);
    uint key = winner_of(task, shared, row, first, false, 0);
    const uint rest = rest_of_distance(shared, row, first);
    const uint limit = limit_of(task, shared, bound, rest);

    bool is_found = column < job->columns && key < limit;
    int wanted = job->keep + (task->slot == job->own_slot ? 1 : 0);
    NO_UNROLL for (uint voters = vote_in_warp(is_found, &queue->votes); voters != 0;
                   voters = vote_in_warp(is_found, &queue->votes))
    {
        if (is_found)
        {
            const uint at = count + popcount(voters & (1u << id) - 1);
            queue->entries[at] = entry_of_tag(task, shared, key / TAGS + rest, key % TAGS);
            queue->queries[at] = query;
        }
        count += popcount(voters);
        const uint floor = key + 1;
        ((local uint *)queue->floors)[id] = floor;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (count >= WARP)
        {
            count = offer_queued(queue, count, task, job, lists);
        }

        const uint above = winner_of(task, shared, row, first, true, (local const uint *)queue->floors);
        --wanted;
        is_found = is_found && wanted != 0 && above < limit - floor;
        key = floor + above;
    }
    return count;
}

/* All tiles take the likeliest candidates first, so that the bounds are soon tight. */
kernel void collect_by_correlation(PatchJob job, CorrelationPlanes planes, ulong first_task,
                                   global const uint *restrict staged, global entry_t *entries, global entry_t *bounds)
{
    local Shared shared;
    local Queue queue;
    const BestLists lists = {entries, bounds};
    const ulong number = first_task + get_group_id(0);
    const uint turn = number / planes.tiles;
    Task task;
    start_task(&task, &shared, &job, &planes, staged, (job.own_slot + turn / planes.batches) % job.slots,
               (planes.batches / 2 + turn) % planes.batches, number % planes.tiles);

    // A bound is fetched while the row before it slides.
    entry_t ahead[COLUMNS / WARP];
    UNROLL for (int i = 0; i < COLUMNS / WARP; ++i)
    {
        ahead[i] = read_entry(bounds + query_of(&task, &job, task.y, i * WARP));
    }
    uint count = 0;
    NO_UNROLL for (uint chunk = task.y; chunk < task.end; chunk += CHUNK_ROWS)
    {
        const uint rows = start_chunk(&task, &shared, &job, &planes, chunk);
        NO_UNROLL for (uint row = 0; row < rows; ++row)
        {
            UNROLL for (int i = 0; i < COLUMNS / WARP; ++i)
            {
                count = collect(&queue, count, &task, &shared, &job, lists, ahead[i], chunk, row, i * WARP);
                ahead[i] = read_entry(bounds + query_of(&task, &job, chunk + row + 1, i * WARP));
            }
            slide(&task, &shared, row);
        }
    }
    offer_queued(&queue, count, &task, &job, lists);
}

/* A work-item takes a query. */
kernel void sort_best_lists(PatchJob job, global const entry_t *restrict entries, global Match *restrict lists)
{
    const size_t query = get_global_id(0);
    if (query >= job.list_stride)
    {
        return;
    }
    entries += query * job.keep;
    for (int i = 0; i < job.keep; ++i)
    {
        const entry_t entry = entries[i];
        int place = 0;
        for (int other = 0; other < job.keep; ++other)
        {
            place += entries[other] < entry || (entries[other] == entry && other < i) ? 1 : 0;
        }
        lists[query + place * job.list_stride] = match_in(entry);
    }
}

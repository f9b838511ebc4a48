/* The best candidate of each query in each frame. The options are those of video/correlation_task.h. */
#include "video/correlation_task.h"

#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

/* The lists start with all bits set. */
kernel void search_by_correlation(PatchJob job, CorrelationPlanes planes, ulong first_task,
                                  global const uint *restrict staged, global ulong *restrict lists)
{
    local Shared shared;
    const uint id = get_local_id(0);
    const ulong number = first_task + get_group_id(0);
    const uint part = number / planes.batches / planes.tiles;
    Task task;
    start_task(&task, &shared, &job, &planes, staged, slot_of_part(&job, part), number % planes.batches,
               number / planes.batches % planes.tiles);

    lists += part * job.list_stride + list_of(&job, task.x + id, task.y);
    NO_UNROLL for (uint chunk = task.y; chunk < task.end; chunk += CHUNK_ROWS)
    {
        const uint rows = start_chunk(&task, &shared, &job, &planes, chunk);
        NO_UNROLL for (uint row = 0; row < rows; ++row)
        {
            uint keys[COLUMNS / WARP];
            UNROLL for (int i = 0; i < COLUMNS / WARP; ++i)
            {
                keys[i] = winner_of(&task, &shared, row, i * WARP, false, 0);
            }
            slide(&task, &shared, row);
            UNROLL for (int i = 0; i < COLUMNS / WARP; ++i)
            {
                const ulong match =
                    upsample(keys[i] / TAGS + rest_of_distance(&shared, row, i * WARP), shared.codes[keys[i] % TAGS]);
                if (task.x + i * WARP + id < job.columns)
                {
                    atom_min(lists + i * WARP, keys[i] != OUTSIDE ? match : ULONG_MAX);
                }
            }
            lists += job.row_stride;
        }
    }
}

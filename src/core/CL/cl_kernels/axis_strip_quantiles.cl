/* Quantiles, median and MAD of a strip of lines that a CPU holds. The options are those of axis_quantiles.cl. */
#include "axis/quantile_outputs.h"
#include "axis/strip_keys.h"

kernel void strip_quantiles(LINE_ARGUMENTS)
{
    StripKeys keys;
    StripCounts counts;
    GET_OUTPUTS(outputs);
    const uint columns = columns_of(&job, segments);
    clear_strip(&keys, &counts, columns, &job);
    FOR_EACH_RUN(run, &job, segments)
    {
        const Line line = LINE_OF(&run.item);
        hold_run(&keys, &counts, columns, &run, &line, &job);
    }
    sort_columns(&keys, job.length, columns);

    NO_UNROLL for (uint index = 0; index < job.parameters.quantiles.count; ++index)
    {
        // Most lines have as many values as the one before them, and so the same ranks.
        uint count = job.length;
        Ranks ranks = ranks_of_quantile(table, index, count, &job);
        FOR_EACH_RUN(run, &job, segments)
        {
            NO_UNROLL for (uint i = 0, column = run.first; i < run.lines; ++i, ++column)
            {
                if (counts.selected[column] != count)
                {
                    count = counts.selected[column];
                    ranks = ranks_of_quantile(table, index, count, &job);
                }
                const Item item = item_in(&run, i);
                store_quantile(&outputs, index, keys_in_column(&keys, column, 0, ranks, columns, &job), ranks,
                               count != 0 && counts.nans[column] == 0, &job, &item);
            }
        }
    }

    uint lower[MAX_HELD_STRIP_LINES];
    uint upper[MAX_HELD_STRIP_LINES];
    FOR_ADJACENT(column, columns)
    {
        const KeyPair middle = keys_in_column(&keys, column, 0, middle_ranks(counts.selected[column]), columns, &job);
        lower[column] = middle.lower;
        upper[column] = middle.upper;
    }
#ifdef NEED_MAD
    NO_UNROLL for (uint position = 0; position < job.length; ++position)
    {
        uint *const row = keys.at + position * columns;
        FOR_ADJACENT(i, columns)
        {
            const uint distance = distance_key(value_of_key(row[i]), value_of_key(lower[i]), value_of_key(upper[i]));
            row[i] = position < counts.selected[i] ? distance : HIGHEST_KEY;
        }
    }
    sort_columns(&keys, job.length, columns);
#endif

    FOR_EACH_RUN(run, &job, segments)
    {
        FOR_ADJACENT(i, run.lines)
        {
            const size_t column = run.first + i;
            const uint count = counts.selected[column];
            const KeyPair middle = {lower[column], upper[column]};
            const KeyPair distances = keys_in_column(&keys, column, 0, middle_ranks(count), columns, &job);
            const Item item = item_in(&run, i);
            store_middle(&outputs, middle, distances, count, (count != 0) & (counts.nans[column] == 0), &job, &item);
        }
    }
}

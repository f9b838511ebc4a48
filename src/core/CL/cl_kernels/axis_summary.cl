/* One pass over every line, for CLAxisStatistics and the layers over it.
 *
 * -DREDUCTION    the output is that of axis/reduction_output.h, not those of axis/statistics_outputs.h
 * -DNORMALISING  there is none: each line's summary stays at the start of the scratch memory, for normalise_lines
 *
 * axis/job.h, axis/chunk.h and axis/summary.h have the other options.
 */
#include "axis/outputs.h"
#include "axis/passes.h"

#ifdef ACROSS_LINES
#include "axis/across.h"
#endif

#ifdef STRIPS
#include "axis/strip_summary.h"
#endif

#ifdef REDUCTION
#include "axis/reduction_output.h"
#elif !defined(NORMALISING)
#include "axis/statistics_outputs.h"
#endif

INLINE void finish_line(const Summary *summary, const Line *line, const Outputs *outputs, global uchar *scratch,
                        const LineJob *job, const Item *item)
{
#ifdef NORMALISING
    ((global Summary *)scratch)[item->slot] = *summary;
#else
    store_results(summary, line, outputs, job, item);
#endif
}

kernel void summarise_lines(LINE_ARGUMENTS)
{
#ifdef ALONG_STRIPS
    GET_OUTPUTS(outputs);
    NO_UNROLL for (uint index = 0; index < job.group_lines; ++index)
    {
        const Item item = item_at(index, 0, 1, &job, segments);
        const Line line = LINE_OF(&item);
        const Summary summary = summarise_along(&line, &job, &item);
        if (holds_whole_line(&summary, scratch, &job, &item))
        {
            finish_line(&summary, &line, &outputs, scratch, &job, &item);
        }
    }
#elif defined(STRIPS)
    GET_OUTPUTS(outputs);
    RunSummaries all;
    FOR_EACH_RUN(run, &job, segments)
    {
        const Line first_line = LINE_OF(&run.item);
        summarise_run(&all, &run, &first_line, &job);
        NO_UNROLL for (uint i = 0; job.parts > 1 && i < run.lines; ++i)
        {
            *summary_of_part(scratch, &job, run.item.slot + i, run.item.part) = summary_in_run(&all, i);
        }
        FOR_ADJACENT(i, job.parts == 1 ? run.lines : 0)
        {
            const Summary summary = summary_in_run(&all, i);
            const Item item = item_in(&run, i);
            Line line = first_line;
            line.input += i * ELEMENT_BYTES;
            finish_line(&summary, &line, &outputs, scratch, &job, &item);
        }
    }
#elif defined(ACROSS_LINES)
    local Tally shared[MAX_GROUP * VECTOR];
    const Item reader = this_item_with(VECTOR, &job, segments);
    const Line first_line = LINE_OF(&reader);
    tally_lines(shared, &first_line, &job, &reader);

    NO_UNROLL for (uint index = get_local_id(0); index < job.group_lines; index += get_local_size(0))
    {
        const Item item = item_at(index, 0, 1, &job, segments);
        const Line line = LINE_OF(&item);
        const Summary summary = merge_tallies(shared, &line, &job, &item);
        if (holds_whole_line(&summary, scratch, &job, &item))
        {
            GET_OUTPUTS(outputs);
            finish_line(&summary, &line, &outputs, scratch, &job, &item);
        }
    }
#else
    local Summary shared[REDUCTION_SLOTS];
    const Item item = this_item(&job, segments);
    const Line line = LINE_OF(&item);

    const Bounds unused = {0, 0};
    Summary summary = summarise_values(unused, &line, &job, &item);
    const Item writer = item_again(&item, &job, segments);
    if (finish_part(&summary, shared, scratch, &job, &writer))
    {
        GET_OUTPUTS(outputs);
        finish_line(&summary, &line, &outputs, scratch, &job, &writer);
    }
#endif
}

kernel void fold_lines(LINE_ARGUMENTS)
{
    local Summary shared[REDUCTION_SLOTS];
    const Item item = this_item(&job, segments);
    Summary summary;
    if (fold_parts(&summary, shared, scratch, &job, &item))
    {
        const Line line = LINE_OF(&item);
        GET_OUTPUTS(outputs);
        finish_line(&summary, &line, &outputs, scratch, &job, &item);
    }
}

#ifdef NORMALISING
/* Writes (x - mean) / sqrt(variance + epsilon), or x / sqrt(max(sum of squares, epsilon)), to the full output, which
 * may be the input. -DNORM picks the second formula.
 */
kernel void normalise_lines(LINE_ARGUMENTS)
{
    const Item item = this_item(&job, segments);
    const Line line = LINE_OF(&item);
    Moments moments = ((global const Summary *)scratch)[item.slot].moments;

    // Large lines stay scaled, so that no difference overflows. Small ones do not, so that epsilon does not.
    const real_t scale = power_of_two(-max(moments.exponent, 0));
    const real_t unit = power_of_two(min(moments.exponent, 0));
    const real_t floor_of_spread =
        real_of(job.parameters.root_of_epsilon) > 0
            ? fmax(real_of(job.parameters.root_of_epsilon) * scale, power_of_two(LOWEST_EXPONENT))
            : 0;
    moments.exponent = min(moments.exponent, 0);
#ifdef NORM
    const Pair centre = pair(0, 0);
    const real_t norm = square_root(scaled_sum_of_squares(&moments)) * unit;
    const real_t spread = moments.non_finite != 0 ? moments.non_finite : fmax(norm, floor_of_spread);
#else
    const Pair centre = scale_pair(moments.mean, unit);
    const real_t spread = hypot(stddev_of(&moments, 0), floor_of_spread);
#endif

    global uchar *result = full_output + start_of_line(&job, &job.full_output, &item);
    FOR_EACH_CHUNK(first, &job, &item)
    {
        Chunk chunk;
        load_chunk(&chunk, &line, &job, first, item.end, 0);
        FOR_CHUNK(i)
        {
            if (chunk.selected[i])
            {
                const real_t distance = fma(chunk.values[i], scale, -centre.high) - centre.low;
                const ulong offset = position_offset(&job, &job.full_output, position_in_chunk(&job, first, i));
                store_bits(result + offset, element_of(distance / spread), ELEMENT_BYTES);
            }
        }
    }
}
#endif

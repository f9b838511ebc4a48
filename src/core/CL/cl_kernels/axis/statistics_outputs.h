/* The outputs of CLAxisStatistics.
 *
 * -DMEAN_REMAINDER  the mean's remainder is wanted; floats need -DSQUARES for it
 */
#ifndef CLSTAT_AXIS_STATISTICS_OUTPUTS_H
#define CLSTAT_AXIS_STATISTICS_OUTPUTS_H

#include "axis/outputs.h"
#include "axis/summary.h"

INLINE void store_extreme(Extreme extreme, const Line *line, const Outputs *outputs, const uint value_output,
                          const uint index_output, const LineJob *job, const Item *item)
{
    const uint position = position_of(extreme);
    store(outputs, value_output, job, item, position != NO_POSITION ? element_at(line, job, position) : no_element(),
          ELEMENT_BYTES);
    store(outputs, index_output, job, item, position, sizeof(int));
}

INLINE void store_results(const Summary *summary, const Line *line, const Outputs *outputs, const LineJob *job,
                          const Item *item)
{
    const Moments *moments = &summary->moments;
    store(outputs, STATISTICS_COUNT, job, item, moments->count, sizeof(uint));
#ifdef REAL_VALUES
    store_real(outputs, STATISTICS_SUM, job, item, sum_of(moments));
#else
    store(outputs, STATISTICS_SUM, job, item, moments->sum, sizeof(long));
#endif
    store_real(outputs, STATISTICS_MEAN, job, item, reported_mean(moments));
#ifdef SQUARES
    store_real(outputs, STATISTICS_STDDEV, job, item, reported_stddev(moments, job->parameters.ddof));
#endif
#ifdef EXTREMA
    store_extreme(summary->minimum, line, outputs, STATISTICS_MIN, STATISTICS_MIN_INDEX, job, item);
    store_extreme(summary->maximum, line, outputs, STATISTICS_MAX, STATISTICS_MAX_INDEX, job, item);
#endif
#ifdef MEAN_REMAINDER
    store_real(outputs, STATISTICS_MEAN_REMAINDER, job, item, reported_remainder(moments));
#endif
}

#endif

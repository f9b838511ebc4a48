/* The outputs of CLAxisStatistics, in the order of AxisStatisticsOutputs. Parameter 0 is ddof.
 *
 * -DMEAN_REMAINDER  the mean's remainder is wanted; floats need -DSQUARES for it
 */
#ifndef CLSTAT_AXIS_STATISTICS_OUTPUTS_H
#define CLSTAT_AXIS_STATISTICS_OUTPUTS_H

#include "axis/outputs.h"
#include "axis/summary.h"

INLINE void store_extreme(Extreme extreme, const Line *line, const Outputs *outputs, const uint value_output,
                          const LineJob *job, const Seat *seat)
{
    const uint position = position_of(extreme);
    store(outputs, value_output, job, seat, position != NO_POSITION ? element_at(line, job, position) : no_element(),
          ELEMENT_BYTES);
    store(outputs, value_output + 2, job, seat, position, sizeof(int));
}

INLINE void store_results(const Summary *summary, const Line *line, const Outputs *outputs, const LineJob *job,
                          const Seat *seat)
{
    const Moments *moments = &summary->moments;
    store(outputs, 0, job, seat, moments->count, sizeof(uint));
#ifdef REAL_VALUES
    store_real(outputs, 1, job, seat, sum_of(moments));
#else
    store(outputs, 1, job, seat, moments->sum, sizeof(long));
#endif
    store_real(outputs, 2, job, seat, reported_mean(moments));
#ifdef SQUARES
    store_real(outputs, 3, job, seat, reported_stddev(moments, job->parameters[0]));
#endif
#ifdef EXTREMA
    store_extreme(summary->minimum, line, outputs, 4, job, seat);
    store_extreme(summary->maximum, line, outputs, 5, job, seat);
#endif
#ifdef MEAN_REMAINDER
    store_real(outputs, 8, job, seat, reported_remainder(moments));
#endif
}

#endif

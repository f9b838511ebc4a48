/* The outputs of CLQuantiles, in the order of QuantilesOutputs.
 *
 * The table holds the quantiles. Parameters 0 to 2 are their number, the method, and the bytes between their outputs.
 */
#ifndef CLSTAT_AXIS_QUANTILE_OUTPUTS_H
#define CLSTAT_AXIS_QUANTILE_OUTPUTS_H

#include "axis/outputs.h"
#include "axis/ranks.h"

enum
{
    QUANTILES_OUTPUT,
    MEDIAN_OUTPUT,
    MAD_OUTPUT,
    COUNT_OUTPUT
};

INLINE Ranks ranks_of_quantile(global const uchar *table, uint index, uint count, const LineJob *job)
{
    return ranks_of(((global const Quantile *)table)[index], count, job->parameters[1]);
}

INLINE void store_quantile(const Outputs *outputs, uint index, KeyPair keys, Ranks ranks, bool exists,
                           const LineJob *job, const Seat *seat)
{
    global uchar *address = output_address(outputs, QUANTILES_OUTPUT, job, seat) + index * job->parameters[2];
    if (job->parameters[1] == LINEAR)
    {
        store_bits(address, bits_of_result(exists ? value_between(keys, ranks) : NO_RESULT), RESULT_BYTES);
    }
    else
    {
        store_bits(address, exists ? element_of(value_of_key(keys.lower)) : no_element(), ELEMENT_BYTES);
    }
}

INLINE result_t reported_mad(KeyPair middle, KeyPair distances)
{
#ifdef WIDE_INTEGERS
    return rounded64((long)(middle.upper - middle.lower) + distances.lower + distances.upper, -1);
#else
    return mad_of(middle, distances);
#endif
}

INLINE void store_middle(const Outputs *outputs, KeyPair middle, KeyPair distances, uint count, bool exists,
                         const LineJob *job, const Seat *seat)
{
    store_real(outputs, MEDIAN_OUTPUT, job, seat, exists ? median_of(middle) : NO_RESULT);
#ifdef NEED_MAD
    store_real(outputs, MAD_OUTPUT, job, seat, exists ? reported_mad(middle, distances) : NO_RESULT);
#endif
    store(outputs, COUNT_OUTPUT, job, seat, count, sizeof(uint));
}

#endif

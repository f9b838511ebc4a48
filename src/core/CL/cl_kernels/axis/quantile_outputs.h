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
        store_bits(address, as_real_bits(exists ? value_between(keys, ranks) : NAN), sizeof(real_t));
    }
    else
    {
        store_bits(address, exists ? element_of(value_of_key(keys.lower)) : no_element(), ELEMENT_BYTES);
    }
}

INLINE void store_middle(const Outputs *outputs, KeyPair middle, KeyPair distances, uint count, bool exists,
                         const LineJob *job, const Seat *seat)
{
    store_real(outputs, MEDIAN_OUTPUT, job, seat, exists ? value_between(middle, middle_ranks(count)) : NAN);
#ifdef NEED_MAD
    store_real(outputs, MAD_OUTPUT, job, seat, exists ? mad_of(middle, distances) : NAN);
#endif
    store(outputs, COUNT_OUTPUT, job, seat, count, sizeof(uint));
}

#endif

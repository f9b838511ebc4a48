/* The outputs of CLQuantiles. The table holds the quantiles. */
#ifndef CLSTAT_AXIS_QUANTILE_OUTPUTS_H
#define CLSTAT_AXIS_QUANTILE_OUTPUTS_H

#include "axis/outputs.h"
#include "axis/ranks.h"

INLINE Ranks ranks_of_quantile(global const uchar *table, uint index, uint count, const LineJob *job)
{
    return ranks_of(((global const LineQuantile *)table)[index], count, job->parameters.quantiles.method);
}

INLINE void store_quantile(const Outputs *outputs, uint index, KeyPair keys, Ranks ranks, bool exists,
                           const LineJob *job, const Item *item)
{
    const bool is_linear = job->parameters.quantiles.method == METHOD_LINEAR;
    global uchar *address =
        output_address(outputs, QUANTILES_VALUES, job, item, is_linear ? RESULT_BYTES : ELEMENT_BYTES) +
        index * job->parameters.quantiles.output_stride;
    if (is_linear)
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
                         const LineJob *job, const Item *item)
{
    store_real(outputs, QUANTILES_MEDIAN, job, item, exists ? median_of(middle) : NO_RESULT);
#ifdef NEED_MAD
    store_real(outputs, QUANTILES_MAD, job, item, exists ? reported_mad(middle, distances) : NO_RESULT);
#endif
    store(outputs, QUANTILES_COUNT, job, item, count, sizeof(uint));
}

#endif

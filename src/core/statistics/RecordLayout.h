#pragma once

#include "src/core/statistics/StatisticsProblem.h"

#include <cstddef>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Where each total lies in the record of 64-bit words that the kernels fill for an image.
 *
 * The format is described in cl_kernels/statistics/record.h.
 */
struct RecordLayout
{
    /** Words within one lane; none if the total is not needed. */
    struct Field
    {
        size_t at{0};
        size_t words{0};
    };

    explicit RecordLayout(const StatisticsProblem &problem);

    Field count;
    Field nonzero;
    Field non_finite; /**< The numbers of NaN, +infinity and -infinity. */
    Field sum;        /**< Left to abs_sum where values cannot be negative. */
    Field abs_sum;
    Field squares;

    int unit_exponent{0}; /**< Bit 0 of a sum weighs 2 to this power, and that of the squares its square. */

    size_t lane_words{0};
    size_t sum_words{0};     /**< Of all lanes. */
    size_t extrema_words{0}; /**< Of all lanes: they follow the sums. */

    static constexpr size_t words_per_extreme = 2;

    /** The field that holds the plain sum, whichever of the two that is. */
    const Field &plain_sum() const
    {
        return sum.words != 0 ? sum : abs_sum;
    }

    size_t record_words() const
    {
        return sum_words + extrema_words;
    }
};
} // namespace clstat_v1
} // namespace arm_compute

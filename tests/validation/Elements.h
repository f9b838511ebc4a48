#pragma once

#include "arm_compute/core/ITensorInfo.h"
#include "arm_compute/core/Selection.h"
#include "tests/validation/SimpleTensor.h"

#include <cstdint>
#include <limits>

namespace arm_compute::test
{
constexpr double inf = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/** The finite values that an input type can hold. */
struct TypeLimits
{
    double lowest;
    double highest;
    int fraction_bits; /**< Stored bits of a float's significand; 0 for integers. */
    int min_exponent;  /**< The smallest normal float is 2^min_exponent; 0 for integers. */
    int max_exponent;  /**< The largest float is just under 2^(max_exponent + 1); 0 for integers. */

    /** Every value is a multiple of 2^unit_exponent(). */
    int unit_exponent() const
    {
        return min_exponent - fraction_bits;
    }
};

TypeLimits limits_of(DataType type);

/** @p selection with the numbers that data of @p type is compared with. The range of a difference stays as it is. */
Selection as_stored(Selection selection, DataType type, bool is_of_difference = false);

/** The value that the low bits of @p bits stand for. A NaN keeps its sign and payload. */
double decode(DataType type, uint64_t bits);

/** The inverse of decode(). Throws unless @p type holds @p value exactly, so that no test rounds by accident. */
uint64_t encode(DataType type, double value);

/** Stores @p values in @p buffer in the layout of @p info, and leaves all other bytes alone. */
void write_elements(const HostTensor &values, const ITensorInfo &info, uint8_t *buffer);

/** The values that @p buffer holds in the layout of @p info. */
HostTensor read_elements(const ITensorInfo &info, const uint8_t *buffer);
} // namespace arm_compute::test

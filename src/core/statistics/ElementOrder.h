#pragma once

#include "arm_compute/core/Selection.h"
#include "arm_compute/core/Types.h"

#include <cstdint>
#include <limits>
#include <optional>

namespace arm_compute
{
inline namespace clstat_v1
{
constexpr size_t max_channels = 4;

// Kernels compare values through their order: an integer's value, or a float's magnitude bits with its sign. F16 has
// the order of the equal F32. See cl_kernels/common/element.h.

/** Whether this is one of the nine types that statistics take. */
bool is_element_type(DataType type);

bool is_signed_integer(DataType type);

constexpr ValueRange finite_values{std::numeric_limits<double>::lowest(), std::numeric_limits<double>::max()};

/** Orders from @p lower to @p upper; none if they are the other way round. */
struct OrderRange
{
    int64_t lower;
    int64_t upper;
};

/** From the least value of @p type to the greatest, which are a float's infinities. */
OrderRange all_orders(DataType type);

/** Those of an order. */
unsigned order_bits(DataType type);

/** Every order of @p type stands for a multiple of two to this power. */
int unit_exponent_of(DataType type);

/** The least order of @p type whose value is not below @p value, which is not NaN; one past the last if there is none.
 */
int64_t order_from(DataType type, double value);

/** The orders of the values of @p type that lie in @p range. */
OrderRange orders_within(DataType type, const ValueRange &range);

/** Likewise for the valid range of a Selection, whose ends are rounded first. */
OrderRange orders_selected(DataType type, const ValueRange &range);

/** The order of @p value, unless it is NaN or no value of @p type equals it. */
std::optional<int64_t> order_of_value(DataType type, double value);

/** The value that has @p order; NaN beyond a float's infinities. */
double value_of_order(DataType type, int64_t order);

/** The type whose orders rank the absolute differences of @p type. */
DataType difference_type(DataType type);
} // namespace clstat_v1
} // namespace arm_compute

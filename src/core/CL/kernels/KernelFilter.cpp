#include "src/core/CL/kernels/KernelFilter.h"

#include "arm_compute/core/Utils.h"
#include "src/core/statistics/ElementOrder.h"

#include <cmath>
#include <cstring>
#include <limits>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
void set_ignored(device::Filter &filter, DataType type, double value)
{
    const std::optional<int64_t> order = order_of_value(type, value);
    filter.first_ignored = static_cast<cl_ulong>(order.value_or(0));
    filter.ignored_patterns = order ? 1 : 0;
    if (!is_data_type_float(type))
    {
        return;
    }

    const cl_ulong sign = cl_ulong{1} << (type == DataType::F64 ? 63 : 31);
    if (std::isnan(value))
    {
        const auto infinity = order_of_value(type, std::numeric_limits<double>::infinity());
        filter.first_ignored = static_cast<cl_ulong>(infinity.value()) + 1;
        filter.ignored_patterns = sign - filter.first_ignored;
    }
    else if (order.value_or(0) < 0)
    {
        filter.first_ignored = sign | -filter.first_ignored;
    }
    if (order.value_or(0) == 0)
    {
        filter.ignored_bits = sign - 1;
    }
}
} // namespace

device::Filter filter_of(DataType type, DataType ranged_type, const Selection &selection)
{
    device::Filter filter{};
    filter.ignored_bits = ~uint64_t{0};
    filter.invert_mask = selection.invert_mask ? 1 : 0;
    if (selection.ignored_value)
    {
        set_ignored(filter, type, round_to_type(*selection.ignored_value, type));
    }
    if (selection.valid_range)
    {
        const OrderRange orders = orders_selected(ranged_type, *selection.valid_range);
        filter.lower = orders.lower;
        filter.upper = orders.upper;
    }
    return filter;
}

uint64_t bits_of_real(double value, DataType type)
{
    uint64_t wide = 0;
    std::memcpy(&wide, &value, sizeof(wide));
    const auto rounded = static_cast<float>(value);
    uint32_t narrow = 0;
    std::memcpy(&narrow, &rounded, sizeof(narrow));
    return type == DataType::F64 ? wide : narrow;
}

std::string define(const char *name, size_t value)
{
    return std::string("-D") + name + "=" + std::to_string(value);
}

void add_element_options(CLBuildOptions &options, DataType type)
{
    options.add_option(define("ELEMENT_BITS", 8 * data_size_from_type(type)));
    options.add_option_if(is_signed_integer(type), "-DIS_SIGNED");
    options.add_option_if(is_data_type_float(type), "-DIS_FLOAT");
}

void add_filter_options(CLBuildOptions &options, DataType type, const Selection &selection, bool has_mask)
{
    options.add_option_if(has_mask, "-DHAVE_MASK");
    options.add_option_if(selection.ignored_value.has_value(), "-DHAVE_IGNORED");
    options.add_option_if(selection.valid_range.has_value(), "-DHAVE_RANGE");
    options.add_option_if(is_data_type_float(type) && selection.nan_policy == NanPolicy::Omit, "-DOMIT_NON_FINITE");
}
} // namespace clstat_v1
} // namespace arm_compute

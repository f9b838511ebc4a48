#pragma once

#include "arm_compute/core/CL/CLCompileContext.h"
#include "arm_compute/core/Selection.h"
#include "arm_compute/core/Types.h"

#include <string>

namespace arm_compute
{
inline namespace clstat_v1
{
/** A Selection as kernels take it: Filter in cl_kernels/common/filter.h. */
struct KernelFilter
{
    KernelFilter() = default;
    /** The range applies to values of @p ranged_type, which differs from @p type for differences. */
    KernelFilter(DataType type, DataType ranged_type, const Selection &selection);

    cl_ulong ignored_bits{~cl_ulong{0}};
    cl_ulong first_ignored{0};
    cl_ulong ignored_patterns{0};
    cl_long lower{0};
    cl_long upper{0};
    cl_ulong invert_mask{0};
};

/** The bits of the F32 or F64 that is nearest to @p value. */
uint64_t bits_of_real(double value, DataType type);

/** The build option that gives the macro @p name a value. */
std::string define(const char *name, size_t value);

/** Adds the options of cl_kernels/common/element.h. */
void add_element_options(CLBuildOptions &options, DataType type);

/** Adds the options of cl_kernels/common/filter.h. They depend on no threshold's value. */
void add_filter_options(CLBuildOptions &options, DataType type, const Selection &selection, bool has_mask);
} // namespace clstat_v1
} // namespace arm_compute

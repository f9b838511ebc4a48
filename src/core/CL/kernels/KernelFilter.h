#pragma once

#include "arm_compute/core/CL/CLCompileContext.h"
#include "arm_compute/core/Selection.h"
#include "arm_compute/core/Types.h"
#include "src/core/CL/cl_kernels/shared/filter.h"

#include <string>

namespace arm_compute
{
inline namespace clstat_v1
{
/** The range applies to values of @p ranged_type, which differs from @p type for differences. */
device::Filter filter_of(DataType type, DataType ranged_type, const Selection &selection);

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

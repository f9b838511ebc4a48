#pragma once

#include "arm_compute/core/CL/OpenCL.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** object.getInfo<Name>(), but throws where that would return a made-up value. */
template <cl_uint Name, typename Object>
auto query(const Object &object, const char *action)
{
    cl_int error = CL_SUCCESS;
    auto value = object.template getInfo<Name>(&error);
    check_cl(error, action);
    return value;
}
} // namespace clstat_v1
} // namespace arm_compute

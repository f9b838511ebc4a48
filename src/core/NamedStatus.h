#pragma once

#include "arm_compute/core/Error.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** Puts "NAME: " before the description of an error. */
inline Status named(const char *function_name, const Status &status)
{
    return status ? status : Status(status.error_code(), function_name + (": " + status.error_description()));
}
} // namespace clstat_v1
} // namespace arm_compute

#include "src/core/CL/EmbeddedProfile.h"

#include "arm_compute/core/Error.h"
#include "src/core/CL/Query.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr const char *action = "query the OpenCL device";

bool is_embedded(const cl::Device &device)
{
    return query<CL_DEVICE_PROFILE>(device, action).find("EMBEDDED") != std::string::npos;
}

/** Null if nothing is. */
const char *what_is_lacking(const cl::Device &device)
{
    const cl_device_fp_config floats = query<CL_DEVICE_SINGLE_FP_CONFIG>(device, action);
    if (query<CL_DEVICE_EXTENSIONS>(device, action).find("cles_khr_int64") == std::string::npos)
    {
        return "64-bit integers";
    }
    if ((floats & CL_FP_ROUND_TO_NEAREST) == 0)
    {
        return "floats that round to nearest";
    }
    return (floats & CL_FP_INF_NAN) == 0 ? "infinity and NaN" : nullptr;
}
} // namespace

void require_full_arithmetic(const cl::Device &device)
{
    if (const char *lacking = is_embedded(device) ? what_is_lacking(device) : nullptr)
    {
        ARM_COMPUTE_ERROR(query<CL_DEVICE_NAME>(device, action) + " has OpenCL's embedded profile, without " + lacking +
                          ", which right results need; CLSTAT_DEVICE can name another device");
    }
}

bool may_flush_halves(const cl::Device &device)
{
    return is_embedded(device);
}
} // namespace clstat_v1
} // namespace arm_compute

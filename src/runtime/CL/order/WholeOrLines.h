#pragma once

#include "src/runtime/CL/axis/LineEngine.h"
#include "src/runtime/CL/order/EngineHolder.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** The state of a function that works on whole images, by an @p Engine, or along axes. At most one is configured. */
template <typename Engine>
struct WholeOrLines
{
    WholeOrLines(const char *function_name, CLRuntimeContext *context)
        : whole(function_name, context), lines(function_name, context)
    {
    }

    void run()
    {
        if (lines.is_configured())
        {
            lines.run();
        }
        else
        {
            whole.run();
        }
    }

    EngineHolder<Engine> &for_host_result()
    {
        ARM_COMPUTE_ERROR_ON_MSG(
            lines.is_configured(),
            std::string(lines.name()) +
                ": along axes there is no result on the host; call run(), and read the output tensors");
        return whole;
    }

    EngineHolder<Engine> whole;
    LineFunction lines;
};
} // namespace clstat_v1
} // namespace arm_compute

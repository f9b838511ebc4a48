#pragma once

#include "arm_compute/core/StatisticsResult.h"
#include "arm_compute/runtime/CL/CLAsyncResult.h"
#include "src/core/CL/kernels/statistics/StatisticsInputs.h"
#include "src/core/CL/kernels/statistics/StatisticsTuning.h"
#include "src/runtime/CL/Planned.h"

#include <cstddef>
#include <optional>

namespace arm_compute
{
inline namespace clstat_v1
{
class CLRegions;
class CLRuntimeContext;

/** What every whole-image function is made of: it owns the buffers of totals, and runs the kernels that fill them. */
class StatisticsEngine
{
public:
    /** @p function_name starts every error message. */
    StatisticsEngine(const char *function_name, CLRuntimeContext *context);
    ~StatisticsEngine();

    /** The compile context of the runtime context. */
    const CLCompileContext &default_compile_context() const;

    /** Throws what validate_statistics() returns, and then keeps the previous configuration. */
    void configure(const CLCompileContext &compile_context, const StatisticsInputs &inputs,
                   const StatisticsRequest &request, const std::optional<StatisticsTuning> &tuning = std::nullopt);

    /** Likewise for a record for each labelled region. */
    void configure(const CLCompileContext &compile_context, const StatisticsInputs &inputs, const CLRegions &regions,
                   StatisticsRequest request);

    /** Both apply to later runs, and neither compiles or waits. If they throw, nothing has changed. */
    void set_selection(const Selection &selection);
    void set_region(const ImageRegion &region);

    /** Enqueues a run. The handle is replaced by the next one. */
    const CLAsyncResult<StatisticsResult> &run();

    /** Waits for the latest run. */
    StatisticsResult result() const;

    /** Device memory held, in bytes. */
    size_t scratch_bytes() const;

private:
    struct Configuration;

    StatisticsRequest current_request() const;
    void retarget(const StatisticsRequest &request);

    const char *_name;
    CLRuntimeContext *_context;
    /** Shared with what makes the configuration again. */
    std::shared_ptr<StatisticsRequest> _request;
    Planned<Configuration> _configuration;
};

/** The handle to the same run for a function whose result is `Result(statistics, arguments...)`. */
template <typename Result, typename... Arguments>
CLAsyncResult<Result> wrap_result(const CLAsyncResult<StatisticsResult> &run, Arguments... arguments)
{
    return {run.event(), [run, arguments...] { return Result(run.result(), arguments...); },
            [run]
            {
                return run.is_ready();
            }};
}
} // namespace clstat_v1
} // namespace arm_compute

#pragma once

#include "arm_compute/core/CL/ICLKernel.h"
#include "src/core/CL/kernels/statistics/InputWalk.h"
#include "src/core/CL/kernels/statistics/LaunchPlan.h"

#include <optional>

namespace arm_compute
{
inline namespace clstat_v1
{
/** The buffers that a run of the statistics kernels works on. */
struct StatisticsBuffers
{
    cl::Buffer totals;      /**< A record for each image; zero before a run. */
    cl::Buffer next_totals; /**< As large; a run leaves it zero. */
    cl::Buffer table;       /**< LaunchPlan::table_words(), and at least one. */
};

/** Reads the inputs once and adds their statistics to the totals, or to the table for CLStatisticsFoldKernel.
 *
 * The positions of its window are the launches of its plan, since a window's coordinates cannot number the pixels of
 * the largest tensors.
 */
class CLStatisticsKernel : public ICLKernel
{
public:
    static Status validate(const char *function_name, const StatisticsInputInfos &infos,
                           const StatisticsRequest &request);

    /** @p buffers is read by each run(), and may be filled after this call. */
    void configure(const char *function_name, const CLCompileContext &compile_context, const StatisticsInputs &inputs,
                   const StatisticsRequest &request, const StatisticsTuning &tuning, const StatisticsBuffers *buffers);

    const LaunchPlan &plan() const;

    /** Throws, naming the cause, unless every tensor can be read now. */
    void check_ready() const;

    void run(const Window &window, cl::CommandQueue &queue) override;

private:
    std::optional<InputWalk> _walk;
    std::optional<LaunchPlan> _plan;
    ImageRegion _region;
    const StatisticsBuffers *_buffers{nullptr};
};
} // namespace clstat_v1
} // namespace arm_compute

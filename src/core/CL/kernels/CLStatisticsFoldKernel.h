#pragma once

#include "arm_compute/core/CL/ICLKernel.h"
#include "src/core/CL/kernels/CLStatisticsKernel.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** Merges the table that a launch of CLStatisticsKernel left into the totals: extrema always, and sums on a device
 *  without int64 atomics. Run each position of its window after the same position of that kernel's.
 */
class CLStatisticsFoldKernel : public ICLKernel
{
public:
    /** Whether an image of some size would need this kernel. With coherent memory, CLStatisticsKernel does its work. */
    static bool may_be_needed(const StatisticsProblem &problem, const CLDeviceDescription &device);

    /** @p plan and @p scratch must outlive the kernel. */
    void configure(const CLCompileContext &compile_context, const StatisticsProblem &problem, const LaunchPlan *plan,
                   const StatisticsScratch *scratch);

    void run(const Window &window, cl::CommandQueue &queue) override;

private:
    const LaunchPlan *_plan{nullptr};
    const StatisticsScratch *_scratch{nullptr};
    size_t _group_size{1};
};
} // namespace clstat_v1
} // namespace arm_compute

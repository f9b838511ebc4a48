#pragma once

#include "arm_compute/core/CL/ICLKernel.h"
#include "src/core/CL/kernels/statistics/InputWalk.h"
#include "src/core/CL/kernels/statistics/LaunchPlan.h"
#include "src/core/CL/kernels/statistics/StatisticsScratch.h"

#include <optional>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Where on the host a run posts its records; nowhere by default. See Mailbox. */
struct Post
{
    const cl::Buffer *mailbox{nullptr};
    cl_uint tag{0};
    cl_uint tags_at{0}; /**< In 32-bit words, if each record has one tag; 0 if each word has its own. */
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

    /** @p scratch is read by each run(), and may be filled after this call. */
    void configure(const char *function_name, const CLCompileContext &compile_context, const StatisticsInputs &inputs,
                   const StatisticsRequest &request, const StatisticsTuning &tuning, const StatisticsScratch *scratch);

    /** The launches for a problem with another selection or region, which must take the same kernel. */
    LaunchPlan plan_for(const StatisticsProblem &problem) const;
    void retarget(const StatisticsProblem &problem, const LaunchPlan &plan);

    const LaunchPlan &plan() const;

    /** Throws, naming the cause, unless every tensor can be read now. */
    void check_ready() const;

    /** Applies to the following calls of run(). */
    void set_post(const Post &post);

    void run(const Window &window, cl::CommandQueue &queue) override;

private:
    std::optional<InputWalk> _walk;
    std::optional<LaunchPlan> _plan;
    CLDeviceDescription _device;
    StatisticsTuning _tuning{};
    size_t _max_group_size{1};
    ImageRegion _region;
    const StatisticsScratch *_scratch{nullptr};
    Post _post;
};
} // namespace clstat_v1
} // namespace arm_compute

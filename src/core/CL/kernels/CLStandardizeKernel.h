#pragma once

#include "arm_compute/core/CL/ICLKernel.h"
#include "arm_compute/core/FeatureLayout.h"
#include "src/core/CL/cl_kernels/shared/standardize.h"
#include "src/core/CL/kernels/GroupedKernel.h"
#include "src/core/CL/kernels/order/Launch.h"
#include "src/core/CL/kernels/StandardizeProblem.h"
#include "src/core/statistics/StatisticsProblem.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** Applies each channel's mean and deviation, and can first derive them from the exact engine's records. Its window is
 * not used. */
class CLStandardizeKernel : public ICLKernel
{
public:
    static device::Factors factors_of(double mean, double deviation);
    static device::WideFactors wide_factors_of(double mean, double deviation);

    /** Whether a float cannot hold @p type, so that it takes WideFactors in place of Factors. */
    static bool is_wide(DataType type);

    /** @p factors has those of each channel: of every image if they are @p measured, and else of all alike.
     *  @p input is as StandardizeProblem::images_in() describes it.
     */
    void configure(const CLCompileContext &compile_context, const ICLTensor *input, const ICLTensor *output,
                   const StandardizeProblem &problem, const cl::Buffer &factors,
                   const std::optional<StatisticsProblem> &measured);

    /** It must be of the same size. */
    void set_crop(const ImageRegion &crop)
    {
        _problem.value().crop = crop;
    }

    /** From the measured problem's records, which start at word @p first. */
    void derive_factors(cl::CommandQueue &queue, const cl::Buffer &records, size_t first);

    void run(const Window &window, cl::CommandQueue &queue) override;

private:
    /** With the strides in the order of the input's. */
    device::Layout output_layout() const;

    std::optional<StandardizeProblem> _problem;
    const ICLTensor *_input{nullptr};
    const ICLTensor *_output{nullptr};
    cl::Buffer _factors;
    std::optional<device::MeasuredLanes> _records;
    SmallKernel _derive;
    GroupedKernel _apply;
    size_t _item_pixels{1};
};
} // namespace clstat_v1
} // namespace arm_compute

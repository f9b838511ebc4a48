#pragma once

#include "arm_compute/core/Error.h"
#include "arm_compute/core/RegionInfo.h"
#include "arm_compute/core/SigmaClipInfo.h"
#include "arm_compute/runtime/CL/CLRegions.h"
#include "arm_compute/runtime/IFunction.h"

#include <memory>

namespace arm_compute
{
inline namespace clstat_v1
{
class CLCompileContext;

/** Statistics of each labelled region, with or without sigma clipping. The results are tensors on the device.
 *
 * Inputs and masks are those of CLStatistics, of the labels' size; F64 needs fp64 on the device. The number of launches
 * depends on how widely the regions' sizes vary, and not on how many they are.
 */
class CLRegionStatistics : public IFunction
{
public:
    /** @p context must outlive the function; null means CLScheduler::get(). */
    explicit CLRegionStatistics(CLRuntimeContext *context = nullptr);
    CLRegionStatistics(CLRegionStatistics &&) noexcept;
    CLRegionStatistics &operator=(CLRegionStatistics &&) noexcept;
    ~CLRegionStatistics() override;

    /** Prepares to fill the @p outputs that are not null. @p mask may be null. */
    void configure(const ICLTensor *input, const ICLTensor *mask, const CLRegions &regions,
                   const RegionOutputs &outputs, const RegionStatisticsInfo &info = RegionStatisticsInfo());

    /** Likewise for what is left of each region after clipping it. */
    void configure(const ICLTensor *input, const ICLTensor *mask, const CLRegions &regions,
                   const RegionOutputs &outputs, const SigmaClipInfo &info);

    /** As above, building kernels in @p compile_context. */
    void configure(const CLCompileContext &compile_context, const ICLTensor *input, const ICLTensor *mask,
                   const CLRegions &regions, const RegionOutputs &outputs,
                   const RegionStatisticsInfo &info = RegionStatisticsInfo());
    void configure(const CLCompileContext &compile_context, const ICLTensor *input, const ICLTensor *mask,
                   const CLRegions &regions, const RegionOutputs &outputs, const SigmaClipInfo &info);

    /** What configure() would throw, judged from metadata alone. */
    static Status validate(const ITensorInfo *input, const ITensorInfo *mask, const CLRegions &regions,
                           const RegionOutputInfos &outputs, const RegionStatisticsInfo &info = RegionStatisticsInfo());
    static Status validate(const ITensorInfo *input, const ITensorInfo *mask, const CLRegions &regions,
                           const RegionOutputInfos &outputs, const SigmaClipInfo &info);

    /** Enqueues a run. It may wait only when clipping has no limit on its iterations, or one above 256. */
    void run() override;

private:
    struct Impl;
    std::unique_ptr<Impl> _impl;
};
} // namespace clstat_v1
} // namespace arm_compute

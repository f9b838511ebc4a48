#pragma once

#include "arm_compute/runtime/CL/CLPixelFunction.h"
#include "arm_compute/runtime/CL/functions/CLStatistics.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** The structural similarity of Wang et al., in 11x11 Gaussian windows of sigma 1.5 that lie wholly inside the images.
 *
 * The two inputs are alike, have 1 to 4 channels, and may be batches along dimension 2. The map is 10 pixels narrower
 * and lower. It is F32, but F64 for 32-bit integers and F64, which need fp64.
 */
class CLSsim : public CLPixelFunction
{
public:
    using CLPixelFunction::CLPixelFunction;

    /** @p map may be null, or without an info. @p data_range is the distance from black to white. By default it is that
     *  of an 8-bit or 16-bit integer type; any other type needs one.
     */
    void configure(const ICLTensor *first, const ICLTensor *second, ICLTensor *map,
                   std::optional<double> data_range = std::nullopt);
    void configure(const CLCompileContext &compile_context, const ICLTensor *first, const ICLTensor *second,
                   ICLTensor *map, std::optional<double> data_range = std::nullopt);
    static Status validate(const ITensorInfo *first, const ITensorInfo *second, const ITensorInfo *map,
                           std::optional<double> data_range = std::nullopt);

    void run() override;

    /** Waits for the latest run. `pooled().mean()` is the SSIM, and each image and channel has a mean of its own. */
    StatisticsResult result() const;

private:
    /** It stands in for a map that the caller does not want. */
    std::shared_ptr<ICLTensor> _own_map;
    std::unique_ptr<CLStatistics> _mean;
    bool _has_run{false};
};
} // namespace clstat_v1
} // namespace arm_compute

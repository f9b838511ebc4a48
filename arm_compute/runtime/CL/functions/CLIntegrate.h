#pragma once

#include "arm_compute/core/Error.h"
#include "arm_compute/core/IntegrationInfo.h"
#include "arm_compute/runtime/IFunction.h"

#include <cstdint>
#include <memory>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
class CLRuntimeContext;
class ICLTensor;
class ITensorInfo;

/** Regions that may overlap and weigh their pixels, on the device. Copies share it, and it serves any number of frames.
 */
class CLRegionMatrix
{
public:
    /** From compressed sparse rows: region i has the entries from `starts[i]` up to `starts[i + 1]`. Each entry is a
     *  pixel, `y * width + x`, and its finite weight. @p context must outlive the matrix; null means
     * CLScheduler::get().
     */
    CLRegionMatrix(size_t width, size_t height, const std::vector<uint32_t> &starts,
                   const std::vector<uint32_t> &pixels, const std::vector<float> &weights,
                   CLRuntimeContext *context = nullptr);

    size_t num_regions() const;

    /** @cond */
    struct Impl;
    const Impl &impl() const;
    /** @endcond */

private:
    std::shared_ptr<const Impl> _impl;
};

/** Inputs of CLIntegrate: images of the matrix's size, with one channel. All but the first are optional.
 *
 * "Real" is F32; or F64 if the input is F64 or 32-bit integers, which needs fp64 on the device.
 */
template <typename Tensor>
struct BasicIntegrationInputs
{
    const Tensor *input{nullptr};
    const Tensor *mask{nullptr}; /**< U8 */
    const Tensor *dark{nullptr}; /**< Real: it is subtracted. */
    /** Real: the product of solid angle, polarisation, flat and the like. A pixel is left out where it is 0. */
    const Tensor *normalization{nullptr};
    const Tensor *variance{nullptr}; /**< Real: for ErrorModel::Variance. */
};

using IntegrationInputs = BasicIntegrationInputs<ICLTensor>;
using IntegrationInputInfos = BasicIntegrationInputs<ITensorInfo>;

/** Weighted sums over the regions of a matrix, with optional clipping: azimuthal integration, or aperture photometry.
 *
 * The sums are rounded, as Real. The function holds three Reals for each entry of the matrix.
 */
class CLIntegrate : public IFunction
{
public:
    /** @p context must outlive the function; null means CLScheduler::get(). */
    explicit CLIntegrate(CLRuntimeContext *context = nullptr);
    CLIntegrate(CLIntegrate &&) noexcept;
    CLIntegrate &operator=(CLIntegrate &&) noexcept;
    ~CLIntegrate() override;

    void configure(const IntegrationInputs &inputs, const CLRegionMatrix &regions,
                   const IntegrationInfo &info = IntegrationInfo());

    /** What configure() would throw, judged from metadata alone. */
    static Status validate(const IntegrationInputInfos &inputs, const CLRegionMatrix &regions,
                           const IntegrationInfo &info = IntegrationInfo());

    /** Enqueues a run and returns at once. */
    void run() override;

    /** Waits for the latest run. */
    std::vector<RegionIntegral> result() const;

private:
    struct Impl;
    std::unique_ptr<Impl> _impl;
};
} // namespace clstat_v1
} // namespace arm_compute

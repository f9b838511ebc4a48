#pragma once

#include "arm_compute/core/Covariance.h"
#include "arm_compute/core/ImageResults.h"
#include "arm_compute/runtime/CL/functions/CLStatistics.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** Options of CLCovariance. */
struct CovarianceInfo
{
    /** Select where the mask is zero. */
    bool invert_mask{false};
    std::optional<ImageRegion> region{};
    /** The covariance divides by `count - ddof`. */
    unsigned int ddof{0};
};

/** The exact covariance and the correlation of two tensors, for each channel of each image.
 *
 * It takes what CLStatistics does of a difference, and reads each tensor twice.
 */
class CLCovariance : public IFunction
{
public:
    /** @p context must outlive the function; null means CLScheduler::get(). */
    explicit CLCovariance(CLRuntimeContext *context = nullptr);

    /** @p mask may be null. */
    void configure(const ICLTensor *first, const ICLTensor *second, const ICLTensor *mask,
                   const CovarianceInfo &info = {});
    /** What configure() would throw, judged from metadata alone. */
    static Status validate(const ITensorInfo *first, const ITensorInfo *second, const ITensorInfo *mask,
                           const CovarianceInfo &info = {});

    /** Enqueues a run and returns at once. */
    void run() override;
    /** Waits for the latest run. */
    ImageResults<Covariance> result() const;

private:
    CLRuntimeContext *_context;
    /** Of the first, the second and their difference. */
    std::vector<CLStatistics> _passes;
    unsigned int _ddof{0};
    bool _has_run{false};
};
} // namespace clstat_v1
} // namespace arm_compute

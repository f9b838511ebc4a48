#pragma once

#include "arm_compute/core/Error.h"
#include "arm_compute/core/StandardizeInfo.h"
#include "arm_compute/runtime/IFunction.h"

#include <memory>

namespace arm_compute
{
inline namespace clstat_v1
{
class CLCompileContext;
class CLRuntimeContext;
class ICLTensor;
class ITensorInfo;

/** `(x - mean) / deviation` for each channel of each image, as a network's input. Nothing returns to the host.
 *
 * The input is of any type that CLStatistics takes, with 1 to 4 channels, and may be a batch. F64 needs no fp64 on the
 * device. The output is F32, F16, QASYMM8 or QASYMM8_SIGNED; one that has no info becomes F32. A deviation of 0 gives
 * zeros.
 */
class CLStandardize : public IFunction
{
public:
    /** @p context must outlive the function; null means CLScheduler::get(). */
    explicit CLStandardize(CLRuntimeContext *context = nullptr);
    CLStandardize(CLStandardize &&) noexcept;
    CLStandardize &operator=(CLStandardize &&) noexcept;
    ~CLStandardize() override;

    void configure(const ICLTensor *input, ICLTensor *output, const StandardizeInfo &info = StandardizeInfo());

    /** With the statistics of the pixels that @p mask, which may be null, selects. All pixels are written. */
    void configure(const ICLTensor *input, const ICLTensor *mask, ICLTensor *output,
                   const StandardizeInfo &info = StandardizeInfo());

    /** As above, building kernels in @p compile_context. */
    void configure(const CLCompileContext &compile_context, const ICLTensor *input, const ICLTensor *mask,
                   ICLTensor *output, const StandardizeInfo &info = StandardizeInfo());

    /** What configure() would throw, judged from metadata alone. */
    static Status validate(const ITensorInfo *input, const ITensorInfo *output,
                           const StandardizeInfo &info = StandardizeInfo());
    static Status validate(const ITensorInfo *input, const ITensorInfo *mask, const ITensorInfo *output,
                           const StandardizeInfo &info = StandardizeInfo());

    /** As those of CLStatistics, for the pixels that are measured. */
    void set_selection(const Selection &selection);
    void set_region(const ImageRegion &region);
    /** Likewise, moves the crop. It keeps its size. */
    void set_crop(const ImageRegion &crop);

    /** Enqueues a run and returns at once. */
    void run() override;

private:
    struct Impl;
    std::unique_ptr<Impl> _impl;
};
} // namespace clstat_v1
} // namespace arm_compute

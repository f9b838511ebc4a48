#pragma once

#include "arm_compute/core/CombineInfo.h"
#include "arm_compute/core/Error.h"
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

/** Inputs of CLCombine. All have one channel, and all but the frames are optional.
 *
 * "Real" is F32; or F64 if the frames are F64 or 32-bit integers, which needs fp64 on the device. A pixel has no result
 * where a calibration is not finite, or the flat is not above 0.
 */
template <typename Tensor>
struct BasicCombineInputs
{
    const Tensor *frames{nullptr}; /**< Aligned exposures along dimension 2, of any type that is not quantised. */
    const Tensor *mask{nullptr};   /**< U8, of the shape of the frames or of one. */
    const Tensor *bias{nullptr};   /**< Real, of the shape of one frame. */
    const Tensor *dark{nullptr};   /**< Likewise. If there is a bias, the dark is without it. */
    const Tensor *flat{nullptr};   /**< Likewise. */
    /** Real, of the shape of the frames or of one. A value whose weight is not finite and above 0 is left out. */
    const Tensor *weights{nullptr};
    /** In place of all weights: the variances of the raw values. They also give the uncertainty. */
    const Tensor *variances{nullptr};
};

/** Outputs of CLCombine. Each is optional, and configure() fills in the info of one that has none. They describe the
 *  values that are left; of none they are NaN, and the count 0.
 */
template <typename Tensor>
struct BasicCombineOutputs
{
    Tensor *mean{nullptr};   /**< Real, and weighted. */
    Tensor *median{nullptr}; /**< Real */
    Tensor *stddev{nullptr}; /**< Real */
    /** Real: the mean's standard error, by the variances, or else the model of the noise, or else the values' scatter.
     */
    Tensor *uncertainty{nullptr};
    Tensor *lower{nullptr};      /**< Real: the last lower bound. */
    Tensor *upper{nullptr};      /**< Likewise. */
    Tensor *count{nullptr};      /**< U32 */
    Tensor *rejections{nullptr}; /**< U32: how many were rejected. */
    Tensor *rejected{nullptr};   /**< U8 of the frames' shape: 1 for each of those. */
};

using CombineInputs = BasicCombineInputs<ICLTensor>;
using CombineOutputs = BasicCombineOutputs<ICLTensor>;
using CombineInputInfos = BasicCombineInputs<ITensorInfo>;
using CombineOutputInfos = BasicCombineOutputs<const ITensorInfo>;

/** Calibrates aligned exposures as it loads them, rejects each pixel's outliers, and combines what is left.
 *
 * For a stack that is larger than the device, take the sample() of each band of rows, make one StackModel of them all,
 * and give that to set_model() before each band's run.
 */
class CLCombine : public IFunction
{
public:
    /** @p context must outlive the function; null means CLScheduler::get(). */
    explicit CLCombine(CLRuntimeContext *context = nullptr);
    CLCombine(CLCombine &&) noexcept;
    CLCombine &operator=(CLCombine &&) noexcept;
    ~CLCombine() override;

    /** With no outputs, it can only take samples. */
    void configure(const CombineInputs &inputs, const CombineOutputs &outputs, const CombineInfo &info = CombineInfo());

    /** As above, building kernels in @p compile_context. */
    void configure(const CLCompileContext &compile_context, const CombineInputs &inputs, const CombineOutputs &outputs,
                   const CombineInfo &info = CombineInfo());

    /** What configure() would throw, judged from metadata alone. */
    static Status validate(const CombineInputInfos &inputs, const CombineOutputInfos &outputs,
                           const CombineInfo &info = CombineInfo());

    /** Waits for the sample of the inputs, as a @p band of a stack or else as a whole one. */
    StackSample sample(const std::optional<StackBand> &band = std::nullopt);

    /** Later runs take this model, until the next configure(). */
    void set_model(const StackModel &model);

    /** Enqueues the work. If it needs a model and has been given none, it first waits for a sample, and fits one on the
     *  host.
     */
    void run() override;

private:
    struct Impl;
    std::unique_ptr<Impl> _impl;
};
} // namespace clstat_v1
} // namespace arm_compute

#pragma once

#include "arm_compute/core/Error.h"
#include "arm_compute/core/PatchSearchInfo.h"
#include "arm_compute/runtime/CL/CLFrameRing.h"
#include "arm_compute/runtime/IFunction.h"

#include <memory>

namespace arm_compute
{
inline namespace clstat_v1
{
class CLCompileContext;

/** Copies the patches that CLPatchSearch matched into a network's feature tensor.
 *
 * The video has the size of the one that was searched, and any type and number of channels. A patch of width G starts
 * at the match plus `floor((P - G) / 2)`, for a search with patches of width P; each pixel is clamped to the frame.
 * A missing match, or one in a frame that the video does not hold, gives the fill value.
 *
 * The output has the video's type, and `neighbours * G * G * channels` features for each query: by neighbour, then
 * row, column and channel. configure() initialises it if it is empty.
 */
class CLPatchGather : public IFunction
{
public:
    /** @p context must outlive the function; null means CLScheduler::get(). */
    explicit CLPatchGather(CLRuntimeContext *context = nullptr);
    CLPatchGather(CLPatchGather &&) noexcept;
    CLPatchGather &operator=(CLPatchGather &&) noexcept;
    ~CLPatchGather() override;

    void configure(const CLVideo &video, const ICLTensor *positions, ICLTensor *features, const PatchGatherInfo &info);

    /** As above, building kernels in @p compile_context. */
    void configure(const CLCompileContext &compile_context, const CLVideo &video, const ICLTensor *positions,
                   ICLTensor *features, const PatchGatherInfo &info);

    /** What configure() would throw, judged from metadata alone. */
    static Status validate(const ITensorInfo *video, const ITensorInfo *positions, const ITensorInfo *features,
                           const PatchGatherInfo &info);

    /** Enqueues the copy and returns at once. */
    void run() override;

private:
    struct Impl;
    std::unique_ptr<Impl> _impl;
};
} // namespace clstat_v1
} // namespace arm_compute

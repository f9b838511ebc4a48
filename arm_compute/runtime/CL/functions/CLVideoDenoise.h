#pragma once

#include "arm_compute/core/Error.h"
#include "arm_compute/core/VideoDenoiseInfo.h"
#include "arm_compute/runtime/CL/CLFrameRing.h"
#include "arm_compute/runtime/IFunction.h"

#include <memory>

namespace arm_compute
{
inline namespace clstat_v1
{
class CLCompileContext;

/** Non-local means for a video or a single image: averages each patch with its best matches, and blends the patches.
 *
 * The video is of any type that CLPatchSearch takes, and of any size. The noise is taken to be white, and as strong in
 * every channel. NaN and infinities stay where they are and reach no other pixel.
 *
 * The output has the video's type and channels. Either it has the shape of the video's tensor, and run() denoises every
 * frame; or it is one frame, which set_frame() chooses. configure() gives an empty output the first shape, or with a
 * ring the second.
 */
class CLVideoDenoise : public IFunction
{
public:
    /** @p context must outlive the function; null means CLScheduler::get(). */
    explicit CLVideoDenoise(CLRuntimeContext *context = nullptr);
    CLVideoDenoise(CLVideoDenoise &&) noexcept;
    CLVideoDenoise &operator=(CLVideoDenoise &&) noexcept;
    ~CLVideoDenoise() override;

    /** A ring must have room for `past_frames + 1 + future_frames` frames. */
    void configure(const CLVideo &video, ICLTensor *output, const VideoDenoiseInfo &info = VideoDenoiseInfo());

    /** As above, building kernels in @p compile_context. */
    void configure(const CLCompileContext &compile_context, const CLVideo &video, ICLTensor *output,
                   const VideoDenoiseInfo &info = VideoDenoiseInfo());

    /** What configure() would throw, judged from metadata alone. */
    static Status validate(const ITensorInfo *video, const ITensorInfo *output,
                           const VideoDenoiseInfo &info = VideoDenoiseInfo());

    /** Chooses the frame for later runs with an output of one frame; 0 at first. */
    void set_frame(size_t frame);

    /** Enqueues the work and returns at once. A ring's future frames are those pushed so far. */
    void run() override;

    /** Waits for the latest run, and returns the noise level, given or estimated, of its last frame. */
    double sigma() const;

private:
    struct Impl;
    std::unique_ptr<Impl> _impl;
};
} // namespace clstat_v1
} // namespace arm_compute

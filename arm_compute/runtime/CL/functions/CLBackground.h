#pragma once

#include "arm_compute/core/Background.h"
#include "arm_compute/runtime/CL/CLPixelFunction.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** An image's background and its noise, from sigma clipping in boxes, as photutils' Background2D finds them.
 *
 * The input is one image with one channel, and the mask is that of CLStatistics. F64 needs fp64 on the device.
 */
class CLBackground : public IFunction
{
public:
    /** @p context must outlive the function; null means CLScheduler::get(). */
    explicit CLBackground(CLRuntimeContext *context = nullptr);
    CLBackground(CLBackground &&) noexcept;
    CLBackground &operator=(CLBackground &&) noexcept;
    ~CLBackground() override;

    /** @p mask may be null. */
    void configure(const ICLTensor *input, const ICLTensor *mask, const BackgroundInfo &info = BackgroundInfo());

    /** What configure() would throw, judged from metadata alone. */
    static Status validate(const ITensorInfo *input, const ITensorInfo *mask,
                           const BackgroundInfo &info = BackgroundInfo());

    /** Enqueues the clipping of all boxes. */
    void run() override;

    /** Waits for the latest run. The boxes are in row-major order. */
    std::vector<BackgroundBox> boxes() const;

    /** Waits for the latest run, and fills in and filters its meshes on the host. */
    BackgroundMeshes result() const;

private:
    struct Impl;
    std::unique_ptr<Impl> _impl;
};

/** A mesh at full size: the cubic spline through the middles of its boxes, held within the range of its values. */
class CLBackgroundMap : public CLPixelFunction
{
public:
    using CLPixelFunction::CLPixelFunction;

    /** @p output is one F32 or F64 image. It gets the map's rows from @p first_row on. */
    void configure(const Mesh &mesh, ICLTensor *output, size_t first_row = 0);
    static Status validate(const Mesh &mesh, const ITensorInfo *output, size_t first_row = 0);
};
} // namespace clstat_v1
} // namespace arm_compute

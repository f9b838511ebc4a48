#pragma once

#include "arm_compute/core/CL/CLDeviceDescription.h"
#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/CLTensor.h"
#include "tools/clstat/input/FrameRange.h"
#include "tools/clstat/input/Mask.h"
#include "utils/ImageReader.h"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>

namespace clstat::cli
{
/** How many frames of @p image go to the device at a time. Throws a FileError if not even one fits. */
size_t frames_per_batch(const io::ImageReader &image, const arm_compute::CLDeviceDescription &device);

/** A batch of frames on the device. Rows are dense, so that readers decode straight into its memory. */
class DeviceFrames
{
public:
    /** Allocates @p count frames like those of @p layout. */
    DeviceFrames(arm_compute::CLRuntimeContext &context, const io::ImageLayout &layout, size_t count);

    /** Whether the constructor would make the same tensor from these. */
    bool suits(const io::ImageLayout &layout, size_t count) const;

    void load(io::ImageReader &image, const FrameRange &frames);
    void load(Mask &mask, const FrameRange &frames);

    const arm_compute::CLTensor *tensor() const;

private:
    void fill(const FrameRange &frames, const std::function<void(size_t, uint8_t *)> &read_frame);

    size_t _frame_bytes;
    arm_compute::CLTensor _tensor;
};

/** The mask for a batch of frames: none, one image for all, or one each. */
class DeviceMask
{
public:
    /** @p mask must outlive this. */
    DeviceMask(arm_compute::CLRuntimeContext &context, Mask &mask, const io::ImageLayout &layout, size_t count);

    /** Does nothing unless the mask differs between frames. */
    void load(const FrameRange &frames);

    /** Null without a mask. */
    const arm_compute::CLTensor *tensor() const;

private:
    Mask &_mask;
    std::optional<DeviceFrames> _frames;
};
} // namespace clstat::cli

#pragma once

#include <cstddef>
#include <memory>

namespace arm_compute
{
inline namespace clstat_v1
{
class CLRuntimeContext;
class ICLTensor;
class ITensorInfo;

/** The latest frames of a stream, on the device. Frames are numbered from 0 as they arrive, and uploaded once. */
class CLFrameRing
{
public:
    /** Allocates room for @p capacity frames of the size, type and channels of @p frame.
     *
     * @p context must outlive the ring; null means CLScheduler::get().
     */
    CLFrameRing(const ITensorInfo &frame, size_t capacity, CLRuntimeContext *context = nullptr);
    // Functions keep a ring's address.
    CLFrameRing(const CLFrameRing &) = delete;
    CLFrameRing &operator=(const CLFrameRing &) = delete;
    ~CLFrameRing();

    /** Enqueues a copy of a frame that is on the device, over the oldest if the ring is full. Returns its number. */
    size_t push(const ICLTensor *frame);

    /** Likewise from the host's memory, which is free again on return. @p layout gives its size, type and strides. */
    size_t push(const void *buffer, const ITensorInfo &layout);

    /** Starts a new stream at frame 0. */
    void clear();

    /** The number of the oldest frame held. */
    size_t first_frame() const;
    /** The number that the next frame will get. */
    size_t end_frame() const;

    /** The frames along dimension 2, with frame t at `t % capacity`. */
    const ICLTensor *tensor() const;

private:
    struct Impl;
    std::unique_ptr<Impl> _impl;
};

/** What the video functions read: a tensor with its frames along dimension 2, or a ring. It owns neither. */
class CLVideo
{
public:
    CLVideo(const ICLTensor *frames) : _tensor(frames)
    {
    }
    CLVideo(const CLFrameRing *ring) : _tensor(ring != nullptr ? ring->tensor() : nullptr), _ring(ring)
    {
    }

    const ICLTensor *tensor() const
    {
        return _tensor;
    }
    /** Null for a plain tensor. */
    const CLFrameRing *ring() const
    {
        return _ring;
    }

private:
    const ICLTensor *_tensor;
    const CLFrameRing *_ring{nullptr};
};
} // namespace clstat_v1
} // namespace arm_compute

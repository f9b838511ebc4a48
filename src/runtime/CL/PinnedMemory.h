#pragma once

#include "arm_compute/core/CL/CLCompileContext.h"

#include <cstddef>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Page-locked host memory: a buffer that stays mapped. Making one never waits for a function's queue. */
class PinnedMemory
{
public:
    /** Who writes to the memory. */
    enum class Writer
    {
        Reads,  /**< Read commands, which a discrete GPU serves in half the time that ordinary memory takes. */
        Kernels /**< Kernels, as they run. This needs a device with coherent memory. */
    };

    PinnedMemory(const CLCompileContext &compile_context, size_t bytes, Writer writer);
    PinnedMemory(const PinnedMemory &) = delete;
    PinnedMemory &operator=(const PinnedMemory &) = delete;
    ~PinnedMemory();

    const cl::Buffer &buffer() const
    {
        return _buffer;
    }

    void *data() const
    {
        return _data;
    }

private:
    cl::CommandQueue _queue;
    cl::Buffer _buffer;
    void *_data{nullptr};
};
} // namespace clstat_v1
} // namespace arm_compute

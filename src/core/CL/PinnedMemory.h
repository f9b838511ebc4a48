#pragma once

#include "arm_compute/core/CL/OpenCL.h"
#include "src/core/CL/Recycler.h"

#include <cstddef>
#include <memory>

namespace arm_compute
{
inline namespace clstat_v1
{
class CLCompileContext;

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

    PinnedMemory(const cl::Context &context, const cl::Device &device, size_t bytes, Writer writer);
    /** Pins the caller's @p memory for read commands, as NVIDIA's driver does when it maps a buffer over it. */
    PinnedMemory(const cl::Context &context, const cl::Device &device, size_t bytes, void *memory);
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

    /** One of its own. */
    cl::CommandQueue &queue()
    {
        return _queue;
    }

private:
    PinnedMemory(const cl::Context &context, const cl::Device &device, size_t bytes, cl::Buffer buffer,
                 cl_map_flags access);

    cl::CommandQueue _queue;
    cl::Buffer _buffer;
    void *_data{nullptr};
};

/** A context's spare pinned memory. Locking pages takes far longer than the rest of a configure(). */
class PinnedPages
{
public:
    PinnedPages(const cl::Context &context, const cl::Device &device);

    /** At least @p bytes, with any contents. Keep them until the device has stopped writing. */
    static std::shared_ptr<PinnedMemory> take(const CLCompileContext &compile_context, size_t bytes,
                                              PinnedMemory::Writer writer);

private:
    Recycler<PinnedMemory> _for_reads;
    Recycler<PinnedMemory> _for_kernels;
};
} // namespace clstat_v1
} // namespace arm_compute

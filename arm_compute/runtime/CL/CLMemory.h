#pragma once

#include "arm_compute/core/CL/ICLTensor.h"

#include <cstdint>
#include <memory>

namespace arm_compute
{
inline namespace clstat_v1
{
class CLRuntimeContext;
class ExternalMemory;

/** The buffer behind a tensor or an array, and its mapping. A mapping that is still open ends with the object. */
class CLMemory
{
public:
    /** No memory. */
    CLMemory() = default;
    /** Allocates room for @p count items of @p item_size bytes. A null @p context means CLScheduler::get(). */
    CLMemory(CLRuntimeContext *context, size_t count, size_t item_size);
    /** Shares the caller's buffer, of which the first @p size bytes are used. */
    CLMemory(cl::Buffer buffer, size_t size);
    CLMemory(CLMemory &&other) noexcept;
    CLMemory &operator=(CLMemory &&other) noexcept;
    ~CLMemory();

    const cl::Buffer &cl_buffer() const;
    const CLMemoryPlace &place() const;
    /** Null unless mapped. */
    uint8_t *mapping() const;

    /** Maps for reading and writing. Calls nest: the last matching unmap() ends the mapping. */
    uint8_t *map(cl::CommandQueue &queue, bool blocking);
    void unmap(cl::CommandQueue &queue);

private:
    friend class CLTensorAllocator;

    void swap(CLMemory &other) noexcept;

    cl::Buffer _buffer;
    CLMemoryPlace _place;
    size_t _size{0};
    std::shared_ptr<const ExternalMemory> _external;
    cl::CommandQueue _mapping_queue;
    uint8_t *_mapping{nullptr};
    size_t _num_maps{0};
};

/** The bytes of tensors, scratch memory and results that the library has allocated for the calling thread, on devices
 *  and on the host. It never falls. Its rise during a configure() bounds what that function holds, kernels apart.
 */
uint64_t bytes_allocated_by_thread();
} // namespace clstat_v1
} // namespace arm_compute

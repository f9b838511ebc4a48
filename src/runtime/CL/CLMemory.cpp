#include "arm_compute/runtime/CL/CLMemory.h"

#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "src/core/CheckedSize.h"
#include "src/core/CL/ProcessExit.h"
#include "src/runtime/CL/Allocations.h"
#include "src/runtime/CL/ExternalMemory.h"

#include <algorithm>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
thread_local uint64_t allocated_bytes = 0;

bool is_in_host_memory(const std::shared_ptr<const ExternalMemory> &external)
{
    return external != nullptr && external->is_host_memory();
}

std::string allocating(const CLDeviceDescription &device, size_t bytes)
{
    return "allocate " + std::to_string(bytes) + " bytes on " + device.name;
}

uint8_t *map_buffer(cl::CommandQueue &queue, const cl::Buffer &buffer, size_t size, bool blocking)
{
    // OpenCL guarantees that a mapping for writing holds the latest contents. Adding CL_MAP_READ would make
    // Oclgrind take all that the host writes for uninitialised.
    cl_int error = CL_SUCCESS;
    void *mapping =
        queue.enqueueMapBuffer(buffer, blocking ? CL_TRUE : CL_FALSE, CL_MAP_WRITE, 0, size, nullptr, nullptr, &error);
    if (error == CL_INVALID_OPERATION)
    {
        throw CLError(error, "map a buffer",
                      "it forbids the host to write, or it is imported memory, which some Arm drivers never map; call "
                      "CLScheduler::sync(), and reach it by your own mapping");
    }
    check_cl(error, "map a buffer");
    return static_cast<uint8_t *>(mapping);
}
} // namespace

void count_allocation(size_t bytes)
{
    allocated_bytes += bytes;
}

AllocationMark::AllocationMark() : _bytes(allocated_bytes)
{
}

void AllocationMark::rewind() const
{
    allocated_bytes = _bytes;
}

void check_allocation(const CLDeviceDescription &device, size_t bytes)
{
    if (bytes > device.max_allocation_size)
    {
        throw CLError(CL_MEM_OBJECT_ALLOCATION_FAILURE, allocating(device, bytes),
                      "its largest buffer is " + std::to_string(device.max_allocation_size) + " bytes");
    }
}

uint64_t bytes_allocated_by_thread()
{
    return allocated_bytes;
}

// OpenCL has no empty buffers or mappings, hence the single byte in both constructors.
CLMemory::CLMemory(CLRuntimeContext *context, size_t count, size_t item_size)
    : _size(std::max<size_t>(checked_product(count, item_size), 1))
{
    const CLCompileContext &target = scheduler_of(context).compile_context();
    const CLDeviceDescription &device = target.description();
    check_allocation(device, _size);

    // Shared memory maps without a copy. On a discrete GPU the same flag could leave the data across the bus.
    const cl_mem_flags flags = CL_MEM_READ_WRITE | (device.unified_memory ? CL_MEM_ALLOC_HOST_PTR : 0);
    cl_int error = CL_SUCCESS;
    _buffer = cl::Buffer(target.context(), flags, _size, nullptr, &error);
    if (error != CL_SUCCESS)
    {
        throw CLError(error, allocating(device, _size));
    }
    _place.whole = _buffer();
    count_allocation(_size);
}

CLMemory::CLMemory(cl::Buffer buffer, size_t size)
    : _buffer(std::move(buffer)), _place(CLMemoryPlace::of(_buffer)), _size(std::max<size_t>(size, 1))
{
}

CLMemory::CLMemory(CLMemory &&other) noexcept
{
    swap(other);
}

CLMemory &CLMemory::operator=(CLMemory &&other) noexcept
{
    CLMemory(std::move(other)).swap(*this);
    return *this;
}

CLMemory::~CLMemory()
{
    if (is_exiting())
    {
        abandon_if_exiting(_buffer);
        abandon_if_exiting(_mapping_queue);
    }
    else if (_mapping != nullptr && !is_in_host_memory(_external))
    {
        // A destructor has nobody to report a failure to.
        _mapping_queue.enqueueUnmapMemObject(_buffer, _mapping);
    }
}

void CLMemory::swap(CLMemory &other) noexcept
{
    std::swap(_buffer(), other._buffer());
    std::swap(_place, other._place);
    std::swap(_size, other._size);
    std::swap(_external, other._external);
    std::swap(_mapping_queue(), other._mapping_queue());
    std::swap(_mapping, other._mapping);
    std::swap(_num_maps, other._num_maps);
}

const cl::Buffer &CLMemory::cl_buffer() const
{
    return _buffer;
}

const CLMemoryPlace &CLMemory::place() const
{
    return _place;
}

uint8_t *CLMemory::mapping() const
{
    return _mapping;
}

uint8_t *CLMemory::map(cl::CommandQueue &queue, bool blocking)
{
    ARM_COMPUTE_ERROR_ON_MSG(_buffer() == nullptr,
                             "cannot map memory that is not allocated; call allocate() or import_memory() first");
    if (_mapping == nullptr)
    {
        _mapping = is_in_host_memory(_external) ? _external->hand_to_host(queue, _size, blocking)
                                                : map_buffer(queue, _buffer, _size, blocking);
        _mapping_queue = queue;
    }
    else if (blocking)
    {
        // The outer map() may not have waited.
        check_cl(_mapping_queue.finish(), "map a buffer");
    }
    ++_num_maps;
    return _mapping;
}

void CLMemory::unmap(cl::CommandQueue &queue)
{
    ARM_COMPUTE_ERROR_ON_MSG(_mapping == nullptr, "cannot unmap memory that is not mapped; each unmap() needs a map()");
    if (_num_maps == 1)
    {
        if (is_in_host_memory(_external))
        {
            _external->hand_to_device(queue, _size);
        }
        else
        {
            check_cl(queue.enqueueUnmapMemObject(_buffer, _mapping), "unmap a buffer");
        }
        _mapping = nullptr;
        _mapping_queue = cl::CommandQueue();
    }
    --_num_maps;
}
} // namespace clstat_v1
} // namespace arm_compute

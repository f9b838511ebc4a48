#pragma once

#include "python/binding/Runtime.h"

namespace arm_compute::python
{
/** The bytes of a Python array, from its lowest to its highest. One that is written must be C-contiguous. */
class HostBytes
{
public:
    HostBytes(nb::handle array, bool is_written);
    HostBytes(const HostBytes &) = delete;
    HostBytes &operator=(const HostBytes &) = delete;
    ~HostBytes();

    uint8_t *data() const
    {
        return _lowest;
    }
    size_t size() const
    {
        return _size;
    }

    /** Where the array's buffer starts. Kernels count on a buffer's alignment, so for a device that reads in place it
     *  may be a little earlier. Those bytes are on the array's first page, and affect nothing.
     */
    const uint8_t *start(const Context &context) const;
    size_t size_from_start(const Context &context) const;
    /** Of the array's first element in that buffer. */
    size_t offset(const Context &context) const;

private:
    Py_buffer _view{};
    uint8_t *_lowest{nullptr};
    size_t _size{0};
};

/** The memory of a DeviceArray. */
class Buffer
{
public:
    explicit Buffer(std::shared_ptr<CLBlock> block);
    explicit Buffer(const cl::Buffer &memory);

    const std::shared_ptr<CLBlock> &block() const
    {
        return *_block;
    }

    /** For commands that are about to be enqueued. It first waits for CUDA, if that may be using the memory. */
    const cl::Buffer &for_opencl() const;

private:
    std::shared_ptr<std::shared_ptr<CLBlock>> _block;
};

/** For a result on the device. CUDA can take it without a copy, once it is in use. */
Buffer result_memory(const Context &context, size_t size);

/** A capsule that keeps something alive. */
template <typename T>
nb::capsule keeper_of(T object)
{
    return nb::capsule(new T(std::move(object)), [](void *kept) noexcept { delete static_cast<T *>(kept); });
}
} // namespace arm_compute::python

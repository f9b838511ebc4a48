// Arrays on their way between the host and the device.
#include "python/binding/Memory.h"

#include "python/binding/Cuda.h"
#include "python/binding/DenseCopy.h"

#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace arm_compute::python
{
namespace
{
std::shared_ptr<CLBlock> block_of(const cl::Buffer &memory)
{
    auto block = std::make_shared<CLBlock>();
    block->buffer = memory;
    return block;
}

Buffer upload(const Context &context, nb::handle array)
{
    const HostBytes bytes(array, false);
    std::shared_ptr<CLBlock> block;
    without_gil(
        [&]
        {
            block = context.transfers->device_memory(bytes.size());
            copy_to_device(block->buffer, 0, bytes.data(), bytes.size(), context.runtime.get());
        });
    return Buffer(block);
}

void download(const Context &context, const Buffer &buffer, size_t offset, nb::handle array)
{
    const HostBytes bytes(array, true);
    without_gil([&] { copy_to_host(bytes.data(), buffer.for_opencl(), offset, bytes.size(), context.runtime.get()); });
}

/** The bytes in pooled memory. A buffer from host_memory() is that memory already. */
nb::ndarray<nb::numpy, uint8_t> read(const Context &context, const Buffer &buffer, size_t offset, size_t size)
{
    std::shared_ptr<CLBlock> block = buffer.block();
    without_gil(
        [&]
        {
            block = block->host != nullptr ? block : context.transfers->host_memory(size);
            context.transfers->read(*block, buffer.for_opencl(), offset, size);
        });
    return {block->host, {size}, keeper_of(Buffer(block))};
}

Buffer host_memory(const Context &context, size_t size)
{
    before_opencl();
    return Buffer(context.transfers->host_memory(size));
}

void free_spare_memory(const Context &context)
{
    const std::shared_ptr<Cuda> cuda = context.cuda;
    if (!is_forked())
    {
        without_gil(
            [&]
            {
                context.transfers->clear();
                cuda != nullptr ? cuda->pool().clear() : void();
            });
    }
}

size_t spare_bytes(const Context &context)
{
    return context.transfers->spare_bytes() + (context.cuda != nullptr ? context.cuda->pool().spare_bytes() : 0);
}
} // namespace

HostBytes::HostBytes(nb::handle array, bool is_written)
{
    if (PyObject_GetBuffer(array.ptr(), &_view, is_written ? PyBUF_WRITABLE | PyBUF_C_CONTIGUOUS : PyBUF_STRIDES) != 0)
    {
        throw nb::python_error();
    }
    _lowest = static_cast<uint8_t *>(_view.buf);
    _size = _view.len == 0 ? 0 : _view.itemsize;
    for (int axis = 0; axis < _view.ndim && _view.len != 0; ++axis)
    {
        const Py_ssize_t reach = (_view.shape[axis] - 1) * _view.strides[axis];
        _lowest += std::min<Py_ssize_t>(reach, 0);
        _size += std::abs(reach);
    }
}

HostBytes::~HostBytes()
{
    PyBuffer_Release(&_view);
}

const uint8_t *HostBytes::start(const Context &context) const
{
    const bool is_in_place = context.transfers->shares_memory() && _size != 0;
    return _lowest - (is_in_place ? reinterpret_cast<uintptr_t>(_lowest) % CLTransfers::alignment : 0);
}

size_t HostBytes::size_from_start(const Context &context) const
{
    return _lowest + _size - start(context);
}

size_t HostBytes::offset(const Context &context) const
{
    return static_cast<const uint8_t *>(_view.buf) - start(context);
}

Buffer::Buffer(std::shared_ptr<CLBlock> block) : _block(own(new std::shared_ptr<CLBlock>(std::move(block))))
{
}

Buffer::Buffer(const cl::Buffer &memory) : Buffer(block_of(memory))
{
}

const cl::Buffer &Buffer::for_opencl() const
{
    Cuda::take_back(*block());
    return block()->buffer;
}

Buffer result_memory(const Context &context, size_t size)
{
    before_opencl();
    const bool is_shared = context.cuda != nullptr && context.cuda->has_room();
    return Buffer(is_shared ? context.cuda->shared_memory(size) : context.transfers->device_memory(size));
}

void bind_memory(nb::module_ &module, nb::class_<Context> &context)
{
    // The owner stays alive, or its pool of memory would give the buffer to another array.
    nb::class_<Buffer>(module, "Buffer")
        .def_static(
            "adopt",
            [](uintptr_t handle, nb::handle /*owner*/)
            {
                before_opencl();
                return Buffer(cl::Buffer(reinterpret_cast<cl_mem>(handle), true));
            },
            nb::keep_alive<0, 2>())
        .def_prop_ro("is_shared_with_cuda", [](const Buffer &buffer) { return Cuda::shares(*buffer.block()); });

    context.def_prop_ro("shares_memory", [](const Context &c) { return c.transfers->shares_memory(); })
        .def_prop_ro("max_array_bytes", [](const Context &c) { return c.description().max_allocation_size; })
        .def_prop_ro("pool_cap", [](const Context &c) { return c.transfers->cap(); })
        .def("offset_of", [](const Context &c, nb::handle array) { return HostBytes(array, false).offset(c); })
        .def("upload", upload)
        .def("download", download)
        .def("read", read)
        .def("result_memory", result_memory)
        .def("host_memory", host_memory)
        .def("dense_copy", dense_copy)
        .def("spare_bytes", spare_bytes)
        .def("free_spare_memory", free_spare_memory);
}
} // namespace arm_compute::python

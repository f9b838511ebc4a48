#pragma once

#include <nanobind/nanobind.h>

#include "arm_compute/core/TensorInfo.h"
#include "arm_compute/runtime/CL/CLFrameRing.h"
#include "arm_compute/runtime/CL/CLRegions.h"
#include "arm_compute/runtime/CL/CLRuntimeContext.h"

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>

namespace arm_compute::python
{
namespace nb = nanobind;

/** Whether this process is a fork of one that had used OpenCL. The driver's threads are gone here, so calls hang. */
bool is_forked();

/** Throws if is_forked(). */
void before_opencl();

/** Owns something that holds OpenCL objects, which a forked process must not release. */
template <typename T>
std::shared_ptr<T> own(T *object)
{
    return {object, [](T *unused)
            {
                delete (is_forked() ? nullptr : unused);
            }};
}

/** Runs @p work, which may call OpenCL and must not touch Python's objects, while other Python threads run. */
void without_gil(const std::function<void()> &work);

/** The bytes of a C-contiguous Python array. */
class HostBytes
{
public:
    HostBytes(nb::handle array, bool is_written);
    HostBytes(const HostBytes &) = delete;
    HostBytes &operator=(const HostBytes &) = delete;
    ~HostBytes();

    uint8_t *data() const
    {
        return static_cast<uint8_t *>(_view.buf);
    }
    size_t size() const
    {
        return static_cast<size_t>(_view.len);
    }
    /** How far the first byte lies beyond an address that may be an OpenCL buffer's. */
    size_t misalignment() const
    {
        constexpr uintptr_t buffer_alignment = 128;
        return reinterpret_cast<uintptr_t>(data()) % buffer_alignment;
    }

private:
    Py_buffer _view{};
};

struct Buffer
{
    std::shared_ptr<cl::Buffer> memory;
};

struct Context
{
    const CLDeviceDescription &description() const;

    /** Whether kernels read the host's arrays where they lie. */
    bool reads_host_memory() const;

    /** Throws a CLError with CL_MEM_OBJECT_ALLOCATION_FAILURE if the device cannot hold that much in one piece. */
    cl::Buffer allocate(size_t size) const;

    /** A buffer over the host's memory, in which the array starts at its misalignment(). */
    cl::Buffer borrow(const HostBytes &array) const;

    void write(const cl::Buffer &to, const HostBytes &from, bool blocking) const;
    void read(const cl::Buffer &from, size_t offset, const HostBytes &to) const;

    std::shared_ptr<CLRuntimeContext> runtime;
};

/** Something of the library's, with the context that must outlive it. */
template <typename T>
struct InContext
{
    Context context;
    std::shared_ptr<T> object;
};

using Ring = InContext<CLFrameRing>;
using Regions = InContext<CLRegions>;

/** From the tuple that clstat._layout.Layout describes. */
TensorInfo info_of(nb::handle layout);

/** NumPy's name for a type. */
const char *name_of(DataType type);
DataType type_named(const std::string &name);

void bind_runtime(nb::module_ &module);
void bind_functions(nb::module_ &module);
} // namespace arm_compute::python

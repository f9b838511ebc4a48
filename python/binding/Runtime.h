#pragma once

#include <nanobind/nanobind.h>

#include "arm_compute/core/TensorInfo.h"
#include "arm_compute/runtime/CL/CLFrameRing.h"
#include "arm_compute/runtime/CL/CLRegions.h"
#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/CLTransfers.h"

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

class Cuda;

/** A device, with the memory that is kept for it. */
struct Context
{
    explicit Context(CLRuntimeContext *opened);

    const CLDeviceDescription &description() const;
    cl::CommandQueue &queue() const;

    // In this order, each outlives what refers to it.
    std::shared_ptr<CLRuntimeContext> runtime;
    std::shared_ptr<CLTransfers> transfers;
    /** Null until a tensor of CUDA's comes or goes. Copies that were made before then lack it. */
    std::shared_ptr<Cuda> cuda;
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
void bind_memory(nb::module_ &module, nb::class_<Context> &context);
void bind_tensors(nb::module_ &module, nb::class_<Context> &context);
void bind_functions(nb::module_ &module);
} // namespace arm_compute::python

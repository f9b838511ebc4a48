#include "src/runtime/CL/PinnedMemory.h"

#include "src/core/CL/Query.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
// From cl_nv_create_buffer. Without it, NVIDIA gives kernels a copy of the buffer in the device's memory.
using CreateBufferNV = cl_mem(CL_API_CALL *)(cl_context, cl_mem_flags, cl_bitfield, size_t, void *, cl_int *);
constexpr cl_bitfield location_host_nv = 1;

CreateBufferNV find_create_buffer_nv(const cl::Device &device)
{
    const cl::Platform platform(query<CL_DEVICE_PLATFORM>(device, "query the OpenCL device"));
    return reinterpret_cast<CreateBufferNV>(clGetExtensionFunctionAddressForPlatform(platform(), "clCreateBufferNV"));
}
} // namespace

PinnedMemory::PinnedMemory(const CLCompileContext &compile_context, size_t bytes, Writer writer)
{
    const cl::Context &context = compile_context.context();
    cl_int error = CL_SUCCESS;
    _queue = cl::CommandQueue(context, compile_context.get_device(), 0, &error);
    check_cl(error, "create a queue to map host memory");

    if (const CreateBufferNV create =
            writer == Writer::Kernels ? find_create_buffer_nv(compile_context.get_device()) : nullptr)
    {
        _buffer = cl::Buffer(create(context(), CL_MEM_READ_WRITE, location_host_nv, bytes, nullptr, &error));
    }
    else
    {
        _buffer = cl::Buffer(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, nullptr, &error);
    }
    check_cl(error, "allocate host memory for a result");

    _data = _queue.enqueueMapBuffer(_buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, nullptr, nullptr, &error);
    check_cl(error, "map host memory for a result");
}

PinnedMemory::~PinnedMemory()
{
    _queue.enqueueUnmapMemObject(_buffer, _data);
    _queue.finish();
}
} // namespace clstat_v1
} // namespace arm_compute

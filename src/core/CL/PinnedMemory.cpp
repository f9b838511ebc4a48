#include "src/core/CL/PinnedMemory.h"

#include "arm_compute/core/CL/CLCompileContext.h"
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

cl::Buffer allocate(const cl::Context &context, const cl::Device &device, size_t bytes, PinnedMemory::Writer writer)
{
    cl_int error = CL_SUCCESS;
    const CreateBufferNV create = writer == PinnedMemory::Writer::Kernels ? find_create_buffer_nv(device) : nullptr;
    cl::Buffer buffer = create != nullptr
                            ? cl::Buffer(create(context(), CL_MEM_READ_WRITE, location_host_nv, bytes, nullptr, &error))
                            : cl::Buffer(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, nullptr, &error);
    check_cl(error, "allocate host memory for a result");
    return buffer;
}

cl::Buffer wrap(const cl::Context &context, size_t bytes, void *memory)
{
    cl_int error = CL_SUCCESS;
    cl::Buffer buffer(context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bytes, memory, &error);
    check_cl(error, "pin host memory for a result");
    return buffer;
}

constexpr size_t page_bytes = 32768;

Recycler<PinnedMemory> pages_for(const cl::Context &context, const cl::Device &device, PinnedMemory::Writer writer)
{
    return {0, [=]
            {
                return std::make_unique<PinnedMemory>(context, device, page_bytes, writer);
            }};
}
} // namespace

PinnedMemory::PinnedMemory(const cl::Context &context, const cl::Device &device, size_t bytes, Writer writer)
    : PinnedMemory(context, device, bytes, allocate(context, device, bytes, writer), CL_MAP_READ | CL_MAP_WRITE)
{
}

PinnedMemory::PinnedMemory(const cl::Context &context, const cl::Device &device, size_t bytes, void *memory)
    : PinnedMemory(context, device, bytes, wrap(context, bytes, memory), CL_MAP_WRITE_INVALIDATE_REGION)
{
}

PinnedMemory::PinnedMemory(const cl::Context &context, const cl::Device &device, size_t bytes, cl::Buffer buffer,
                           cl_map_flags access)
    : _buffer(std::move(buffer))
{
    cl_int error = CL_SUCCESS;
    _queue = cl::CommandQueue(context, device, 0, &error);
    check_cl(error, "create a queue to map host memory");
    _data = _queue.enqueueMapBuffer(_buffer, CL_TRUE, access, 0, bytes, nullptr, nullptr, &error);
    check_cl(error, "map host memory for a result");
}

PinnedMemory::~PinnedMemory()
{
    _queue.enqueueUnmapMemObject(_buffer, _data);
    _queue.finish();
}

PinnedPages::PinnedPages(const cl::Context &context, const cl::Device &device)
    : _for_reads(pages_for(context, device, PinnedMemory::Writer::Reads)),
      _for_kernels(pages_for(context, device, PinnedMemory::Writer::Kernels))
{
}

std::shared_ptr<PinnedMemory> PinnedPages::take(const CLCompileContext &compile_context, size_t bytes,
                                                PinnedMemory::Writer writer)
{
    if (bytes > page_bytes)
    {
        return std::make_shared<PinnedMemory>(compile_context.context(), compile_context.get_device(), bytes, writer);
    }
    PinnedPages &pages = compile_context.pinned_pages();
    return (writer == PinnedMemory::Writer::Reads ? pages._for_reads : pages._for_kernels).take();
}
} // namespace clstat_v1
} // namespace arm_compute

#include "src/runtime/CL/ExternalMemory.h"

#include "arm_compute/core/Error.h"
#include "arm_compute/runtime/CL/CLExternalMemory.h"
#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "src/core/CL/ProcessExit.h"
#include "src/core/CL/Query.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
// From cl_arm_import_memory, which older OpenCL headers lack in part.
using ImportMemoryARM = cl_mem(CL_API_CALL *)(cl_context, cl_mem_flags, const intptr_t *, void *, size_t, cl_int *);
constexpr intptr_t import_type = 0x40B2;
constexpr intptr_t type_dma_buf = 0x40B4;
constexpr intptr_t consistency_with_host = 0x41E3;

ImportMemoryARM find_import(const CLCompileContext &target)
{
    const cl::Platform platform(query<CL_DEVICE_PLATFORM>(target.get_device(), "query the OpenCL device"));
    void *address = clGetExtensionFunctionAddressForPlatform(platform(), "clImportMemoryARM");
    ARM_COMPUTE_ERROR_ON_MSG(address == nullptr, "CLExternalMemory: " + target.description().name +
                                                     " claims cl_arm_import_memory, but its driver has no "
                                                     "clImportMemoryARM");
    return reinterpret_cast<ImportMemoryARM>(address);
}

void check_host_memory(const void *memory, size_t size, const CLDeviceDescription &device)
{
    constexpr size_t alignment = CLExternalMemory::host_alignment;
    const size_t lead = reinterpret_cast<uintptr_t>(memory) % alignment;
    ARM_COMPUTE_ERROR_ON_MSG(memory == nullptr, "CLExternalMemory: the host pointer is null");
    ARM_COMPUTE_ERROR_ON_MSG(lead != 0, "CLExternalMemory: the host memory starts " + std::to_string(lead) +
                                            " bytes after a multiple of " + std::to_string(alignment) +
                                            "; it must start on one. Allocate it with std::aligned_alloc(), or import "
                                            "the whole allocation and give the TensorInfo an offset");
    ARM_COMPUTE_ERROR_ON_MSG(size == 0 || size > device.max_allocation_size,
                             "CLExternalMemory: the host memory has " + std::to_string(size) + " bytes; " +
                                 device.name + " takes 1 to " + std::to_string(device.max_allocation_size));
}

template <typename Value>
Value checked_call(Value value, int fd)
{
    if (value < 0)
    {
        const std::string cause = std::generic_category().message(errno);
        throw_error("CLExternalMemory: the file descriptor " + std::to_string(fd) + " is not a dma-buf (" + cause +
                    ")");
    }
    return value;
}

/** Seeking to its end is the one way to ask a dma-buf for its size on every kernel. */
size_t size_of_dma_buf(int fd)
{
    const off_t size = checked_call(lseek(fd, 0, SEEK_END), fd);
    lseek(fd, 0, SEEK_SET);
    ARM_COMPUTE_ERROR_ON_MSG(size == 0, "CLExternalMemory: the file descriptor " + std::to_string(fd) +
                                            " has no bytes; it must be a dma-buf");
    return static_cast<size_t>(size);
}

/** 0 before Linux 5.3, where all dma-bufs share one anonymous inode. */
uint64_t inode_of_dma_buf(int fd)
{
    struct statfs64 system = {};
    struct stat64 file = {};
    const bool has_its_own = fstatfs64(fd, &system) == 0 && system.f_type != ANON_INODE_FS_MAGIC;
    return has_its_own && fstat64(fd, &file) == 0 ? file.st_ino : 0;
}
} // namespace

ExternalMemory::ExternalMemory(CLScheduler &scheduler, void *memory, size_t size, cl_mem_flags access)
    : _queue(scheduler.queue()), _host(static_cast<uint8_t *>(memory)), _is_writable(access != CL_MEM_READ_ONLY)
{
    const CLCompileContext &target = scheduler.compile_context();
    check_host_memory(memory, size, target.description());
    _may_be_copied = !target.description().import_host_memory;

    cl_int error = CL_SUCCESS;
    if (!_may_be_copied)
    {
        _buffer = cl::Buffer(find_import(target)(target.context()(), access, nullptr, memory, size, &error));
    }
    else if (_is_writable)
    {
        _buffer = cl::Buffer(target.context(), access | CL_MEM_USE_HOST_PTR, size, memory, &error);
    }
    else
    {
        // The pages may be protected, and some drivers, such as Intel's, write a host pointer's bytes onto themselves.
        _buffer = cl::Buffer(target.context(), access | CL_MEM_COPY_HOST_PTR, size, memory, &error);
    }
    if (error != CL_SUCCESS)
    {
        throw CLError(error, "import " + std::to_string(size) + " bytes of host memory on " + target.description().name,
                      _may_be_copied ? ""
                                     : "its pages must be mapped, and in no other import; keep one CLExternalMemory "
                                       "for each allocation, and start those on pages of their own");
    }
}

ExternalMemory::ExternalMemory(CLScheduler &scheduler, int dma_buf) : _queue(scheduler.queue())
{
    const CLCompileContext &target = scheduler.compile_context();
    const std::string &device = target.description().name;
    ARM_COMPUTE_ERROR_ON_MSG(!target.description().import_dma_buf,
                             "CLExternalMemory: a dma-buf needs cl_arm_import_memory_dma_buf, which " + device +
                                 " lacks; map it, and copy the frame into a tensor");
    const ImportMemoryARM import_memory = find_import(target);
    _is_writable = (checked_call(fcntl(dma_buf, F_GETFL), dma_buf) & O_ACCMODE) != O_RDONLY;
    const size_t size = size_of_dma_buf(dma_buf);
    _inode = inode_of_dma_buf(dma_buf);

    // The extension does not say that the driver keeps a reference of its own.
    _dma_buf = fcntl(dma_buf, F_DUPFD_CLOEXEC, 0);
    ARM_COMPUTE_ERROR_ON_MSG(_dma_buf < 0, "CLExternalMemory: cannot duplicate the dma-buf's file descriptor (" +
                                               std::generic_category().message(errno) + ")");
    cl_int error = CL_SUCCESS;
    const auto import_with = [&](const std::array<intptr_t, 5> &properties)
    {
        _buffer = cl::Buffer(import_memory(target.context()(), _is_writable ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY,
                                           properties.data(), &_dma_buf, size, &error));
    };
    import_with({import_type, type_dma_buf, consistency_with_host, CL_TRUE, 0});
    if (error == CL_INVALID_PROPERTY || error == CL_INVALID_VALUE)
    {
        // Drivers from before that property refuse it with either code.
        import_with({import_type, type_dma_buf, 0});
    }
    if (error != CL_SUCCESS)
    {
        close(_dma_buf);
        throw CLError(error, "import a dma-buf of " + std::to_string(size) + " bytes on " + device);
    }
}

ExternalMemory::~ExternalMemory()
{
    _queue.finish();
    _buffer = cl::Buffer();
    if (_dma_buf >= 0)
    {
        close(_dma_buf);
    }
}

// A read or write at the buffer's own host pointer is OpenCL's way to bring a copy up to date.

void ExternalMemory::hand_to_device(cl::CommandQueue &queue, size_t size) const
{
    if (_may_be_copied && size != 0)
    {
        check_cl(queue.enqueueWriteBuffer(_buffer, CL_FALSE, 0, size, _host), "pass host memory to the device");
    }
}

uint8_t *ExternalMemory::hand_to_host(cl::CommandQueue &queue, size_t size, bool blocking) const
{
    if (_may_be_copied && _is_writable)
    {
        check_cl(queue.enqueueReadBuffer(_buffer, CL_FALSE, 0, size, _host), "map host memory");
    }
    if (blocking)
    {
        check_cl(queue.finish(), "map host memory");
    }
    return _host;
}

CLExternalMemory::CLExternalMemory(std::shared_ptr<const ExternalMemory> memory) : _memory(std::move(memory))
{
}

CLExternalMemory CLExternalMemory::from_host(void *memory, size_t size, CLRuntimeContext *context)
{
    return CLExternalMemory(make_exit_safe<ExternalMemory>(scheduler_of(context), memory, size, CL_MEM_READ_WRITE));
}

CLExternalMemory CLExternalMemory::from_host(const void *memory, size_t size, CLRuntimeContext *context)
{
    return CLExternalMemory(
        make_exit_safe<ExternalMemory>(scheduler_of(context), const_cast<void *>(memory), size, CL_MEM_READ_ONLY));
}

CLExternalMemory CLExternalMemory::from_dma_buf(int fd, CLRuntimeContext *context)
{
    return CLExternalMemory(make_exit_safe<ExternalMemory>(scheduler_of(context), fd));
}

const cl::Buffer &CLExternalMemory::cl_buffer() const
{
    ARM_COMPUTE_ERROR_ON_MSG(_memory == nullptr, "CLExternalMemory: this object has been moved from");
    return _memory->buffer();
}
} // namespace clstat_v1
} // namespace arm_compute

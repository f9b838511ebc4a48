#include "python/binding/Cuda.h"

#include "arm_compute/core/Utils.h"

#include <unistd.h>

#include <atomic>
#include <mutex>

namespace arm_compute::python
{
namespace
{
// From OpenCL 3.0, cl_khr_device_uuid and cl_khr_external_memory, which older headers and loaders lack.
using CreateBuffer = cl_mem (*)(cl_context, const cl_ulong *, cl_mem_flags, size_t, void *, cl_int *);
using HandOver = cl_int (*)(cl_command_queue, cl_uint, const cl_mem *, cl_uint, const cl_event *, cl_event *);
constexpr cl_device_info device_uuid = 0x106A;
constexpr cl_ulong opaque_descriptor = 0x2060;

constexpr cl_uint nvidia = 0x10DE;
constexpr size_t max_blocks = 256;
constexpr const char *sharing = "share memory with CUDA";

HandOver find_hand_over(const cl::Device &device, const char *name)
{
    const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
    void *const function = clGetExtensionFunctionAddressForPlatform(platform(), name);
    check_cl(function != nullptr ? CL_SUCCESS : CL_INVALID_OPERATION, sharing);
    return reinterpret_cast<HandOver>(function);
}

/** Makes a context the thread's own, for as long as this lives. */
class Current
{
public:
    explicit Current(void *context)
    {
        CudaDriver::get().cuCtxPushCurrent_v2(context);
    }
    Current(const Current &) = delete;
    Current &operator=(const Current &) = delete;
    ~Current()
    {
        void *context = nullptr;
        _driver.cuCtxPopCurrent_v2(&context);
    }

private:
    const CudaDriver &_driver{CudaDriver::get()};
};
} // namespace

/** What blocks need of both sides, whose contexts are kept for good. CUDA's is the one that its libraries share. */
struct Cuda::Link
{
    Link(const Context &opencl, int ordinal)
        : context(opencl.runtime->scheduler().context()), queue(opencl.queue()),
          create_buffer(reinterpret_cast<CreateBuffer>(find_function("libOpenCL.so.1", "clCreateBufferWithProperties")))
    {
        const cl::Device &device = opencl.runtime->compile_context().get_device();
        acquire = find_hand_over(device, "clEnqueueAcquireExternalMemObjectsKHR");
        release = find_hand_over(device, "clEnqueueReleaseExternalMemObjectsKHR");
        // NVIDIA's driver hangs as it frees a context that has imported memory.
        check_cl(clRetainContext(context()), sharing);
        properties.device = access.device = ordinal;
        driver.check(driver.cuDevicePrimaryCtxRetain(&cuda_context, ordinal), sharing);
        const Current current(cuda_context);
        driver.check(driver.cuMemGetAllocationGranularity(&granule, &properties, 0), sharing);
        driver.check(driver.cuStreamCreate(&stream, CudaDriver::non_blocking), sharing);
    }

    const CudaDriver &driver{CudaDriver::get()};
    CudaDriver::Properties properties;
    CudaDriver::Access access;
    void *cuda_context{nullptr};
    void *stream{nullptr};
    size_t granule{1};
    cl::Context context;
    cl::CommandQueue queue;
    CreateBuffer create_buffer;
    HandOver acquire{nullptr};
    HandOver release{nullptr};
    std::atomic<size_t> blocks{0};
};

struct Cuda::Block : CLBlock
{
    Block(std::shared_ptr<Link> shared, size_t bytes) : link(std::move(shared))
    {
        size = bytes;
        ++link->blocks;
    }

    ~Block() override
    {
        const CudaDriver &driver = link->driver;
        const Current current(link->cuda_context);
        if (may_be_in_use)
        {
            driver.cuCtxSynchronize();
        }
        buffer = cl::Buffer();
        if (address != 0)
        {
            driver.cuMemUnmap(address, size);
            driver.cuMemAddressFree(address, size);
        }
        if (allocation)
        {
            driver.cuMemRelease(*allocation);
        }
        --link->blocks;
    }

    void allocate()
    {
        const CudaDriver &driver = link->driver;
        const Current current(link->cuda_context);
        const std::string action = "allocate " + std::to_string(size) + " bytes to share with CUDA";
        CudaDriver::Allocation made = 0;
        driver.check(driver.cuMemCreate(&made, size, &link->properties, 0), action.c_str());
        allocation = made;
        driver.check(driver.cuMemAddressReserve(&address, size, 0, 0, 0), sharing);
        driver.check(driver.cuMemMap(address, size, 0, made, 0), sharing);
        driver.check(driver.cuMemSetAccess(address, size, &link->access, 1), sharing);

        int descriptor = -1;
        driver.check(driver.cuMemExportToShareableHandle(&descriptor, made, CudaDriver::file_descriptor, 0), sharing);
        const std::array<cl_ulong, 3> handle{opaque_descriptor, static_cast<cl_ulong>(descriptor), 0};
        cl_int error = CL_SUCCESS;
        buffer =
            cl::Buffer(link->create_buffer(link->context(), handle.data(), CL_MEM_READ_WRITE, size, nullptr, &error));
        if (error != CL_SUCCESS)
        {
            // Otherwise it is OpenCL's to close.
            close(descriptor);
            throw CLError(error, sharing);
        }
    }

    /** A borrower lets go of a tensor with work on it still queued, and on streams that nobody has told us of. */
    void wait_for_borrowers()
    {
        if (may_be_in_use)
        {
            may_be_in_use = borrowers != 0;
            const Current current(link->cuda_context);
            link->driver.check(link->driver.cuCtxSynchronize(), "wait for CUDA");
        }
    }

    void to_opencl()
    {
        const std::lock_guard lock(mutex);
        wait_for_borrowers();
        if (!is_acquired)
        {
            check_cl(link->acquire(link->queue(), 1, &buffer(), 0, nullptr, nullptr), sharing);
            is_acquired = true;
        }
    }

    void to_cuda(bool is_lent)
    {
        const std::lock_guard lock(mutex);
        if (is_acquired)
        {
            check_cl(link->release(link->queue(), 1, &buffer(), 0, nullptr, nullptr), sharing);
            check_cl(link->queue.finish(), sharing);
            is_acquired = false;
        }
        if (is_lent)
        {
            ++borrowers;
            may_be_in_use = true;
        }
        else
        {
            wait_for_borrowers();
        }
    }

    std::shared_ptr<Link> link;
    std::optional<CudaDriver::Allocation> allocation;
    CudaDriver::Address address{0};
    std::mutex mutex;
    std::atomic<size_t> borrowers{0};
    bool may_be_in_use{false};
    bool is_acquired{false};
};

std::optional<int> Cuda::ordinal_of(const cl::Device &device)
{
    CudaDriver::Uuid wanted{};
    if (device.getInfo<CL_DEVICE_VENDOR_ID>() != nvidia ||
        device.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_khr_external_memory_opaque_fd") == std::string::npos ||
        clGetDeviceInfo(device(), device_uuid, wanted.size(), wanted.data(), nullptr) != CL_SUCCESS)
    {
        return std::nullopt;
    }
    const CudaDriver &driver = CudaDriver::get();
    int count = 0;
    driver.check(driver.cuDeviceGetCount(&count), "list CUDA's devices");
    for (int ordinal = 0; ordinal < count; ++ordinal)
    {
        CudaDriver::Uuid uuid{};
        driver.check(driver.cuDeviceGetUuid_v2(&uuid, ordinal), "list CUDA's devices");
        if (uuid == wanted)
        {
            return ordinal;
        }
    }
    return std::nullopt;
}

Cuda::Cuda(const Context &context, int ordinal)
    : _transfers(context.transfers), _link(std::make_shared<Link>(context, ordinal)),
      _pool(
          [link = _link](size_t size)
          {
              auto block = std::make_unique<Block>(link, size);
              block->allocate();
              return block;
          },
          _transfers->cap())
{
}

void *Cuda::stream() const
{
    return _link->stream;
}

CLMemoryPool &Cuda::pool()
{
    return _pool;
}

bool Cuda::has_room() const
{
    return _link->blocks < max_blocks;
}

std::shared_ptr<CLBlock> Cuda::shared_memory(size_t size)
{
    return _pool.take(ceil_to_multiple(std::max<size_t>(size, 1), _link->granule));
}

void Cuda::copy(CudaDriver::Address to, CudaDriver::Address from, size_t size) const
{
    const CudaDriver &driver = _link->driver;
    const Current current(_link->cuda_context);
    driver.check(size != 0 ? driver.cuMemcpyDtoDAsync_v2(to, from, size, stream()) : 0, "copy a CUDA tensor");
    driver.check(driver.cuStreamSynchronize(stream()), "copy a CUDA tensor");
}

void Cuda::copy(const CLBlock &to, const CLBlock &from, size_t offset, size_t size) const
{
    check_cl(size != 0 ? _link->queue.enqueueCopyBuffer(from.buffer, to.buffer, offset, 0, size) : CL_SUCCESS, sharing);
    check_cl(_link->queue.finish(), sharing);
}

std::shared_ptr<CLBlock> Cuda::copy_in(CudaDriver::Address from, size_t size)
{
    const bool may_be_kept = has_room();
    const auto shared = std::static_pointer_cast<Block>(shared_memory(size));
    shared->to_cuda(false);
    copy(shared->address, from, size);
    if (may_be_kept)
    {
        return shared;
    }
    std::shared_ptr<CLBlock> plain = _transfers->device_memory(size);
    shared->to_opencl();
    copy(*plain, *shared, 0, size);
    return plain;
}

Cuda::Loan Cuda::lend(const std::shared_ptr<CLBlock> &block, size_t offset, size_t size)
{
    if (const auto shared = std::dynamic_pointer_cast<Block>(block))
    {
        shared->to_cuda(true);
        return {shared->address + offset,
                {nullptr, [shared](void * /*nothing*/)
                 {
                     --shared->borrowers;
                 }}};
    }
    const bool may_be_kept = has_room();
    const auto shared = std::static_pointer_cast<Block>(shared_memory(size));
    shared->to_opencl();
    copy(*shared, *block, offset, size);
    if (may_be_kept)
    {
        return lend(shared, 0, size);
    }
    shared->to_cuda(false);
    const Current current(_link->cuda_context);
    Loan plain{};
    _link->driver.check(_link->driver.cuMemAlloc_v2(&plain.address, std::max<size_t>(size, 1)), sharing);
    plain.owner = {nullptr, [link = _link, address = plain.address](void * /*nothing*/)
                   {
                       const Current freeing(link->cuda_context);
                       link->driver.cuCtxSynchronize();
                       link->driver.cuMemFree_v2(address);
                   }};
    copy(plain.address, shared->address, size);
    return plain;
}

bool Cuda::shares(const CLBlock &block)
{
    return dynamic_cast<const Block *>(&block) != nullptr;
}

void Cuda::take_back(CLBlock &block)
{
    if (auto *const shared = dynamic_cast<Block *>(&block))
    {
        shared->to_opencl();
    }
}
} // namespace arm_compute::python

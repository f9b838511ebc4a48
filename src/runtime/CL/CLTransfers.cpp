#include "arm_compute/runtime/CL/CLTransfers.h"

#include "arm_compute/core/Utils.h"
#include "arm_compute/runtime/CL/CLExternalMemory.h"
#include "arm_compute/runtime/CL/CLMemory.h"
#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "src/core/CL/kernels/ConfiguredTensor.h"
#include "src/core/CL/PinnedMemory.h"
#include "src/core/CL/ProcessExit.h"
#include "src/core/CL/StagedCopies.h"
#include "src/runtime/CL/Allocations.h"

#include <pthread.h>
#include <sys/mman.h>

#include <atomic>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
/** Below this, Arm's import of an input, which pins its pages, is taken to cost more than a copy. */
constexpr size_t least_imported_bytes = size_t{1} << 16U;

size_t count_forks()
{
    static std::atomic<size_t> forks{0};
    [[maybe_unused]] static const int registration = pthread_atfork([] { ++forks; }, nullptr, nullptr);
    return forks;
}

/** Pages of the process's own. A child of fork() gets a copy of them, where it would share a driver's. */
class Pages
{
public:
    explicit Pages(size_t size)
        : _size(size), _start(mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))
    {
        if (_start == MAP_FAILED)
        {
            throw CLError(CL_OUT_OF_HOST_MEMORY, "allocate " + std::to_string(size) + " bytes on the host");
        }
        madvise(_start, size, MADV_HUGEPAGE);
    }
    Pages(const Pages &) = delete;
    Pages &operator=(const Pages &) = delete;
    ~Pages()
    {
        munmap(_start, _size);
    }

    uint8_t *start() const
    {
        return static_cast<uint8_t *>(_start);
    }

private:
    size_t _size;
    void *_start;
};

/** Host memory, with whatever the driver has made of it, which goes before the pages do. */
struct HostBlock : CLBlock
{
    ~HostBlock() override
    {
        buffer = cl::Buffer();
    }

    void allocate(size_t bytes)
    {
        size = std::max<size_t>(bytes, 1);
        host = pages.emplace(size).start();
    }

    void share(CLExternalMemory memory)
    {
        buffer = external.emplace(std::move(memory)).cl_buffer();
    }

    std::optional<Pages> pages;
    std::optional<CLExternalMemory> external;
    std::optional<PinnedMemory> pinned;
};

/** Keeps a block from being lent again while a read into it is in flight. */
struct PendingRead
{
    ~PendingRead()
    {
        if (event() != nullptr)
        {
            event.wait();
        }
    }

    std::shared_ptr<CLBlock> block;
    cl::Event event;
};

bool is_staged(CLScheduler &scheduler, size_t size)
{
    return size >= StagedCopies::least_bytes && !scheduler.compile_context().description().unified_memory;
}
} // namespace

void copy_to_device(const cl::Buffer &to, size_t offset, const void *from, size_t size, CLRuntimeContext *context)
{
    CLScheduler &scheduler = scheduler_of(context);
    if (is_staged(scheduler, size))
    {
        StagedCopies::of(scheduler.compile_context()).write(scheduler.queue(), to, offset, from, size);
    }
    else if (size != 0)
    {
        check_cl(scheduler.queue().enqueueWriteBuffer(to, CL_TRUE, offset, size, from), "copy to the device");
    }
}

void copy_to_host(void *to, const cl::Buffer &from, size_t offset, size_t size, CLRuntimeContext *context)
{
    CLScheduler &scheduler = scheduler_of(context);
    if (is_staged(scheduler, size))
    {
        StagedCopies::of(scheduler.compile_context()).read(scheduler.queue(), to, from, offset, size);
    }
    else if (size != 0)
    {
        check_cl(scheduler.queue().enqueueReadBuffer(from, CL_TRUE, offset, size, to), "copy from the device");
    }
}

struct CLTransfers::State
{
    State(CLRuntimeContext *runtime, std::optional<size_t> given_cap)
        : context(runtime), scheduler(scheduler_of(runtime)), device(scheduler.compile_context().description()),
          cap(given_cap.value_or(std::min<uint64_t>(device.global_memory_size / 16, uint64_t{1} << 30U))),
          shares_memory(device.unified_memory && (!device.is_gpu || device.import_host_memory)),
          on_device([this](size_t size) { return make_device_block(size); }, cap),
          on_host([this](size_t size) { return make_host_block(size, true); }, cap)
    {
    }

    std::unique_ptr<CLBlock> make_device_block(size_t size) const
    {
        auto block = std::make_unique<CLBlock>();
        block->buffer = CLMemory(context, size, 1).cl_buffer();
        block->size = size;
        return block;
    }

    std::unique_ptr<CLBlock> make_host_block(size_t size, bool may_pin) const
    {
        auto block = std::make_unique<HostBlock>();
        if (shares_memory)
        {
            check_allocation(device, size);
        }
        block->allocate(size);
        if (shares_memory)
        {
            block->share(CLExternalMemory::from_host(block->host, block->size, context));
        }
        else if (may_pin && !device.unified_memory && size <= device.max_allocation_size)
        {
            block->pinned.emplace(scheduler.context(), scheduler.compile_context().get_device(), block->size,
                                  block->host);
        }
        return block;
    }

    /** Null if the driver refuses, as Arm's does for a page that is in another import. */
    std::shared_ptr<CLBlock> in_place(const void *memory, size_t size) const
    {
        const auto block = make_exit_safe<HostBlock>();
        block->size = size;
        if (!device.import_host_memory)
        {
            // No command but a kernel ever touches it, so even protected pages are safe.
            block->buffer = cl::Buffer(scheduler.context(), CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, size,
                                       const_cast<void *>(memory));
            return block->buffer() != nullptr ? block : nullptr;
        }
        try
        {
            block->share(CLExternalMemory::from_host(memory, size, context));
            return block;
        }
        catch (const CLError &)
        {
            return nullptr;
        }
    }

    CLRuntimeContext *context;
    CLScheduler &scheduler;
    const CLDeviceDescription device;
    const size_t cap;
    const bool shares_memory;
    CLMemoryPool on_device;
    CLMemoryPool on_host;
    std::atomic<size_t> forks{count_forks()};
};

CLTransfers::CLTransfers(CLRuntimeContext *context, std::optional<size_t> cap)
    : _state(std::make_unique<State>(context, cap))
{
}

CLTransfers::~CLTransfers() = default;

size_t CLTransfers::cap() const
{
    return _state->cap;
}

bool CLTransfers::shares_memory() const
{
    return _state->shares_memory;
}

std::shared_ptr<CLBlock> CLTransfers::input(const void *memory, size_t size)
{
    check_allocation(_state->device, size);
    const size_t least = _state->device.import_host_memory ? least_imported_bytes : 1;
    if (shares_memory() && size >= least && reinterpret_cast<uintptr_t>(memory) % alignment == 0)
    {
        if (std::shared_ptr<CLBlock> block = _state->in_place(memory, size))
        {
            return block;
        }
    }
    std::shared_ptr<CLBlock> block = device_memory(size);
    if (is_staged(_state->scheduler, size))
    {
        copy_to_device(block->buffer, 0, memory, size, _state->context);
    }
    else if (size != 0)
    {
        check_cl(_state->scheduler.queue().enqueueWriteBuffer(block->buffer, CL_FALSE, 0, size, memory),
                 "copy to the device");
    }
    return block;
}

std::shared_ptr<CLBlock> CLTransfers::device_memory(size_t size)
{
    return _state->on_device.take(size);
}

std::shared_ptr<CLBlock> CLTransfers::host_memory(size_t size)
{
    // Before Linux 5.9, a write after a fork() can part a pinned page from the process. Transfers would then miss it.
    if (const size_t forks = count_forks(); _state->forks.exchange(forks) != forks)
    {
        _state->on_host.clear();
    }
    if (shares_memory() || _state->on_host.lent_bytes() + size + size / 4 <= cap())
    {
        return _state->on_host.take(size);
    }
    return _state->make_host_block(size, false);
}

void CLTransfers::read(const CLBlock &to, const cl::Buffer &from, size_t offset, size_t size)
{
    const auto *const block = dynamic_cast<const HostBlock *>(&to);
    ARM_COMPUTE_ERROR_ON_MSG(block == nullptr || to.host == nullptr,
                             "CLTransfers: the block to read into must come from host_memory()");
    ARM_COMPUTE_ERROR_ON_MSG(size > to.size, "CLTransfers: the block has " + std::to_string(to.size) +
                                                 " bytes, too few to read " + std::to_string(size));
    const bool is_own = from() == to.buffer();
    ARM_COMPUTE_ERROR_ON_MSG(is_own && offset != 0, "CLTransfers: a block's own buffer is read from its start");
    if (size == 0 || (is_own && _state->device.import_host_memory))
    {
        _state->scheduler.sync();
    }
    else if (block->pinned)
    {
        check_cl(_state->scheduler.queue().enqueueReadBuffer(from, CL_TRUE, offset, size, to.host),
                 "copy from the device");
    }
    else
    {
        // A read at a buffer's own host pointer copies only what a driver has kept elsewhere.
        copy_to_host(to.host, from, offset, size, _state->context);
    }
}

CLAsyncResult<std::shared_ptr<const CLBlock>> CLTransfers::read_async(const ICLTensor &tensor)
{
    ConfiguredTensor(&tensor, "CLTransfers: the tensor", _state->scheduler.context()).check_ready();
    const size_t size = tensor.info()->total_size();
    const auto read = make_exit_safe<PendingRead>();
    read->block = host_memory(size);
    cl::CommandQueue &queue = _state->scheduler.queue();
    check_cl(size != 0 ? queue.enqueueReadBuffer(tensor.cl_buffer(), CL_FALSE, 0, size, read->block->host, nullptr,
                                                 &read->event)
                       : queue.enqueueMarkerWithWaitList(nullptr, &read->event),
             "enqueue the read of a tensor");
    check_cl(queue.flush(), "enqueue the read of a tensor");
    return {read->event, [read]
            {
                check_cl(read->event.wait(), "read a tensor");
                return std::shared_ptr<const CLBlock>(read->block);
            }};
}

size_t CLTransfers::spare_bytes() const
{
    return _state->on_device.spare_bytes() + _state->on_host.spare_bytes();
}

void CLTransfers::clear()
{
    _state->on_device.clear();
    _state->on_host.clear();
}
} // namespace clstat_v1
} // namespace arm_compute

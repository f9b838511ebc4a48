#include "src/runtime/CL/ReadBackPool.h"

#include <mutex>
#include <utility>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
class ReadBackPool::Slot
{
public:
    explicit Slot(size_t words) : _plain(words), _words(_plain.data())
    {
    }

    /** A mapped buffer is page-locked: a discrete GPU writes to it in half the time that ordinary memory takes. */
    Slot(const cl::Context &context, cl::CommandQueue queue, size_t words) : _queue(std::move(queue))
    {
        const size_t bytes = words * sizeof(int64_t);
        cl_int error = CL_SUCCESS;
        _pinned = cl::Buffer(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, nullptr, &error);
        check_cl(error, "allocate host memory for a result");
        _words = static_cast<int64_t *>(
            _queue.enqueueMapBuffer(_pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, nullptr, nullptr, &error));
        check_cl(error, "map host memory for a result");
    }

    Slot(const Slot &) = delete;
    Slot &operator=(const Slot &) = delete;

    ~Slot()
    {
        if (_last_read() != nullptr)
        {
            _last_read.wait();
        }
        if (_pinned() != nullptr)
        {
            _queue.enqueueUnmapMemObject(_pinned, _words);
            _queue.flush();
        }
    }

    /** The queue is in order, so this may follow a read that nobody waited for. */
    const cl::Event &read(cl::CommandQueue &queue, const cl::Buffer &source, size_t words)
    {
        check_cl(queue.enqueueReadBuffer(source, CL_FALSE, 0, words * sizeof(int64_t), _words, nullptr, &_last_read),
                 "enqueue the read of a result");
        return _last_read;
    }

    const int64_t *words() const
    {
        return _words;
    }

private:
    std::vector<int64_t> _plain;
    cl::CommandQueue _queue;
    cl::Buffer _pinned;
    int64_t *_words{nullptr};
    cl::Event _last_read;
};

struct ReadBackPool::FreeSlots
{
    std::mutex mutex;
    std::vector<std::unique_ptr<Slot>> slots;
};

ReadBackPool::ReadBackPool(const CLCompileContext &compile_context, const cl::CommandQueue &queue, size_t words)
    : _context(compile_context.context()),
      _pinned(compile_context.description().device_class == CLDeviceClass::DesktopGPU), _words(words),
      _free(std::make_shared<FreeSlots>())
{
    // One for the run in flight, and one for the result that the caller is still looking at.
    std::unique_ptr<Slot> first = take_slot(queue);
    _free->slots.push_back(take_slot(queue));
    _free->slots.push_back(std::move(first));
}

std::unique_ptr<ReadBackPool::Slot> ReadBackPool::take_slot(const cl::CommandQueue &queue)
{
    {
        const std::lock_guard<std::mutex> lock(_free->mutex);
        if (!_free->slots.empty())
        {
            std::unique_ptr<Slot> slot = std::move(_free->slots.back());
            _free->slots.pop_back();
            return slot;
        }
    }
    return _pinned ? std::make_unique<Slot>(_context, queue, _words) : std::make_unique<Slot>(_words);
}

ReadBackPool::Read ReadBackPool::enqueue(cl::CommandQueue &queue, const cl::Buffer &source)
{
    const auto give_back = [pool = std::weak_ptr<FreeSlots>(_free)](Slot *used)
    {
        std::unique_ptr<Slot> owned(used);
        if (const std::shared_ptr<FreeSlots> free = pool.lock())
        {
            const std::lock_guard<std::mutex> lock(free->mutex);
            free->slots.push_back(std::move(owned));
        }
    };
    const std::shared_ptr<Slot> slot(take_slot(queue).release(), give_back);
    return {slot->read(queue, source, _words), std::shared_ptr<const int64_t>(slot, slot->words())};
}
} // namespace clstat_v1
} // namespace arm_compute

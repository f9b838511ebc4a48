#include "src/runtime/CL/ReadBackPool.h"

#include "src/core/CL/PinnedMemory.h"
#include "src/runtime/CL/Allocations.h"

#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
class ReadBackPool::Slot
{
public:
    Slot(const CLCompileContext &compile_context, size_t words) : _bytes(words * sizeof(int64_t))
    {
        if (compile_context.description().device_class == CLDeviceClass::DesktopGPU)
        {
            _pinned = PinnedPages::take(compile_context, _bytes, PinnedMemory::Writer::Reads);
            _words = static_cast<int64_t *>(_pinned->data());
        }
        else
        {
            _plain.resize(words);
            _words = _plain.data();
        }
        count_allocation(_bytes);
    }

    ~Slot()
    {
        // A wait may fail while the read is still to come.
        if (_last_read() != nullptr && _last_read.wait() != CL_SUCCESS)
        {
            _last_read.getInfo<CL_EVENT_COMMAND_QUEUE>().finish();
        }
    }

    /** The queue is in order, so this may follow a read that nobody waited for. */
    const cl::Event &read(cl::CommandQueue &queue, const cl::Buffer &source, size_t first)
    {
        check_cl(
            queue.enqueueReadBuffer(source, CL_FALSE, first * sizeof(int64_t), _bytes, _words, nullptr, &_last_read),
            "enqueue the read of a result");
        return _last_read;
    }

    const int64_t *words() const
    {
        return _words;
    }

private:
    size_t _bytes;
    std::vector<int64_t> _plain;
    std::shared_ptr<PinnedMemory> _pinned;
    int64_t *_words{nullptr};
    cl::Event _last_read;
};

ReadBackPool::ReadBackPool(const CLCompileContext &compile_context, size_t words)
    : _slots(usual_results_in_use, [compile_context, words] { return std::make_unique<Slot>(compile_context, words); })
{
}

ReadBackPool::~ReadBackPool() = default;

ReadBackPool::Read ReadBackPool::enqueue(cl::CommandQueue &queue, const cl::Buffer &source, size_t first)
{
    const std::shared_ptr<Slot> slot = _slots.take();
    return {ExitSafe(slot->read(queue, source, first)), std::shared_ptr<const int64_t>(slot, slot->words())};
}
} // namespace clstat_v1
} // namespace arm_compute

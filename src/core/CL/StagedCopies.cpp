#include "src/core/CL/StagedCopies.h"

#include "arm_compute/core/CL/CLCompileContext.h"
#include "src/core/CheckedSize.h"

#include <atomic>
#include <cstring>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr size_t chunk_bytes = size_t{2} << 20U;
constexpr const char *action = "copy through pinned memory";

struct Chunk
{
    size_t start{0};
    size_t size{0};
};
} // namespace

/** Deals the chunks of one copy out to the threads. */
class StagedCopies::Chunks
{
public:
    explicit Chunks(size_t size) : _size(size)
    {
    }

    /** An empty one when none is left. The first few are smaller, so that the bus starts early. */
    Chunk next()
    {
        constexpr size_t steps = 8;
        const size_t size = std::min(++_count, steps) * (chunk_bytes / steps);
        const size_t start = std::min(_dealt.fetch_add(size), _size);
        return {start, std::min(size, _size - start)};
    }

private:
    size_t _size;
    std::atomic<size_t> _count{0};
    std::atomic<size_t> _dealt{0};
};

/** One thread's two places in pinned memory, which it uses in turn. Nothing is in flight once it has gone. */
class StagedCopies::Lane
{
public:
    Lane(const PinnedMemory &stage, cl::CommandQueue &queue) : _stage(stage), _queue(queue)
    {
    }
    Lane(const Lane &) = delete;
    Lane &operator=(const Lane &) = delete;
    ~Lane()
    {
        _queue.finish();
    }

    /** Turns to the other place, and waits for its transfer. */
    uint8_t *turn()
    {
        _turn = 1 - _turn;
        if (const cl::Event &transfer = _transfers.at(_turn); transfer() != nullptr)
        {
            check_cl(transfer.wait(), action);
        }
        return place();
    }

    void send(const cl::Buffer &to, size_t offset, size_t size)
    {
        start(_queue.enqueueWriteBuffer(to, CL_FALSE, offset, size, place(), nullptr, &_transfers.at(_turn)));
    }

    void fetch(const cl::Buffer &from, size_t offset, size_t size)
    {
        start(_queue.enqueueReadBuffer(from, CL_FALSE, offset, size, place(), nullptr, &_transfers.at(_turn)));
    }

private:
    uint8_t *place() const
    {
        return static_cast<uint8_t *>(_stage.data()) + _turn * chunk_bytes;
    }

    void start(cl_int enqueued)
    {
        check_cl(enqueued, action);
        check_cl(_queue.flush(), action);
    }

    const PinnedMemory &_stage;
    cl::CommandQueue &_queue;
    std::array<cl::Event, 2> _transfers;
    size_t _turn{0};
};

StagedCopies::StagedCopies(cl::Context context, cl::Device device, const CLDeviceDescription &description)
    : _context(std::move(context)), _device(std::move(device)), _has_many_queues(description.coherent_memory)
{
}

StagedCopies &StagedCopies::of(const CLCompileContext &compile_context)
{
    return compile_context.staged_copies();
}

void StagedCopies::on_lanes(cl::CommandQueue &queue, size_t size, const std::function<void(Lane &, Chunks &)> &work)
{
    check_cl(queue.finish(), action);
    const std::lock_guard lock(_mutex);
    Chunks chunks(size);
    _crew.run(std::min(_stages.size(), divide_up(size, chunk_bytes)),
              [&](size_t number)
              {
                  std::optional<PinnedMemory> &stage = _stages.at(number);
                  if (!stage)
                  {
                      stage.emplace(_context, _device, 2 * chunk_bytes, PinnedMemory::Writer::Reads);
                  }
                  Lane lane(*stage, _has_many_queues ? stage->queue() : queue);
                  work(lane, chunks);
              });
}

void StagedCopies::write(cl::CommandQueue &queue, const cl::Buffer &to, size_t offset, const void *from, size_t size)
{
    // A driver that allocates at the first use must have done so before the threads start.
    check_cl(queue.enqueueWriteBuffer(to, CL_FALSE, offset, 1, from), action);
    on_lanes(queue, size,
             [&](Lane &lane, Chunks &chunks)
             {
                 for (Chunk chunk = chunks.next(); chunk.size != 0; chunk = chunks.next())
                 {
                     std::memcpy(lane.turn(), static_cast<const uint8_t *>(from) + chunk.start, chunk.size);
                     lane.send(to, offset + chunk.start, chunk.size);
                 }
                 // Only an event tells of a transfer that has failed.
                 lane.turn();
                 lane.turn();
             });
}

void StagedCopies::read(cl::CommandQueue &queue, void *to, const cl::Buffer &from, size_t offset, size_t size)
{
    on_lanes(queue, size,
             [&](Lane &lane, Chunks &chunks)
             {
                 Chunk earlier;
                 do
                 {
                     const Chunk chunk = chunks.next();
                     if (chunk.size != 0)
                     {
                         lane.fetch(from, offset + chunk.start, chunk.size);
                     }
                     std::memcpy(static_cast<uint8_t *>(to) + earlier.start, lane.turn(), earlier.size);
                     earlier = chunk;
                 } while (earlier.size != 0);
             });
}
} // namespace clstat_v1
} // namespace arm_compute

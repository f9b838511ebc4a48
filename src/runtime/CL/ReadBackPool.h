#pragma once

#include "arm_compute/core/CL/CLCompileContext.h"

#include <cstddef>
#include <cstdint>
#include <memory>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Host memory for results in flight. It is reused, so a steady stream of runs allocates none. */
class ReadBackPool
{
public:
    /** A read in flight. Its memory returns to the pool with the last copy of @p words, from any thread. */
    struct Read
    {
        cl::Event event;
        std::shared_ptr<const int64_t> words;
    };

    /** Each read brings @p words 64-bit words, at least one. */
    ReadBackPool(const CLCompileContext &compile_context, const cl::CommandQueue &queue, size_t words);

    /** Enqueues a read of @p source, and does not wait. */
    Read enqueue(cl::CommandQueue &queue, const cl::Buffer &source);

private:
    class Slot;
    struct FreeSlots;

    std::unique_ptr<Slot> take_slot(const cl::CommandQueue &queue);

    cl::Context _context;
    bool _pinned;
    size_t _words;
    std::shared_ptr<FreeSlots> _free;
};
} // namespace clstat_v1
} // namespace arm_compute

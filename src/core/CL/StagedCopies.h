#pragma once

#include "arm_compute/core/CL/CLDeviceDescription.h"
#include "src/core/CL/PinnedMemory.h"
#include "src/core/Crew.h"

#include <array>
#include <functional>
#include <mutex>
#include <optional>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Large copies between pageable memory and a discrete GPU.
 *
 * A driver copies such memory through pinned memory on one thread, at a fifth of the bus's speed. Here several threads
 * do, each with two chunks of its own: it fills or empties one while the other is on the bus.
 */
class StagedCopies
{
public:
    /** Below this, the threads save next to nothing. */
    static constexpr size_t least_bytes = size_t{8} << 20U;

    StagedCopies(cl::Context context, cl::Device device, const CLDeviceDescription &description);

    static StagedCopies &of(const CLCompileContext &compile_context);

    /** Both wait for @p queue first, and for their own work at the end. */
    void write(cl::CommandQueue &queue, const cl::Buffer &to, size_t offset, const void *from, size_t size);
    void read(cl::CommandQueue &queue, void *to, const cl::Buffer &from, size_t offset, size_t size);

private:
    class Lane;
    class Chunks;

    void on_lanes(cl::CommandQueue &queue, size_t size, const std::function<void(Lane &, Chunks &)> &work);

    cl::Context _context;
    cl::Device _device;
    /** A queue for each thread is a sixth faster. OpenCL does not promise that they may write to one buffer at once. */
    bool _has_many_queues;
    /** One copy fills the bus, so they take turns. */
    std::mutex _mutex;
    /** Eight threads fill the bus of an idle host, but a core of a busy one copies only 3 GB/s. */
    std::array<std::optional<PinnedMemory>, 12> _stages;
    Crew _crew;
};
} // namespace clstat_v1
} // namespace arm_compute

#pragma once

#include "src/core/CL/PinnedMemory.h"

#include <cstdint>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Host memory that a kernel posts a small result to, with post_word() of cl_kernels/common/hand_over.h.
 *
 * On an H100, a read command after the kernel would add about 10 microseconds: more than a video frame takes.
 */
class Mailbox
{
public:
    Mailbox(const CLCompileContext &compile_context, size_t words);
    ~Mailbox();

    const cl::Buffer &buffer() const
    {
        return _memory->buffer();
    }

    /** Starts a run, and returns its tag, which is never 0. What an earlier run has yet to post is ignored. */
    uint32_t open();

    /** Follows the run's last launch. The event completes once that has. */
    const cl::Event &close(cl::CommandQueue &queue);

    bool has_arrived() const;

    /** Waits for the words. Throws a CLError if the device failed. */
    std::vector<int64_t> collect() const;

private:
    uint64_t half_word(size_t index) const;

    size_t _words;
    std::shared_ptr<PinnedMemory> _memory;
    uint32_t _tag{0};
    cl::Event _finished;
};
} // namespace clstat_v1
} // namespace arm_compute

#pragma once

#include "arm_compute/runtime/CL/CLAsyncResult.h"
#include "src/core/CL/kernels/order/Launch.h"
#include "src/runtime/CL/Mailbox.h"
#include "src/runtime/CL/ReadBackPool.h"

#include <memory>
#include <optional>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
using Words = std::shared_ptr<const std::vector<int64_t>>;

/** Brings the first words of a buffer to the host at the end of each run: through a Mailbox, or else by a read. */
class Courier
{
public:
    struct Delivery
    {
        /** Gives a copy, so that keeping a result does not keep the next run from the memory. */
        Words wait() const
        {
            if (mailbox != nullptr)
            {
                mailbox->wait();
                return std::make_shared<const std::vector<int64_t>>(mailbox->copy());
            }
            check_cl(event.wait(), "finish a run");
            return std::make_shared<const std::vector<int64_t>>(words.get(), words.get() + count);
        }

        /** A handle to what @p read makes of the words. */
        template <typename Read>
        CLAsyncResult<std::invoke_result_t<Read, Words>> handle(Read read) const
        {
            return {event, [self = *this, make_result = std::move(read)] { return make_result(self.wait()); },
                    [box = mailbox]
                    {
                        return box != nullptr && box->has_arrived();
                    }};
        }

        ExitSafe<cl::Event> event;
        // One of these two is in use.
        std::shared_ptr<Mailbox> mailbox;
        std::shared_ptr<const int64_t> words;
        size_t count;
    };

    /** There is at least one word. */
    Courier(const CLCompileContext &compile_context, size_t words) : _words(words)
    {
        // One group posts them all.
        constexpr size_t most_posted_words = 4096;
        constexpr size_t group_size = 256;
        const CLDeviceDescription &device = compile_context.description();
        if (device.coherent_memory && words <= most_posted_words)
        {
            CLBuildOptions options;
            options.add_option_if(device.inline_ptx, "-DINLINE_PTX");
            options.add_option_if(device.warp_minimum, "-DLIGHT_FENCES");
            _post = SmallKernel(compile_context, kernels::post_words, group_size, options);
            _mailboxes.emplace(usual_results_in_use, [compile_context, words]
                               { return std::make_unique<Mailbox>(compile_context, 1, words); });
        }
        else
        {
            _read_backs.emplace(compile_context, words);
        }
    }

    bool can_clear() const
    {
        return _mailboxes.has_value();
    }

    /** If it can, it leaves the first @p cleared words zero. */
    Delivery enqueue(cl::CommandQueue &queue, const cl::Buffer &source, size_t cleared = 0)
    {
        if (_read_backs)
        {
            const ReadBackPool::Read read = _read_backs->enqueue(queue, source);
            return {read.event, nullptr, read.words, _words};
        }
        const std::shared_ptr<Mailbox> mailbox = _mailboxes.value().take();
        _post.enqueue_groups(queue, 1, source, static_cast<cl_uint>(_words), static_cast<cl_uint>(cleared),
                             mailbox->buffer(), cl_uint{mailbox->open(queue)}, cl_uint{mailbox->tags_at()});
        return {ExitSafe(mailbox->close()), mailbox, nullptr, _words};
    }

private:
    size_t _words;
    SmallKernel _post;
    // One of these two is in use.
    std::optional<Recycler<Mailbox>> _mailboxes;
    std::optional<ReadBackPool> _read_backs;
};
} // namespace clstat_v1
} // namespace arm_compute

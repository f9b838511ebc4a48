#include "src/runtime/CL/Mailbox.h"

#include "arm_compute/core/Error.h"

#include <chrono>
#include <cstring>
#include <limits>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr size_t bytes_per_word = 2 * sizeof(uint64_t);

// Beyond this, what the driver's own waiting adds no longer matters.
constexpr std::chrono::milliseconds max_polling{2};
} // namespace

Mailbox::Mailbox(const CLCompileContext &compile_context, size_t words)
    : _words(words), _memory(PinnedPages::take(compile_context, words * bytes_per_word, PinnedMemory::Writer::Kernels))
{
    std::memset(_memory->data(), 0, words * bytes_per_word);
}

Mailbox::~Mailbox()
{
    if (_finished() != nullptr)
    {
        _finished.wait();
    }
}

uint32_t Mailbox::open()
{
    _tag = _tag % std::numeric_limits<uint32_t>::max() + 1;
    return _tag;
}

const cl::Event &Mailbox::close(cl::CommandQueue &queue)
{
    check_cl(queue.enqueueMarkerWithWaitList(nullptr, &_finished), "mark the end of a run");
    return _finished;
}

uint64_t Mailbox::half_word(size_t index) const
{
    return __atomic_load_n(static_cast<const uint64_t *>(_memory->data()) + index, __ATOMIC_ACQUIRE);
}

bool Mailbox::has_arrived() const
{
    for (size_t index = 2 * _words; index-- > 0;)
    {
        if (half_word(index) >> 32 != _tag)
        {
            return false;
        }
    }
    return true;
}

std::vector<int64_t> Mailbox::collect() const
{
    std::vector<int64_t> words(_words);
    const auto deadline = std::chrono::steady_clock::now() + max_polling;
    while (!has_arrived())
    {
        if (std::chrono::steady_clock::now() > deadline)
        {
            check_cl(_finished.wait(), "finish a run");
            ARM_COMPUTE_ERROR_ON_MSG(!has_arrived(), "a run finished, but its result did not reach the host's memory");
        }
    }
    for (size_t word = 0; word < _words; ++word)
    {
        words[word] = static_cast<int64_t>(half_word(2 * word + 1) << 32 | static_cast<uint32_t>(half_word(2 * word)));
    }
    return words;
}
} // namespace clstat_v1
} // namespace arm_compute

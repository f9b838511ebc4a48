#include "src/runtime/CL/Mailbox.h"

#include "arm_compute/core/Error.h"
#include "src/runtime/CL/Allocations.h"

#include <chrono>
#include <cstring>
#include <limits>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
// A tag for each word saves a fence, but the host then reads twice as much.
constexpr size_t max_tagged_words = 256;

// Beyond this, what the driver's own waiting adds no longer matters.
constexpr std::chrono::milliseconds max_polling{2};
} // namespace

Mailbox::Mailbox(const CLCompileContext &compile_context, size_t records, size_t words)
    : _words(words), _tags_each_word(words <= max_tagged_words), _num_tags(_tags_each_word ? 2 * words : records)
{
    const size_t bytes = words * sizeof(int64_t) + _num_tags * sizeof(uint32_t);
    _memory = PinnedPages::take(compile_context, bytes, PinnedMemory::Writer::Kernels);
    std::memset(_memory->data(), 0, bytes);
    count_allocation(bytes);
}

Mailbox::~Mailbox()
{
    // A run that failed between open() and close() may have launched a kernel that no event follows.
    if (_is_open || (_finished() != nullptr && _finished.wait() != CL_SUCCESS))
    {
        _queue.finish();
    }
}

uint32_t Mailbox::open(const cl::CommandQueue &queue)
{
    if (_queue() != queue())
    {
        _queue = queue;
    }
    _is_open = true;
    _tag = _tag % std::numeric_limits<uint32_t>::max() + 1;
    return _tag;
}

const cl::Event &Mailbox::close()
{
    check_cl(_queue.enqueueMarkerWithWaitList(nullptr, &_finished), "mark the end of a run");
    _is_open = false;
    return _finished;
}

uint32_t Mailbox::tags_at() const
{
    return _tags_each_word ? 0 : static_cast<uint32_t>(2 * _words);
}

size_t Mailbox::first_missing(size_t first) const
{
    const uint32_t *tags = static_cast<const uint32_t *>(_memory->data()) + (_tags_each_word ? 1 : tags_at());
    const size_t stride = _tags_each_word ? 2 : 1;
    while (first < _num_tags && __atomic_load_n(tags + first * stride, __ATOMIC_ACQUIRE) == _tag)
    {
        ++first;
    }
    return first;
}

bool Mailbox::has_arrived() const
{
    return first_missing(0) == _num_tags;
}

void Mailbox::wait() const
{
    const auto deadline = std::chrono::steady_clock::now() + max_polling;
    for (size_t arrived = first_missing(0); arrived != _num_tags; arrived = first_missing(arrived))
    {
        if (std::chrono::steady_clock::now() > deadline)
        {
            check_cl(_finished.wait(), "finish a run");
            ARM_COMPUTE_ERROR_ON_MSG(!has_arrived(), "a run finished, but its result did not reach the host's memory");
        }
    }
}

const int64_t *Mailbox::in_place() const
{
    return _tags_each_word ? nullptr : static_cast<const int64_t *>(_memory->data());
}

std::vector<int64_t> Mailbox::copy() const
{
    if (const int64_t *first = in_place())
    {
        return {first, first + _words};
    }
    const auto *halves = static_cast<const uint32_t *>(_memory->data());
    std::vector<int64_t> words(_words);
    for (size_t word = 0; word < _words; ++word)
    {
        words[word] = static_cast<int64_t>(uint64_t{halves[4 * word + 2]} << 32 | halves[4 * word]);
    }
    return words;
}
} // namespace clstat_v1
} // namespace arm_compute

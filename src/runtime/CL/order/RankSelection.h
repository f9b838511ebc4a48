#pragma once

#include "src/core/CL/kernels/CLRankKernel.h"

#include <optional>

namespace arm_compute
{
inline namespace clstat_v1
{
class CLRuntimeContext;

/** Selection that leaves its results on the device, for the host or for a later kernel. It never waits.
 *
 * buffer() holds a record of layout().record_words() for each channel of each set, which kernels read through
 * cl_kernels/order/ranked.h. The median, if there is one, is pair 0.
 */
class RankSelection
{
public:
    using Round = CLRankKernel::Round;

    /** The problem must be valid. The last two are optional, as in CLRankKernel::Buffers, and must outlive this. */
    RankSelection(const char *function_name, CLRuntimeContext *context, const CLCompileContext &compile_context,
                  const StatisticsInputs &inputs, const SetProblem &problem, RankLayout layout,
                  const CountingTuning &tuning, const CLShortlistKernel::Buffers *shortlist = nullptr,
                  const cl::Buffer *windows = nullptr);
    // The kernels point into the object.
    RankSelection(const RankSelection &) = delete;
    RankSelection &operator=(const RankSelection &) = delete;

    /** Throws, naming the cause, unless every tensor can be read now. */
    void check_ready() const;

    /** The fewest that any of its kernels has; see CLRankKernel. */
    size_t listing_groups() const;

    /** Needless if the last search is known to have succeeded. */
    void clear_counters(cl::CommandQueue &queue);

    /** Enqueues one search for the values, and then for the layout's MAD if that is wanted. It may miss. */
    void enqueue_round(cl::CommandQueue &queue, const Round &round, bool wants_mad = true);

    /** Likewise, and with a shortlist a second search that takes place if the first has missed. */
    void enqueue_until_found(cl::CommandQueue &queue, const Round &round = {}, bool wants_mad = true);

    const cl::Buffer &buffer() const
    {
        return _buffers.records;
    }

    const RankLayout &layout() const
    {
        return _layout;
    }

    /** The words of all records together, and at least one. */
    size_t record_words() const
    {
        return _record_words;
    }

private:
    RankLayout _layout;
    size_t _record_words;
    size_t _counter_words{0};
    CLRankKernel::Buffers _buffers;
    CLRankKernel _values;
    std::optional<CLRankKernel> _distances;
};
} // namespace clstat_v1
} // namespace arm_compute

#pragma once

#include "arm_compute/core/CL/ICLKernel.h"
#include "src/core/CL/kernels/order/CountingTuning.h"
#include "src/core/CL/kernels/order/Launch.h"
#include "src/core/CL/kernels/order/SetWalk.h"
#include "src/core/order/Ranks.h"

#include <optional>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Finds the values that quantiles lie between, or the distances that a MAD does, a few bits in each pass over the
 *  inputs. The positions of its window are waves of sets.
 */
class CLRankKernel : public ICLKernel
{
public:
    enum class Keys
    {
        Values,
        Distances /**< From the median, which a kernel for the values must have left in the records. */
    };

    /** The memory of a run. */
    struct Buffers
    {
        /** Each lane's record; then the layout's quantiles, as orders of doubles; then working memory. */
        cl::Buffer scratch;
        /** Optional: a ClipWindow for each lane, which replaces the valid range that the problem must have. */
        const cl::Buffer *windows{nullptr};
    };

    /** The problem must be valid. @p buffers is read by each run(), and its scratch may be filled after this call. */
    void configure(const char *function_name, const CLCompileContext &compile_context, const StatisticsInputs &inputs,
                   const SetProblem &problem, const RankLayout &layout, Keys keys, const CountingTuning &tuning,
                   const Buffers *buffers);

    /** The 64-bit words that Buffers::scratch needs. */
    size_t scratch_words() const;

    /** Throws, naming the cause, unless every tensor can be read now. */
    void check_ready() const;

    /** Whether the following runs skip the lanes whose window is not active, and leave their records as they are. */
    void set_only_active(bool only_active);

    void run(const Window &window, cl::CommandQueue &queue) override;

private:
    /** As Pass in cl_kernels/order/search.h. */
    struct KernelPass
    {
        cl_ulong key_offset;
        cl_ulong quantiles_at;
        cl_ulong searches_at;
        cl_ulong counters_at;
        cl_uint record_words;
        cl_uint first_pair;
        cl_uint targets;
        cl_uint is_first;
        cl_uint shift;
        cl_uint bits;
        cl_uint copies;
        cl_uint only_active;

        size_t counters_per_lane() const;
    };

    SmallKernel _choose;
    std::optional<SetWalk> _walk;
    std::vector<KernelPass> _passes;
    size_t _channels{0};
    size_t _counter_words{0};
    bool _may_end_early{false};
    const Buffers *_buffers{nullptr};
};
} // namespace clstat_v1
} // namespace arm_compute

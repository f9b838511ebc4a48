#pragma once

#include "arm_compute/core/CL/ICLKernel.h"
#include "src/core/CL/kernels/CLShortlistKernel.h"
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
 *  inputs. The positions of its window are chunks of sets.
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
        cl::Buffer records;   /**< For each lane, as the layout says. */
        cl::Buffer quantiles; /**< The layout's, as orders of doubles. */
        cl::Buffer searches;  /**< search_targets() of device::RankTarget. */
        cl::Buffer counters;  /**< counter_words(), which must be zero. A run that succeeds leaves them so. */
        /** Optional: a ClipWindow for each lane, which replaces the valid range that the problem must have. */
        const cl::Buffer *windows{nullptr};
        /** Optional: read in place of the inputs, until a search misses. */
        const CLShortlistKernel::Buffers *shortlist{nullptr};
    };

    /** One of the searches of a run. */
    struct Round
    {
        /** From 1, and higher for each search of a window. A search of distances shares that of its values. */
        cl_uint number{1};
        /** Whether it skips the lanes whose window is not active, and leaves their records as they are. */
        bool only_active{false};
        /** Whether it does nothing, unless the round before has missed with the shortlist. */
        bool is_retry{false};
    };

    /** The problem must be valid. @p buffers is read by each run(), and may be filled after this call. */
    void configure(const char *function_name, const CLCompileContext &compile_context, const StatisticsInputs &inputs,
                   const SetProblem &problem, const RankLayout &layout, Keys keys, const CountingTuning &tuning,
                   const Buffers *buffers);

    size_t search_targets() const;
    size_t counter_words() const;

    /** Throws, naming the cause, unless every tensor can be read now. */
    void check_ready() const;

    /** Those that can read a shortlist; 0 if the inputs take several launches. */
    size_t listing_groups() const;

    /** For the following runs. */
    void set_round(const Round &round);

    void run(const Window &window, cl::CommandQueue &queue) override;

private:
    /** Has each counting pass narrow the searches by the counts of the pass before it. */
    void narrow_in_groups(size_t groups_per_set, size_t lanes);

    SmallKernel _choose;
    std::optional<SetWalk> _walk;
    std::vector<device::RankPassParameters> _passes;
    size_t _search_targets{0};
    size_t _counter_words{0};
    const Buffers *_buffers{nullptr};
};
} // namespace clstat_v1
} // namespace arm_compute

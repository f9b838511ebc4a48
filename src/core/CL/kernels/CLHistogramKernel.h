#pragma once

#include "arm_compute/core/CL/ICLKernel.h"
#include "arm_compute/core/HistogramInfo.h"
#include "src/core/CL/kernels/order/CountingTuning.h"
#include "src/core/CL/kernels/order/KernelFormat.h"
#include "src/core/CL/kernels/order/Launch.h"
#include "src/core/CL/kernels/order/SetWalk.h"

#include <optional>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Works out the bins of histograms, and counts the values in them. The positions of its window are chunks of sets. */
class CLHistogramKernel : public ICLKernel
{
public:
    struct Buffers
    {
        /** count_words() of counts, by set and channel, which a run adds to; then two orders of doubles for each range.
         */
        cl::Buffer results;
        cl::Buffer binnings; /**< binning_words() */
    };

    /** The request must be valid. @p buffers is read by each run(), and may be filled after this call. */
    void configure(const char *function_name, const CLCompileContext &compile_context, const StatisticsInputs &inputs,
                   const HistogramInfo &info, const CountingTuning &tuning, const Buffers *buffers);

    const SetProblem &problem() const;

    /** For another selection, region or given range, which must take the same kernel. */
    void retarget(cl::CommandQueue &queue, const SetProblem &problem, const std::optional<ValueRange> &range);

    size_t count_words() const;
    /** One if the range is given, else one for each set. */
    size_t num_ranges() const;
    size_t binning_words() const;

    /** Throws, naming the cause, unless every tensor can be read now. */
    void check_ready() const;

    /** If the range is given: enqueues the work on the bins, which then serve every run. */
    void prepare_given_bins(cl::CommandQueue &queue);

    /** If it is not: where the next run finds the records of the finite extrema. */
    void set_extrema(const cl::Buffer &records, const device::ExtremaRecords &extrema);

    void run(const Window &window, cl::CommandQueue &queue) override;

private:
    void enqueue_bins(cl::CommandQueue &queue, size_t first_set, size_t sets);

    SmallKernel _range_kernel;
    SmallKernel _thresholds_kernel;
    std::optional<SetWalk> _walk;
    device::BinRequest _bins{};
    bool _is_range_given{false};
    size_t _sets{0};
    size_t _set_words{0};
    /** The counters of all channels, and those of one pass over the pixels. */
    size_t _counters{0};
    size_t _pass_counters{0};
    unsigned _copies{1};
    size_t _local_bytes{0};
    cl::Buffer _records;
    device::ExtremaRecords _extrema{};
    const Buffers *_buffers{nullptr};
};
} // namespace clstat_v1
} // namespace arm_compute

#pragma once

#include "src/core/CL/kernels/CLStatisticsFoldKernel.h"
#include "src/core/CL/kernels/CLStatisticsKernel.h"

#include <cstddef>

namespace arm_compute
{
inline namespace clstat_v1
{
class CLRuntimeContext;

/** One exact pass over the inputs that leaves a record for each image on the device. It owns the buffer of totals. */
class StatisticsPass
{
public:
    /** Throws what validate_statistics() returns. @p function_name starts every error message. */
    StatisticsPass(const char *function_name, CLRuntimeContext *context, const CLCompileContext &compile_context,
                   const StatisticsInputs &inputs, const StatisticsRequest &request, const StatisticsTuning &tuning);
    // The kernels point into the object.
    StatisticsPass(const StatisticsPass &) = delete;
    StatisticsPass &operator=(const StatisticsPass &) = delete;

    /** Turns to another selection or region, with the same kinds of rule and as many records. A region that is cut up
     *  another way may need a larger buffer. If this throws, nothing has changed.
     */
    void retarget(const StatisticsProblem &problem);

    /** Throws, naming the cause, unless every tensor can be read now. */
    void check_ready() const;

    /** Enqueues the pass, and returns the word of buffer() at which its records start. They last until the next pass.
     *
     * With @p post, which needs coherent memory and an image that is not empty, the records also go to the host.
     */
    size_t enqueue(cl::CommandQueue &queue, const Post &post = {});

    /** Call this after a pass has failed on the device, since each clears the totals of the next. */
    void forget_state();

    const cl::Buffer &buffer() const
    {
        return _scratch.buffer;
    }

    /** The words of all records together, and at least one. */
    size_t record_words() const
    {
        return _record_words;
    }

    size_t scratch_bytes() const;

    /** True if there is no pixel to read. */
    bool is_empty() const;

private:
    CLRuntimeContext *_context;
    StatisticsScratch _scratch;
    size_t _table_words{0};
    CLStatisticsKernel _kernel;
    CLStatisticsFoldKernel _fold_kernel;
    size_t _record_words{0};
    bool _is_clear{false};
};
} // namespace clstat_v1
} // namespace arm_compute

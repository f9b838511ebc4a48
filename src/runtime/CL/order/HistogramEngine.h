#pragma once

#include "arm_compute/core/HistogramResult.h"
#include "src/runtime/CL/order/EngineHolder.h"
#include "src/runtime/CL/order/HistogramPass.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** Histograms, brought to the host. */
class HistogramEngine
{
public:
    using Result = HistogramResult;

    /** The request must be valid. */
    HistogramEngine(const char *function_name, CLRuntimeContext *context, const CLCompileContext &compile_context,
                    const StatisticsInputs &inputs, const HistogramInfo &info, const CountingTuning &tuning)
        : _pass(function_name, context, compile_context, inputs, info, tuning),
          _read_backs(compile_context, _pass.words()), _format{SetProblem(infos_of(inputs), info).sets(),
                                                               info.grid.columns * info.grid.rows,
                                                               inputs.input->info()->num_channels(),
                                                               info.bins,
                                                               info.range.has_value(),
                                                               _pass.words()}
    {
    }

    CLAsyncResult<Result> run(cl::CommandQueue &queue)
    {
        _pass.enqueue(queue);
        const ReadBackPool::Read read = _read_backs.enqueue(queue, _pass.buffer());
        return {read.event, [read, format = _format]
                {
                    return result_of(format, wait_for_words(read, format.words));
                }};
    }

private:
    struct Format
    {
        size_t sets;
        size_t tiles;
        size_t channels;
        size_t bins;
        bool shares_range;
        size_t words;
    };

    static Result result_of(const Format &format, const Words &words)
    {
        const auto read = [format, words](size_t set, size_t channel)
        {
            const int64_t *counts = words->data() + (set * format.channels + channel) * format.bins;
            const int64_t *range = words->data() + format.sets * format.tiles * format.channels * format.bins +
                                   (format.shares_range ? 0 : 2 * (set / format.tiles));
            return ChannelHistogram({counts, counts + format.bins},
                                    {value_of_order(DataType::F64, range[0]), value_of_order(DataType::F64, range[1])});
        };
        return {format.sets, format.channels, read, format.tiles};
    }

    HistogramPass _pass;
    ReadBackPool _read_backs;
    Format _format;
};
} // namespace clstat_v1
} // namespace arm_compute

#pragma once

#include "arm_compute/core/HistogramResult.h"
#include "src/core/order/Bins.h"
#include "src/runtime/CL/order/Courier.h"
#include "src/runtime/CL/order/EngineHolder.h"
#include "src/runtime/CL/order/HistogramPass.h"
#include "src/runtime/CL/order/SelfClearingCounters.h"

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
        : _format(format_for(SetProblem(infos_of(inputs), info), info)),
          _pass(function_name, context, compile_context, inputs, request_for(_format, info), tuning),
          _courier(compile_context, _pass.words())
    {
    }

    CLAsyncResult<Result> run(cl::CommandQueue &queue)
    {
        const auto before = _courier.can_clear() ? _counters.run_in_flight() : ExitSafe<cl::Event>();
        _pass.enqueue(queue, _courier.can_clear() && (_counters.begin_run() || before() != nullptr));
        const Courier::Delivery delivery = _courier.enqueue(queue, _pass.buffer(), _pass.count_words());
        _counters.end_run(delivery.event, delivery.mailbox);
        const auto result = [before, format = _format](const Words &words)
        {
            if (before() != nullptr)
            {
                check_cl(before.wait(), "finish the run before this one");
            }
            return format.lowest_byte ? result_of_bytes(format, words) : result_of(format, words);
        };
        return delivery.handle(result);
    }

    /** The request must be valid. Runs in flight keep the options that they were started with. */
    void retarget(cl::CommandQueue &queue, const HistogramInfo &info)
    {
        _pass.retarget(queue, request_for(_format, info));
        _format.range = info.range;
    }

private:
    struct Format
    {
        size_t sets;
        size_t tiles;
        size_t channels;
        size_t bins;
        std::optional<ValueRange> range;
        std::optional<Levels> levels;
        /** If there is one, the device counts each value from it on, and the host finds the range and the bins. */
        std::optional<int> lowest_byte;
    };

    static Format format_for(const SetProblem &problem, const HistogramInfo &info)
    {
        Format format{problem.sets(), problem.tiles(), problem.channels, info.bins,
                      info.range,     problem.levels,  std::nullopt};
        // The counts of bytes tell their range, which saves a pass. Many lanes should not have more counts than bins.
        constexpr size_t few_lanes = 32;
        if (problem.levels ||
            (!info.range && problem.element_bytes() == 1 &&
             (info.bins >= device::BYTE_VALUES || checked_product(problem.set_lanes(), format.tiles) <= few_lanes)))
        {
            format.lowest_byte = static_cast<int>(all_orders(problem.data_type).lower);
        }
        return format;
    }

    static HistogramInfo request_for(const Format &format, HistogramInfo info)
    {
        if (format.lowest_byte)
        {
            const double lowest = *format.lowest_byte;
            info.bins = device::BYTE_VALUES;
            info.range = ValueRange{lowest, lowest + static_cast<double>(info.bins)};
        }
        return info;
    }

    static Result result_of_bytes(const Format &format, const Words &words)
    {
        const size_t lanes = format.tiles * format.channels;
        const int lowest = format.lowest_byte.value();
        const auto ranges = std::make_shared<std::vector<ValueRange>>();
        for (size_t set = 0; set < format.sets; ++set)
        {
            const ByteCounts counts{words->data() + set * lanes * device::BYTE_VALUES, lowest, format.levels};
            ranges->push_back(format.range ? *format.range : counts.default_range(lanes));
        }
        const auto read = [format, words, ranges, lowest](size_t tile, size_t channel)
        {
            return ByteCounts{words->data(), lowest, format.levels}.in_bins(
                tile * format.channels + channel, format.bins, (*ranges)[tile / format.tiles]);
        };
        return {format.sets, format.channels, read, format.tiles};
    }

    static Result result_of(const Format &format, const Words &words)
    {
        const auto read = [format, words](size_t set, size_t channel)
        {
            const int64_t *counts = words->data() + (set * format.channels + channel) * format.bins;
            const int64_t *range = words->data() + format.sets * format.tiles * format.channels * format.bins +
                                   (format.range ? 0 : 2 * (set / format.tiles));
            return ChannelHistogram({counts, counts + format.bins},
                                    {value_of_order(DataType::F64, range[0]), value_of_order(DataType::F64, range[1])});
        };
        return {format.sets, format.channels, read, format.tiles};
    }

    Format _format;
    HistogramPass _pass;
    Courier _courier;
    SelfClearingCounters _counters;
};
} // namespace clstat_v1
} // namespace arm_compute

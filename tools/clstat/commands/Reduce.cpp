#include "arm_compute/runtime/CL/functions/CLAxisStatistics.h"
#include "arm_compute/runtime/CL/functions/CLQuantiles.h"
#include "tools/clstat/commands/Commands.h"
#include "tools/clstat/commands/EmptyLines.h"
#include "tools/clstat/output/Console.h"
#include "tools/clstat/output/ResultFiles.h"
#include "tools/clstat/output/TensorValues.h"
#include "tools/clstat/stream/Passes.h"

#include <cmath>
#include <map>
#include <memory>

namespace clstat::cli
{
namespace
{
using namespace arm_compute;

const std::map<ReduceOperation, ICLTensor * AxisStatisticsOutputs::*> statistics{
    {ReduceOperation::Count, &AxisStatisticsOutputs::count},
    {ReduceOperation::Sum, &AxisStatisticsOutputs::sum},
    {ReduceOperation::Mean, &AxisStatisticsOutputs::mean},
    {ReduceOperation::StdDev, &AxisStatisticsOutputs::stddev},
    {ReduceOperation::Min, &AxisStatisticsOutputs::min},
    {ReduceOperation::Max, &AxisStatisticsOutputs::max},
    {ReduceOperation::ArgMin, &AxisStatisticsOutputs::min_index},
    {ReduceOperation::ArgMax, &AxisStatisticsOutputs::max_index}};

const std::map<ReduceOperation, ICLTensor * QuantilesOutputs::*> order_statistics{
    {ReduceOperation::Median, &QuantilesOutputs::median},
    {ReduceOperation::Mad, &QuantilesOutputs::mad},
    {ReduceOperation::Quantile, &QuantilesOutputs::quantiles}};

void check_usage(const ReduceOptions &options)
{
    const bool is_quantile = options.operation == ReduceOperation::Quantile;
    if (is_quantile && options.quantiles.empty())
    {
        throw UsageError("--op quantile needs --quantile");
    }
    if (!is_quantile && (!options.quantiles.empty() || options.method))
    {
        throw UsageError("--quantile and --method need --op quantile");
    }
    if (options.ddof && options.operation != ReduceOperation::StdDev)
    {
        throw UsageError("--ddof needs --op stddev");
    }
}

io::Quantity quantity_of(ReduceOperation operation)
{
    switch (operation)
    {
        case ReduceOperation::Count:
            return io::Quantity::Count;
        case ReduceOperation::Sum:
            return io::Quantity::Sum;
        case ReduceOperation::Mean:
            return io::Quantity::Mean;
        case ReduceOperation::StdDev:
        case ReduceOperation::Mad:
            return io::Quantity::Deviation;
        case ReduceOperation::ArgMin:
        case ReduceOperation::ArgMax:
            return io::Quantity::Index;
        default:
            return io::Quantity::Rank;
    }
}

/** What the library gives along axes. Lines that are too long for it get counts and places of 64 bits. */
io::SampleType result_type(const ReduceOptions &options, DataType input, uint64_t length)
{
    using Kind = io::SampleType::Kind;
    const io::SampleType own = io::SampleType::of(input);
    const io::SampleType real = io::SampleType::of(real_type(input));
    switch (options.operation)
    {
        case ReduceOperation::Count:
            return {Kind::Unsigned, length > UINT32_MAX ? 8U : 4U};
        case ReduceOperation::ArgMin:
        case ReduceOperation::ArgMax:
            return {Kind::Signed, length > INT32_MAX ? 8U : 4U};
        case ReduceOperation::Sum:
            return own.is_integer() ? io::SampleType{own.kind, 8} : real;
        case ReduceOperation::Min:
        case ReduceOperation::Max:
            return own;
        default:
            return options.method.value_or(QuantileMethod::Linear) == QuantileMethod::Linear ? real : own;
    }
}

QuantilesInfo quantiles_info(const ReduceOptions &options)
{
    QuantilesInfo info = options.quantiles.empty() ? QuantilesInfo() : QuantilesInfo(options.quantiles);
    info.method = options.method.value_or(info.method);
    return info;
}

std::unique_ptr<IFunction> configure(CLRuntimeContext &context, const ReduceOptions &options, const Piece &piece,
                                     const ReductionAxes &axes, ICLTensor *result)
{
    if (const auto statistic = statistics.find(options.operation); statistic != statistics.end())
    {
        AxisStatisticsOutputs outputs;
        outputs.*statistic->second = result;
        auto function = std::make_unique<CLAxisStatistics>(&context);
        function->configure(piece.values(), piece.mask(), axes, outputs, {{piece.selection}, options.ddof.value_or(0)});
        return function;
    }
    QuantilesOutputs outputs;
    outputs.*order_statistics.at(options.operation) = result;
    QuantilesInfo info = quantiles_info(options);
    info.selection = piece.selection;
    auto function = std::make_unique<CLQuantiles>(&context);
    function->configure(piece.values(), piece.mask(), axes, outputs, info);
    return function;
}

/** Puts the results of a piece's lines, which are in @p output. */
void put_marked(CLRuntimeContext &context, const Piece &piece, const Reduction &reduced, CLTensor &output,
                EmptyLines &empty, ResultArray &result)
{
    const size_t size = io::SampleType::of(output.info()->data_type()).bytes;
    std::vector<uint8_t> results;
    with_dense(output, [&](const uint8_t *values, size_t count) { results.assign(values, values + count * size); });
    ReduceOptions counting;
    counting.operation = ReduceOperation::Count;
    CLTensor counts(&context);
    const auto function = configure(context, counting, piece, reduced.dimensions(), &counts);
    counts.allocator()->allocate();
    function->run();
    with_dense(counts, [&](const uint8_t *values, size_t lines) { empty.mark(results, values, lines); });
    result.put(piece.box.without(reduced), results.data());
}

/** In C order. */
double index_of(const PixelLocation &at, const Plan &plan)
{
    const Box &line = plan.whole;
    const auto width = static_cast<int64_t>(plan.splits_pixels() ? line.channels.count : line.x.count);
    const auto height = static_cast<int64_t>(plan.splits_pixels() ? line.x.count : line.y.count);
    return static_cast<double>(at.x < 0 ? -1 : (at.image * height + at.y) * width + at.x);
}

double statistic_of(const ChannelStatistics &line, ReduceOperation operation, const Plan &plan)
{
    const std::map<ReduceOperation, double> all{{ReduceOperation::Count, static_cast<double>(line.count())},
                                                {ReduceOperation::Sum, line.sum()},
                                                {ReduceOperation::Mean, line.mean()},
                                                {ReduceOperation::StdDev, line.stddev()},
                                                {ReduceOperation::Min, line.min()},
                                                {ReduceOperation::Max, line.max()},
                                                {ReduceOperation::ArgMin, index_of(line.min_location(), plan)},
                                                {ReduceOperation::ArgMax, index_of(line.max_location(), plan)}};
    return all.at(operation);
}

/** For each channel; and for each quantile in turn. */
std::vector<double> rank_long_line(PieceLoader &loader, const ReduceOptions &options, const Plan &plan)
{
    QuantilesInfo info = quantiles_info(options);
    info.with_mad = options.operation == ReduceOperation::Mad;
    const std::vector<ChannelQuantiles> channels = quantiles_of(loader, {plan}, info);
    std::vector<double> values;
    for (size_t i = 0; i < info.quantiles.size() * channels.size(); ++i)
    {
        const ChannelQuantiles &line = channels[i % channels.size()];
        values.push_back(options.operation == ReduceOperation::Quantile ? line.quantiles()[i / channels.size()]
                                                                        : (info.with_mad ? line.mad() : line.median()));
    }
    return values;
}

/** For a line that does not fit the device, and so goes there in pieces. */
void reduce_long_line(PieceLoader &loader, const ReduceOptions &options, const Plan &plan, const Box &place,
                      EmptyLines &empty, ResultArray &result)
{
    std::vector<double> values;
    std::vector<ChannelStatistics> channels;
    if (order_statistics.count(options.operation) != 0)
    {
        values = rank_long_line(loader, options, plan);
    }
    else
    {
        loader.for_each(plan, "reducing",
                        [&](const Piece &piece) { add_statistics(loader, piece, options.ddof.value_or(0), channels); });
    }
    const io::SampleType type = result_type(options, plan.stack->layout().data_type, 0);
    if (options.operation == ReduceOperation::Sum && type.is_integer())
    {
        std::vector<uint64_t> sums;
        for (const ChannelStatistics &line : channels)
        {
            const WideInteger sum = line.count() > 0 ? line.integer_sum() : 0;
            const bool is_plain = type.kind == io::SampleType::Kind::Unsigned && sum.high() == 0;
            sums.push_back(is_plain ? sum.low() : static_cast<uint64_t>(sum.to_int64()));
        }
        result.put(place, reinterpret_cast<const uint8_t *>(sums.data()));
        return;
    }
    for (const ChannelStatistics &line : channels)
    {
        values.push_back(statistic_of(line, options.operation, plan));
    }
    empty.mark(values);
    result.put(place, values);
}
} // namespace

ExitStatus run_reduce(const ReduceOptions &options)
{
    check_usage(options);
    Mask mask(options.input);
    Stack stack(options.files, options.input, mask);
    const Reduction reduced = stack.arrange_for(options.axis.value());
    if (options.operation == ReduceOperation::Sum && stack.layout().sample_type.is_integer() &&
        stack.layout().data_type == DataType::F64)
    {
        report("warning: these integers need more than 32 bits, so their sums are float64, and may be rounded");
    }
    const ArrayAxes rest = stack.axes().without(reduced);
    const uint64_t length = stack.axes().length(reduced);
    const io::SampleType type = result_type(options, stack.layout().data_type, length);

    CLRuntimeContext context(select_device(options.device));
    const Budget budget(options.input.memory_limit, context.compile_context().description());
    ResultFiles files(stack.layout().sample_type, {}, {options.settings}, budget.limit());
    ResultArray &result =
        *files.add(options.output, options.quantiles.size() > 1 ? rest.repeated(options.quantiles.size()) : rest,
                   quantity_of(options.operation), type);
    files.check(stack.files());

    PieceLoader loader(context);
    EmptyLines empty(stack.sequence(), options.output, quantity_of(options.operation), type);
    const size_t bytes = type.bytes * std::max<size_t>(options.quantiles.size(), 1);
    const Cost cost{static_cast<double>(empty.need_counts() ? 2 * bytes + sizeof(uint32_t) : bytes) /
                    static_cast<double>(length)};
    const std::optional<Plan> plan = budget.plan(stack, stack.box(), reduced, cost);
    prepare_for_lines(stack, reduced, plan);
    if (plan)
    {
        loader.for_each(*plan, "reducing",
                        [&](const Piece &piece)
                        {
                            CLTensor output(&context);
                            if (type == io::SampleType::of(DataType::F64))
                            {
                                output.info()->set_data_type(DataType::F64);
                            }
                            const auto function = configure(context, options, piece, reduced.dimensions(), &output);
                            output.allocator()->allocate();
                            function->run();
                            if (empty.need_counts())
                            {
                                put_marked(context, piece, reduced, output, empty, result);
                                return;
                            }
                            with_dense(output, [&](const uint8_t *values, size_t /*count*/)
                                       { result.put(piece.box.without(reduced), values); });
                        });
    }
    for (const Box &line : plan ? std::vector<Box>() : each_line(stack.box(), reduced))
    {
        reduce_long_line(loader, options, budget.plan_freely(stack, line, {}, reduced.includes(Axis::Channel)),
                         line.without(reduced), empty, result);
    }
    loader.release();
    empty.finish(result);
    files.write();
    return ExitStatus::Success;
}
} // namespace clstat::cli

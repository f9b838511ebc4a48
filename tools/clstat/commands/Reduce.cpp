#include "arm_compute/runtime/CL/functions/CLAxisStatistics.h"
#include "arm_compute/runtime/CL/functions/CLQuantiles.h"
#include "tools/clstat/commands/Commands.h"
#include "tools/clstat/input/Stack.h"
#include "tools/clstat/output/Console.h"
#include "tools/clstat/output/ResultFiles.h"
#include "utils/CreateImage.h"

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

/** Whether the results lie among the values, so that they make a picture of the same brightness. */
bool keeps_scale(ReduceOperation operation)
{
    return operation == ReduceOperation::Mean || operation == ReduceOperation::Median ||
           operation == ReduceOperation::Quantile || operation == ReduceOperation::Min ||
           operation == ReduceOperation::Max;
}

std::unique_ptr<IFunction> configure(CLRuntimeContext &context, const ReduceOptions &options, const Stack &stack,
                                     const ReductionAxes &axes, ICLTensor *result)
{
    if (const auto statistic = statistics.find(options.operation); statistic != statistics.end())
    {
        AxisStatisticsOutputs outputs;
        outputs.*statistic->second = result;
        auto function = std::make_unique<CLAxisStatistics>(&context);
        function->configure(stack.tensor(), stack.mask(), axes, outputs, {stack.scope(), options.ddof.value_or(0)});
        return function;
    }
    QuantilesOutputs outputs;
    outputs.*order_statistics.at(options.operation) = result;
    QuantilesInfo info = options.quantiles.empty() ? QuantilesInfo() : QuantilesInfo(options.quantiles);
    info.selection = stack.scope().selection;
    info.method = options.method.value_or(info.method);
    auto function = std::make_unique<CLQuantiles>(&context);
    function->configure(stack.tensor(), stack.mask(), axes, outputs, info);
    return function;
}
} // namespace

ExitStatus run_reduce(const ReduceOptions &options)
{
    check_usage(options);
    Stack stack(options);
    const Reduction reduced = stack.axes().find(options.axis.value());
    io::check_outputs({options.output}, stack.files());
    if (options.operation == ReduceOperation::Sum && stack.layout().sample_type.is_integer() &&
        stack.layout().data_type == DataType::F64)
    {
        report("warning: these integers need more than 32 bits, so their sums are float64, and may be rounded");
    }
    io::ArrayLayout array = stack.axes().without(reduced);
    array.shape.insert(array.shape.begin(), options.quantiles.size() > 1 ? 1 : 0, options.quantiles.size());

    CLRuntimeContext context(select_device(options.device));
    stack.allocate(context, reduced);
    ResultFiles results(context, array);
    const auto scale_of = keeps_scale(options.operation) ? std::optional(stack.layout().sample_type) : std::nullopt;
    const std::unique_ptr<IFunction> function =
        configure(context, options, stack, reduced.dimensions(), results.add(options.output, scale_of));
    results.prepare();

    stack.load();
    function->run();
    results.write();
    return ExitStatus::Success;
}
} // namespace clstat::cli

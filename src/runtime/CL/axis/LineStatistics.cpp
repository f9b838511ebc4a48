#include "src/runtime/CL/axis/LineStatistics.h"

#include "src/core/statistics/ElementOrder.h"
#include "src/runtime/CL/axis/SummaryEngine.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
std::vector<OutputDemand> demands_of(const LineProblem &problem, const AxisStatisticsOutputInfos &outputs)
{
    const TensorShape shape = problem.output_shape();
    const DataType real = problem.result_type({outputs.mean, outputs.stddev, outputs.mean_remainder});
    const DataType integer_sum = is_signed_integer(problem.data_type) ? DataType::S64 : DataType::U64;
    return {{"the output for counts", outputs.count, DataType::U32, shape},
            {"the output for sums", outputs.sum, problem.is_float() ? real : integer_sum, shape},
            {"the output for means", outputs.mean, real, shape},
            {"the output for deviations", outputs.stddev, real, shape},
            {"the output for minima", outputs.min, problem.data_type, shape},
            {"the output for maxima", outputs.max, problem.data_type, shape},
            {"the output for the minima's indices", outputs.min_index, DataType::S32, shape},
            {"the output for the maxima's indices", outputs.max_index, DataType::S32, shape},
            {"the output for the means' remainders", outputs.mean_remainder, real, shape}};
}
} // namespace

Status validate_axis_statistics(const char *function_name, const ITensorInfo *input, const ITensorInfo *mask,
                                const ReductionAxes &axes, const AxisStatisticsOutputInfos &outputs,
                                const AxisStatisticsInfo &info, const std::optional<LineSegments> &segments)
{
    ARM_COMPUTE_RETURN_ON_ERROR(validate_lines(function_name, input, mask, axes, info));
    return validate_outputs(function_name, demands_of(LineProblem(*input, axes, info, segments), outputs),
                            input->num_channels(), {input, mask});
}

std::unique_ptr<LineEngine> make_statistics_engine(const LineSetting &setting, const ICLTensor *input,
                                                   const ICLTensor *mask, const ReductionAxes &axes,
                                                   const AxisStatisticsOutputs &outputs, const AxisStatisticsInfo &info)
{
    const auto &[count, sum, mean, stddev, min, max, min_index, max_index, remainder] = outputs;
    const AxisStatisticsOutputInfos infos{info_of(count),     info_of(sum),       info_of(mean),
                                          info_of(stddev),    info_of(min),       info_of(max),
                                          info_of(min_index), info_of(max_index), info_of(remainder)};
    ARM_COMPUTE_ERROR_THROW_ON(validate_axis_statistics(setting.function_name, info_of(input), info_of(mask), axes,
                                                        infos, info, setting.segments));
    const LineProblem problem(*input->info(), axes, info, setting.segments);
    const LineTensors tensors = adopt_outputs(input, mask,
                                              {{device::STATISTICS_COUNT, count},
                                               {device::STATISTICS_SUM, sum},
                                               {device::STATISTICS_MEAN, mean},
                                               {device::STATISTICS_STDDEV, stddev},
                                               {device::STATISTICS_MIN, min},
                                               {device::STATISTICS_MAX, max},
                                               {device::STATISTICS_MIN_INDEX, min_index},
                                               {device::STATISTICS_MAX_INDEX, max_index},
                                               {device::STATISTICS_MEAN_REMAINDER, remainder}},
                                              demands_of(problem, infos));

    LineSummary summary;
    summary.mean_remainder = remainder != nullptr;
    summary.squares = stddev != nullptr || (summary.mean_remainder && problem.is_float());
    summary.extrema = min != nullptr || max != nullptr || min_index != nullptr || max_index != nullptr;
    auto engine = std::make_unique<SummaryEngine>(setting, problem, tensors, summary);
    engine->parameters().ddof = info.ddof;
    return engine;
}
} // namespace clstat_v1
} // namespace arm_compute

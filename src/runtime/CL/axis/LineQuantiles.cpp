#include "src/runtime/CL/axis/LineQuantiles.h"

#include "src/core/order/Ranks.h"
#include "src/runtime/CL/axis/RankingEngine.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
device::LineQuantile line_quantile_of(double quantile)
{
    constexpr int digits = std::numeric_limits<double>::digits;
    int exponent = 0;
    const double fraction = std::frexp(quantile, &exponent);
    return {static_cast<cl_ulong>(std::ldexp(fraction, digits)), static_cast<cl_ulong>(digits - exponent)};
}

device::LineQuantileMethod line_method_of(QuantileMethod method)
{
    switch (method)
    {
        case QuantileMethod::Lower:
            return device::METHOD_LOWER;
        case QuantileMethod::Higher:
            return device::METHOD_HIGHER;
        case QuantileMethod::Nearest:
            return device::METHOD_NEAREST;
        default:
            return device::METHOD_LINEAR;
    }
}

class QuantilesOfLines : public RankingEngine
{
public:
    QuantilesOfLines(const LineSetting &setting, const LineProblem &problem, const LineTensors &tensors,
                     const QuantilesOutputs &outputs, const QuantilesInfo &info)
        : RankingEngine(setting, problem, tensors, LineRanks{outputs.mad != nullptr}),
          _quantiles(outputs.quantiles != nullptr ? info.quantiles.size() : 0), _needs_mad(outputs.mad != nullptr),
          _needs_middle(_needs_mad || outputs.median != nullptr)
    {
        std::vector<double> turns = _quantiles != 0 ? info.quantiles : std::vector<double>();
        turns.insert(turns.end(), _needs_middle ? 1 : 0, 0.5);
        configure_kernels(setting,
                          {kernels::strip_quantiles, kernels::resident_quantiles, kernels::streamed_quantile_step},
                          Splits::Nothing, turns);
        if (_quantiles != 0)
        {
            std::vector<device::LineQuantile> table(_quantiles);
            std::transform(info.quantiles.begin(), info.quantiles.end(), table.begin(), line_quantile_of);
            _walk.table = constant_buffer(setting.compile_context, table);
        }
        _walk.parameters().quantiles.count = static_cast<cl_uint>(_quantiles);
        _walk.parameters().quantiles.method = line_method_of(info.method);
    }

private:
    void start_run(cl::CommandQueue & /*queue*/) override
    {
        _walk.parameters().quantiles.output_stride = _walk.stride_of_copies();
    }

    void enqueue_streamed(const Window &lines, cl::CommandQueue &queue) override
    {
        enqueue_pass(lines, queue);
        for (size_t quantile = 0; quantile < _quantiles; ++quantile)
        {
            enqueue_search(lines, queue, device::STEP_SEEK_QUANTILE, quantile);
            enqueue_step(lines, queue, device::STEP_STORE_QUANTILE, quantile);
        }
        if (_needs_middle)
        {
            enqueue_search(lines, queue, device::STEP_SEEK_MIDDLE);
        }
        if (_needs_mad)
        {
            enqueue_search(lines, queue, device::STEP_SEEK_DISTANCES);
        }
        enqueue_step(lines, queue, device::STEP_STORE_RESULTS);
    }

    size_t _quantiles;
    bool _needs_mad;
    bool _needs_middle;
};

std::vector<OutputDemand> demands_of(const LineProblem &problem, const QuantilesOutputInfos &outputs,
                                     const QuantilesInfo &info)
{
    const TensorShape shape = problem.output_shape();
    const bool is_linear = info.method == QuantileMethod::Linear;
    const DataType real = problem.result_type({is_linear ? outputs.quantiles : nullptr, outputs.median, outputs.mad});
    return {{"the output for quantiles", outputs.quantiles, is_linear ? real : problem.data_type,
             problem.output_shape(info.quantiles.size())},
            {"the output for medians", outputs.median, real, shape},
            {"the output for MADs", outputs.mad, real, shape},
            {"the output for counts", outputs.count, DataType::U32, shape}};
}
} // namespace

Status validate_line_quantiles(const char *function_name, const ITensorInfo *input, const ITensorInfo *mask,
                               const ReductionAxes &axes, const QuantilesOutputInfos &outputs,
                               const QuantilesInfo &info, const std::optional<LineSegments> &segments)
{
    ARM_COMPUTE_RETURN_ON_ERROR(validate_lines(function_name, input, mask, axes, info));
    QuantilesInfo asked = info;
    asked.with_mad = outputs.quantiles == nullptr; // Then the list may be empty.
    ARM_COMPUTE_RETURN_ON_ERROR(validate_quantiles(function_name, asked));
    return validate_outputs(function_name, demands_of(LineProblem(*input, axes, info, segments), outputs, info),
                            input->num_channels(), {input, mask});
}

std::unique_ptr<LineEngine> make_quantiles_engine(const LineSetting &setting, const ICLTensor *input,
                                                  const ICLTensor *mask, const ReductionAxes &axes,
                                                  const QuantilesOutputs &outputs, const QuantilesInfo &info)
{
    const auto &[quantiles, median, mad, count] = outputs;
    const QuantilesOutputInfos infos{info_of(quantiles), info_of(median), info_of(mad), info_of(count)};
    ARM_COMPUTE_ERROR_THROW_ON(validate_line_quantiles(setting.function_name, info_of(input), info_of(mask), axes,
                                                       infos, info, setting.segments));
    const LineProblem problem(*input->info(), axes, info, setting.segments);
    const LineTensors tensors = adopt_outputs(input, mask,
                                              {{device::QUANTILES_VALUES, quantiles},
                                               {device::QUANTILES_MEDIAN, median},
                                               {device::QUANTILES_MAD, mad},
                                               {device::QUANTILES_COUNT, count}},
                                              demands_of(problem, infos, info));
    return std::make_unique<QuantilesOfLines>(setting, problem, tensors, outputs, info);
}
} // namespace clstat_v1
} // namespace arm_compute

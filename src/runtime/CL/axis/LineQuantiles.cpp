#include "src/runtime/CL/axis/LineQuantiles.h"

#include "arm_compute/core/Utils.h"
#include "src/core/order/Ranks.h"
#include "src/runtime/CL/axis/RankingEngine.h"

#include <cmath>
#include <limits>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
/** As Quantile in cl_kernels/axis/ranks.h. */
struct KernelQuantile
{
    explicit KernelQuantile(double quantile)
    {
        constexpr int digits = std::numeric_limits<double>::digits;
        int exponent = 0;
        significand = static_cast<cl_ulong>(std::ldexp(std::frexp(quantile, &exponent), digits));
        shift = static_cast<cl_ulong>(digits - exponent);
    }

    cl_ulong significand;
    cl_ulong shift;
};

class QuantilesOfLines : public RankingEngine
{
public:
    QuantilesOfLines(const LineSetting &setting, const LineProblem &problem, const LineTensors &tensors,
                     const QuantilesOutputs &outputs, const QuantilesInfo &info)
        : RankingEngine(setting, problem, tensors),
          _quantiles(outputs.quantiles != nullptr ? info.quantiles.size() : 0), _needs_mad(outputs.mad != nullptr),
          _needs_middle(_needs_mad || outputs.median != nullptr)
    {
        std::vector<std::string> features;
        if (_needs_mad)
        {
            features.emplace_back("-DNEED_MAD");
        }
        if (problem.is_float())
        {
            features.emplace_back("-DCOUNT_NANS");
        }
        const size_t real_bytes = data_size_from_type(problem.real_type());
        const size_t key_bytes = problem.is_float() ? real_bytes : data_size_from_type(problem.data_type);
        configure_kernels(setting, "resident_quantiles", features, {real_bytes, 8 * key_bytes});

        if (_quantiles != 0)
        {
            const std::vector<KernelQuantile> table(info.quantiles.begin(), info.quantiles.end());
            _walk.table = constant_buffer(setting.compile_context, table);
        }
        _walk.set_parameter(0, _quantiles);
        _walk.set_parameter(1, static_cast<uint64_t>(info.method));
    }

private:
    void start_run(cl::CommandQueue & /*queue*/) override
    {
        _walk.set_parameter(2, _walk.stride_of_copies());
    }

    void enqueue_streamed(const Window &lines, cl::CommandQueue &queue) override
    {
        enqueue_pass(lines, queue);
        for (size_t quantile = 0; quantile < _quantiles; ++quantile)
        {
            enqueue_search(lines, queue, SeekQuantile, quantile);
            enqueue_step(lines, queue, StoreQuantile, quantile);
        }
        if (_needs_middle)
        {
            enqueue_search(lines, queue, SeekMiddle);
        }
        if (_needs_mad)
        {
            enqueue_search(lines, queue, SeekDistances);
        }
        enqueue_step(lines, queue, StoreResults);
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
    const LineTensors tensors =
        adopt_outputs(input, mask, {quantiles, median, mad, count}, demands_of(problem, infos, info));
    return std::make_unique<QuantilesOfLines>(setting, problem, tensors, outputs, info);
}
} // namespace clstat_v1
} // namespace arm_compute

#include "src/core/CL/kernels/CLStandardizeKernel.h"

#include "src/core/CL/kernels/KernelFilter.h"
#include "src/core/statistics/RecordLayout.h"

#include <cmath>

namespace arm_compute
{
inline namespace clstat_v1
{
/** As Job in cl_kernels/standardize.cl. */
struct CLStandardizeKernel::KernelJob
{
    device::Layout input;
    device::Layout output;
    std::array<cl_uint, 3> sizes;
    cl_uint factor_stride;
    cl_float steps_per_unit;
    cl_float zero_point;
};

CLStandardizeKernel::Factors::Factors(double mean, double deviation)
{
    if (deviation != 0)
    {
        const double power = std::ldexp(1, -std::clamp(std::ilogb(deviation), -126, 126));
        // Volatile, as GCC 12 drops the rounding from a vectorised round trip.
        const volatile auto rounded = static_cast<float>(mean * power);
        scale = static_cast<float>(power);
        centre = rounded;
        centre_rest = static_cast<float>(mean * power - rounded);
        inverse = static_cast<float>(1 / (deviation * power));
    }
}

CLStandardizeKernel::LongFloat::LongFloat(double value, int power)
    : significand(value == 0 ? 0 : static_cast<cl_long>(std::ldexp(value, 61 - std::ilogb(value)))),
      exponent(value == 0 ? -(1 << 20) : std::ilogb(value) - 61 + power)
{
}

CLStandardizeKernel::WideFactors::WideFactors(double mean, double deviation) : centre(mean)
{
    if (deviation != 0)
    {
        const int power = -std::ilogb(deviation);
        inverse = LongFloat(1 / std::ldexp(deviation, power), power);
        gain = 1;
    }
}

bool CLStandardizeKernel::is_wide(DataType type)
{
    return data_size_from_type(type) > 2 && type != DataType::F32;
}

void CLStandardizeKernel::configure(const CLCompileContext &compile_context, const ICLTensor *input,
                                    const ICLTensor *output, FeatureLayout layout, const cl::Buffer &factors,
                                    const std::optional<StatisticsProblem> &measured)
{
    _input = input;
    _output = output;
    _factors = factors;
    if (measured)
    {
        const RecordLayout record(*measured);
        const RecordLayout::Field &sum = record.plain_sum();
        const auto narrow = [](size_t value)
        {
            return static_cast<cl_uint>(value);
        };
        _records = {0,
                    narrow(measured->images * measured->channels),
                    narrow(record.lane_words),
                    {narrow(sum.at), narrow(sum.words), narrow(record.squares.at), narrow(record.squares.words)},
                    measured->is_float() ? 1U : 0U,
                    record.unit_exponent};
        const char *name = is_wide(input->info()->data_type()) ? "standardize_wide_factors" : "standardize_factors";
        _derive = SmallKernel(compile_context, name, 32);
    }

    CLBuildOptions options;
    add_element_options(options, input->info()->data_type());
    options.add_option(define("CHANNELS", input->info()->num_channels()));
    options.add_option(define("OUTPUT_BYTES", data_size_from_type(output->info()->data_type())));
    options.add_option_if(layout == FeatureLayout::NCHW, "-DPLANAR");
    _apply = GroupedKernel(compile_context, "standardize", options, 32, 4);
    _kernel = _apply.get();
    configure_internal(Window());
}

void CLStandardizeKernel::derive_factors(cl::CommandQueue &queue, const cl::Buffer &records, size_t first)
{
    _records.value().first = first;
    _derive.enqueue_items(queue, _records->lanes, records, *_records, _factors);
}

void CLStandardizeKernel::run(const Window & /*window*/, cl::CommandQueue &queue)
{
    const ITensorInfo &info = *_input->info();
    if (info.tensor_shape().total_size() == 0)
    {
        return;
    }
    const UniformQuantizationInfo quantization = _output->info()->quantization_info().uniform();
    const KernelJob job{layout_of(_input),
                        layout_of(_output),
                        {static_cast<cl_uint>(info.dimension(0)), static_cast<cl_uint>(info.dimension(1)),
                         static_cast<cl_uint>(info.dimension(2))},
                        static_cast<cl_uint>(_records ? info.num_channels() : 0),
                        quantization.scale != 0 ? 1 / quantization.scale : 0,
                        static_cast<cl_float>(quantization.offset)};
    _apply.enqueue(queue, {(info.dimension(0) + 3) / 4, info.dimension(1), info.tensor_shape().total_size_upper(2)},
                   job, _input->cl_buffer(), _factors, _output->cl_buffer());
}
} // namespace clstat_v1
} // namespace arm_compute

#include "src/core/CL/kernels/CLStandardizeKernel.h"

#include "src/core/CheckedSize.h"
#include "src/core/CL/kernels/KernelFilter.h"
#include "src/core/CL/kernels/order/KernelFormat.h"

#include <cmath>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
/** @p value times 2^@p power. */
device::StoredLongFloat long_float_of(double value, int power = 0)
{
    if (value == 0)
    {
        return {0, device::EXPONENT_OF_ZERO};
    }
    const int exponent = std::ilogb(value) - 61;
    return {static_cast<int64_t>(std::ldexp(value, -exponent)), exponent + power};
}
} // namespace

device::Factors CLStandardizeKernel::factors_of(double mean, double deviation)
{
    device::Factors factors{};
    if (deviation != 0)
    {
        const double power = std::ldexp(1, -std::clamp(std::ilogb(deviation), -126, 126));
        // Volatile, as GCC 12 drops the rounding from a vectorised round trip.
        const volatile auto rounded = static_cast<float>(mean * power);
        factors.scale = static_cast<float>(power);
        factors.centre = rounded;
        factors.centre_rest = static_cast<float>(mean * power - rounded);
        factors.inverse = static_cast<float>(1 / (deviation * power));
    }
    return factors;
}

device::WideFactors CLStandardizeKernel::wide_factors_of(double mean, double deviation)
{
    device::WideFactors factors{long_float_of(mean), long_float_of(0), long_float_of(0), 0, 0};
    if (deviation != 0)
    {
        const int power = -std::ilogb(deviation);
        factors.inverse = long_float_of(1 / std::ldexp(deviation, power), power);
        factors.gain = 1;
    }
    return factors;
}

bool CLStandardizeKernel::is_wide(DataType type)
{
    return data_size_from_type(type) > 2 && type != DataType::F32;
}

void CLStandardizeKernel::configure(const CLCompileContext &compile_context, const ICLTensor *input,
                                    const ICLTensor *output, const StandardizeProblem &problem,
                                    const cl::Buffer &factors, const std::optional<StatisticsProblem> &measured)
{
    _problem = problem;
    _input = input;
    _output = output;
    _factors = factors;
    if (measured)
    {
        _records = {0, measured->images * measured->channels,
                    sum_layout_of(measured->data_type, RecordLayout(*measured))};
        const LibraryKernel &code =
            is_wide(input->info()->data_type()) ? kernels::standardize_wide_factors : kernels::standardize_factors;
        _derive = SmallKernel(compile_context, code, device::MAX_REAL_GROUP_SIZE);
    }

    // A mobile GPU pays for each load, and for long code. Vector loads would only cost a desktop GPU registers.
    const bool is_mobile = compile_context.description().device_class == CLDeviceClass::MobileGPU;
    _item_pixels = is_mobile && is_wide(input->info()->data_type()) ? 1 : 4;
    CLBuildOptions options;
    add_element_options(options, input->info()->data_type());
    options.add_option(define("CHANNELS", input->info()->num_channels()));
    options.add_option(define("PIXELS", _item_pixels));
    options.add_option_if(is_mobile && _item_pixels == 4, "-DVECTOR_LOADS");
    options.add_option(define("OUTPUT_BYTES", data_size_from_type(output->info()->data_type())));
    options.add_option_if(problem.info.layout == FeatureLayout::NCHW && !problem.is_planar, "-DPLANAR");
    options.add_option_if(problem.info.swap_red_and_blue, "-DSWAPPED");
    _apply = GroupedKernel(compile_context, kernels::standardize, options, 32, 4);
    _kernel = _apply.get();
    configure_internal(Window());
}

void CLStandardizeKernel::derive_factors(cl::CommandQueue &queue, const cl::Buffer &records, size_t first)
{
    _records.value().first_word = first;
    _derive.enqueue_items(queue, static_cast<size_t>(_records->lanes), records, *_records, _factors);
}

device::Layout CLStandardizeKernel::output_layout() const
{
    const device::Layout own = layout_of(_output);
    if (!_problem.value().is_network_shaped(*_output->info()))
    {
        return own;
    }
    // Where the input's images run along two dimensions, the output's run along one.
    const uint64_t run = _input->info()->dimension(2) * own.stride_w;
    return _problem->is_planar
               ? device::Layout{own.offset, own.stride_y, own.stride_z, own.stride_x, own.stride_w, own.end}
               : device::Layout{own.offset, own.stride_y, own.stride_z, own.stride_w, run, own.end};
}

void CLStandardizeKernel::run(const Window & /*window*/, cl::CommandQueue &queue)
{
    const ITensorInfo &info = *_input->info();
    if (info.tensor_shape().total_size() == 0)
    {
        return;
    }
    const UniformQuantizationInfo quantization = _output->info()->quantization_info().uniform();
    device::StandardizeParameters job{};
    job.input = layout_of(_input);
    const ImageRegion &crop = _problem.value().crop;
    job.input.offset += crop.x * job.input.stride_x + crop.y * job.input.stride_y;
    job.output = output_layout();
    job.width = static_cast<uint32_t>(crop.width);
    job.height = static_cast<uint32_t>(crop.height);
    job.depth = static_cast<uint32_t>(info.dimension(2));
    job.factor_period = _records ? UINT32_MAX : (_problem->is_planar ? job.depth : 1);
    job.lowest_step = _output->info()->data_type() == DataType::QASYMM8_SIGNED ? -128 : 0;
    job.steps_per_unit = quantization.scale != 0 ? 1 / quantization.scale : 0;
    job.zero_point = static_cast<float>(quantization.offset);
    const size_t across = divide_up(crop.width, _item_pixels);
    _apply.enqueue(queue, {across, crop.height, info.tensor_shape().total_size_upper(2)}, job, _input->cl_buffer(),
                   _factors, _output->cl_buffer());
}
} // namespace clstat_v1
} // namespace arm_compute

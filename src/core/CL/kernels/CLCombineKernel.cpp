#include "src/core/CL/kernels/CLCombineKernel.h"

#include "src/core/CheckedSize.h"
#include "src/core/CL/kernels/RealValues.h"
#include "src/core/combine/CombineRules.h"

#include <cmath>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
device::ImagePlace place_of(const ICLTensor *image)
{
    const device::Layout layout = layout_of(image);
    return {layout.offset, layout.stride_x, layout.stride_y};
}

bool has_dense_rows(const ICLTensor *tensor)
{
    return tensor == nullptr || tensor->info()->strides_in_bytes()[0] == tensor->info()->element_size();
}

bool is_aligned(const ICLTensor *tensor, size_t lanes)
{
    if (tensor == nullptr)
    {
        return true;
    }
    const device::Layout layout = layout_of(tensor);
    // Imported host memory may start anywhere.
    const auto start = reinterpret_cast<uintptr_t>(tensor->memory_place().host);
    return (start | layout.offset | layout.stride_x * lanes | layout.stride_y | layout.stride_z) %
               (lanes * tensor->info()->element_size()) ==
           0;
}

CLBuildOptions with_rule(CLBuildOptions options, const CombineInfo &info)
{
    const bool is_sigma = info.rejection == Rejection::Sigma;
    options.add_option_if(is_sigma, "-DSIGMA");
    options.add_option_if(is_sigma && info.center == ClipCenter::Median, "-DMEDIAN_CENTRE");
    options.add_option_if(is_sigma && info.spread == ClipSpread::MAD, "-DMAD_SPREAD");
    options.add_option_if(is_sigma && info.final_mask == FinalMask::LastBounds, "-DLAST_BOUNDS");
    options.add_option_if(info.rejection == Rejection::Winsorized, "-DWINSORIZED");
    options.add_option_if(info.rejection == Rejection::Percentile, "-DPERCENTILE");
    options.add_option_if(info.rejection == Rejection::MinMax, "-DMIN_MAX");
    return options;
}

void add_noise(std::vector<double> &table, const StackModel &model)
{
    const size_t knots = std::min<size_t>(model.levels.size(), device::COMBINE_KNOTS - 1);
    const double greatest = knots == 0 ? 0 : *std::max_element(model.variances.begin(), model.variances.end());
    // Data in physical units could have variances that no float holds.
    const double unit = greatest > 0 && std::fabs(std::log2(greatest)) > 60 ? std::sqrt(greatest) : 1;
    table[device::NOISE_UNIT] = unit;
    table[device::NOISE_SLOPE] = model.slope / unit / unit;
    table[device::NOISE_PER_CONTRAST] = model.noise_per_contrast;
    table[device::LEAST_BOUND] = model.least_bound / std::fabs(table[device::MEAN_SCALE]);
    for (size_t knot = 0; knot < device::COMBINE_KNOTS; ++knot)
    {
        // With no knots the noise is unknown, and nothing is rejected.
        table[device::KNOT_LEVELS + knot] = knot < knots ? model.levels[knot] : (knot == 0 ? 0 : INFINITY);
        table[device::KNOT_VARIANCES + knot] = knot < knots ? model.variances[knot] / unit / unit : NAN;
    }
}
} // namespace

std::vector<double> combine_table(const CombineInfo &info, const StackModel &model, DataType frames_type)
{
    const size_t frames = model.scales.size();
    std::vector<double> table(device::FRAME_RECORDS + frames * device::FRAME_RECORD);
    const bool is_float = is_data_type_float(frames_type);
    const ValueRange range = info.selection.valid_range.value_or(ValueRange());
    const double ignored = round_to_type(info.selection.ignored_value.value_or(NAN), frames_type);
    table[device::LEAST_VALID] = is_float ? round_to_type(range.lower, frames_type) : std::ceil(range.lower);
    table[device::GREATEST_VALID] = is_float ? round_to_type(range.upper, frames_type) : std::floor(range.upper);
    table[device::IGNORED_VALUE] = is_float || ignored == std::floor(ignored) ? ignored : NAN;
    table[device::FLAT_LEVEL] = model.flat_level;
    std::tie(table[device::BOUND_BELOW], table[device::BOUND_ABOVE]) = limits_of(info);
    double greatest_shift = 0;
    for (size_t frame = 0; frame < frames; ++frame)
    {
        double *const record = &table[device::FRAME_RECORDS + frame * device::FRAME_RECORD];
        record[device::FRAME_GAIN] = 1 / model.scales[frame];
        record[device::FRAME_SHIFT] = -model.offsets[frame] / model.scales[frame];
        greatest_shift = std::max(greatest_shift, std::fabs(record[device::FRAME_SHIFT]));
        record[device::FRAME_WEIGHT] = model.weights[frame];
        record[device::FRAME_NOISE] = model.relative_noise[frame];
        record[device::FRAME_BOUND] = std::max(model.relative_noise[frame], 0.5);
        record[device::FRAME_DARK_SCALE] = dark_scale_of(info, frame);
        record[device::FRAME_SCALE] = model.scales[frame];
        table[device::MEAN_SCALE] += model.scales[frame] / static_cast<double>(frames);
        table[device::MEAN_OFFSET] += model.offsets[frame] / static_cast<double>(frames);
        table[device::MEAN_DARK_SCALE] += dark_scale_of(info, frame) / static_cast<double>(frames);
    }
    add_noise(table, model);
    // A shift is rounded too, however little of it is left.
    table[device::LEAST_BOUND] += std::ldexp(greatest_shift, real_type_for(frames_type) == DataType::F64 ? -50 : -21);
    return table;
}

CLCombineKernel::CLCombineKernel(const CLCompileContext &compile_context, const CombineInputs &inputs,
                                 const CombineOutputs &outputs, const CombineInfo &info, const Marks &marks)
    : _inputs(inputs), _weights(inputs.weights != nullptr ? inputs.weights : inputs.variances), _outputs(outputs),
      _info(info), _marks(marks)
{
    const ITensorInfo &frames = *inputs.frames->info();
    CLBuildOptions options = real_options("CLCombine", compile_context, frames);
    add_filter_options(options, DataType::U8, info.selection, inputs.mask != nullptr);
    options.add_option_if(inputs.bias != nullptr, "-DBIAS");
    options.add_option_if(inputs.dark != nullptr, "-DDARK");
    options.add_option_if(inputs.flat != nullptr, "-DFLAT");
    options.add_option_if(inputs.weights != nullptr, "-DWEIGHTS");
    options.add_option_if(inputs.variances != nullptr, "-DVARIANCES");
    CLBuildOptions helper = options;
    helper.add_option(define("LANES", 1));
    if (StackModel::needs_sample(info, inputs.flat != nullptr))
    {
        _sample = GroupedKernel(compile_context, kernels::sample_stack, helper, 16);
    }
    const auto images = images_of(outputs);
    if (outputs.rejected == nullptr && std::count(images.begin(), images.end(), nullptr) == device::COMBINED_OUTPUTS)
    {
        return;
    }

    const std::array<const ICLTensor *, 7> by_lanes{inputs.frames, inputs.mask, inputs.bias,     inputs.dark,
                                                    inputs.flat,   _weights,    outputs.rejected};
    const bool is_desktop = compile_context.description().device_class == CLDeviceClass::DesktopGPU;
    // A mobile GPU lacks the registers for more than one.
    const size_t lanes = is_cpu(compile_context) ? 16 : (is_desktop ? 4 : 1);
    const bool has_lanes = frames.dimension(0) >= lanes && frames.data_type() != DataType::F16 &&
                           std::all_of(by_lanes.begin(), by_lanes.end(), has_dense_rows);
    _lanes = has_lanes ? lanes : 1;
    options.add_option(define("LANES", _lanes));
    options.add_option_if(is_desktop, "-DDESKTOP");
    options.add_option_if(info.rejection == Rejection::Fitted, "-DFITTED");
    options.add_option_if(info.rejection == Rejection::Detector, "-DDETECTOR");
    const size_t across = is_cpu(compile_context) ? 1 : 128;
    if (marks.grown != nullptr)
    {
        CLBuildOptions first = with_rule(options, info);
        first.add_option("-DREJECTED");
        _reject = GroupedKernel(compile_context, kernels::combine, first, across);
        _grow = GroupedKernel(compile_context, kernels::grow_rejected, helper, 128);
        options.add_option("-DGROWN");
    }
    options.add_option_if(outputs.median != nullptr, "-DMEDIAN");
    options.add_option_if(outputs.stddev != nullptr, "-DSTDDEV");
    options.add_option_if(outputs.rejected != nullptr, "-DREJECTED");
    _combine = GroupedKernel(compile_context, kernels::combine,
                             marks.grown != nullptr ? options : with_rule(options, info), across);
}

const cl::Buffer &CLCombineKernel::buffer_of(const ICLTensor *tensor) const
{
    return (tensor != nullptr ? tensor : _inputs.frames)->cl_buffer();
}

device::CombineJob CLCombineKernel::job_for(const CombineOutputs &outputs) const
{
    const TensorShape &shape = _inputs.frames->info()->tensor_shape();
    device::CombineJob job{};
    job.frames = layout_of(_inputs.frames);
    job.mask = layout_of(_inputs.mask);
    job.weights = layout_of(_weights);
    job.grown = layout_of(_marks.grown);
    job.rejected = layout_of(outputs.rejected);
    job.bias = place_of(_inputs.bias);
    job.dark = place_of(_inputs.dark);
    job.flat = place_of(_inputs.flat);
    const auto images = images_of(outputs);
    const std::array inputs{_inputs.frames, _inputs.bias, _inputs.dark, _inputs.flat, _weights};
    const bool is_whole =
        shape[0] % _lanes == 0 &&
        std::all_of(inputs.begin(), inputs.end(),
                    [this](const ICLTensor *input) { return is_aligned(input, _lanes); }) &&
        std::all_of(images.begin(), images.end(), [](const ICLTensor *image) { return is_aligned(image, 1); });
    job.is_aligned = is_whole ? 1 : 0;
    for (size_t i = 0; i < images.size(); ++i)
    {
        job.outputs[i] = place_of(images[i]);
        job.wanted |= images[i] != nullptr ? 1U << i : 0;
    }
    job.width = static_cast<uint32_t>(shape[0]);
    job.height = static_cast<uint32_t>(shape[1]);
    job.count = static_cast<uint32_t>(shape[2]);
    job.invert_mask = _info.selection.invert_mask ? 1 : 0;
    job.iterations = _info.max_iterations.value_or(job.count + 1);
    if (_info.rejection == Rejection::MinMax)
    {
        job.lowest = static_cast<uint32_t>(limits_of(_info).first);
        job.highest = static_cast<uint32_t>(limits_of(_info).second);
    }
    job.ddof = _info.ddof;
    return job;
}

void CLCombineKernel::enqueue_sample(cl::CommandQueue &queue, const cl::Buffer &table, size_t first, size_t step,
                                     size_t count, const cl::Buffer &samples)
{
    const device::CombineJob job = job_for({});
    _sample.enqueue(queue, {sample_record_size(job.count), count, 1}, job, table, buffer_of(_inputs.frames),
                    buffer_of(_inputs.mask), buffer_of(_weights), buffer_of(_inputs.bias), buffer_of(_inputs.dark),
                    buffer_of(_inputs.flat), static_cast<cl_uint>(first), static_cast<cl_uint>(step), samples);
}

void CLCombineKernel::enqueue_pass(cl::CommandQueue &queue, GroupedKernel &kernel, const cl::Buffer &table,
                                   const CombineOutputs &outputs)
{
    const device::CombineJob job = job_for(outputs);
    kernel.enqueue(queue, {divide_up<size_t>(job.width, _lanes), job.height, 1}, job, table, buffer_of(_inputs.frames),
                   buffer_of(_inputs.mask), buffer_of(_weights), buffer_of(_inputs.bias), buffer_of(_inputs.dark),
                   buffer_of(_inputs.flat), buffer_of(_marks.grown), buffer_of(outputs.rejected),
                   buffer_of(outputs.mean), buffer_of(outputs.median), buffer_of(outputs.stddev),
                   buffer_of(outputs.uncertainty), buffer_of(outputs.lower), buffer_of(outputs.upper),
                   buffer_of(outputs.count), buffer_of(outputs.rejections));
}

void CLCombineKernel::enqueue(cl::CommandQueue &queue, const cl::Buffer &table)
{
    ARM_COMPUTE_ERROR_ON_MSG(_combine.get()() == nullptr,
                             "CLCombine: it has no outputs; give configure() some before run()");
    CombineOutputs outputs = _outputs;
    if (_marks.grown != nullptr)
    {
        CombineOutputs first;
        first.rejected = _marks.found;
        first.lower = std::exchange(outputs.lower, nullptr);
        first.upper = std::exchange(outputs.upper, nullptr);
        enqueue_pass(queue, _reject, table, first);
        check_cl(queue.enqueueFillBuffer(_marks.grown->cl_buffer(), cl_uchar{0}, 0, _marks.grown->info()->total_size()),
                 "clear a mask");
        const device::CombineJob job = job_for({});
        _grow.enqueue(queue, {job.width, job.height, job.count}, job, _marks.found->cl_buffer(),
                      _marks.grown->cl_buffer(), static_cast<cl_int>(_info.grow * _info.grow),
                      static_cast<cl_int>(_info.grow));
    }
    enqueue_pass(queue, _combine, table, outputs);
}
} // namespace clstat_v1
} // namespace arm_compute

#include "arm_compute/runtime/CL/functions/CLIntegrate.h"

#include "arm_compute/runtime/CL/CLMemory.h"
#include "src/core/CL/cl_kernels/shared/integrate.h"
#include "src/core/CL/Query.h"
#include "src/runtime/CL/functions/Windows.h"
#include "src/runtime/CL/RealBuffers.h"

namespace arm_compute
{
inline namespace clstat_v1
{
struct CLRegionMatrix::Impl
{
    TensorShape shape;
    size_t regions;
    size_t entries;
    ExitSafe<cl::Buffer> starts;
    ExitSafe<cl::Buffer> pixels;
    ExitSafe<cl::Buffer> weights;
};

CLRegionMatrix::CLRegionMatrix(size_t width, size_t height, const std::vector<uint32_t> &starts,
                               const std::vector<uint32_t> &pixels, const std::vector<float> &weights,
                               CLRuntimeContext *context)
{
    const std::string prefix = "CLRegionMatrix: ";
    constexpr size_t most_regions = size_t{1} << 24;
    ARM_COMPUTE_ERROR_ON_MSG(starts.size() < 2 || starts.size() - 1 > most_regions,
                             prefix + "there must be from 1 to 2^24 regions");
    ARM_COMPUTE_ERROR_ON_MSG(
        starts.front() != 0 || starts.back() != pixels.size() || weights.size() != pixels.size() ||
            !std::is_sorted(starts.begin(), starts.end()),
        prefix + "the starts must rise from 0 to the number of pixels listed, and each of those needs a weight");
    const size_t area = checked_product(width, height);
    const auto outside = std::find_if(pixels.begin(), pixels.end(), [area](uint32_t pixel) { return pixel >= area; });
    ARM_COMPUTE_ERROR_ON_MSG(outside != pixels.end(), prefix + "pixel " + std::to_string(*outside) +
                                                          " lies outside the image of " +
                                                          to_string(TensorShape(width, height)));
    ARM_COMPUTE_ERROR_ON_MSG(
        !std::all_of(weights.begin(), weights.end(), [](float weight) { return std::isfinite(weight); }),
        prefix + "a weight is not finite");
    const CLCompileContext &target = scheduler_of(context).compile_context();
    const auto on_device = [&](const auto &items)
    {
        return ExitSafe(items.empty() ? constant_buffer(target, starts) : constant_buffer(target, items));
    };
    _impl = std::make_shared<const Impl>(Impl{
        {width, height}, starts.size() - 1, pixels.size(), on_device(starts), on_device(pixels), on_device(weights)});
}

size_t CLRegionMatrix::num_regions() const
{
    return _impl->regions;
}

const CLRegionMatrix::Impl &CLRegionMatrix::impl() const
{
    return *_impl;
}

namespace
{
constexpr const char *name = "CLIntegrate";

device::IntegrateJob job_for(const IntegrationInfo &info, const CLRegionMatrix::Impl &matrix, DataType type)
{
    const auto bits = [type](double number, bool is_lower)
    {
        const double stored = is_data_type_float(type) ? round_to_type(number, type)
                                                       : (is_lower ? std::ceil(number) : std::floor(number));
        return bits_of_real(stored, real_type_for(type));
    };
    const ValueRange valid = info.selection.valid_range.value_or(ValueRange{-INFINITY, INFINITY});
    const double ignored = info.selection.ignored_value.value_or(NAN);
    device::IntegrateJob job{};
    job.entries = matrix.entries;
    job.least_valid = bits(valid.lower, true);
    job.greatest_valid = bits(valid.upper, false);
    job.least_ignored = bits(ignored - info.ignored_margin, true);
    job.greatest_ignored = bits(ignored + info.ignored_margin, false);
    job.width = static_cast<uint32_t>(matrix.shape[0]);
    job.invert_mask = info.selection.invert_mask ? 1 : 0;
    job.iterations = std::min(info.max_iterations, UINT32_MAX - 1);
    job.reports_scatter = info.error_model == ErrorModel::Azimuthal ? 1 : 0;
    job.clips_by_scatter = info.error_model == ErrorModel::Hybrid ? 1 : job.reports_scatter;
    job.has_chauvenet = info.with_chauvenet ? 1 : 0;
    job.sigma = static_cast<float>(info.sigma);
    return job;
}

struct Engine
{
    Engine(CLRuntimeContext *context, const CLCompileContext &compile_context, const IntegrationInputs &images,
           const CLRegionMatrix &regions, const IntegrationInfo &info)
        : inputs(images), matrix(regions), real(real_type_for(images.input->info()->data_type())),
          job(job_for(info, regions.impl(), images.input->info()->data_type())),
          copies(CLMemory(context, 3 * job.entries + 1, data_size_from_type(real)).cl_buffer()),
          totals(
              CLMemory(context, regions.num_regions() * device::REGION_TOTALS, data_size_from_type(real)).cl_buffer())
    {
        ARM_COMPUTE_ERROR_ON_MSG(query<CL_MEM_CONTEXT>(regions.impl().starts, "ask for the regions' context")() !=
                                     compile_context.context()(),
                                 name +
                                     std::string(": the matrix belongs to another OpenCL context than the function"));
        for (const auto &[tensor, role] : {std::pair{inputs.input, "input"},
                                           {inputs.mask, "mask"},
                                           {inputs.dark, "dark"},
                                           {inputs.normalization, "normalisation"},
                                           {inputs.variance, "variance"}})
        {
            tensors.emplace_back(tensor, name + std::string(": the ") + role, compile_context.context());
        }
        CLBuildOptions options = real_options(name, compile_context, *inputs.input->info());
        options.add_option_if(inputs.mask != nullptr, "-DHAVE_MASK");
        options.add_option_if(inputs.dark != nullptr, "-DDARK");
        options.add_option_if(inputs.normalization != nullptr, "-DNORMALIZATION");
        options.add_option_if(inputs.variance != nullptr, "-DVARIANCE");
        options.add_option_if(info.error_model == ErrorModel::Poisson || info.error_model == ErrorModel::Hybrid,
                              "-DPOISSON");
        const size_t typical = job.entries / regions.num_regions();
        kernel = GroupedKernel(compile_context, kernels::integrate, options,
                               is_cpu(compile_context) ? 1 : (typical < 512 ? 32 : device::INTEGRATE_GROUP));
    }

    void enqueue(cl::CommandQueue &queue)
    {
        check_ready_and_apart(tensors);
        job.input = layout_of(inputs.input);
        job.mask = layout_of(inputs.mask);
        job.dark = layout_of(inputs.dark);
        job.normalization = layout_of(inputs.normalization);
        job.variance = layout_of(inputs.variance);
        const auto buffer_of = [&](const ICLTensor *tensor) -> const cl::Buffer &
        {
            return tensor != nullptr ? tensor->cl_buffer() : totals;
        };
        const std::array<const cl::Buffer *, 3> rows{&matrix.impl().starts, &matrix.impl().pixels,
                                                     &matrix.impl().weights};
        kernel.enqueue(queue, {matrix.num_regions() * kernel.across(), 1, 1}, job, *rows[0], *rows[1], *rows[2],
                       buffer_of(inputs.input), buffer_of(inputs.mask), buffer_of(inputs.dark),
                       buffer_of(inputs.normalization), buffer_of(inputs.variance), copies, totals);
        check_cl(queue.flush(), "submit a run");
    }

    IntegrationInputs inputs;
    CLRegionMatrix matrix;
    DataType real;
    device::IntegrateJob job;
    cl::Buffer copies;
    cl::Buffer totals;
    std::vector<ConfiguredTensor> tensors;
    GroupedKernel kernel;
};
} // namespace

struct CLIntegrate::Impl
{
    CLRuntimeContext *context;
    Planned<Engine> engine{};
    bool has_run{false};
};

CLIntegrate::CLIntegrate(CLRuntimeContext *context) : _impl(std::make_unique<Impl>(Impl{context}))
{
}

CLIntegrate::CLIntegrate(CLIntegrate &&) noexcept = default;
CLIntegrate &CLIntegrate::operator=(CLIntegrate &&) noexcept = default;
CLIntegrate::~CLIntegrate() = default;

void CLIntegrate::configure(const IntegrationInputs &inputs, const CLRegionMatrix &regions, const IntegrationInfo &info)
{
    ARM_COMPUTE_ERROR_THROW_ON(validate({info_of(inputs.input), info_of(inputs.mask), info_of(inputs.dark),
                                         info_of(inputs.normalization), info_of(inputs.variance)},
                                        regions, info));
    _impl->engine.configure(scheduler_of(_impl->context).compile_context(),
                            [context = _impl->context, inputs, regions, info](const CLCompileContext &target)
                            { return std::make_unique<Engine>(context, target, inputs, regions, info); });
    _impl->has_run = false;
}

Status CLIntegrate::validate(const IntegrationInputInfos &inputs, const CLRegionMatrix &regions,
                             const IntegrationInfo &info)
{
    ARM_COMPUTE_RETURN_ON_ERROR(validate_windowed(name, inputs.input, nullptr, 1));
    ARM_COMPUTE_RETURN_ON_ERROR(validate_statistics(name, {inputs.input, nullptr, inputs.mask},
                                                    make_request(Statistic::Count, ReductionScope{info.selection})));
    const DataType type = inputs.input->data_type();
    for (const auto &[image, role] : {std::pair{inputs.input, "input"},
                                      {inputs.dark, "dark"},
                                      {inputs.normalization, "normalisation"},
                                      {inputs.variance, "variance"}})
    {
        const DataType wanted = image == inputs.input ? type : real_type_for(type);
        ARM_COMPUTE_RETURN_ERROR_ON_MSG(
            image != nullptr && (image->tensor_shape() != regions.impl().shape || image->data_type() != wanted ||
                                 image->num_channels() != 1),
            name + std::string(": the ") + role + " is " + to_string(image->tensor_shape()) + " of " +
                string_from_data_type(image->data_type()) + "; it must be " + to_string(regions.impl().shape) +
                " as the matrix is, of " + string_from_data_type(wanted) + " with 1 channel");
    }
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(
        (info.error_model == ErrorModel::Variance) != (inputs.variance != nullptr),
        name + std::string(": the error model of variances needs an image of them, and no other takes one"));
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(!(info.sigma >= 0 && info.ignored_margin >= 0),
                                    name +
                                        std::string(": sigma and the margin of the ignored value must be at least 0"));
    return {};
}

void CLIntegrate::run()
{
    ARM_COMPUTE_ERROR_ON_MSG(!_impl->engine.is_configured(),
                             name + std::string(": not configured; call configure() before run()"));
    _impl->has_run = false;
    _impl->engine.run([this](Engine &engine) { engine.enqueue(scheduler_of(_impl->context).queue()); });
    _impl->has_run = true;
}

std::vector<RegionIntegral> CLIntegrate::result() const
{
    ARM_COMPUTE_ERROR_ON_MSG(
        !_impl->has_run,
        name + std::string(": there is no result; call run() before result(), and again if it throws"));
    const std::vector<double> totals =
        read_reals(_impl->context, _impl->engine->totals, _impl->engine->matrix.num_regions() * device::REGION_TOTALS,
                   _impl->engine->real);
    std::vector<RegionIntegral> regions;
    for (size_t at = 0; at < totals.size(); at += device::REGION_TOTALS)
    {
        regions.push_back({totals[at + device::TOTAL_SIGNAL], totals[at + device::TOTAL_NORMALIZATION],
                           totals[at + device::TOTAL_SQUARED_NORMALIZATION], totals[at + device::TOTAL_VARIANCE],
                           totals[at + device::TOTAL_COUNT]});
    }
    return regions;
}
} // namespace clstat_v1
} // namespace arm_compute

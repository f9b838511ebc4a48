#include "arm_compute/runtime/CL/functions/CLCombine.h"

#include "arm_compute/runtime/CL/CLTensor.h"
#include "arm_compute/runtime/CL/functions/CLStatistics.h"
#include "src/core/CL/kernels/CLCombineKernel.h"
#include "src/core/combine/CombineRules.h"
#include "src/runtime/CL/functions/Windows.h"
#include "src/runtime/CL/RealBuffers.h"

#include <cmath>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr const char *name = "CLCombine";
constexpr std::array image_names{"mean",        "median",      "deviation", "uncertainty",
                                 "lower bound", "upper bound", "count",     "count of rejections"};

DataType type_of_image(size_t output, const ITensorInfo &frames)
{
    return output < device::COMBINED_COUNT ? real_type_for(frames.data_type()) : DataType::U32;
}

TensorShape one_frame(const ITensorInfo &frames)
{
    return {frames.dimension(0), frames.dimension(1)};
}

Status validate_companion(const char *role, const ITensorInfo *given, const ITensorInfo &frames, bool may_be_stack)
{
    if (given == nullptr)
    {
        return {};
    }
    const TensorShape &shape = given->tensor_shape();
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(shape != one_frame(frames) && !(may_be_stack && shape == frames.tensor_shape()),
                                    role + (" is " + to_string(shape)) + " but the frames are " +
                                        to_string(frames.tensor_shape()) + "; it must have their width and height");
    const DataType real = real_type_for(frames.data_type());
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(given->data_type() != real || given->num_channels() != 1,
                                    role + (" is " + string_from_data_type(given->data_type())) +
                                        "; for these frames it must be " + string_from_data_type(real) +
                                        " with 1 channel");
    return {};
}

Status validate_tensors(const CombineInputInfos &inputs, const CombineOutputInfos &outputs, const CombineInfo &info)
{
    const ITensorInfo &frames = *inputs.frames;
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(frames.num_channels() != 1, "the frames have " +
                                                                    std::to_string(frames.num_channels()) +
                                                                    " channels; combine a view of each on its own");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(
        frames.dimension(2) > CombineInfo::max_frames || one_frame(frames).total_size() > INT32_MAX,
        "the frames are " + to_string(frames.tensor_shape()) + "; there may be 65,536, of fewer than 2^31 pixels");
    ARM_COMPUTE_RETURN_ON_ERROR(validate_companion("the bias", inputs.bias, frames, false));
    ARM_COMPUTE_RETURN_ON_ERROR(validate_companion("the dark", inputs.dark, frames, false));
    ARM_COMPUTE_RETURN_ON_ERROR(validate_companion("the flat", inputs.flat, frames, false));
    ARM_COMPUTE_RETURN_ON_ERROR(validate_companion("the map of weights", inputs.weights, frames, true));
    ARM_COMPUTE_RETURN_ON_ERROR(validate_companion("the map of variances", inputs.variances, frames, true));
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(inputs.variances != nullptr &&
                                        (inputs.weights != nullptr || info.correction.weight.is_set()),
                                    "variances take the place of weights; give one or the other");
    const auto images = images_of(outputs);
    for (size_t i = 0; i < images.size(); ++i)
    {
        ARM_COMPUTE_RETURN_ON_ERROR(
            images[i] == nullptr
                ? Status()
                : validate_output(image_names.at(i), images[i], one_frame(frames), type_of_image(i, frames), 1));
    }
    ARM_COMPUTE_RETURN_ON_ERROR(
        outputs.rejected == nullptr
            ? Status()
            : validate_output("mask of rejected values", outputs.rejected, frames.tensor_shape(), DataType::U8, 1));
    return validate_combine_info(info, frames.dimension(2), inputs.bias != nullptr, inputs.dark != nullptr);
}

struct Engine
{
    Engine(CLRuntimeContext *context, const CLCompileContext &compile_context, const CombineInputs &inputs,
           const CombineOutputs &outputs, const CombineInfo &info)
        : found(context), grown(context),
          kernel(compile_context, inputs, outputs, info, marks_for(*inputs.frames->info(), info))
    {
        const auto add = [&](const ICLTensor *tensor, const char *role, Use use)
        {
            tensors.emplace_back(tensor, name + std::string(": the ") + role, compile_context.context(), use);
        };
        for (const auto &[tensor, role] : {std::pair{inputs.frames, "stack"},
                                           {inputs.mask, "mask"},
                                           {inputs.bias, "bias"},
                                           {inputs.dark, "dark"},
                                           {inputs.flat, "flat"},
                                           {inputs.weights, "map of weights"},
                                           {inputs.variances, "map of variances"}})
        {
            add(tensor, role, Use::Read);
        }
        for (size_t i = 0; i < image_names.size(); ++i)
        {
            add(images_of(outputs).at(i), image_names.at(i), Use::Written);
        }
        add(outputs.rejected, "mask of rejected values", Use::Written);
    }

    CLCombineKernel::Marks marks_for(const ITensorInfo &frames, const CombineInfo &info)
    {
        if (info.grow < 1 || info.rejection == Rejection::None)
        {
            return {nullptr, nullptr};
        }
        for (CLTensor *marks : {&found, &grown})
        {
            marks->allocator()->init(TensorInfo(frames.tensor_shape(), 1, DataType::U8));
            marks->allocator()->allocate();
        }
        return {&found, &grown};
    }

    CLTensor found;
    CLTensor grown;
    CLCombineKernel kernel;
    std::vector<ConfiguredTensor> tensors;
};
} // namespace

struct CLCombine::Impl
{
    const ITensorInfo &frames() const
    {
        ARM_COMPUTE_ERROR_ON_MSG(!engine.is_configured(),
                                 name + std::string(": not configured; call configure() before run()"));
        return *inputs.frames->info();
    }

    cl::Buffer table_for(const StackModel &model) const
    {
        const AllocationMark before;
        const DataType type = frames().data_type();
        cl::Buffer buffer =
            real_buffer(scheduler_of(context).compile_context(), combine_table(info, model, type), real_type_for(type));
        before.rewind();
        return buffer;
    }

    /** The record that starts a band's sample. */
    StackSample band_record(const ImageRegion &own_rows) const
    {
        StackSample record(sample_record_size(frames().dimension(2)));
        record[0] = band_mark;
        if (inputs.flat != nullptr && !info.flat_level)
        {
            StatisticsInfo usable(Statistic::Sum);
            usable.selection = {false, 0, ValueRange{0, INFINITY}, NanPolicy::Omit};
            usable.region = own_rows;
            CLStatistics statistics(context);
            statistics.configure(inputs.flat, usable);
            const ChannelStatistics flat = statistics.run_async().result()[0];
            record[1] = flat.sum();
            record[2] = static_cast<double>(flat.count());
        }
        return record;
    }

    CLRuntimeContext *context;
    Planned<Engine> engine{};
    CombineInputs inputs{};
    CombineInfo info{};
    /** Null while each run fits a model of its own. */
    ExitSafe<cl::Buffer> table{};
};

CLCombine::CLCombine(CLRuntimeContext *context) : _impl(std::make_unique<Impl>(Impl{context}))
{
}

CLCombine::CLCombine(CLCombine &&) noexcept = default;
CLCombine &CLCombine::operator=(CLCombine &&) noexcept = default;
CLCombine::~CLCombine() = default;

void CLCombine::configure(const CombineInputs &inputs, const CombineOutputs &outputs, const CombineInfo &info)
{
    configure(scheduler_of(_impl->context).compile_context(), inputs, outputs, info);
}

void CLCombine::configure(const CLCompileContext &compile_context, const CombineInputs &inputs,
                          const CombineOutputs &outputs, const CombineInfo &info)
{
    ARM_COMPUTE_ERROR_THROW_ON(
        validate({info_of(inputs.frames), info_of(inputs.mask), info_of(inputs.bias), info_of(inputs.dark),
                  info_of(inputs.flat), info_of(inputs.weights), info_of(inputs.variances)},
                 {info_of(outputs.mean), info_of(outputs.median), info_of(outputs.stddev), info_of(outputs.uncertainty),
                  info_of(outputs.lower), info_of(outputs.upper), info_of(outputs.count), info_of(outputs.rejections),
                  info_of(outputs.rejected)},
                 info));
    check_same_context(name, compile_context, _impl->context);
    const ITensorInfo &frames = *inputs.frames->info();
    for (size_t i = 0; i < image_names.size(); ++i)
    {
        if (ICLTensor *const image = images_of(outputs).at(i))
        {
            auto_init_if_empty(*image->info(), one_frame(frames), 1, type_of_image(i, frames));
        }
    }
    if (outputs.rejected != nullptr)
    {
        auto_init_if_empty(*outputs.rejected->info(), frames.tensor_shape(), 1, DataType::U8);
    }
    const bool needs_sample = StackModel::needs_sample(info, inputs.flat != nullptr);
    const ExitSafe table(needs_sample ? cl::Buffer()
                                      : real_buffer(compile_context,
                                                    combine_table(info, StackModel::of({}, frames.dimension(2), info),
                                                                  frames.data_type()),
                                                    real_type_for(frames.data_type())));
    _impl->engine.configure(compile_context,
                            [context = _impl->context, inputs, outputs, info](const CLCompileContext &target)
                            { return std::make_unique<Engine>(context, target, inputs, outputs, info); });
    _impl->inputs = inputs;
    _impl->info = info;
    _impl->table = table;
}

Status CLCombine::validate(const CombineInputInfos &inputs, const CombineOutputInfos &outputs, const CombineInfo &info)
{
    ARM_COMPUTE_RETURN_ON_ERROR(validate_windowed(name, inputs.frames, nullptr, 1));
    ARM_COMPUTE_RETURN_ON_ERROR(validate_statistics(name, {inputs.frames, nullptr, inputs.mask},
                                                    make_request(Statistic::Count, ReductionScope{info.selection})));
    return named(name, validate_tensors(inputs, outputs, info));
}

StackSample CLCombine::sample(const std::optional<StackBand> &band)
{
    const ITensorInfo &frames = _impl->frames();
    const size_t width = frames.dimension(0);
    const size_t height = frames.dimension(1);
    const StackBand place = band.value_or(StackBand{0, height});
    ARM_COMPUTE_ERROR_ON_MSG(place.first_row + height > place.whole_height ||
                                 place.rows_above + place.rows_below >= height,
                             name + std::string(": the band must lie within its stack, and have rows of its own"));
    check_ready_and_apart(_impl->engine->tensors);
    if (!StackModel::needs_sample(_impl->info, _impl->inputs.flat != nullptr))
    {
        return {};
    }
    StackSample sample = _impl->band_record({0, place.rows_above, width, height - place.rows_above - place.rows_below});
    const size_t step = sample_step(width, place.whole_height, frames.dimension(2));
    const size_t first = divide_up((place.first_row + place.rows_above) * width, step);
    const size_t count = divide_up((place.first_row + height - place.rows_below) * width, step) - first;
    if (count != 0)
    {
        const std::vector<double> ones(frames.dimension(2), 1);
        const cl::Buffer table = _impl->table_for({1, std::vector<double>(ones.size()), ones, ones, ones});
        const DataType real = real_type_for(frames.data_type());
        const cl::Buffer values =
            CLMemory(_impl->context, count * sample.size(), data_size_from_type(real)).cl_buffer();
        _impl->engine.run(
            [&](Engine &engine)
            {
                engine.kernel.enqueue_sample(scheduler_of(_impl->context).queue(), table,
                                             first * step - place.first_row * width, step, count, values);
            });
        const std::vector<double> numbers = read_reals(_impl->context, values, count * sample.size(), real);
        sample.insert(sample.end(), numbers.begin(), numbers.end());
    }
    return sample;
}

void CLCombine::set_model(const StackModel &model)
{
    const size_t frames = _impl->frames().dimension(2);
    ARM_COMPUTE_ERROR_ON_MSG(model.offsets.size() != frames || model.scales.size() != frames ||
                                 model.weights.size() != frames || model.relative_noise.size() != frames ||
                                 model.levels.size() != model.variances.size(),
                             name + (": the model is not of " + std::to_string(frames)) + " frames");
    _impl->table = ExitSafe(_impl->table_for(model));
}

void CLCombine::run()
{
    const size_t frames = _impl->frames().dimension(2);
    check_ready_and_apart(_impl->engine->tensors);
    const cl::Buffer table = _impl->table() != nullptr
                                 ? cl::Buffer(_impl->table)
                                 : _impl->table_for(StackModel::of(sample(), frames, _impl->info));
    cl::CommandQueue &queue = scheduler_of(_impl->context).queue();
    _impl->engine.run([&](Engine &engine) { engine.kernel.enqueue(queue, table); });
    check_cl(queue.flush(), "submit a run");
}
} // namespace clstat_v1
} // namespace arm_compute

#include "arm_compute/runtime/CL/functions/CLSelectPixels.h"

#include "arm_compute/core/Helpers.h"
#include "src/core/CL/cl_kernels/shared/running.h"
#include "src/core/CL/kernels/ConfiguredTensor.h"
#include "src/core/CL/kernels/GroupedKernel.h"
#include "src/core/CL/kernels/statistics/InputWalk.h"
#include "src/core/NamedStatus.h"
#include "src/runtime/CL/functions/PixelFunction.h"
#include "src/runtime/CL/Retargeting.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr const char *function_name = "CLSelectPixels";

StatisticsRequest request_for(const Selection &selection)
{
    return make_request(Statistic::Count, ReductionScope{selection});
}
} // namespace

struct CLSelectPixels::Work
{
    StatisticsInputs inputs;
    const ICLTensor *output;
    Selection selection;
};

class CLSelectPixels::Kernel : public IPixelKernel
{
public:
    struct Shared
    {
        static constexpr const char *name = function_name;
        std::shared_ptr<const Work> work;
    };

    Kernel(const CLCompileContext &compile_context, const Shared &shared) : _work(shared.work)
    {
        const std::string prefix = function_name + std::string(": the ");
        const cl::Context &context = compile_context.context();
        const auto &[input, second, mask] = _work->inputs;
        _tensors = {{input, prefix + "input", context},
                    {second, prefix + "second image", context},
                    {mask, prefix + "mask", context},
                    {_work->output, prefix + "output", context, Use::Written}};
        CLBuildOptions options;
        add_element_options(options, input->info()->data_type());
        add_filter_options(options, input->info()->data_type(), _work->selection, mask != nullptr);
        options.add_option(define("CHANNELS", input->info()->num_channels()));
        options.add_option_if(second != nullptr, "-DHAVE_SECOND");
        _kernel = GroupedKernel(compile_context, kernels::select_pixels, options, 128);
    }

    void enqueue(cl::CommandQueue &queue) override
    {
        check_ready_and_apart(_tensors);
        const auto &[input, second, mask] = _work->inputs;
        const TensorShape &shape = input->info()->tensor_shape();
        if (shape.total_size() == 0)
        {
            return;
        }
        const device::SelectionJob job{
            layout_of(input),
            layout_of(second),
            layout_of(mask),
            layout_of(_work->output),
            filter_for(StatisticsProblem(infos_of(_work->inputs), request_for(_work->selection))),
            static_cast<uint32_t>(shape[0]),
            static_cast<uint32_t>(shape[2])};
        const auto buffer_of = [own = input](const ICLTensor *tensor) -> const cl::Buffer &
        {
            return (tensor != nullptr ? tensor : own)->cl_buffer();
        };
        _kernel.enqueue(queue, {shape[0], shape[1], shape.total_size_upper(2)}, job, buffer_of(input),
                        buffer_of(second), buffer_of(mask), buffer_of(_work->output));
    }

private:
    std::shared_ptr<const Work> _work;
    std::vector<ConfiguredTensor> _tensors;
    GroupedKernel _kernel;
};

void CLSelectPixels::configure(const ICLTensor *input, const ICLTensor *second, const ICLTensor *mask,
                               ICLTensor *output, const Selection &selection)
{
    configure(impl().default_compile_context(), input, second, mask, output, selection);
}

void CLSelectPixels::configure(const CLCompileContext &compile_context, const ICLTensor *input, const ICLTensor *second,
                               const ICLTensor *mask, ICLTensor *output, const Selection &selection)
{
    ARM_COMPUTE_ERROR_THROW_ON(validate(info_of(input), info_of(second), info_of(mask), info_of(output), selection));
    auto_init_if_empty(*output->info(), input->info()->tensor_shape(), 1, DataType::U8);
    const auto work = std::make_shared<Work>(Work{{input, second, mask}, output, selection});
    impl().configure<Kernel>(compile_context, Kernel::Shared{work});
    _work = work;
}

Status CLSelectPixels::validate(const ITensorInfo *input, const ITensorInfo *second, const ITensorInfo *mask,
                                const ITensorInfo *output, const Selection &selection)
{
    ARM_COMPUTE_RETURN_ON_ERROR(validate_statistics(function_name, {input, second, mask}, request_for(selection)));
    const TensorShape &shape = input->tensor_shape();
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(std::max({shape[0], shape[1], shape.total_size_upper(2)}) > INT32_MAX,
                                    function_name + (": the input is " + to_string(shape)) +
                                        "; its sides and its number of images must be below 2^31");
    return named(function_name, validate_output("output", output, shape, DataType::U8, 1));
}

void CLSelectPixels::set_selection(const Selection &selection)
{
    check_retargetable(function_name, _work != nullptr);
    check_same_rules(function_name, _work->selection, selection);
    ARM_COMPUTE_ERROR_THROW_ON(validate_statistics(function_name, infos_of(_work->inputs), request_for(selection)));
    _work->selection = selection;
}
} // namespace clstat_v1
} // namespace arm_compute

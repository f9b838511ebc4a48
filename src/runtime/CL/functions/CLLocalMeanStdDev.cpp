#include "arm_compute/runtime/CL/functions/CLLocalMeanStdDev.h"

#include "arm_compute/runtime/CL/CLMemory.h"
#include "src/runtime/CL/functions/Windows.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
struct LocalWork
{
    static constexpr const char *name = "CLLocalMeanStdDev";

    CLRuntimeContext *context;
    const ICLTensor *input;
    const ICLTensor *mean;
    const ICLTensor *stddev;
    size_t window;
};

class LocalKernel : public IPixelKernel
{
public:
    LocalKernel(const CLCompileContext &compile_context, const LocalWork &work)
        : _work(work), _strip(is_cpu(compile_context) ? device::CPU_STRIP : 1)
    {
        const std::string prefix = LocalWork::name + std::string(": the ");
        const cl::Context &context = compile_context.context();
        _tensors = {{work.input, prefix + "input", context},
                    {work.mean, prefix + "mean", context, Use::Written},
                    {work.stddev, prefix + "deviation", context, Use::Written}};
        const ITensorInfo &input = *work.input->info();
        const CLBuildOptions options = window_options(LocalWork::name, compile_context, input);
        _columns = GroupedKernel(compile_context, "local_columns", options, _strip == 1 ? 128 : 1);
        _rows = GroupedKernel(compile_context, "local_rows", options, 32, _strip == 1 ? 4 : 1);
        const auto scratch = [&](size_t rows)
        {
            return CLMemory(work.context, rows * input.dimension(0) * input.dimension(2),
                            work.mean->info()->element_size())
                .cl_buffer();
        };
        _pivots = scratch(divide_up(input.dimension(1), work.window));
        _means = scratch(input.dimension(1));
        _spreads = scratch(input.dimension(1));
    }

    void enqueue(cl::CommandQueue &queue) override
    {
        check_ready_and_apart(_tensors);
        const TensorShape &shape = _work.input->info()->tensor_shape();
        const size_t channels = _work.input->info()->num_channels();
        const device::LocalJob job{layout_of(_work.input),
                                   layout_of(_work.mean),
                                   layout_of(_work.stddev),
                                   static_cast<uint32_t>(shape[0]),
                                   static_cast<uint32_t>(shape[1]),
                                   static_cast<uint32_t>(_work.window),
                                   static_cast<uint32_t>(divide_up(shape[1], _work.window))};
        _columns.enqueue(queue, {divide_up(shape[0] * channels, _strip), job.bands, shape[2]}, job,
                         _work.input->cl_buffer(), _pivots, _means, _spreads);
        _rows.enqueue(queue,
                      {divide_up(shape[0], _work.window) * channels,
                       divide_up<size_t>(shape[1], _strip == 1 ? 1 : device::CPU_ROWS), shape[2]},
                      job, _pivots, _means, _spreads, _work.mean->cl_buffer(), _work.stddev->cl_buffer());
    }

private:
    LocalWork _work;
    size_t _strip;
    std::vector<ConfiguredTensor> _tensors;
    GroupedKernel _columns;
    GroupedKernel _rows;
    cl::Buffer _pivots;
    cl::Buffer _means;
    cl::Buffer _spreads;
};
} // namespace

void CLLocalMeanStdDev::configure(const ICLTensor *input, ICLTensor *mean, ICLTensor *stddev, size_t window)
{
    configure(impl().default_compile_context(), input, mean, stddev, window);
}

void CLLocalMeanStdDev::configure(const CLCompileContext &compile_context, const ICLTensor *input, ICLTensor *mean,
                                  ICLTensor *stddev, size_t window)
{
    ARM_COMPUTE_ERROR_THROW_ON(validate(info_of(input), info_of(mean), info_of(stddev), window));
    const ITensorInfo &image = *input->info();
    for (ICLTensor *output : {mean, stddev})
    {
        auto_init_if_empty(*output->info(), image.tensor_shape(), image.num_channels(),
                           real_type_for(image.data_type()));
    }
    impl().configure<LocalKernel>(compile_context, LocalWork{impl().context, input, mean, stddev, window});
}

Status CLLocalMeanStdDev::validate(const ITensorInfo *input, const ITensorInfo *mean, const ITensorInfo *stddev,
                                   size_t window)
{
    const char *const name = LocalWork::name;
    ARM_COMPUTE_RETURN_ON_ERROR(validate_windowed(name, input, nullptr, 1));
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(window % 2 == 0 || window > max_window,
                                    name + (": the window is " + std::to_string(window)) +
                                        "; it must be odd, and at most " + std::to_string(max_window));
    const auto like_input = [&](const char *role, const ITensorInfo *output)
    {
        return named(name, validate_output(role, output, input->tensor_shape(), real_type_for(input->data_type()),
                                           input->num_channels()));
    };
    ARM_COMPUTE_RETURN_ON_ERROR(like_input("mean", mean));
    return like_input("deviation", stddev);
}
} // namespace clstat_v1
} // namespace arm_compute

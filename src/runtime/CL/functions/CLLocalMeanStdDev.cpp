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
        : _work(work), _is_serial(is_cpu(compile_context))
    {
        const std::string prefix = LocalWork::name + std::string(": the ");
        const cl::Context &context = compile_context.context();
        _tensors = {{work.input, prefix + "input", context},
                    {work.mean, prefix + "mean", context, Use::Written},
                    {work.stddev, prefix + "deviation", context, Use::Written}};
        const CLBuildOptions options = real_options(LocalWork::name, compile_context, *work.input->info());
        const DataType type = work.input->info()->data_type();
        _takes_sums = !is_data_type_float(type) && data_size_from_type(type) <= 2;
        if (_takes_sums)
        {
            plan_sums(compile_context, options);
        }
        else
        {
            plan_passes(compile_context, options);
        }
    }

    void enqueue(cl::CommandQueue &queue) override
    {
        check_ready_and_apart(_tensors);
        const TensorShape &shape = _work.input->info()->tensor_shape();
        const size_t channels = _work.input->info()->num_channels();
        const device::LocalJob job{
            layout_of(_work.input),          layout_of(_work.mean),           layout_of(_work.stddev),
            static_cast<uint32_t>(shape[0]), static_cast<uint32_t>(shape[1]), static_cast<uint32_t>(_work.window),
            static_cast<uint32_t>(_strip),   static_cast<uint32_t>(_band),    0};
        const size_t groups = divide_up(shape[0], _strip) * (_takes_sums && _is_serial ? 1 : channels);
        const std::array<size_t, 3> items{groups * _strips.across(), divide_up(shape[1], _band), shape[2]};
        if (_takes_sums)
        {
            _strips.enqueue(queue, items, job, _work.input->cl_buffer(), _work.mean->cl_buffer(),
                            _work.stddev->cl_buffer());
            return;
        }
        _columns.enqueue(queue,
                         {divide_up<size_t>(shape[0] * channels, _is_serial ? device::CPU_STRIP : 1),
                          divide_up(shape[1], _work.window), shape[2]},
                         job, _work.input->cl_buffer(), _pivots, _means, _spreads);
        _strips.enqueue(queue, items, job, _pivots, _means, _spreads, _work.mean->cl_buffer(),
                        _work.stddev->cl_buffer(), cl::Local((_strip + _work.window) * _band * tile_bytes_per_value()));
    }

private:
    /** A group must span the window. So the work-items of a small one take more columns each, or else one takes all. */
    void plan_sums(const CLCompileContext &compile_context, const CLBuildOptions &options)
    {
        constexpr size_t longest_run = 32;
        size_t run = compile_context.description().device_class == CLDeviceClass::MobileGPU ? 4 : 8;
        for (; _strip == 0; run *= 2)
        {
            _is_serial = _is_serial || run > longest_run;
            CLBuildOptions shaped = options;
            shaped.add_option(define("RUN", run));
            shaped.add_option_if(_is_serial, "-DCPU");
            _strips =
                GroupedKernel(compile_context, kernels::local_sums, shaped, _is_serial ? 1 : device::LOCAL_SPAN / run);
            const size_t span = _is_serial ? size_t{device::LOCAL_SPAN} : _strips.across() * run;
            _strip = (span - std::min(span, _work.window - 1)) / run * run;
        }
        // A band starts by adding up a window of rows.
        _band = _is_serial ? std::max<size_t>(64, _work.window) : std::max<size_t>(32, _work.window / 2);
    }

    void plan_passes(const CLCompileContext &compile_context, CLBuildOptions options)
    {
        const size_t room = compile_context.description().local_memory_size / tile_bytes_per_value();
        _band = _is_serial ? std::clamp<size_t>(room / device::LOCAL_SPAN / 4 * 4, 1, 16) : 1;
        const size_t span = std::min({room, size_t{device::LOCAL_SPAN}, _is_serial ? 8 * _work.window + 64 : SIZE_MAX});
        _strip = (std::max<size_t>(span / _work.window, 2) - 1) * _work.window;
        options.add_option(define("ROWS", _band));
        _columns = GroupedKernel(compile_context, kernels::local_columns, options, _is_serial ? 1 : 128);
        _strips = GroupedKernel(compile_context, kernels::local_rows, options, _is_serial ? 1 : 160);
        const ITensorInfo &input = *_work.input->info();
        const auto scratch = [&](size_t rows)
        {
            return CLMemory(_work.context, rows * input.dimension(0) * input.dimension(2),
                            _work.mean->info()->element_size())
                .cl_buffer();
        };
        _pivots = scratch(divide_up(input.dimension(1), _work.window));
        _means = scratch(input.dimension(1));
        _spreads = scratch(input.dimension(1));
    }

    size_t tile_bytes_per_value() const
    {
        return 5 * data_size_from_type(_work.mean->info()->data_type());
    }

    LocalWork _work;
    /** Whether one work-item takes a whole strip, as on a CPU. */
    bool _is_serial;
    bool _takes_sums{false};
    size_t _strip{0};
    size_t _band{0};
    std::vector<ConfiguredTensor> _tensors;
    GroupedKernel _columns;
    GroupedKernel _strips;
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

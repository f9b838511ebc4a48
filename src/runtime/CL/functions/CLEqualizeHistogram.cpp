#include "arm_compute/runtime/CL/functions/CLEqualizeHistogram.h"

#include "arm_compute/core/Helpers.h"
#include "src/core/CL/kernels/order/ByteMap.h"
#include "src/runtime/CL/order/HistogramPass.h"
#include "src/runtime/CL/Planned.h"
#include "src/runtime/CL/SameContext.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr const char *name = "CLEqualizeHistogram";
constexpr size_t levels = device::BYTE_VALUES;

class Equalizer
{
public:
    Equalizer(CLRuntimeContext *context, const CLCompileContext &compile_context, const ICLImage *input,
              ICLImage *output)
        : _histogram(name, context, compile_context, {input}, byte_bins(),
                     default_counting_tuning(compile_context.description())),
          _table(context, levels, 1), _fill_table(compile_context, kernels::equalizing_table, 64),
          _look_up(name, "the output", compile_context, kernels::look_up, {input, output},
                   SetProblem({input->info()}, {}, false)),
          _tensors{input, output}
    {
    }

    void run(cl::CommandQueue &queue)
    {
        _look_up.check_ready();
        if (!coincide(*_tensors.input, *_tensors.output))
        {
            _look_up.check_apart();
        }
        _histogram.enqueue(queue);
        _fill_table.enqueue_items(queue, levels, _histogram.buffer(), _table.cl_buffer());
        _look_up.enqueue(queue, _table.cl_buffer());
        check_cl(queue.flush(), "submit an equalisation");
    }

private:
    HistogramPass _histogram;
    CLMemory _table;
    SmallKernel _fill_table;
    ByteMap _look_up;
    MaybeInPlace _tensors;
};
} // namespace

struct CLEqualizeHistogram::Impl
{
    CLRuntimeContext *context;
    Planned<Equalizer> equalizer{};
};

CLEqualizeHistogram::CLEqualizeHistogram(CLRuntimeContext *context) : _impl(std::make_unique<Impl>(Impl{context}))
{
}

CLEqualizeHistogram::CLEqualizeHistogram(CLEqualizeHistogram &&) noexcept = default;
CLEqualizeHistogram &CLEqualizeHistogram::operator=(CLEqualizeHistogram &&) noexcept = default;
CLEqualizeHistogram::~CLEqualizeHistogram() = default;

void CLEqualizeHistogram::configure(const ICLImage *input, ICLImage *output)
{
    configure(scheduler_of(_impl->context).compile_context(), input, output);
}

void CLEqualizeHistogram::configure(const CLCompileContext &compile_context, const ICLImage *input, ICLImage *output)
{
    ARM_COMPUTE_ERROR_THROW_ON(validate(info_of(input), info_of(output)));
    check_same_context(name, compile_context, _impl->context);
    auto_init_if_empty(*output->info(), input->info()->tensor_shape(), 1, DataType::U8);
    _impl->equalizer.configure(
        compile_context,
        [context = _impl->context, input, output](const CLCompileContext &target, HeldFrames &frames)
        { return std::make_unique<Equalizer>(context, target, frames.nonempty_input(input, name), output); },
        {input, output});
}

Status CLEqualizeHistogram::validate(const ITensorInfo *input, const ITensorInfo *output)
{
    ARM_COMPUTE_RETURN_ON_ERROR(validate_byte_image(name, "input", input));
    if (output != nullptr && output->num_dimensions() == 0)
    {
        return {};
    }
    ARM_COMPUTE_RETURN_ON_ERROR(validate_byte_image(name, "output", output));
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(output->tensor_shape() != input->tensor_shape(),
                                    name + (": the output is " + to_string(output->tensor_shape())) +
                                        " but the input is " + to_string(input->tensor_shape()) +
                                        "; they must have the same size");
    return {};
}

void CLEqualizeHistogram::run()
{
    ARM_COMPUTE_ERROR_ON_MSG(!_impl->equalizer.is_configured(),
                             std::string(name) + ": not configured; call configure() before run()");
    _impl->equalizer.run([this](Equalizer &equalizer) { equalizer.run(scheduler_of(_impl->context).queue()); });
}
} // namespace clstat_v1
} // namespace arm_compute

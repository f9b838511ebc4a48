#pragma once

#include "arm_compute/core/Utils.h"
#include "arm_compute/runtime/CL/CLPixelFunction.h"
#include "src/core/CL/kernels/IPixelKernel.h"
#include "src/runtime/CL/Planned.h"
#include "src/runtime/CL/SameContext.h"

namespace arm_compute
{
inline namespace clstat_v1
{
struct CLPixelFunction::Impl
{
    const CLCompileContext &default_compile_context() const
    {
        return scheduler_of(context).compile_context();
    }

    /** The @p Kernel is made of a compile context and @p work, which has a name. */
    template <typename Kernel, typename Work>
    void configure(const CLCompileContext &compile_context, const Work &work, const MaybeInPlace &tensors = {})
    {
        check_same_context(work.name, compile_context, context);
        kernel.configure(
            compile_context,
            [work](const CLCompileContext &target, HeldFrames & /*frames*/) -> std::unique_ptr<IPixelKernel>
            { return std::make_unique<Kernel>(target, work); },
            tensors);
    }

    CLRuntimeContext *context;
    Planned<IPixelKernel> kernel{};
};

/** Whether @p output is as described, or is yet to get a shape. */
inline Status validate_output(const std::string &role, const ITensorInfo *output, const TensorShape &shape,
                              DataType type, size_t channels)
{
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(output == nullptr, "the " + role + " is null");
    const bool is_left_open =
        output->num_dimensions() == 0 && (output->data_type() == DataType::UNKNOWN || output->data_type() == type);
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(!is_left_open && (output->tensor_shape() != shape || output->data_type() != type ||
                                                      output->num_channels() != channels),
                                    "the " + role + " must be " + to_string(shape) + " of " +
                                        string_from_data_type(type) + " with " + std::to_string(channels) +
                                        " channel(s)");
    return {};
}
} // namespace clstat_v1
} // namespace arm_compute

// The Arm Compute Library's accumulations, absolute difference and integral image, and the Hamming distance.
#include "arm_compute/core/Helpers.h"
#include "arm_compute/core/TensorInfo.h"
#include "arm_compute/runtime/CL/functions/CLAbsoluteDifference.h"
#include "arm_compute/runtime/CL/functions/CLAccumulate.h"
#include "arm_compute/runtime/CL/functions/CLHammingDistance.h"
#include "arm_compute/runtime/CL/functions/CLIntegralImage.h"
#include "src/core/CL/kernels/CLAccumulateKernel.h"
#include "src/core/CL/kernels/statistics/StatisticsInputs.h"
#include "src/core/NamedStatus.h"
#include "src/runtime/CL/functions/PixelFunction.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
using Types = std::initializer_list<DataType>;

Status validate_image(const char *role, const ITensorInfo *image, const ITensorInfo *like, Types types)
{
    const std::string name = std::string("the ") + role;
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(image == nullptr, name + " is null");
    std::string allowed;
    for (const DataType type : types)
    {
        allowed += (allowed.empty() ? "" : " or ") + string_from_data_type(type);
    }
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(
        std::count(types.begin(), types.end(), image->data_type()) == 0 || image->num_channels() != 1,
        name + " is " + string_from_data_type(image->data_type()) + " with " + std::to_string(image->num_channels()) +
            " channel(s); it must be " + allowed + " with 1");
    const TensorShape &shape = image->tensor_shape();
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(shape.num_dimensions() == 0 || shape.total_size_upper(2) != 1 ||
                                        std::max(shape[0], shape[1]) > INT32_MAX,
                                    name + " is " + to_string(shape) + "; it must be one image, with sides below 2^31");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(shape != like->tensor_shape(),
                                    name + " is " + to_string(shape) + " but the input is " +
                                        to_string(like->tensor_shape()) + "; they must have the same size");
    return {};
}

Status validate_accumulation(const ITensorInfo *input, const ITensorInfo *accum, DataType type)
{
    ARM_COMPUTE_RETURN_ON_ERROR(validate_image("input", input, input, {DataType::U8}));
    return validate_image("accumulator", accum, input, {type});
}

/** An output without a shape is yet to get one. */
Status validate_result(const ITensorInfo *output, const ITensorInfo *input, Types types)
{
    return output != nullptr && output->num_dimensions() == 0 && output->data_type() == DataType::UNKNOWN
               ? Status()
               : validate_image("output", output, input, types);
}

bool are_bytes(const ITensorInfo &a, const ITensorInfo &b)
{
    return a.data_type() == DataType::U8 && b.data_type() == DataType::U8;
}

Status validate_difference(const ITensorInfo *input1, const ITensorInfo *input2, const ITensorInfo *output)
{
    ARM_COMPUTE_RETURN_ON_ERROR(validate_image("input", input1, input1, {DataType::U8, DataType::S16}));
    ARM_COMPUTE_RETURN_ON_ERROR(validate_image("second input", input2, input1, {DataType::U8, DataType::S16}));
    return are_bytes(*input1, *input2) ? validate_result(output, input1, {DataType::U8, DataType::S16})
                                       : validate_result(output, input1, {DataType::S16});
}
} // namespace

void CLAccumulate::configure(const ICLTensor *input, ICLTensor *accum)
{
    configure(impl().default_compile_context(), input, accum);
}

void CLAccumulate::configure(const CLCompileContext &compile_context, const ICLTensor *input, ICLTensor *accum)
{
    ARM_COMPUTE_ERROR_THROW_ON(validate(info_of(input), info_of(accum)));
    impl().configure<CLAccumulateKernel>(
        compile_context, Accumulation{"CLAccumulate", Accumulation::Kind::Sum, input, accum, accum}, {accum, accum});
}

Status CLAccumulate::validate(const ITensorInfo *input, const ITensorInfo *accum)
{
    return named("CLAccumulate", validate_accumulation(input, accum, DataType::S16));
}

void CLAccumulateWeighted::configure(const ICLTensor *input, float alpha, ICLTensor *accum)
{
    configure(impl().default_compile_context(), input, alpha, accum);
}

void CLAccumulateWeighted::configure(const CLCompileContext &compile_context, const ICLTensor *input, float alpha,
                                     ICLTensor *accum)
{
    ARM_COMPUTE_ERROR_THROW_ON(validate(info_of(input), alpha, info_of(accum)));
    impl().configure<CLAccumulateKernel>(
        compile_context, Accumulation{"CLAccumulateWeighted", Accumulation::Kind::Weighted, input, accum, accum, alpha},
        {accum, accum});
}

Status CLAccumulateWeighted::validate(const ITensorInfo *input, float alpha, const ITensorInfo *accum)
{
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(!(alpha >= 0 && alpha <= 1), "CLAccumulateWeighted: alpha is " +
                                                                     std::to_string(alpha) +
                                                                     "; it must be from 0 to 1");
    return named("CLAccumulateWeighted", validate_accumulation(input, accum, DataType::U8));
}

void CLAccumulateSquared::configure(const ICLTensor *input, uint32_t shift, ICLTensor *accum)
{
    configure(impl().default_compile_context(), input, shift, accum);
}

void CLAccumulateSquared::configure(const CLCompileContext &compile_context, const ICLTensor *input, uint32_t shift,
                                    ICLTensor *accum)
{
    ARM_COMPUTE_ERROR_THROW_ON(validate(info_of(input), shift, info_of(accum)));
    impl().configure<CLAccumulateKernel>(
        compile_context,
        Accumulation{"CLAccumulateSquared", Accumulation::Kind::Squared, input, accum, accum, 0, shift},
        {accum, accum});
}

Status CLAccumulateSquared::validate(const ITensorInfo *input, uint32_t shift, const ITensorInfo *accum)
{
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(shift > 15, "CLAccumulateSquared: the shift is " + std::to_string(shift) +
                                                    "; it must be at most 15");
    return named("CLAccumulateSquared", validate_accumulation(input, accum, DataType::S16));
}

void CLAbsoluteDifference::configure(const ICLTensor *input1, const ICLTensor *input2, ICLTensor *output)
{
    configure(impl().default_compile_context(), input1, input2, output);
}

void CLAbsoluteDifference::configure(const CLCompileContext &compile_context, const ICLTensor *input1,
                                     const ICLTensor *input2, ICLTensor *output)
{
    ARM_COMPUTE_ERROR_THROW_ON(validate(info_of(input1), info_of(input2), info_of(output)));
    auto_init_if_empty(*output->info(), input1->info()->tensor_shape(), 1,
                       are_bytes(*input1->info(), *input2->info()) ? DataType::U8 : DataType::S16);
    impl().configure<CLAccumulateKernel>(
        compile_context, Accumulation{"CLAbsoluteDifference", Accumulation::Kind::Difference, input1, input2, output});
}

Status CLAbsoluteDifference::validate(const ITensorInfo *input1, const ITensorInfo *input2, const ITensorInfo *output)
{
    return named("CLAbsoluteDifference", validate_difference(input1, input2, output));
}

void CLHammingDistance::configure(const ICLTensor *first, const ICLTensor *second, ICLTensor *output, bool in_pairs)
{
    ARM_COMPUTE_ERROR_THROW_ON(validate(info_of(first), info_of(second), info_of(output)));
    auto_init_if_empty(*output->info(), first->info()->tensor_shape(), 1, DataType::U8);
    impl().configure<CLAccumulateKernel>(impl().default_compile_context(),
                                         Accumulation{"CLHammingDistance", Accumulation::Kind::Hamming, first,
                                                      second != nullptr ? second : first, output,
                                                      second != nullptr ? 1.0F : 0.0F, in_pairs ? 1U : 0U});
}

Status CLHammingDistance::validate(const ITensorInfo *first, const ITensorInfo *second, const ITensorInfo *output)
{
    const char *const name = "CLHammingDistance";
    ARM_COMPUTE_RETURN_ON_ERROR(named(name, validate_image("input", first, first, {DataType::U8})));
    ARM_COMPUTE_RETURN_ON_ERROR(
        named(name, validate_image("second input", second != nullptr ? second : first, first, {DataType::U8})));
    return named(name, validate_result(output, first, {DataType::U8}));
}

void CLIntegralImage::configure(const ICLTensor *input, ICLTensor *output)
{
    configure(impl().default_compile_context(), input, output);
}

void CLIntegralImage::configure(const CLCompileContext &compile_context, const ICLTensor *input, ICLTensor *output)
{
    ARM_COMPUTE_ERROR_THROW_ON(validate(info_of(input), info_of(output)));
    auto_init_if_empty(*output->info(), input->info()->tensor_shape(), 1, DataType::U32);
    impl().configure<CLAccumulateKernel>(
        compile_context, Accumulation{"CLIntegralImage", Accumulation::Kind::Integral, input, nullptr, output});
}

Status CLIntegralImage::validate(const ITensorInfo *input, const ITensorInfo *output)
{
    ARM_COMPUTE_RETURN_ON_ERROR(named("CLIntegralImage", validate_image("input", input, input, {DataType::U8})));
    return named("CLIntegralImage", validate_result(output, input, {DataType::U32}));
}
} // namespace clstat_v1
} // namespace arm_compute

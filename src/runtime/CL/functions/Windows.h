#pragma once

#include "arm_compute/core/Helpers.h"
#include "src/core/CheckedSize.h"
#include "src/core/CL/cl_kernels/shared/window.h"
#include "src/core/CL/kernels/ConfiguredTensor.h"
#include "src/core/CL/kernels/RealValues.h"
#include "src/core/CL/kernels/statistics/StatisticsInputs.h"
#include "src/core/NamedStatus.h"
#include "src/core/statistics/Levels.h"
#include "src/runtime/CL/functions/PixelFunction.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** Whether the inputs, of which @p second may be null, are batches of images with sides of at least @p least. */
inline Status validate_windowed(const char *name, const ITensorInfo *input, const ITensorInfo *second, size_t least)
{
    ARM_COMPUTE_RETURN_ON_ERROR(validate_statistics(name, {input, second}, {}));
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(stored_type(input->data_type()) != input->data_type(),
                                    name + (": the input is " + string_from_data_type(input->data_type())) +
                                        ", and quantised tensors are not taken");
    constexpr size_t most = size_t{1} << 28;
    const TensorShape &shape = input->tensor_shape();
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(
        shape.total_size() == 0 || shape.total_size_upper(3) != 1 || std::min(shape[0], shape[1]) < least ||
            std::max({shape[0], shape[1], shape[2]}) > most,
        name + (": the input is " + to_string(shape)) + "; it must be images along dimension 2, with sides from " +
            std::to_string(least) + " to 2^28");
    return {};
}
} // namespace clstat_v1
} // namespace arm_compute

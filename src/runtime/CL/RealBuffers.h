// Doubles on the host, as F32 or F64 on the device.
#pragma once

#include "arm_compute/runtime/CL/CLTransfers.h"
#include "src/runtime/CL/ConstantBuffer.h"

namespace arm_compute
{
inline namespace clstat_v1
{
inline cl::Buffer real_buffer(const CLCompileContext &compile_context, const std::vector<double> &numbers,
                              DataType type)
{
    return type == DataType::F64 ? constant_buffer(compile_context, numbers)
                                 : constant_buffer(compile_context, std::vector<float>(numbers.begin(), numbers.end()));
}

/** Waits for the first @p count. */
inline std::vector<double> read_reals(CLRuntimeContext *context, const cl::Buffer &buffer, size_t count, DataType type)
{
    if (type == DataType::F64)
    {
        std::vector<double> numbers(count);
        copy_to_host(numbers.data(), buffer, 0, count * sizeof(double), context);
        return numbers;
    }
    std::vector<float> numbers(count);
    copy_to_host(numbers.data(), buffer, 0, count * sizeof(float), context);
    return {numbers.begin(), numbers.end()};
}
} // namespace clstat_v1
} // namespace arm_compute

// The host's side of cl_kernels/window/values.h.
#pragma once

#include "src/core/CL/kernels/GroupedKernel.h"
#include "src/core/CL/kernels/KernelFilter.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** What the kernels work in and write. */
inline DataType real_type_for(DataType input)
{
    return data_size_from_type(input) > 2 && input != DataType::F32 ? DataType::F64 : DataType::F32;
}

/** Throws if the device lacks what @p input needs. */
inline CLBuildOptions real_options(const char *name, const CLCompileContext &compile_context, const ITensorInfo &input)
{
    const bool is_wide = real_type_for(input.data_type()) == DataType::F64;
    const CLDeviceDescription &device = compile_context.description();
    ARM_COMPUTE_ERROR_ON_MSG(is_wide && !device.fp64, name + (": " + string_from_data_type(input.data_type())) +
                                                          " needs fp64, which " + device.name +
                                                          " lacks; convert the input to F32");
    CLBuildOptions options;
    add_element_options(options, input.data_type());
    options.add_option(define("CHANNELS", input.num_channels()));
    options.add_option_if(device.inline_ptx, "-DINLINE_PTX");
    options.add_option_if(is_wide, "-DWIDE");
    options.add_option_if(is_cpu(compile_context), "-DCPU");
    return options;
}

} // namespace clstat_v1
} // namespace arm_compute

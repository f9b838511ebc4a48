#pragma once

#include <optional>
#include <string_view>

namespace arm_compute
{
inline namespace clstat_v1
{
/** One .cl file, with its includes expanded. */
struct KernelProgram
{
    const char *name;
    /** Null in a build with embed_kernels=0. */
    const char *source;
    /** Where such a build keeps the file. */
    const char *folder;
};

/** The program that defines a kernel. The build generates this function from the cl_kernels folder. */
std::optional<KernelProgram> find_kernel_program(std::string_view kernel_name);
} // namespace clstat_v1
} // namespace arm_compute

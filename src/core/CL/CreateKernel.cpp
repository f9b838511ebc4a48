#include "src/core/CL/CreateKernel.h"

#include "arm_compute/core/Error.h"
#include "src/core/CL/EmbeddedProfile.h"

#include <cstdlib>
#include <fstream>
#include <iterator>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
std::string source_of(const KernelProgram &program)
{
    if (program.folder == nullptr)
    {
        std::string text;
        for (const char *const *piece = program.pieces; *piece != nullptr; ++piece)
        {
            text += *piece;
        }
        return text;
    }
    const char *folder = std::getenv("CLSTAT_KERNEL_PATH");
    const std::string path = std::string(folder != nullptr ? folder : program.folder) + "/" + program.name;
    std::ifstream file(path);
    ARM_COMPUTE_ERROR_ON_MSG(!file, "cannot read " + path +
                                        "; this library was built with embed_kernels=0, so "
                                        "CLSTAT_KERNEL_PATH must name its clstat_kernels folder");
    return {std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>()};
}
} // namespace

cl::Kernel create_kernel(const CLCompileContext &compile_context, const LibraryKernel &kernel,
                         const std::set<std::string> &build_options)
{
    std::set<std::string> options = build_options;
    if (may_flush_halves(compile_context.get_device()))
    {
        options.insert("-DFLUSHES_HALVES");
    }
    return compile_context.create_kernel(kernel.name, kernel.program->name, source_of(*kernel.program), options);
}
} // namespace clstat_v1
} // namespace arm_compute

#include "src/core/CL/CreateKernel.h"

#include "arm_compute/core/Error.h"
#include "src/core/CL/EmbeddedProfile.h"
#include "src/core/CL/KernelText.h"

#include <cstdlib>
#include <fstream>
#include <iterator>
#include <map>
#include <mutex>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
const std::string &embedded_source(const KernelProgram &program)
{
    static std::mutex mutex;
    // Never destroyed, since other threads may still configure while the process exits.
    static auto &texts = *new std::map<const KernelProgram *, std::string>;
    const std::lock_guard lock(mutex);
    std::string &text = texts[&program];
    if (text.empty())
    {
        text = unpacked_text(program);
    }
    return text;
}

std::string source_in_folder(const KernelProgram &program)
{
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
    const KernelProgram &program = *kernel.program;
    return program.folder == nullptr
               ? compile_context.create_kernel(kernel.name, program.name, embedded_source(program), options)
               : compile_context.create_kernel(kernel.name, program.name, source_in_folder(program), options);
}
} // namespace clstat_v1
} // namespace arm_compute

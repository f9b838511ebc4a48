#include "arm_compute/core/CL/CLCompileContext.h"

#include "arm_compute/core/Error.h"
#include "src/core/CL/DeviceProfiles.h"
#include "src/core/CL/EmbeddedProfile.h"
#include "src/core/CL/PinnedMemory.h"
#include "src/core/CL/ProcessExit.h"
#include "src/core/CL/ProgramBatch.h"
#include "src/core/CL/StagedCopies.h"
#include "src/core/CL/StoredProgram.h"
#include "src/core/CL/tuning/TunedValues.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <map>
#include <mutex>
#include <optional>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
/** Each program has a lock of its own, so that one build delays only those who wait for that program. */
struct CachedProgram
{
    std::mutex mutex;
    cl::Program program;
    /** Where to save it; nowhere once it has been loaded from there. */
    StoredProgram stored;
    std::set<std::string> created_kernels;
};

std::string command_line(const std::set<std::string> &build_options, const CLDeviceDescription &device)
{
    std::string line;
    for (const std::string &option : build_options)
    {
        line += " " + option;
    }
    line += profile_flushes_subnormals(device) ? " -cl-denorms-are-zero" : "";
    // PoCL counts its compiler's warnings on the program's standard error.
    line += " -w";
    return line.find(" -cl-std=") == std::string::npos ? "-cl-std=CL1.2" + line : line.substr(1);
}

cl::Program build(const CLCompileContext &target, const std::string &name, const std::string &source,
                  const std::string &options)
{
    cl_int error = CL_SUCCESS;
    cl::Program program(target.context(), source, false, &error);
    check_cl(error, "create an OpenCL program");
    error = clBuildProgram(program(), 1, &target.get_device()(), options.c_str(), nullptr, nullptr);
    if (error != CL_SUCCESS)
    {
        throw CLError(error, "build " + name + " for " + target.description().name,
                      "options: " + options + "\n" + program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(target.get_device()));
    }
    return program;
}
} // namespace

void CLBuildOptions::add_option(std::string option)
{
    _options.insert(std::move(option));
}

void CLBuildOptions::add_option_if(bool condition, std::string option)
{
    if (condition)
    {
        add_option(std::move(option));
    }
}

const std::set<std::string> &CLBuildOptions::options() const
{
    return _options;
}

struct CLCompileContext::State
{
    CachedProgram &slot_for(const std::string &source, const std::string &options)
    {
        const std::lock_guard lock(mutex);
        return programs[source][options];
    }

    cl::Context context;
    cl::Device device;
    std::mutex mutex;
    /** By source, then by options. Names are no key: two callers may pick the same. */
    std::map<std::string, std::map<std::string, CachedProgram>> programs;
    std::atomic<size_t> num_programs_built{0};
    std::atomic<size_t> num_programs_loaded{0};
    std::optional<PinnedPages> pinned_pages;
    std::optional<StagedCopies> staged_copies;
};

CLCompileContext::CLCompileContext(cl::Context context, const cl::Device &device)
    : CLCompileContext(std::move(context), device, describe_device(device))
{
}

CLCompileContext::CLCompileContext(cl::Context context, const cl::Device &device, CLDeviceDescription description)
    : _state(make_exit_safe<State>())
{
    ARM_COMPUTE_ERROR_ON_MSG(context() == nullptr || device() == nullptr,
                             "CLCompileContext: the OpenCL context or the device is null; both are needed");
    require_full_arithmetic(device);
    _state->context = std::move(context);
    _state->device = device;
    if (!description.tuning)
    {
        description.tuning = TunedValues::saved_for(description);
    }
    _description = std::make_shared<CLDeviceDescription>(std::move(description));
    _state->pinned_pages.emplace(_state->context, device);
    _state->staged_copies.emplace(_state->context, device, *_description);
}

PinnedPages &CLCompileContext::pinned_pages() const
{
    return *_state->pinned_pages;
}

StagedCopies &CLCompileContext::staged_copies() const
{
    return *_state->staged_copies;
}

const cl::Context &CLCompileContext::context() const
{
    return _state->context;
}

const cl::Device &CLCompileContext::get_device() const
{
    return _state->device;
}

const CLDeviceDescription &CLCompileContext::description() const
{
    return *_description;
}

cl::Kernel CLCompileContext::create_kernel(const std::string &kernel_name, const std::string &program_name,
                                           const std::string &program_source,
                                           const std::set<std::string> &build_options) const
{
    const std::string options = command_line(build_options, description());
    CachedProgram &cached = _state->slot_for(program_source, options);
    const std::lock_guard lock(cached.mutex);
    cl_int error = CL_SUCCESS;
    if (cached.program() == nullptr)
    {
        // Oclgrind's compiler crashes if two threads use it.
        if (ProgramBatch *const batch = ProgramBatch::current();
            batch != nullptr && description().name.find("Oclgrind") == std::string::npos)
        {
            batch->add(&cached, [kernel_name, program_name, program_source, build_options, target = *this]
                       { target.create_kernel(kernel_name, program_name, program_source, build_options); });
            return {};
        }
        cached.stored = StoredProgram(get_device(), program_source, options);
        if (const cl::Program loaded = cached.stored.load(context()); loaded() != nullptr)
        {
            // A driver may not look into a binary before this.
            cl::Kernel kernel(loaded, kernel_name.c_str(), &error);
            if (error == CL_SUCCESS)
            {
                cached.program = loaded;
                cached.stored = {};
                ++_state->num_programs_loaded;
                return kernel;
            }
        }
        cached.program = build(*this, program_name, program_source, options);
        ++_state->num_programs_built;
    }

    cl::Kernel kernel(cached.program, kernel_name.c_str(), &error);
    if (error != CL_SUCCESS)
    {
        throw CLError(error, "create the kernel " + kernel_name + " of " + program_name);
    }
    // Some Mali drivers compile a kernel only when it is created.
    if (cached.created_kernels.insert(kernel_name).second)
    {
        cached.stored.save(cached.program);
    }
    return kernel;
}

size_t CLCompileContext::max_local_workgroup_size(const cl::Kernel &kernel) const
{
    if (kernel() == nullptr && ProgramBatch::current() != nullptr)
    {
        return description().max_work_group_size;
    }
    size_t limit = 0;
    check_cl(kernel.getWorkGroupInfo(get_device(), CL_KERNEL_WORK_GROUP_SIZE, &limit),
             "query a kernel's work-group limit");
    return std::min(limit, description().max_work_group_size);
}

size_t CLCompileContext::num_programs_built() const
{
    return _state->num_programs_built;
}

size_t CLCompileContext::num_programs_loaded() const
{
    return _state->num_programs_loaded;
}

CLCompileContext CLCompileContext::with_tuning(std::shared_ptr<const TunedValues> tuning) const
{
    auto description = std::make_shared<CLDeviceDescription>(*_description);
    description->tuning = std::move(tuning);
    CLCompileContext copy = *this;
    copy._description = std::move(description);
    return copy;
}
} // namespace clstat_v1
} // namespace arm_compute

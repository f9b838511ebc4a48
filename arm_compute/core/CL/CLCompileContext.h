#pragma once

#include "arm_compute/core/CL/CLDeviceDescription.h"
#include "arm_compute/core/CL/OpenCL.h"

#include <memory>
#include <set>
#include <string>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Compiler options, such as "-DHAVE_MASK". The order in which they are added does not matter. */
class CLBuildOptions
{
public:
    void add_option(std::string option);
    void add_option_if(bool condition, std::string option);
    const std::set<std::string> &options() const;

private:
    std::set<std::string> _options;
};

/** A device in a context, with the programs built for it so far. Copies share those; any thread may use them. */
class CLCompileContext
{
public:
    CLCompileContext(cl::Context context, const cl::Device &device);
    /** Takes @p description on trust, in place of the device's own. */
    CLCompileContext(cl::Context context, const cl::Device &device, CLDeviceDescription description);

    const cl::Context &context() const;
    const cl::Device &get_device() const;
    const CLDeviceDescription &description() const;

    /** A new kernel from the caller's own OpenCL C source, which is built once for each set of options.
     *
     * It is OpenCL C 1.2 unless an option says otherwise. A failed build throws a CLError with the compiler's log. @p
     * program_name appears in messages only.
     */
    cl::Kernel create_kernel(const std::string &kernel_name, const std::string &program_name,
                             const std::string &program_source, const std::set<std::string> &build_options = {}) const;

    /** The largest work-group that both @p kernel and description() allow. */
    size_t max_local_workgroup_size(const cl::Kernel &kernel) const;

    /** How many programs have been compiled from source. */
    size_t num_programs_built() const;
    /** How many programs have come from the cache on disk instead: see CLProgramCache.h. */
    size_t num_programs_loaded() const;

private:
    /** A copy that shares the programs, but plans for smaller work-groups. */
    friend CLCompileContext with_group_limit(const CLCompileContext &compile_context, size_t limit);

    friend class TunedValues;
    /** A copy that shares the programs, but has these launch parameters. */
    CLCompileContext with_tuning(std::shared_ptr<const TunedValues> tuning) const;

    friend class PinnedPages;
    class PinnedPages &pinned_pages() const;

    friend class StagedCopies;
    class StagedCopies &staged_copies() const;

    struct State;
    std::shared_ptr<State> _state;
    std::shared_ptr<const CLDeviceDescription> _description;
};

/** A new instance of one of the library's kernels. A failed build throws a CLError with the compiler's log. */
cl::Kernel create_kernel(const CLCompileContext &compile_context, const std::string &kernel_name,
                         const std::set<std::string> &build_options = {});
} // namespace clstat_v1
} // namespace arm_compute

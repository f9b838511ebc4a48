#pragma once

#include "src/core/CL/kernels/CLLineKernel.h"
#include "src/core/CL/kernels/GroupedKernel.h"
#include "src/core/CL/kernels/KernelFilter.h"

#include <optional>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Puts each frame's median into the chosen members of its correction: cl_kernels/frame_corrections.cl. */
class CLMedianCorrectionKernel
{
public:
    void configure(const CLCompileContext &compile_context, DataType type, const device::MedianCorrections &members)
    {
        CLBuildOptions options;
        add_element_options(options, type);
        options.add_option_if(has_native_binary64(compile_context.description(), type), "-DNATIVE_BINARY64");
        _members = members;
        _correct = GroupedKernel(compile_context, kernels::correct_by_medians, options, 1);
        if (members.weight != 0)
        {
            _normalise.emplace(compile_context, kernels::normalise_weights, options, 1);
        }
    }

    /** With weights, @p top_exponent is a word of scratch memory that must be 0. */
    void enqueue(cl::CommandQueue &queue, size_t entries, const cl::Buffer &medians, size_t record_words,
                 const cl::Buffer &table, const cl::Buffer &top_exponent)
    {
        _correct.enqueue(queue, {entries, 1, 1}, medians, static_cast<cl_uint>(record_words), _members, table,
                         top_exponent);
        if (_normalise)
        {
            _normalise->enqueue(queue, {entries, 1, 1}, table, top_exponent);
        }
    }

private:
    device::MedianCorrections _members{};
    GroupedKernel _correct;
    std::optional<GroupedKernel> _normalise;
};
} // namespace clstat_v1
} // namespace arm_compute

#pragma once

#include "arm_compute/core/CL/CLCompileContext.h"
#include "src/core/CL/cl_kernels/shared/lines.h"
#include "src/core/CL/kernels/axis/LinePlan.h"
#include "src/core/CL/kernels/ConfiguredTensor.h"

#include <array>
#include <string>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** The tensors of a per-line function. All but the input are optional. */
struct LineTensors
{
    struct Output
    {
        const char *name{""};
        const ICLTensor *tensor{nullptr};
    };

    const ICLTensor *input{nullptr};
    const ICLTensor *mask{nullptr};
    /** With an element for each line, by their numbers in cl_kernels/shared/lines.h. */
    std::array<Output, device::MAX_LINE_OUTPUTS> outputs{};
    /** With an element for each of the input's. */
    Output full_output{};
};

/** What the lines of labelled regions need beside their tensors. */
struct SegmentBuffers
{
    /** A device::LineSegment for each of the regions that are taken. */
    cl::Buffer segments{};
    /** Optional: two words for each line. Clipping leaves the range that it kept there, and other work keeps to that.
     */
    cl::Buffer kept{};
};

/** Some lines, and what a kernel that does one of several things does to them. */
struct LineWork
{
    size_t first_line{0};
    size_t lines{0};
    cl_uint step{0};
    cl_uint step_argument{0};
};

/** Feeds tensors to any kernel that takes the LINE_ARGUMENTS of cl_kernels/axis/job.h. */
class LineWalk
{
public:
    LineWalk(const std::string &function_name, const CLCompileContext &compile_context, const LineProblem &problem,
             const LineTensors &tensors, const LineVectors &vectors, uint64_t launch_values);

    const LineProblem &problem() const
    {
        return _problem;
    }

    /** A bit for each output that there is. */
    cl_uint wanted() const
    {
        return _job.wanted;
    }

    /** Whether the real results of integers are F64. */
    bool has_wide_results() const
    {
        return _has_wide_results;
    }

    /** The options of job.h, chunk.h and the headers before them that the tensors decide. */
    CLBuildOptions build_options() const;

    device::LineParameters &parameters()
    {
        return _job.parameters;
    }

    /** @p value, rounded to the kernels' real_t. */
    device::LineReal real_of(double value) const;

    const device::LineScratch &scratch_layout() const
    {
        return _job.scratch;
    }

    /** Says where things lie in the scratch memory, and how long the work-items' lists are. */
    void set_scratch_layout(const device::LineScratch &layout, size_t list_slots);

    /** The bytes between the copies of output 0 along its last dimension. */
    uint64_t stride_of_copies() const;

    /** Throws, naming the cause, unless every tensor can be used now; then takes note of their present layouts. */
    void prepare();

    /** Enqueues as many launches as the work needs. */
    void enqueue(cl::CommandQueue &queue, cl::Kernel &kernel, const LineTiling &tiling, const LineWork &work) const;

    /** Optional constants and working memory, which the kernels get as table and scratch. */
    cl::Buffer table;
    cl::Buffer scratch;
    SegmentBuffers segment_buffers;

private:
    bool has_short_offsets(uint64_t limit) const;
    void check_layouts() const;

    std::string _function_name;
    LineProblem _problem;
    std::vector<ConfiguredTensor> _tensors; // the input, the mask, the full output, and the others
    LineVectors _vectors;
    bool _is_aligned;
    bool _has_wide_results{false};
    bool _has_short_offsets{false};
    uint64_t _launch_values;
    device::LineJob _job{};
};
} // namespace clstat_v1
} // namespace arm_compute

#pragma once

#include "arm_compute/core/CL/CLCompileContext.h"
#include "src/core/CL/kernels/axis/LinePlan.h"
#include "src/core/CL/kernels/ConfiguredTensor.h"

#include <array>
#include <memory>
#include <string>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** The tensors of a per-line function. All but the input are optional. */
struct LineTensors
{
    static constexpr size_t max_outputs = 9;

    struct Output
    {
        const char *name{""};
        const ICLTensor *tensor{nullptr};
    };

    const ICLTensor *input{nullptr};
    const ICLTensor *mask{nullptr};
    /** With an element for each line, in the order of the kernel's outputs. */
    std::array<Output, max_outputs> outputs{};
    /** With an element for each of the input's. */
    Output full_output{};
};

/** What the lines of labelled regions need beside their tensors. */
struct SegmentBuffers
{
    /** A Segment of cl_kernels/axis/job.h for each of the regions that are taken. */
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
    LineWalk(const std::string &function_name, const cl::Context &context, const LineProblem &problem,
             const LineTensors &tensors, uint64_t launch_values);
    ~LineWalk();

    /** The options of job.h, chunk.h and the headers before them that the tensors decide. */
    CLBuildOptions build_options() const;

    void set_parameter(size_t index, uint64_t value);
    /** Rounds @p value to the kernel's real_t. */
    void set_real_parameter(size_t index, double value);

    /** The bytes between the copies of output 0 along its last dimension. */
    uint64_t stride_of_copies() const;

    /** Throws, naming the cause, unless every tensor can be used now; then takes note of their present layouts. */
    void prepare();

    /** Enqueues as many launches as the work needs. */
    void enqueue(cl::CommandQueue &queue, cl::Kernel &kernel, const Seating &seating, const LineWork &work) const;

    /** Optional constants and working memory, which the kernels get as table and scratch. */
    cl::Buffer table;
    cl::Buffer scratch;
    SegmentBuffers segment_buffers;

private:
    struct KernelJob;

    std::string _function_name;
    LineProblem _problem;
    std::vector<ConfiguredTensor> _tensors; // the input, the mask, the full output, and the others
    bool _is_aligned;
    uint64_t _launch_values;
    std::unique_ptr<KernelJob> _job;
};
} // namespace clstat_v1
} // namespace arm_compute

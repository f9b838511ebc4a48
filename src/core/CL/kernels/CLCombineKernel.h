#pragma once

#include "arm_compute/runtime/CL/functions/CLCombine.h"
#include "src/core/CL/cl_kernels/shared/combine.h"
#include "src/core/CL/kernels/GroupedKernel.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** In the order of the kernel's. */
template <typename Tensor>
std::array<Tensor *, device::COMBINED_OUTPUTS> images_of(const BasicCombineOutputs<Tensor> &all)
{
    return {all.mean, all.median, all.stddev, all.uncertainty, all.lower, all.upper, all.count, all.rejections};
}

/** The table of reals that the kernels take, as doubles. */
std::vector<double> combine_table(const CombineInfo &info, const StackModel &model, DataType frames_type);

/** The kernels of combine.cl and combine_helpers.cl. The request must be valid. */
class CLCombineKernel
{
public:
    /** Two dense masks of the frames' shape, if rejection grows. */
    struct Marks
    {
        ICLTensor *found;
        const ICLTensor *grown;
    };

    CLCombineKernel(const CLCompileContext &compile_context, const CombineInputs &inputs, const CombineOutputs &outputs,
                    const CombineInfo &info, const Marks &marks);

    /** Of so many pixels a step apart, counted through the rows. */
    void enqueue_sample(cl::CommandQueue &queue, const cl::Buffer &table, size_t first, size_t step, size_t count,
                        const cl::Buffer &samples);

    void enqueue(cl::CommandQueue &queue, const cl::Buffer &table);

private:
    device::CombineJob job_for(const CombineOutputs &outputs) const;
    void enqueue_pass(cl::CommandQueue &queue, GroupedKernel &kernel, const cl::Buffer &table,
                      const CombineOutputs &outputs);
    const cl::Buffer &buffer_of(const ICLTensor *tensor) const;

    CombineInputs _inputs;
    /** Whichever of the weights and the variances there is. */
    const ICLTensor *_weights;
    CombineOutputs _outputs;
    CombineInfo _info;
    Marks _marks;
    size_t _lanes{1};
    GroupedKernel _sample;
    GroupedKernel _reject;
    GroupedKernel _grow;
    GroupedKernel _combine;
};
} // namespace clstat_v1
} // namespace arm_compute

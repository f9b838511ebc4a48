#pragma once

#include "src/core/CL/cl_kernels/shared/running.h"
#include "src/core/CL/kernels/ConfiguredTensor.h"
#include "src/core/CL/kernels/GroupedKernel.h"
#include "src/core/CL/kernels/IPixelKernel.h"
#include "src/core/CL/kernels/KernelFilter.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** A valid request. An accumulator is both the second image and the output. */
struct Accumulation
{
    enum class Kind : uint8_t
    {
        Sum,
        Weighted,
        Squared,
        Difference,
        Hamming,
        Integral
    };

    const char *name{nullptr};
    Kind kind{Kind::Sum};
    const ICLTensor *first{nullptr};
    const ICLTensor *second{nullptr};
    const ICLTensor *output{nullptr};
    float alpha{0};
    uint32_t shift{0};
};

/** The kernels of accumulate.cl and integral_image.cl. */
class CLAccumulateKernel : public IPixelKernel
{
public:
    CLAccumulateKernel(const CLCompileContext &compile_context, const Accumulation &work) : _work(work)
    {
        using Kind = Accumulation::Kind;
        const std::string prefix = work.name + std::string(": the ");
        const cl::Context &context = compile_context.context();
        const bool is_difference = work.kind == Kind::Difference || work.kind == Kind::Hamming;
        _tensors = {{work.first, prefix + "input", context},
                    {is_difference ? work.second : nullptr, prefix + "second input", context},
                    {work.output, prefix + (is_difference || work.second == nullptr ? "output" : "accumulator"),
                     context, Use::Written}};
        if (work.kind == Kind::Integral)
        {
            _kernel = GroupedKernel(compile_context, kernels::integrate_rows, {}, 32);
            _columns = GroupedKernel(compile_context, kernels::integrate_columns, {}, 32);
            return;
        }
        CLBuildOptions options;
        options.add_option(define("FIRST_BYTES", work.first->info()->element_size()));
        options.add_option(define("SECOND_BYTES", work.second->info()->element_size()));
        options.add_option(define("OUTPUT_BYTES", work.output->info()->element_size()));
        options.add_option_if(work.kind == Kind::Weighted, "-DWEIGHTED");
        options.add_option_if(work.kind == Kind::Squared, "-DSQUARED");
        options.add_option_if(is_difference, work.kind == Kind::Hamming ? "-DHAMMING" : "-DDIFFERENCE");
        _kernel = GroupedKernel(compile_context, kernels::accumulate, options, 64, 2);
    }

    void enqueue(cl::CommandQueue &queue) override
    {
        check_ready_and_apart(_tensors);
        const size_t width = _work.first->info()->dimension(0);
        const size_t height = _work.first->info()->dimension(1);
        const device::AccumulateJob job{layout_of(_work.first),
                                        layout_of(_work.second),
                                        layout_of(_work.output),
                                        static_cast<uint32_t>(width),
                                        static_cast<uint32_t>(height),
                                        _work.alpha,
                                        _work.shift};
        if (width * height == 0)
        {
            return;
        }
        if (_work.kind == Accumulation::Kind::Integral)
        {
            _kernel.enqueue(queue, {height, 1, 1}, job, _work.first->cl_buffer(), _work.output->cl_buffer());
            _columns.enqueue(queue, {width, 1, 1}, job, _work.output->cl_buffer());
            return;
        }
        _kernel.enqueue(queue, {width, height, 1}, job, _work.first->cl_buffer(), _work.second->cl_buffer(),
                        _work.output->cl_buffer());
    }

private:
    Accumulation _work;
    std::vector<ConfiguredTensor> _tensors;
    GroupedKernel _kernel;
    GroupedKernel _columns;
};
} // namespace clstat_v1
} // namespace arm_compute

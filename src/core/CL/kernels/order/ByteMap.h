#pragma once

#include "src/core/CL/CreateKernel.h"
#include "src/core/CL/kernels/order/Launch.h"
#include "src/core/CL/kernels/order/SetWalk.h"
#include "src/core/CL/kernels/statistics/StatisticsBuildOptions.h"

#include <string>

namespace arm_compute
{
inline namespace clstat_v1
{
/** A kernel on cl_kernels/order/byte_output.h, which writes a byte for each value of its input. */
class ByteMap
{
public:
    /** The output takes the place of the second image in @p inputs. Messages call it @p output_name. */
    ByteMap(const std::string &function_name, const std::string &output_name, const CLCompileContext &compile_context,
            const LibraryKernel &code, const StatisticsInputs &inputs, const SetProblem &problem)
        : _inputs(inputs),
          _output(inputs.second, function_name + ": " + output_name, compile_context.context(), Use::Written),
          _kernel(create_kernel(compile_context, code,
                                statistics_build_options(problem, compile_context.description(),
                                                         default_statistics_tuning(compile_context.description()))
                                    .options())),
          _walk(function_name, compile_context, _kernel, inputs, problem,
                default_statistics_tuning(compile_context.description()), ItemLimits::None)
    {
    }

    /** Throws, naming the cause, unless every tensor can be used now. */
    void check_ready() const
    {
        _output.check_ready();
        _walk.check_ready();
    }

    /** Throws if the output shares its memory with the input or the mask. */
    void check_apart() const
    {
        _output.check_apart_from(_inputs.input, Use::Read);
        _output.check_apart_from(_inputs.mask, Use::Read);
    }

    /** @p arguments are those after the SetChunk. */
    template <typename... Arguments>
    void enqueue(cl::CommandQueue &queue, const Arguments &...arguments)
    {
        set_arguments(_kernel, SetWalk::first_free_argument, arguments...);
        _walk.enqueue(queue, _kernel, 0);
    }

private:
    StatisticsInputs _inputs;
    ConfiguredTensor _output;
    cl::Kernel _kernel;
    SetWalk _walk;
};
} // namespace clstat_v1
} // namespace arm_compute

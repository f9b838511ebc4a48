#pragma once

#include "arm_compute/runtime/CL/CLTensor.h"
#include "tools/clstat/input/Stack.h"

namespace clstat::cli
{
/** The time of exposure of each selected frame, where its header has one. */
std::vector<std::optional<double>> exposures_of(Stack &stack);

/** A file that goes with the frames of a stack, such as a dark or a flat. */
class Companion
{
public:
    /** Throws a FileError unless it has one frame like those of @p frames, or with @p may_be_stack as many. */
    Companion(const std::string &option, const std::string &path, const Stack &frames, const InputOptions &input,
              bool may_be_stack);

    Stack &stack()
    {
        return _stack;
    }

    /** One channel of the rows of @p box, as a tensor of this type. Bad values are NaN. It lasts until the next call.
     */
    const arm_compute::ICLTensor *load(arm_compute::CLRuntimeContext &context, const Box &box,
                                       arm_compute::DataType real);

private:
    Mask _no_mask{InputOptions()};
    Stack _stack;
    std::optional<arm_compute::CLTensor> _tensor;
};
} // namespace clstat::cli

#pragma once

#include "arm_compute/runtime/CL/CLPixelFunction.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** `|input1 - input2|` of U8 or S16 images. The output is S16, which saturates, or U8 if both inputs are. One that has
 * no info gets the narrowest of those.
 */
class CLAbsoluteDifference : public CLPixelFunction
{
public:
    using CLPixelFunction::CLPixelFunction;

    void configure(const ICLTensor *input1, const ICLTensor *input2, ICLTensor *output);
    void configure(const CLCompileContext &compile_context, const ICLTensor *input1, const ICLTensor *input2,
                   ICLTensor *output);
    static Status validate(const ITensorInfo *input1, const ITensorInfo *input2, const ITensorInfo *output);
};
} // namespace clstat_v1
} // namespace arm_compute

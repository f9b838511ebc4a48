#pragma once

#include "arm_compute/runtime/CL/CLPixelFunction.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** Gives each pixel of a U32 image the sum of a U8 image up to and including its row and column, modulo 2^32. */
class CLIntegralImage : public CLPixelFunction
{
public:
    using CLPixelFunction::CLPixelFunction;

    void configure(const ICLTensor *input, ICLTensor *output);
    void configure(const CLCompileContext &compile_context, const ICLTensor *input, ICLTensor *output);
    static Status validate(const ITensorInfo *input, const ITensorInfo *output);
};
} // namespace clstat_v1
} // namespace arm_compute

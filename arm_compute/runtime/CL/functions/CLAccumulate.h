#pragma once

#include "arm_compute/runtime/CL/CLPixelFunction.h"

#include <cstdint>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Adds a U8 image to an S16 one, which saturates. */
class CLAccumulate : public CLPixelFunction
{
public:
    using CLPixelFunction::CLPixelFunction;

    void configure(const ICLTensor *input, ICLTensor *accum);
    void configure(const CLCompileContext &compile_context, const ICLTensor *input, ICLTensor *accum);
    static Status validate(const ITensorInfo *input, const ITensorInfo *accum);
};

/** Makes a U8 image `(1 - alpha) * accum + alpha * input`, rounded down, for a U8 input and an alpha from 0 to 1. */
class CLAccumulateWeighted : public CLPixelFunction
{
public:
    using CLPixelFunction::CLPixelFunction;

    void configure(const ICLTensor *input, float alpha, ICLTensor *accum);
    void configure(const CLCompileContext &compile_context, const ICLTensor *input, float alpha, ICLTensor *accum);
    static Status validate(const ITensorInfo *input, float alpha, const ITensorInfo *accum);
};

/** Adds the squares of a U8 image, shifted right by up to 15 bits, to an S16 one, which saturates. */
class CLAccumulateSquared : public CLPixelFunction
{
public:
    using CLPixelFunction::CLPixelFunction;

    void configure(const ICLTensor *input, uint32_t shift, ICLTensor *accum);
    void configure(const CLCompileContext &compile_context, const ICLTensor *input, uint32_t shift, ICLTensor *accum);
    static Status validate(const ITensorInfo *input, uint32_t shift, const ITensorInfo *accum);
};
} // namespace clstat_v1
} // namespace arm_compute

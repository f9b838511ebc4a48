#pragma once

#include "arm_compute/runtime/CL/CLPixelFunction.h"

#include <cstddef>

namespace arm_compute
{
inline namespace clstat_v1
{
/** The mean and the deviation of the square window around each pixel, with arithmetic that does not grow with it.
 *
 * The input has 1 to 4 channels, and may be a batch along dimension 2. It mirrors at its edges without repeating the
 * last pixel. Both outputs have its shape and channels, and configure() fills in the info of any that has none. They
 * are F32, but F64 for 32-bit integers and F64, which need fp64. A window with NaN or an infinity gives NaN in both.
 */
class CLLocalMeanStdDev : public CLPixelFunction
{
public:
    static constexpr size_t max_window = 511;

    using CLPixelFunction::CLPixelFunction;

    /** @p window is the side of the square, which must be odd. The deviation divides by its area. */
    void configure(const ICLTensor *input, ICLTensor *mean, ICLTensor *stddev, size_t window);
    void configure(const CLCompileContext &compile_context, const ICLTensor *input, ICLTensor *mean, ICLTensor *stddev,
                   size_t window);
    static Status validate(const ITensorInfo *input, const ITensorInfo *mean, const ITensorInfo *stddev, size_t window);
};
} // namespace clstat_v1
} // namespace arm_compute

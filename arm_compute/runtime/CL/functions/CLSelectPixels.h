#pragma once

#include "arm_compute/core/Selection.h"
#include "arm_compute/runtime/CL/CLPixelFunction.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** Makes a mask of the pixels whose channels are all selected. Given that mask, any function keeps or drops whole
 * pixels.
 *
 * The inputs are those of CLStatistics, and the selection means what it does there. The output is U8 with one channel
 * and the input's shape, and configure() fills in its info if it has none. It holds 255 or 0.
 */
class CLSelectPixels : public CLPixelFunction
{
public:
    using CLPixelFunction::CLPixelFunction;

    /** @p second and @p mask may be null. */
    void configure(const ICLTensor *input, const ICLTensor *second, const ICLTensor *mask, ICLTensor *output,
                   const Selection &selection);
    void configure(const CLCompileContext &compile_context, const ICLTensor *input, const ICLTensor *second,
                   const ICLTensor *mask, ICLTensor *output, const Selection &selection);
    static Status validate(const ITensorInfo *input, const ITensorInfo *second, const ITensorInfo *mask,
                           const ITensorInfo *output, const Selection &selection);

    /** As CLStatistics::set_selection(). */
    void set_selection(const Selection &selection);

private:
    struct Work;
    class Kernel;
    std::shared_ptr<Work> _work;
};
} // namespace clstat_v1
} // namespace arm_compute

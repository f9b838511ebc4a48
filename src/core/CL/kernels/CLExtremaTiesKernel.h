#pragma once

#include "arm_compute/core/CL/ICLArray.h"
#include "arm_compute/core/CL/ICLKernel.h"
#include "src/core/CL/kernels/statistics/InputWalk.h"

#include <array>
#include <optional>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Counts and lists, in row-major order, the places where an image has its known minimum and maximum.
 *
 * The positions of its window are the launches of its plan; run them all, in order.
 */
class CLExtremaTiesKernel : public ICLKernel
{
public:
    struct Buffers
    {
        cl::Buffer counts;               /**< counts_bytes() */
        std::array<cl::Buffer, 2> found; /**< Two `cl_ulong` each. */
    };

    static Status validate(const char *function_name, const ITensorInfo *input);

    /** @p places are the lists for the minimum and the maximum, or null. @p buffers may be filled after this call. */
    void configure(const char *function_name, const CLCompileContext &compile_context, const ICLImage *input,
                   const std::array<ICLCoordinates2DArray *, 2> &places, const Buffers *buffers);

    size_t counts_bytes() const;

    /** The values to look for; NaN finds every NaN. */
    void set_extrema(double min, double max);

    void run(const Window &window, cl::CommandQueue &queue) override;

    /** The buffer that holds the two numbers of ties after a run. */
    const cl::Buffer &totals() const;

private:
    void enqueue_list(cl::CommandQueue &queue, size_t launch, cl_uint extreme);

    cl::Kernel _count_kernel;
    std::optional<InputWalk> _walk;
    std::optional<LaunchPlan> _plan;
    ImageRegion _region;
    DataType _data_type{DataType::UNKNOWN};
    std::array<ICLCoordinates2DArray *, 2> _places{};
    std::array<cl_long, 2> _ranks{};
    const Buffers *_buffers{nullptr};
};
} // namespace clstat_v1
} // namespace arm_compute

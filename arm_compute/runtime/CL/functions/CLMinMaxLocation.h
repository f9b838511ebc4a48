#pragma once

#include "arm_compute/core/CL/ICLTensor.h"
#include "arm_compute/core/Error.h"
#include "arm_compute/runtime/CL/CLArray.h"
#include "arm_compute/runtime/IFunction.h"

#include <cstdint>
#include <memory>

namespace arm_compute
{
inline namespace clstat_v1
{
class CLCompileContext;
class CLRuntimeContext;

/** The extrema of an image and every place where they occur, with the Arm Compute Library's interface.
 *
 * run() waits for the device. If the image holds NaN, both extrema are NaN and the places are those of the NaNs.
 */
class CLMinMaxLocation : public IFunction
{
public:
    /** @p context must outlive the function; null means CLScheduler::get(). */
    explicit CLMinMaxLocation(CLRuntimeContext *context = nullptr);
    CLMinMaxLocation(CLMinMaxLocation &&) noexcept;
    CLMinMaxLocation &operator=(CLMinMaxLocation &&) noexcept;
    ~CLMinMaxLocation() override;

    /**
     * @param input     One image with one channel, of any type that CLStatistics takes.
     * @param min       Where run() stores the minimum: an `int32_t` for U8, S8, U16, S16 and S32, a `uint32_t` for
     *                  U32, a `float` for F16 and F32, a `double` for F64.
     * @param max       The same for the maximum.
     * @param min_loc   Optional: receives the minimum's places in row-major order, the first ones if not all fit.
     * @param max_loc   The same for the maximum.
     * @param min_count Optional: receives the number of all the minimum's places, saturated at 2^32 - 1.
     * @param max_count The same for the maximum.
     */
    void configure(const ICLImage *input, void *min, void *max, CLCoordinates2DArray *min_loc = nullptr,
                   CLCoordinates2DArray *max_loc = nullptr, uint32_t *min_count = nullptr,
                   uint32_t *max_count = nullptr);

    /** As above, building kernels in @p compile_context. */
    void configure(const CLCompileContext &compile_context, const ICLImage *input, void *min, void *max,
                   CLCoordinates2DArray *min_loc = nullptr, CLCoordinates2DArray *max_loc = nullptr,
                   uint32_t *min_count = nullptr, uint32_t *max_count = nullptr);

    /** What configure() would throw, judged from metadata alone. */
    static Status validate(const ITensorInfo *input, const void *min, const void *max,
                           const CLCoordinates2DArray *min_loc = nullptr, const CLCoordinates2DArray *max_loc = nullptr,
                           const uint32_t *min_count = nullptr, const uint32_t *max_count = nullptr);

    void run() override;

private:
    struct Impl;
    std::unique_ptr<Impl> _impl;
};
} // namespace clstat_v1
} // namespace arm_compute

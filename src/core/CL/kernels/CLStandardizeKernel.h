#pragma once

#include "arm_compute/core/CL/ICLKernel.h"
#include "arm_compute/core/FeatureLayout.h"
#include "src/core/CL/kernels/GroupedKernel.h"
#include "src/core/CL/kernels/order/Launch.h"
#include "src/core/statistics/StatisticsProblem.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** Applies each channel's mean and deviation, and can first derive them from the exact engine's records. Its window is
 * not used. */
class CLStandardizeKernel : public ICLKernel
{
public:
    /** As in cl_kernels/common/factors.h. */
    struct Factors
    {
        Factors(double mean, double deviation);

        cl_float scale{0};
        cl_float centre{0};
        cl_float centre_rest{0};
        cl_float inverse{0};
    };

    /** As in cl_kernels/common/long_float.h. */
    struct alignas(cl_long2) LongFloat
    {
        explicit LongFloat(double value, int power = 0);

        cl_long significand;
        cl_long exponent;
    };

    /** As in cl_kernels/common/factors.h. */
    struct WideFactors
    {
        WideFactors(double mean, double deviation);

        LongFloat centre;
        LongFloat centre_rest{0};
        LongFloat inverse{0};
        cl_float gain{0};
    };

    /** Whether a float cannot hold @p type, so that it takes WideFactors in place of Factors. */
    static bool is_wide(DataType type);

    /** @p factors has those of each channel: of every image if they are @p measured, and else of all alike. */
    void configure(const CLCompileContext &compile_context, const ICLTensor *input, const ICLTensor *output,
                   FeatureLayout layout, const cl::Buffer &factors, const std::optional<StatisticsProblem> &measured);

    /** From the measured problem's records, which start at word @p first. */
    void derive_factors(cl::CommandQueue &queue, const cl::Buffer &records, size_t first);

    void run(const Window &window, cl::CommandQueue &queue) override;

private:
    /** As Records in cl_kernels/order/lane_records.h. */
    struct KernelRecords
    {
        cl_ulong first;
        cl_uint lanes;
        cl_uint lane_words;
        std::array<cl_uint, 4> fields;
        cl_uint is_float;
        cl_int unit_exponent;
    };
    struct KernelJob;

    const ICLTensor *_input{nullptr};
    const ICLTensor *_output{nullptr};
    cl::Buffer _factors;
    std::optional<KernelRecords> _records;
    SmallKernel _derive;
    GroupedKernel _apply;
};
} // namespace clstat_v1
} // namespace arm_compute

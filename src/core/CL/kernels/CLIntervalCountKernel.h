#pragma once

#include "arm_compute/core/CL/ICLKernel.h"
#include "src/core/CL/kernels/order/SetWalk.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Counts each channel's values in the intervals between any edges. The positions of its window are passes. */
class CLIntervalCountKernel : public ICLKernel
{
public:
    struct Buffers
    {
        cl::Buffer edges;
        cl::Buffer edges_before; /**< What edges_before_cells() gives. */
        cl::Buffer counts;       /**< A word for each channel of each interval; there is one more than edges. */
    };

    /** The table by which the kernel finds its way among @p edges, which are ascending orders of @p type. */
    static std::vector<cl_uint> edges_before_cells(DataType type, const std::vector<int64_t> &edges);

    /** The problem must be valid, and of one set. @p buffers is read by each run(). */
    void configure(const char *function_name, const CLCompileContext &compile_context, const StatisticsInputs &inputs,
                   const SetProblem &problem, const std::vector<int64_t> &edges, const Buffers *buffers);

    /** Throws, naming the cause, unless every tensor can be read now. */
    void check_ready() const;

    void run(const Window &window, cl::CommandQueue &queue) override;

private:
    std::optional<SetWalk> _walk;
    std::vector<device::IntervalPassParameters> _passes;
    size_t _local_bytes{0};
    const Buffers *_buffers{nullptr};
};
} // namespace clstat_v1
} // namespace arm_compute

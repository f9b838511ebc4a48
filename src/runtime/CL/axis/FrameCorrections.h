#pragma once

#include "src/core/CL/kernels/CLMedianCorrectionKernel.h"
#include "src/runtime/CL/axis/LineEngine.h"
#include "src/runtime/CL/order/RankSelection.h"

#include <optional>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
bool is_set(const FrameCorrection &correction);

Status validate_correction(const char *function_name, const LineProblem &problem, const FrameCorrection &correction);

/** A device::LineCorrection for each position and channel. */
class FrameCorrections
{
public:
    /** The correction must be valid, and set. @p scope is that of the clipping, with non-finite values omitted. */
    FrameCorrections(const LineSetting &setting, const LineProblem &problem, const StatisticsInputs &inputs,
                     const ReductionScope &scope, const FrameCorrection &correction);
    // The device writes into the object.
    FrameCorrections(const FrameCorrections &) = delete;
    FrameCorrections &operator=(const FrameCorrections &) = delete;
    ~FrameCorrections();

    const cl::Buffer &table() const
    {
        return _table;
    }

    /** Enqueues what brings the table up to date with the frames' medians, if it holds any. */
    void enqueue(cl::CommandQueue &queue);

    /** If scales or weights are medians, waits for the latest ones, and throws unless all of them can serve. */
    void check_medians();

private:
    const char *_function_name;
    LineProblem _problem;
    FrameCorrection _correction;
    cl::Buffer _table;
    size_t _entries;
    std::optional<RankSelection> _medians;
    cl::Buffer _top_exponent;
    CLMedianCorrectionKernel _correct;
    std::vector<int64_t> _records; // empty unless the medians need checking
    cl::Event _records_read;
};
} // namespace clstat_v1
} // namespace arm_compute

#pragma once

#include "arm_compute/core/CameraStatistics.h"
#include "arm_compute/runtime/CL/CLTransfers.h"
#include "tools/clstat/input/Stack.h"
#include "tools/clstat/output/Counts.h"
#include "tools/clstat/stream/Budget.h"

namespace clstat::cli
{
/** Counts the luma of a stack's pixels, for `hist --luma`. A pixel counts only if all its channels are selected. */
class LumaCounter
{
public:
    /** Throws unless the stack has a luma. */
    LumaCounter(arm_compute::CLRuntimeContext &context, const HistOptions &options, Stack &stack, const Budget &budget);

    /** Of these frames together. */
    Counts count(io::Span frames);

private:
    /** A byte for each pixel; none if all are selected. */
    std::vector<uint8_t> read(const Box &box, std::vector<uint8_t> &values);
    std::vector<uint64_t> count_box(const Box &box);

    arm_compute::CLRuntimeContext &_context;
    Stack &_stack;
    arm_compute::CLTransfers _transfers;
    arm_compute::CameraStatisticsInfo _camera;
    size_t _bins;
    arm_compute::ValueRange _range;
    size_t _band_rows;
};
} // namespace clstat::cli

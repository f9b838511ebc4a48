#pragma once

#include "arm_compute/core/CombineInfo.h"
#include "tools/clstat/input/Companion.h"
#include "tools/clstat/output/ClipReport.h"
#include "tools/clstat/output/Preview.h"
#include "tools/clstat/output/ResultFiles.h"
#include "tools/clstat/stream/PieceLoader.h"

namespace clstat::cli
{
/** Each may be null. */
struct Companions
{
    Companion *bias{nullptr};
    Companion *dark{nullptr};
    Companion *flat{nullptr};
    Companion *weights{nullptr};
    Companion *variances{nullptr};
};

/** Where results go. Each may be null. */
struct CombineTargets
{
    /** The mean, median, deviation, count, and lower and upper bound. */
    std::array<ResultArray *, 6> numbers{};
    ResultArray *uncertainty{nullptr};
    /** Gets 1 where no value is left. */
    ResultArray *mask{nullptr};
    ResultArray *rejected{nullptr};
    Preview *preview{nullptr};
};

/** Combines all frames of @p stack, in bands of rows that fit the budget. */
LineTotals combine_stack(PieceLoader &loader, const Budget &budget, Stack &stack, const arm_compute::CombineInfo &info,
                         const Companions &companions, const CombineTargets &targets);
} // namespace clstat::cli

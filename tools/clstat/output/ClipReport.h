#pragma once

#include "arm_compute/core/SigmaClipResult.h"
#include "tools/clstat/input/FrameRange.h"
#include "tools/clstat/Options.h"

#include <cstdint>
#include <optional>

namespace clstat::cli
{
/** What clipping along axes did to all lines together. */
struct LineTotals
{
    uint64_t lines{0};
    uint64_t length{0};
    uint64_t kept{0};
    uint64_t rejected{0};
    uint64_t empty_lines{0};
};

void print_line_totals(const LineTotals &totals, OutputFormat format);

/** The result of clipping everything, or each of @p frames. */
void print_clipped(const arm_compute::SigmaClipResult &result, const std::optional<FrameRange> &frames,
                   OutputFormat format);
} // namespace clstat::cli

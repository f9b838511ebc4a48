#pragma once

#include "arm_compute/core/SigmaClipInfo.h"

#include <cstddef>
#include <variant>

namespace arm_compute
{
inline namespace clstat_v1
{
/** One pass over each line, which always finds its count and its sum. */
struct LineSummary
{
    enum class Output
    {
        Statistics, /**< Those of CLAxisStatistics. */
        Reduction,  /**< The one of CLReductionOperation. */
        Normalised  /**< The line itself, after a second pass. */
    };

    Output output{Output::Statistics};
    bool squares{false};
    bool is_norm{false}; /**< Only the sum of the values' own squares is used. */
    bool extrema{false};
    bool product{false};
    bool mean_remainder{false};
    bool is_quantized{false};
    size_t index_bytes{0}; /**< Of a reduction that gives the index of an extremum. */
};

struct LineRanks
{
    bool mad{false};
};

struct LineClip
{
    ClipCenter center{ClipCenter::Mean};
    ClipSpread spread{ClipSpread::StdDev};
    bool median{false};
    bool marks_rejected{false};
    bool is_corrected{false};
    bool is_weighted{false};
};

/** What the kernels along axes are built to do. */
using LineOperation = std::variant<LineSummary, LineRanks, LineClip>;

inline bool needs_ranks(const LineOperation &operation)
{
    const auto *clip = std::get_if<LineClip>(&operation);
    return clip != nullptr ? clip->median || clip->center == ClipCenter::Median || clip->spread == ClipSpread::MAD
                           : std::holds_alternative<LineRanks>(operation);
}
} // namespace clstat_v1
} // namespace arm_compute

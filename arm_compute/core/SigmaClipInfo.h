#pragma once

#include "arm_compute/core/StatisticsInfo.h"

#include <optional>

namespace arm_compute
{
inline namespace clstat_v1
{
/** What the bounds of sigma clipping lie around. */
enum class ClipCenter
{
    Mean,
    Median
};

/** The unit of the bounds' distance from the centre. */
enum class ClipSpread
{
    StdDev, /**< The population's, about the mean whatever the centre is. */
    MAD     /**< The median absolute deviation from the median, times 1.482602218505602. */
};

/** Which values the results of sigma clipping describe. */
enum class FinalMask
{
    Cumulative, /**< Those that no iteration rejected. */
    LastBounds  /**< All that lie within the last iteration's bounds, as astropy has it along an axis. */
};

/** Options of CLSigmaClip. NaN and infinities are always left out, whatever the selection's NaN policy. */
struct SigmaClipInfo : ReductionScope
{
    explicit SigmaClipInfo(double sigma = 3) : sigma_lower(sigma), sigma_upper(sigma)
    {
    }

    /** Values more than this many spreads below the centre are rejected. Infinity rejects none. */
    double sigma_lower;
    /** Likewise above. */
    double sigma_upper;

    /** At least 1. Without a limit, clipping goes on until nothing changes, and run() may wait for the device. */
    std::optional<unsigned int> max_iterations{5};

    ClipCenter center{ClipCenter::Mean};
    ClipSpread spread{ClipSpread::StdDev};
    FinalMask final_mask{FinalMask::Cumulative};

    /** For the deviation among the results only; it divides by `count - ddof`. */
    unsigned int ddof{0};

    /** Without axes: a result for each image of a batch, instead of one for all of them together. */
    bool per_image{false};

    /** Without axes: false leaves the median out of the result, which saves up to six passes over the pixels. */
    bool with_median{true};
};
} // namespace clstat_v1
} // namespace arm_compute

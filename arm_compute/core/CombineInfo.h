#pragma once

#include "arm_compute/core/AxisInfo.h"
#include "arm_compute/core/SigmaClipInfo.h"

#include <optional>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** How CLCombine finds a pixel's outliers. */
enum class Rejection
{
    Fitted,     /**< By noise that is fitted to the whole stack, as a function of level. */
    Detector,   /**< By the noise that the gain and the read noise give. */
    Sigma,      /**< As CLSigmaClip does. */
    Winsorized, /**< About the median, by a deviation of values that have been drawn in to 1.5 sigma. */
    Percentile, /**< By the distance from the median, as a share of it. */
    MinMax,     /**< A number of the lowest and of the highest. */
    None
};

/** Options of CLCombine. A value becomes `((raw - bias - dark) / flat - offset) / scale`. */
struct CombineInfo
{
    static constexpr double max_grow = 32;
    static constexpr size_t max_frames = 65536;

    Rejection rejection{Rejection::Fitted};

    /** The limits on each side. They are sigmas, by default 4 of a model's and else 3; for Percentile shares, by
     *  default 0.2 and 0.1; and for MinMax counts, by default 1.
     */
    std::optional<double> lower{};
    std::optional<double> upper{};

    /** Of Rejection::Sigma; and the iterations of Winsorized too. */
    ClipCenter center{ClipCenter::Mean};
    ClipSpread spread{ClipSpread::StdDev};
    FinalMask final_mask{FinalMask::Cumulative};
    std::optional<unsigned int> max_iterations{5};

    /** Of Rejection::Detector: electrons for each count, and electrons. */
    std::optional<double> gain{};
    double read_noise{0};

    /** A rejected value takes with it those of its frame within this many pixels. */
    double grow{0};

    /** One for each frame, or none. Unless the correction has its own, they scale the frames to their mean exposure,
     *  and weigh them.
     */
    std::vector<double> exposures{};
    /** The dark frame is scaled from this to each exposure, so it must hold no bias. Without it, it is taken as it is.
     */
    std::optional<double> dark_exposure{};
    /** What the flat is divided by. By default that is the mean of its positive, finite values. */
    std::optional<double> flat_level{};
    /** Its medians are of the calibrated values of the sampled pixels. */
    FrameCorrection correction{};

    /** It judges the raw values. NaN and infinities are always left out. */
    Selection selection{};
    /** For the deviation among the outputs. */
    unsigned int ddof{0};

    /** The rows that a band of a stack needs of those above and below, to give the results of the whole. */
    size_t halo() const;
};

/** Where the rows of a tensor lie in a taller stack. */
struct StackBand
{
    size_t first_row{0};
    size_t whole_height{0};
    /** So many at each end are there only as its halo. */
    size_t rows_above{0};
    size_t rows_below{0};
};

/** Pixels that are spread over a stack: all of a small one, and else 1,024 to 65,536, the fewer the more frames there
 * are. That of a whole stack is those of its bands, one after another.
 */
using StackSample = std::vector<double>;

/** What CLCombine must know of a whole stack before it combines any pixel. */
struct StackModel
{
    /** Whether @p info needs a sample. If not, of() takes an empty one. */
    static bool needs_sample(const CombineInfo &info, bool has_flat);

    /** @p info must be valid. Throws a FrameMedianError if a frame's median cannot be its scale or its weight. */
    static StackModel of(const StackSample &sample, size_t frames, const CombineInfo &info);

    double flat_level{1};
    /** For each frame. With a model of the noise, the offsets also bring the frames to their common level. */
    std::vector<double> offsets{};
    std::vector<double> scales{};
    std::vector<double> weights{};
    std::vector<double> relative_noise{};

    /** The variance of the detector's counts is linear between these, and has the slope above the last. */
    std::vector<double> levels{};
    std::vector<double> variances{};
    double slope{0};
    /** What changes of seeing and pointing add to the noise, for each unit of a pixel's contrast with those around. */
    double noise_per_contrast{0};
    /** No value this near to the centre is rejected. It serves counts of a few photons. */
    double least_bound{0};
};
} // namespace clstat_v1
} // namespace arm_compute

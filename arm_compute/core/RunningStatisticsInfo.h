#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Options of CLRunningStatistics. */
struct RunningStatisticsInfo
{
    /** The weight of each new frame, from 0 to 1. Frame n has 1/n for as long as that is more, so the start favours
     *  no frame, and a rate of 0 gives the plain mean and variance of all frames.
     */
    double rate{0.02};
    /** A pixel is foreground if any channel lies more than this many deviations from its mean before the frame. */
    double threshold{4};
    /** A smaller deviation counts as this one. By default it is 1 for integers, whose steps are no motion, and else 0.
     */
    std::optional<double> least_deviation{};
    /** So many frames are learnt before any has foreground, as a few say little of a deviation. */
    size_t warm_up{16};
    /** What the mask has for foreground. It has 0 elsewhere. */
    uint8_t marked{255};
};
} // namespace clstat_v1
} // namespace arm_compute

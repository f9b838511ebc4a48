#pragma once

#include "arm_compute/core/SigmaClipInfo.h"
#include "arm_compute/core/SigmaClipResult.h"
#include "src/core/order/Ranks.h"
#include "src/core/order/SetProblem.h"
#include "src/core/statistics/Records.h"

#include <cstdint>
#include <memory>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Iterations that are enqueued before the host asks whether anything still changes. A limit in the millions, meant as
 *  none, would otherwise fill the queue with rounds that have nothing to do.
 */
constexpr unsigned int most_unwatched_iterations = 256;

/** The sigma that judges values. It keeps one that is on a bound, although the spread is good to some 52 bits only. */
double lenient_sigma(double sigma);

/** Makes the MAD of a normal distribution its deviation. */
constexpr double deviations_per_mad = 1.482602218505602;

/** A valid request to clip whole images, and the layout of its state: a ClipWindow for each lane, a record of sums for
 *  each set, and a word that tells the host whether to go on.
 */
struct ClipProblem
{
    ClipProblem(const StatisticsInputInfos &infos, const SigmaClipInfo &options);

    /** What each iteration needs. */
    bool iterates_on_sums() const;
    bool iterates_on_ranks() const;

    size_t records_at() const;
    size_t flag_at() const;
    size_t state_words() const;

    /** One lane's result, from the state and, if there is a median, the records of selection. */
    ClippedChannel read(const std::shared_ptr<const std::vector<int64_t>> &state, const int64_t *ranked, size_t set,
                        size_t channel) const;

    SigmaClipInfo info;
    /** Its valid range leaves out all that is not finite. */
    SetProblem sets;
    std::shared_ptr<const RecordFormat> sums;
    RankLayout ranks;
};

/** Whether the sigmas and the iteration limit of @p info make sense. Messages start with @p function_name. */
Status validate_clipping(const char *function_name, const SigmaClipInfo &info);

/** Whether @p rejected, which may be null or empty, can mark the values of @p input. */
Status validate_rejected(const char *function_name, const ITensorInfo &input, const ITensorInfo *rejected);
} // namespace clstat_v1
} // namespace arm_compute

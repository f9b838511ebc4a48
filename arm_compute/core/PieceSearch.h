#pragma once

#include "arm_compute/core/HistogramInfo.h"
#include "arm_compute/core/HistogramResult.h"
#include "arm_compute/core/PieceQuestion.h"
#include "arm_compute/core/QuantilesInfo.h"
#include "arm_compute/core/QuantilesResult.h"
#include "arm_compute/core/SigmaClipInfo.h"
#include "arm_compute/core/SigmaClipResult.h"

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** A statistic of data that reaches the device only in pieces. It says what it needs to know, and is told:
 *
 *     while (const auto question = search.next_question()) // one pass over the data
 *     {
 *         PieceAnswer total;
 *         for (const ICLTensor *piece : pieces)
 *         {
 *             total += measure.answer(piece, *question);
 *         }
 *         search.advance(total);
 *     }
 *
 * Each channel's result has the bits that the function for one tensor gives, however the data is cut. A search is a
 * value that uses no OpenCL, and copies go on independently. Options that name a region, a grid or `per_image` are
 * refused: the pieces are the data.
 */
class PieceSearch
{
public:
    /** Nothing, once the result is known. */
    std::optional<PieceQuestion> next_question() const;

    /** Takes the sum of all pieces' answers to that question. If it throws, the search is as it was. */
    void advance(const PieceAnswer &total);

    /** The most questions that the whole search can ask of data with so many channels; nothing if there is no limit. */
    std::optional<size_t> most_passes(size_t channels = 1) const;

    class State;

protected:
    explicit PieceSearch(std::shared_ptr<const State> state);

    /** Throws unless the search has ended. */
    const State &final_state() const;

private:
    std::shared_ptr<const State> _state;
};

/** As CLQuantiles. */
class QuantileSearch : public PieceSearch
{
public:
    /** @p type must hold the values of every piece. The narrower it is, the fewer passes the search takes. */
    explicit QuantileSearch(const QuantilesInfo &info, DataType type = DataType::F64);
    QuantileSearch(std::vector<double> quantiles, const Selection &selection, DataType type = DataType::F64);

    /** For each channel. */
    std::vector<ChannelQuantiles> result() const;
};

/** As CLSigmaClip. */
class ClipSearch : public PieceSearch
{
public:
    /** @p type is as for a QuantileSearch. */
    explicit ClipSearch(const SigmaClipInfo &info, DataType type = DataType::F64);

    /** For each channel. */
    std::vector<ClippedChannel> result() const;

    /** The values that are left in the end, for CLPieceMeasure::mark_rejected(). */
    PieceQuestion kept() const;
};

/** As CLHistogram. It takes one pass, or two without a range. */
class HistogramCounts : public PieceSearch
{
public:
    explicit HistogramCounts(const HistogramInfo &info);

    /** For each channel. */
    std::vector<ChannelHistogram> result() const;
};

/** A quantile of @p count values, from the two that it lies between, as CLQuantiles rounds it for whole images. */
double quantile_between(const ValueRange &neighbours, uint64_t count, double quantile,
                        QuantileMethod method = QuantileMethod::Linear);
} // namespace clstat_v1
} // namespace arm_compute

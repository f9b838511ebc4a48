#include "src/core/order/Bins.h"
#include "src/core/pieces/SearchState.h"

#include <utility>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
/** As histogram_range() in cl_kernels/histogram_bins.cl finds it for one tensor. */
ValueRange default_range(const ValueRange &extremes)
{
    const double margin = extremes.lower == extremes.upper ? 0.5 : 0;
    return extremes.lower > extremes.upper ? ValueRange{0, 1}
                                           : ValueRange{extremes.lower - margin, extremes.upper + margin};
}

class HistogramState : public PieceSearch::State
{
public:
    explicit HistogramState(const HistogramInfo &info)
        : State("HistogramCounts", info,
                info.per_image || info.tile_size || info.grid.columns != 1 || info.grid.rows != 1, DataType::F64),
          _info(info)
    {
        ARM_COMPUTE_ERROR_THROW_ON(validate_bins(name, info));
        Question extremes = blank;
        extremes.wants_extremes = true;
        pending.emplace(info.range ? counting(*info.range) : extremes);
    }

    std::shared_ptr<State> copy() const override
    {
        return std::make_shared<HistogramState>(*this);
    }

    std::optional<size_t> most_passes(size_t /*channels*/) const override
    {
        return _info.range ? 1 : 2;
    }

    std::optional<Question> advance(const Answer &answer) override
    {
        const Question &asked = pending.value().content();
        if (asked.wants_extremes)
        {
            return counting(default_range(answer.extremes));
        }
        for (size_t channel = 0; channel < channels; ++channel)
        {
            std::vector<uint64_t> counts(asked.bins);
            for (size_t bin = 0; bin < asked.bins; ++bin)
            {
                counts[bin] = answer.counts[bin * channels + channel];
            }
            // Adding 0 turns -0 into the 0 that the device has for it.
            result.emplace_back(std::move(counts), ValueRange{asked.range.lower + 0.0, asked.range.upper + 0.0});
        }
        return std::nullopt;
    }

    std::vector<ChannelHistogram> result;

private:
    Question counting(const ValueRange &range) const
    {
        Question question = blank;
        question.bins = _info.bins;
        question.range = range;
        return question;
    }

    HistogramInfo _info;
};
} // namespace

HistogramCounts::HistogramCounts(const HistogramInfo &info) : PieceSearch(std::make_shared<HistogramState>(info))
{
}

std::vector<ChannelHistogram> HistogramCounts::result() const
{
    return static_cast<const HistogramState &>(final_state()).result;
}
} // namespace clstat_v1
} // namespace arm_compute

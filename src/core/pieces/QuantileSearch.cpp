#include "src/core/pieces/RankSearch.h"
#include "src/core/pieces/SearchState.h"

#include <utility>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
class QuantileState : public PieceSearch::State
{
public:
    QuantileState(const QuantilesInfo &info, DataType type)
        : State("QuantileSearch", info, info.per_image, type), _info(info)
    {
        ARM_COMPUTE_ERROR_THROW_ON(validate_quantiles(name, info));
        Question first = blank;
        first.edges = RankSearch::first_edges(type);
        pending.emplace(std::move(first));
    }

    std::shared_ptr<State> copy() const override
    {
        return std::make_shared<QuantileState>(*this);
    }

    std::optional<size_t> most_passes(size_t num_channels) const override
    {
        return 1 + RankSearch::most_later_passes(blank.type, layout(), num_channels);
    }

    std::optional<Question> advance(const Answer &answer) override
    {
        if (_ranks)
        {
            _ranks->advance(counts_in(pending.value().content(), answer));
        }
        else
        {
            _ranks.emplace(layout(), std::vector(channels, all_orders(blank.type)), blank.type,
                           counts_in(pending.value().content(), answer));
        }
        Question next = blank;
        next.edges = _ranks->next_edges();
        return next.edges.empty() ? std::nullopt : std::optional(std::move(next));
    }

    ChannelQuantiles result(size_t channel) const
    {
        return layout().read(_ranks.value().record(channel).data(), blank.type, _info);
    }

private:
    RankLayout layout() const
    {
        return {_info.quantiles, _info.with_mad};
    }

    QuantilesInfo _info;
    std::optional<RankSearch> _ranks;
};

QuantilesInfo info_with(std::vector<double> quantiles, const Selection &selection)
{
    QuantilesInfo info(std::move(quantiles));
    info.selection = selection;
    return info;
}
} // namespace

QuantileSearch::QuantileSearch(const QuantilesInfo &info, DataType type)
    : PieceSearch(std::make_shared<QuantileState>(info, type))
{
}

QuantileSearch::QuantileSearch(std::vector<double> quantiles, const Selection &selection, DataType type)
    : QuantileSearch(info_with(std::move(quantiles), selection), type)
{
}

std::vector<ChannelQuantiles> QuantileSearch::result() const
{
    const auto &state = static_cast<const QuantileState &>(final_state());
    std::vector<ChannelQuantiles> channels;
    for (size_t channel = 0; channel < state.channels; ++channel)
    {
        channels.push_back(state.result(channel));
    }
    return channels;
}
} // namespace clstat_v1
} // namespace arm_compute

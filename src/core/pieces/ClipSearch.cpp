#include "src/core/order/Clipping.h"
#include "src/core/pieces/ClipStep.h"
#include "src/core/pieces/RankSearch.h"
#include "src/core/pieces/SearchState.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr OrderRange no_orders{1, 0};

OrderRange common_orders(const OrderRange &a, const OrderRange &b)
{
    const OrderRange both{std::max(a.lower, b.lower), std::min(a.upper, b.upper)};
    return both.lower <= both.upper ? both : no_orders;
}

/** What is left of a channel is a window of orders. A round measures the windows, and then narrows them. */
class ClipState : public PieceSearch::State
{
public:
    ClipState(const SigmaClipInfo &info, DataType type)
        : State("ClipSearch", info, info.per_image, type), _info(info), _finite(orders_within(type, finite_values))
    {
        ARM_COMPUTE_ERROR_THROW_ON(validate_clipping(name, info));
        blank.selection.nan_policy = NanPolicy::Omit;
        // Until a piece says how many channels there are, one stands for all.
        _channels.push_back({_finite, {{not_a_number, not_a_number}, _finite}});
        pending.emplace(first_of_round());
    }

    std::shared_ptr<State> copy() const override
    {
        return std::make_shared<ClipState>(*this);
    }

    std::optional<size_t> most_passes(size_t num_channels) const override
    {
        if (!_info.max_iterations)
        {
            return std::nullopt;
        }
        const auto passes_of_round = [&](bool is_last)
        {
            const std::optional<RankLayout> ranks = ranks_of_round(is_last);
            return uint64_t{1} + (ranks ? RankSearch::most_later_passes(blank.type, *ranks, num_channels) : 0);
        };
        const uint64_t passes = *_info.max_iterations * passes_of_round(false) + passes_of_round(true);
        return static_cast<size_t>(std::min<uint64_t>(passes, SIZE_MAX));
    }

    std::optional<Question> advance(const Answer &answer) override
    {
        if (_ranks)
        {
            _ranks->advance(pending.value().content(), answer);
        }
        else
        {
            start_round(answer);
        }
        Question next = blank;
        next.edges = _ranks ? _ranks->next_edges() : std::vector<int64_t>();
        return next.edges.empty() ? end_round() : next;
    }

    ClippedChannel result(size_t index) const
    {
        const Channel &channel = _channels.at(index);
        ExactTotals totals = channel.sums;
        totals.ddof = _info.ddof;
        ClippedChannel::Values values{ChannelStatistics(std::make_shared<const ExactTotals>(totals)),
                                      channel.first_count - totals.count, channel.last.bounds};
        if (_info.with_median)
        {
            values.median = RankLayout({0.5}, false).median(channel.ranked.data(), blank.type);
        }
        return ClippedChannel(std::move(values));
    }

    Question windows() const
    {
        Question question = blank;
        for (const Channel &channel : _channels)
        {
            question.windows.push_back(channel.window);
        }
        return question;
    }

private:
    static constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

    struct Channel
    {
        OrderRange window;
        ClipBounds last;
        /** Whether the window has changed since its sums were taken. */
        bool is_stale{true};
        /** Whether this round has found other values in it than the round before. */
        bool is_new{true};
        uint64_t first_count{0};
        ExactTotals sums{};
        /** Empty unless the present values have been ranked. */
        std::vector<int64_t> ranked{};
    };

    std::optional<RankLayout> ranks_of_round(bool is_last) const
    {
        const bool with_mad = !is_last && _info.spread == ClipSpread::MAD;
        const bool is_needed = is_last ? _info.with_median : with_mad || _info.center == ClipCenter::Median;
        return is_needed ? std::optional(RankLayout({0.5}, with_mad)) : std::nullopt;
    }

    Question first_of_round() const
    {
        Question question = windows();
        if (ranks_of_round(_is_last_round))
        {
            question.edges = RankSearch::first_edges(blank.type, question.windows);
        }
        return question;
    }

    void start_round(const Answer &answer)
    {
        _channels.resize(channels, Channel(_channels[0]));
        std::vector<OrderRange> unranked;
        for (size_t index = 0; index < channels; ++index)
        {
            Channel &channel = _channels[index];
            const ExactTotals &sums = answer.sums[index];
            channel.first_count = _iterations == 0 ? sums.count : channel.first_count;
            ARM_COMPUTE_ERROR_ON_MSG(sums.count > (_is_last_round ? channel.first_count : channel.sums.count) &&
                                         _iterations != 0,
                                     "the data has changed since an earlier pass over it, or a piece was left out");
            // The last bounds may take values back, so there an equal count proves nothing.
            channel.is_new =
                channel.is_stale && (_iterations == 0 || _is_last_round || sums.count != channel.sums.count);
            channel.is_stale = false;
            channel.sums = sums;
            if (channel.is_new)
            {
                channel.ranked.clear();
            }
            unranked.push_back(channel.ranked.empty() ? channel.window : no_orders);
        }
        if (const std::optional<RankLayout> layout = ranks_of_round(_is_last_round))
        {
            _ranks.emplace(*layout, unranked, pending.value().content(), answer);
        }
    }

    static void move_window(Channel &channel, const OrderRange &window)
    {
        channel.is_stale |= window.lower != channel.window.lower || window.upper != channel.window.upper;
        channel.window = window;
    }

    bool is_any_stale() const
    {
        return std::any_of(_channels.begin(), _channels.end(), [](const Channel &channel) { return channel.is_stale; });
    }

    std::optional<Question> end_round()
    {
        for (size_t index = 0; _ranks && index < channels; ++index)
        {
            std::vector<int64_t> &ranked = _channels[index].ranked;
            ranked = ranked.empty() ? _ranks->record(index) : ranked;
        }
        _ranks.reset();
        if (_is_last_round)
        {
            return std::nullopt;
        }

        for (Channel &channel : _channels)
        {
            if (channel.is_new && channel.sums.count != 0)
            {
                channel.last = clip_step(_info, blank.type, channel.sums, channel.ranked);
                move_window(channel, common_orders(channel.window, channel.last.limits));
            }
        }
        _is_last_round = ++_iterations == _info.max_iterations || !is_any_stale();
        for (Channel &channel : _channels)
        {
            if (_is_last_round && _info.final_mask == FinalMask::LastBounds)
            {
                move_window(channel, common_orders(_finite, channel.last.limits));
            }
        }
        const bool lacks_median = _info.with_median && _channels[0].ranked.empty();
        return is_any_stale() || lacks_median ? std::optional(first_of_round()) : std::nullopt;
    }

    SigmaClipInfo _info;
    OrderRange _finite;
    std::vector<Channel> _channels;
    uint64_t _iterations{0};
    /** That round only measures what is left. */
    bool _is_last_round{false};
    /** While a round is ranking. */
    std::optional<RankSearch> _ranks;
};
} // namespace

ClipSearch::ClipSearch(const SigmaClipInfo &info, DataType type) : PieceSearch(std::make_shared<ClipState>(info, type))
{
}

std::vector<ClippedChannel> ClipSearch::result() const
{
    const auto &state = static_cast<const ClipState &>(final_state());
    std::vector<ClippedChannel> channels;
    for (size_t channel = 0; channel < state.channels; ++channel)
    {
        channels.push_back(state.result(channel));
    }
    return channels;
}

PieceQuestion ClipSearch::kept() const
{
    return PieceQuestion(static_cast<const ClipState &>(final_state()).windows());
}
} // namespace clstat_v1
} // namespace arm_compute

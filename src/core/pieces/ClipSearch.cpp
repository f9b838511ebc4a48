#include "src/core/order/Clipping.h"
#include "src/core/pieces/ClipForecast.h"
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
constexpr size_t forecast_edges = size_t{1} << 17;

OrderRange common_orders(const OrderRange &a, const OrderRange &b)
{
    const OrderRange both{std::max(a.lower, b.lower), std::min(a.upper, b.upper)};
    return both.lower <= both.upper ? both : no_orders;
}

/** What is left of a channel is a window of orders. A round measures the windows, and then narrows them. It needs
 *  no pass of its own if an earlier one has foreseen it.
 */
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
        Question first = windows();
        if (uses_counts())
        {
            first.edges = RankSearch::first_edges(type);
            first.edges.insert(first.edges.end(), {_finite.lower, _finite.upper + 1});
            first.edges = as_edges(std::move(first.edges), type);
        }
        pending.emplace(std::move(first));
    }

    std::shared_ptr<State> copy() const override
    {
        return std::make_shared<ClipState>(*this);
    }

    std::optional<size_t> most_passes(size_t num_channels) const override
    {
        if (is_told_by_first_counts())
        {
            return 1;
        }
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
        learn(pending.value().content(), answer);
        if (_ranks)
        {
            _ranks->advance(_counts);
        }
        while (_ranks || start_round())
        {
            if (std::vector<int64_t> edges = _ranks ? _ranks->next_edges() : std::vector<int64_t>(); !edges.empty())
            {
                return question_with(std::move(edges));
            }
            if (!end_round())
            {
                return std::nullopt;
            }
        }
        return question_with({});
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
        /** By the latest pass. */
        std::vector<MeasuredWindow> measured{};
    };

    std::optional<RankLayout> ranks_of_round(bool is_last) const
    {
        const bool with_mad = !is_last && _info.spread == ClipSpread::MAD;
        const bool is_needed = is_last ? _info.with_median : with_mad || _info.center == ClipCenter::Median;
        return is_needed ? std::optional(RankLayout({0.5}, with_mad)) : std::nullopt;
    }

    bool is_told_by_first_counts() const
    {
        return order_bits(blank.type) <= 16;
    }

    /** Counting takes a device much longer than summing does. */
    bool uses_counts() const
    {
        return is_told_by_first_counts() || ranks_of_round(false) || ranks_of_round(true);
    }

    void learn(const Question &question, const Answer &answer)
    {
        _channels.resize(channels, Channel(_channels[0]));
        for (size_t index = 0; index < channels; ++index)
        {
            _channels[index].measured.clear();
            for (size_t at = index; at < answer.sums.size(); at += channels)
            {
                _channels[index].measured.push_back({question.windows[at % question.windows.size()], answer.sums[at]});
            }
        }
        if (uses_counts())
        {
            _counts = counts_in(question, answer);
            for (size_t index = 0; index < _first_counts.size(); ++index)
            {
                _counts[index] = std::make_shared<const OrderCounts>(*_first_counts[index], *_counts[index]);
            }
            _first_counts = _first_counts.empty() ? _counts : _first_counts;
        }
    }

    /** It asks for the present windows' sums and for these @p edges, and for what later rounds are likely to need. */
    Question question_with(std::vector<int64_t> edges) const
    {
        Question question = windows();
        const uint64_t left = _is_last_round ? 0 : _info.max_iterations.value_or(UINT32_MAX) - _iterations;
        // The orders of F64 lie too close together to count each.
        for (size_t index = 0; uses_counts() && order_bits(blank.type) <= 32 && index < channels; ++index)
        {
            const Channel &channel = _channels[index];
            if (channel.measured[0].sums.count == 0 || (!channel.is_stale && !channel.is_new))
            {
                continue;
            }
            const ClipForecast forecast(_info, blank.type, *_counts[index], channel.measured[0], channel.window, left);
            forecast.add_edges(edges, forecast_edges / channels, blank.type, *_counts[index]);
            question.window_sets = std::max(question.window_sets, 1 + forecast.windows.size());
            question.windows.resize(question.window_sets * channels, no_orders);
            for (size_t set = 0; set < forecast.windows.size(); ++set)
            {
                question.windows[(1 + set) * channels + index] = common_orders(forecast.windows[set], _finite);
            }
        }
        if (uses_counts())
        {
            for (const OrderRange &window : question.windows)
            {
                edges.insert(edges.end(), {window.lower, window.upper + 1});
            }
            question.edges = as_edges(std::move(edges), blank.type);
        }
        return question;
    }

    /** Of each channel's window, if the latest pass tells them all. */
    std::optional<std::vector<ExactTotals>> known_sums() const
    {
        std::vector<ExactTotals> all;
        for (const Channel &channel : _channels)
        {
            const OrderCounts *counts = uses_counts() ? _counts[all.size()].get() : nullptr;
            std::optional<ExactTotals> sums;
            for (auto measured = channel.measured.begin(); !sums && measured != channel.measured.end(); ++measured)
            {
                sums = sums_from(*measured, counts, blank.type, channel.window);
            }
            if (!sums)
            {
                return std::nullopt;
            }
            all.push_back(*sums);
        }
        return all;
    }

    /** False if that needs another pass. */
    bool start_round()
    {
        const std::optional<std::vector<ExactTotals>> known = known_sums();
        if (!known)
        {
            return false;
        }
        std::vector<OrderRange> unranked;
        for (size_t index = 0; index < channels; ++index)
        {
            Channel &channel = _channels[index];
            const ExactTotals &sums = (*known)[index];
            channel.first_count = _iterations == 0 ? sums.count : channel.first_count;
            ARM_COMPUTE_ERROR_ON_MSG(sums.count > (_is_last_round ? channel.first_count : channel.sums.count) &&
                                         _iterations != 0,
                                     data_has_changed);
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
            _ranks.emplace(*layout, unranked, blank.type, _counts);
        }
        return true;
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

    /** Returns whether another follows. */
    bool end_round()
    {
        for (size_t index = 0; _ranks && index < channels; ++index)
        {
            std::vector<int64_t> &ranked = _channels[index].ranked;
            ranked = ranked.empty() ? _ranks->record(index) : ranked;
        }
        _ranks.reset();
        if (_is_last_round)
        {
            return false;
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
        return is_any_stale() || lacks_median;
    }

    SigmaClipInfo _info;
    OrderRange _finite;
    std::vector<Channel> _channels;
    ChannelCounts _first_counts;
    /** Those and the latest pass's. */
    ChannelCounts _counts;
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

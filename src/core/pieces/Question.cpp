#include "src/core/pieces/Question.h"

#include "arm_compute/core/HistogramInfo.h"
#include "arm_compute/core/Utils.h"
#include "src/core/Bytes.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr BytesHeader question_header{"PieceQuestion", 0x51534C43, 1};
constexpr BytesHeader answer_header{"PieceAnswer", 0x41534C43, 1};

void put_range(BytesWriter &writer, const ValueRange &range)
{
    writer.put(range.lower);
    writer.put(range.upper);
}

ValueRange take_range(BytesReader &reader)
{
    return {reader.take<double>(), reader.take<double>()};
}

/** All but the edges. */
BytesWriter start_of(const Question &question)
{
    BytesWriter writer(question_header);
    const Selection &selection = question.selection;
    for (const bool flag :
         {selection.invert_mask, selection.nan_policy == NanPolicy::Omit, selection.ignored_value.has_value(),
          selection.valid_range.has_value(), question.wants_extremes})
    {
        writer.put<uint8_t>(flag ? 1 : 0);
    }
    writer.put(selection.ignored_value.value_or(0));
    put_range(writer, selection.valid_range.value_or(ValueRange()));
    writer.put(static_cast<uint32_t>(question.type));
    writer.put(static_cast<uint32_t>(question.bins));
    put_range(writer, question.range);
    writer.put(static_cast<uint32_t>(question.window_sets));
    writer.put<uint64_t>(question.windows.size());
    for (const OrderRange &window : question.windows)
    {
        writer.put(window.lower);
        writer.put(window.upper);
    }
    return writer;
}

uint64_t fingerprint_of(const Question &question)
{
    uint64_t hash = 1;
    const auto mix = [&hash](uint64_t word)
    {
        constexpr uint64_t golden_ratio = 0x9E3779B97F4A7C15;
        hash = (hash ^ word) * golden_ratio;
        hash ^= hash >> 32U;
    };
    const std::vector<uint8_t> start = start_of(question).bytes;
    std::for_each(start.begin(), start.end(), mix);
    std::for_each(question.edges.begin(), question.edges.end(), mix);
    return hash;
}

bool is_sound(const Question &question)
{
    const size_t sets = question.window_sets;
    if (!is_element_type(question.type) || sets == 0 || question.windows.size() % sets != 0)
    {
        return false;
    }
    const OrderRange all = all_orders(question.type);
    const auto is_inside = [all](const OrderRange &window)
    {
        return window.lower > window.upper || (window.lower >= all.lower && window.upper <= all.upper);
    };
    const std::vector<int64_t> &edges = question.edges;
    const auto [lower, upper] = question.range;
    return question.bins <= HistogramInfo::max_bins && std::isfinite(lower) && std::isfinite(upper) && lower <= upper &&
           std::all_of(question.windows.begin(), question.windows.end(), is_inside) &&
           (edges.empty() || (edges.front() == all.lower && edges.back() == all.upper + 1 &&
                              std::is_sorted(edges.begin(), edges.end())));
}
} // namespace

bool holds_type(DataType whole, DataType part)
{
    if (is_data_type_float(whole))
    {
        return whole == part || data_size_from_type(part) < data_size_from_type(whole);
    }
    return !is_data_type_float(part) && all_orders(whole).lower <= all_orders(part).lower &&
           all_orders(part).upper <= all_orders(whole).upper;
}

PieceQuestion::PieceQuestion(Impl content)
{
    content.fingerprint = fingerprint_of(content);
    _impl = std::make_shared<const Impl>(std::move(content));
}

const Question &PieceQuestion::content() const
{
    return *_impl;
}

std::vector<uint8_t> PieceQuestion::to_bytes() const
{
    BytesWriter writer = start_of(*_impl);
    writer.put_all(_impl->edges);
    return std::move(writer.bytes);
}

PieceQuestion PieceQuestion::from_bytes(const std::vector<uint8_t> &bytes)
{
    BytesReader reader(question_header, bytes);
    const auto flag = [&reader]
    {
        return reader.take<uint8_t>() != 0;
    };
    Question question;
    Selection &selection = question.selection;
    selection.invert_mask = flag();
    selection.nan_policy = flag() ? NanPolicy::Omit : NanPolicy::Propagate;
    const bool ignores = flag();
    const bool has_range = flag();
    question.wants_extremes = flag();
    const auto ignored = reader.take<double>();
    const ValueRange valid = take_range(reader);
    selection.ignored_value = ignores ? std::optional(ignored) : std::nullopt;
    selection.valid_range = has_range ? std::optional(valid) : std::nullopt;
    question.type = static_cast<DataType>(reader.take<uint32_t>());
    question.bins = reader.take<uint32_t>();
    question.range = take_range(reader);
    question.window_sets = reader.take<uint32_t>();
    question.windows.resize(reader.take_size(sizeof(OrderRange)));
    for (OrderRange &window : question.windows)
    {
        window = {reader.take<int64_t>(), reader.take<int64_t>()};
    }
    question.edges = reader.take_all<int64_t>();
    reader.require(reader.left() == 0 && is_sound(question), "hold no question that a search asks");
    return PieceQuestion(std::move(question));
}

PieceAnswer::PieceAnswer() : PieceAnswer(Answer())
{
}

PieceAnswer::PieceAnswer(Impl content) : _impl(std::make_shared<const Impl>(std::move(content)))
{
}

const Answer &PieceAnswer::content() const
{
    return *_impl;
}

PieceAnswer &PieceAnswer::operator+=(const PieceAnswer &other)
{
    const Answer &more = *other._impl;
    if (_impl->channels == 0 || more.channels == 0)
    {
        _impl = more.channels == 0 ? _impl : other._impl;
        return *this;
    }
    ARM_COMPUTE_ERROR_ON_MSG(_impl->channels != more.channels,
                             "PieceAnswer: one piece has " + std::to_string(_impl->channels) +
                                 " channels and another " + std::to_string(more.channels) + "; all must have as many");
    ARM_COMPUTE_ERROR_ON_MSG(_impl->fingerprint != more.fingerprint || _impl->sums.size() != more.sums.size() ||
                                 _impl->counts.size() != more.counts.size(),
                             "PieceAnswer: these answers are to different questions, so they cannot be added");
    Answer both = *_impl;
    both.extremes = {std::min(both.extremes.lower, more.extremes.lower),
                     std::max(both.extremes.upper, more.extremes.upper)};
    for (size_t channel = 0; channel < both.sums.size(); ++channel)
    {
        both.sums[channel].merge(more.sums[channel]);
    }
    std::transform(both.counts.begin(), both.counts.end(), more.counts.begin(), both.counts.begin(), std::plus<>());
    return *this = PieceAnswer(std::move(both));
}

std::vector<uint8_t> PieceAnswer::to_bytes() const
{
    const Answer &answer = *_impl;
    BytesWriter writer(answer_header);
    writer.put(answer.fingerprint);
    writer.put(static_cast<uint32_t>(answer.channels));
    put_range(writer, answer.extremes);
    writer.put<uint64_t>(answer.sums.size());
    for (const ExactTotals &totals : answer.sums)
    {
        totals.write(writer);
    }
    // Most counts are 0, so a bit for each says whether it follows.
    writer.put<uint64_t>(answer.counts.size());
    size_t flags_at = 0;
    for (size_t i = 0; i < answer.counts.size(); ++i)
    {
        if (i % 8 == 0)
        {
            flags_at = writer.bytes.size();
            writer.put<uint8_t>(0);
        }
        if (answer.counts[i] != 0)
        {
            writer.bytes[flags_at] |= 1U << (i % 8);
            writer.put(answer.counts[i]);
        }
    }
    return std::move(writer.bytes);
}

PieceAnswer PieceAnswer::from_bytes(const std::vector<uint8_t> &bytes)
{
    BytesReader reader(answer_header, bytes);
    Answer answer;
    answer.fingerprint = reader.take<uint64_t>();
    answer.channels = reader.take<uint32_t>();
    answer.extremes = take_range(reader);
    for (size_t left = reader.take_size(1); left > 0; --left)
    {
        answer.sums.push_back(ExactTotals::read(reader));
    }
    const auto counts = reader.take<uint64_t>();
    reader.require(counts / 8 <= reader.left(), "are cut short");
    answer.counts.resize(static_cast<size_t>(counts));
    unsigned flags = 0;
    for (size_t i = 0; i < answer.counts.size(); ++i)
    {
        flags = i % 8 == 0 ? reader.take<uint8_t>() : flags >> 1U;
        answer.counts[i] = flags % 2 != 0 ? reader.take<uint64_t>() : 0;
    }
    reader.require(reader.left() == 0 && answer.channels <= max_channels, "hold no answer that a piece gives");
    return PieceAnswer(std::move(answer));
}
} // namespace clstat_v1
} // namespace arm_compute

#include "tools/clstat/output/Counts.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <string>

namespace clstat::cli
{
namespace
{
template <typename Number>
Value list_of(const std::vector<Number> &numbers, Value (*spell)(Number))
{
    std::vector<Value> items(numbers.size());
    std::transform(numbers.begin(), numbers.end(), items.begin(), spell);
    return Value::list(items);
}

/** A bar for each channel, side by side. */
Record bars_of(const Counts &counts, size_t bin, uint64_t most)
{
    Record bars;
    for (const std::vector<uint64_t> &channel : counts.channels)
    {
        bars.emplace_back("", Value::string(draw_bar(static_cast<double>(channel[bin]) / static_cast<double>(most),
                                                     std::max<size_t>(36 / counts.channels.size(), 1))));
    }
    return bars;
}
} // namespace

void Counts::add(const arm_compute::ChannelHistogram &channel)
{
    edges = channel.edges();
    channels.push_back(channel.counts());
}

Counts without_gaps(const Counts &counts)
{
    const std::vector<double> &edges = counts.edges;
    const double first = std::ceil(edges.front());
    if (edges[1] - edges[0] >= 1 || first > edges.back() || std::abs(first) > 0x1p50)
    {
        return counts;
    }
    Counts whole{{first - 0.5}, std::vector<std::vector<uint64_t>>(counts.channels.size())};
    while (whole.edges.back() + 0.5 <= edges.back())
    {
        const auto bin = std::upper_bound(edges.begin(), edges.end() - 1, whole.edges.back() + 0.5) - edges.begin() - 1;
        whole.edges.push_back(whole.edges.back() + 1);
        for (size_t channel = 0; channel < whole.channels.size(); ++channel)
        {
            whole.channels[channel].push_back(counts.channels[channel][static_cast<size_t>(bin)]);
        }
    }
    return whole;
}

Panel panel_of(const Counts &counts)
{
    Panel panel{"count", {}, true};
    for (const std::vector<uint64_t> &channel : counts.channels)
    {
        panel.channels.emplace_back(channel.begin(), channel.end());
        const uint64_t most = *std::max_element(channel.begin(), channel.end());
        const uint64_t rest = std::accumulate(channel.begin(), channel.end(), uint64_t{0}) - most;
        panel.is_logarithmic = panel.is_logarithmic || (rest > 0 && rest < most / 20);
    }
    return panel;
}

void print_counts(RecordPrinter &printer, const HistOptions &options, const Record &label, const Counts &counts)
{
    const std::vector<double> &edges = counts.edges;
    if (options.format == OutputFormat::Json)
    {
        std::vector<Value> channels;
        for (const std::vector<uint64_t> &channel : counts.channels)
        {
            channels.push_back(list_of(channel, Value::count));
        }
        printer.add({{"edges", list_of(edges, Value::real)}, {"counts", Value::list(channels)}});
        return;
    }
    if (options.format == OutputFormat::Table && (options.output || options.plot))
    {
        printer.add(label + Record{{"bins", Value::count(options.bins)},
                                   {"lower", Value::real(edges.front())},
                                   {"upper", Value::real(edges.back())}});
        return;
    }
    uint64_t most = 1;
    for (const std::vector<uint64_t> &channel : counts.channels)
    {
        most = std::max(most, *std::max_element(channel.begin(), channel.end()));
    }
    for (size_t bin = 0; bin < options.bins; ++bin)
    {
        const double width = edges[bin + 1] - edges[bin];
        Record row = label + Record{{"lower", Value::real_on_scale(edges[bin], width)},
                                    {"upper", Value::real_on_scale(edges[bin + 1], width)}};
        for (size_t channel = 0; channel < counts.channels.size(); ++channel)
        {
            row.emplace_back(counts.channels.size() == 1 ? "count" : "count_" + std::to_string(channel),
                             Value::count(counts.channels[channel][bin]));
        }
        printer.add(options.format == OutputFormat::Table ? row + bars_of(counts, bin, most) : row);
    }
}
} // namespace clstat::cli

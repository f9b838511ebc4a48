#include "tools/clstat/output/StatisticsPrinter.h"

#include "tools/clstat/output/Console.h"
#include "tools/clstat/output/Table.h"
#include "utils/Words.h"

#include <cmath>

namespace clstat::cli
{
namespace
{
using arm_compute::ChannelStatistics;
using arm_compute::PixelLocation;

Value extremum(const ChannelStatistics &channel, double value)
{
    return channel.is_integer() && !std::isnan(value) ? Value::integer(static_cast<int64_t>(value))
                                                      : Value::real(value);
}

Value location(const PixelLocation &at)
{
    return Value::list({Value::integer(at.x), Value::integer(at.y)});
}

Value sum(const ChannelStatistics &channel)
{
    return channel.is_integer() ? Value::integer(channel.integer_sum()) : Value::real(channel.sum());
}

Record moments_and_extrema(const ChannelStatistics &channel)
{
    return {{"mean", Value::real(channel.mean())},
            {"stddev", Value::real(channel.stddev())},
            {"min", extremum(channel, channel.min())},
            {"max", extremum(channel, channel.max())}};
}

/** Every statistic, with the locations spelt as the format needs. */
Record full_record(const ChannelStatistics &channel, const Record &locations)
{
    const bool exact = channel.is_integer();
    const Record sums{{"count", Value::count(channel.count())},
                      {"sum", sum(channel)},
                      {"abs_sum", exact ? Value::integer(channel.integer_abs_sum()) : Value::real(channel.abs_sum())},
                      {"sqr_sum", exact ? Value::integer(channel.integer_sqr_sum()) : Value::real(channel.sqr_sum())}};
    return sums + moments_and_extrema(channel) + locations + Record{{"nonzero", Value::count(channel.nonzero())}};
}

Record description(const FrameStatistics &statistics)
{
    return Record{{"file", statistics.file}, {"frame", statistics.frame}} + statistics.region +
           Record{{"width", statistics.width}, {"height", statistics.height}, {"dtype", statistics.dtype}};
}

Record percentiles_of(const FrameStatistics &statistics, size_t index)
{
    return statistics.percentiles.empty() ? Record() : statistics.percentiles[index];
}

Record sharpness_of(const FrameStatistics &statistics, size_t index)
{
    return statistics.sharpness.empty() ? Record() : statistics.sharpness[index];
}

Record json_record(const FrameStatistics &statistics)
{
    std::vector<Value> channels;
    for (const ChannelStatistics &channel : statistics.channels)
    {
        std::vector<Value> percentiles;
        for (const auto &field : percentiles_of(statistics, channels.size()))
        {
            percentiles.push_back(field.second);
        }
        const Record more = percentiles.empty() ? Record() : Record{{"percentiles", Value::list(percentiles)}};
        channels.push_back(Value::object(channel_record(channel) + more + sharpness_of(statistics, channels.size())));
    }
    return description(statistics) + Record{{"channels", Value::list(channels)}};
}

Record csv_row(const FrameStatistics &statistics, size_t index)
{
    const ChannelStatistics &channel = statistics.channels[index];
    const Record locations{{"min_x", Value::integer(channel.min_location().x)},
                           {"min_y", Value::integer(channel.min_location().y)},
                           {"max_x", Value::integer(channel.max_location().x)},
                           {"max_y", Value::integer(channel.max_location().y)}};
    return description(statistics) + Record{{"channel", Value::count(index)}} + full_record(channel, locations) +
           percentiles_of(statistics, index) + sharpness_of(statistics, index);
}

Record table_row(const FrameStatistics &statistics, size_t index)
{
    const ChannelStatistics &channel = statistics.channels[index];
    return Record{{"file", statistics.file}, {"frame", statistics.frame}} + statistics.region +
           Record{{"channel", Value::count(index)}, {"count", Value::count(channel.count())}, {"sum", sum(channel)}} +
           moments_and_extrema(channel) + percentiles_of(statistics, index) + sharpness_of(statistics, index);
}

std::string lone_frame(const FrameStatistics &statistics)
{
    std::vector<Record> columns;
    for (const ChannelStatistics &channel : statistics.channels)
    {
        columns.push_back(Record{{"channel", Value::count(columns.size())}} + channel_record(channel) +
                          percentiles_of(statistics, columns.size()) + sharpness_of(statistics, columns.size()));
    }
    const std::string &frame = statistics.frame.text();
    return statistics.file.text() + (frame == "0" ? "" : ", frame " + frame) + ": " + statistics.width.text() + "x" +
           statistics.height.text() + ", " + io::counted(columns.size(), "channel") + " of " + statistics.dtype.text() +
           "\n\n" + table_of_columns(columns);
}
} // namespace

FrameStatistics frame_statistics(const std::string &name, const io::ImageLayout &layout, size_t frame,
                                 std::vector<ChannelStatistics> channels)
{
    return {Value::string(name),
            Value::count(frame),
            Value::count(layout.width),
            Value::count(layout.height),
            Value::string(layout.sample_type.name()),
            std::move(channels)};
}

std::vector<ChannelStatistics> channels_of(const arm_compute::StatisticsResult &result)
{
    std::vector<ChannelStatistics> channels;
    for (size_t channel = 0; channel < result.num_channels(); ++channel)
    {
        channels.push_back(result[channel]);
    }
    return channels;
}

std::vector<Record> percentile_records(const std::vector<double> &percentiles, size_t channels,
                                       const std::vector<std::vector<double>> &values)
{
    std::vector<Record> records(percentiles.empty() ? 0 : channels);
    for (size_t channel = 0; channel < records.size(); ++channel)
    {
        for (const double percentile : percentiles)
        {
            const Value name = percentile == std::floor(percentile) ? Value::count(static_cast<uint64_t>(percentile))
                                                                    : Value::real(percentile);
            records[channel].emplace_back(
                "p" + name.text(), values.empty() ? Value() : Value::real(values[channel][records[channel].size()]));
        }
    }
    return records;
}

Record channel_record(const ChannelStatistics &channel)
{
    return full_record(channel,
                       {{"min_at", location(channel.min_location())}, {"max_at", location(channel.max_location())}});
}

StatisticsPrinter::StatisticsPrinter(OutputFormat format) : _format(format), _printer(format)
{
}

void StatisticsPrinter::add(const FrameStatistics &statistics)
{
    if (_count++ == 0)
    {
        _first = statistics;
    }
    if (_format == OutputFormat::Json)
    {
        _printer.add(json_record(statistics));
        return;
    }
    for (size_t channel = 0; channel < statistics.channels.size(); ++channel)
    {
        _printer.add(_format == OutputFormat::Csv ? csv_row(statistics, channel) : table_row(statistics, channel));
    }
}

void StatisticsPrinter::finish()
{
    if (_format == OutputFormat::Table && _count == 1 && _first->region.empty())
    {
        print(lone_frame(*_first));
    }
    else
    {
        _printer.finish();
    }
}
} // namespace clstat::cli

#pragma once

#include "arm_compute/core/ChannelStatistics.h"
#include "arm_compute/core/StatisticsResult.h"
#include "tools/clstat/Options.h"
#include "tools/clstat/output/RecordPrinter.h"
#include "tools/clstat/output/Value.h"
#include "utils/ImageReader.h"

#include <optional>
#include <string>
#include <vector>

namespace clstat::cli
{
/** All statistics of one frame, or of several together, with what they describe. */
struct FrameStatistics
{
    Value file;
    Value frame;
    Value width;
    Value height;
    Value dtype;
    std::vector<arm_compute::ChannelStatistics> channels;
    /** For each channel, a field such as "p50" for each percentile; empty if none is asked for. */
    std::vector<Record> percentiles{};
    /** The field "region", if there are regions. */
    Record region{};
    /** For each channel, if it is asked for. */
    std::vector<Record> sharpness{};
};

/** Labels @p channels as those of one of a file's frames. */
FrameStatistics frame_statistics(const std::string &name, const io::ImageLayout &layout, size_t frame,
                                 std::vector<arm_compute::ChannelStatistics> channels);

std::vector<arm_compute::ChannelStatistics> channels_of(const arm_compute::StatisticsResult &result);

/** For FrameStatistics::percentiles. The fields are blank if there are no @p values. */
std::vector<Record> percentile_records(const std::vector<double> &percentiles, size_t channels,
                                       const std::vector<std::vector<double>> &values);

/** The values that print for one channel. */
Record channel_record(const arm_compute::ChannelStatistics &channel);

/** Prints the results of `stats`. For people, a lone frame gets every statistic, and several get a row each. */
class StatisticsPrinter
{
public:
    explicit StatisticsPrinter(OutputFormat format);

    void add(const FrameStatistics &statistics);
    void finish();

private:
    OutputFormat _format;
    RecordPrinter _printer;
    size_t _count{0};
    std::optional<FrameStatistics> _first;
};
} // namespace clstat::cli

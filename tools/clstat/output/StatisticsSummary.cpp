#include "tools/clstat/output/StatisticsSummary.h"

#include "tools/clstat/output/Chart.h"
#include "utils/Words.h"

#include <algorithm>
#include <cmath>

namespace clstat::cli
{
namespace
{
constexpr size_t most_points = 16384;

/** Leaves the least and the greatest finite value of each @p group from @p first on, in their order. */
void keep_extremes(std::vector<double> &values, size_t first, size_t group)
{
    size_t kept = first;
    for (size_t start = first; start < values.size(); start += group)
    {
        size_t least = start;
        size_t greatest = start;
        for (size_t i = start; i < start + group; ++i)
        {
            const bool is_finite = std::isfinite(values[i]);
            const bool is_first = is_finite && !std::isfinite(values[least]);
            least = is_first || (is_finite && values[i] < values[least]) ? i : least;
            greatest = is_first || (is_finite && values[i] > values[greatest]) ? i : greatest;
        }
        const double later = values[std::max(least, greatest)];
        values[kept++] = values[std::min(least, greatest)];
        values[kept++] = later;
    }
    values.resize(kept);
}
} // namespace

void Total::check_against(const std::string &name, const io::ImageLayout &layout) const
{
    if (_merged.channels.size() != layout.channels)
    {
        throw io::FileError(name, "it has " + io::counted(layout.channels, "channel") +
                                      " but the files before it have " + std::to_string(_merged.channels.size()) +
                                      "; --total needs the same number in all");
    }
}

void Total::add(const FrameStatistics &frame)
{
    if (_frames == 0)
    {
        _merged = {Value(), Value::string("total"), frame.width, frame.height, frame.dtype, {}, {}, frame.region};
        _merged.channels.resize(frame.channels.size());
    }
    for (const auto field : {&FrameStatistics::width, &FrameStatistics::height, &FrameStatistics::dtype})
    {
        _merged.*field = (_merged.*field).json() == (frame.*field).json() ? frame.*field : Value();
    }
    for (size_t channel = 0; channel < frame.channels.size(); ++channel)
    {
        // Numbering the frames throughout gives a tie for an extremum to the earliest.
        _merged.channels[channel].merge(frame.channels[channel].shifted(0, 0, _frames));
    }
    ++_frames;
}

const FrameStatistics &Total::merged() const
{
    return _merged;
}

void FramePlot::add(size_t frame, bool is_first_region, const std::vector<arm_compute::ChannelStatistics> &channels)
{
    if (is_first_region)
    {
        end_frame();
        _frames.push_back(static_cast<double>(frame));
        _places.push_back(static_cast<double>(_count++));
        _latest.resize(channels.size());
    }
    for (size_t channel = 0; channel < channels.size(); ++channel)
    {
        _latest[channel].merge(channels[channel]);
    }
}

void FramePlot::end_frame()
{
    _means.resize(std::max(_means.size(), _latest.size()));
    _deviations.resize(_means.size());
    // Files may differ in their channels, which leaves gaps.
    _latest.resize(_means.size());
    for (size_t channel = 0; channel < _latest.size(); ++channel)
    {
        _means[channel].resize(_frames.size() - 1, std::nan(""));
        _deviations[channel].resize(_frames.size() - 1, std::nan(""));
        _means[channel].push_back(_latest[channel].mean());
        _deviations[channel].push_back(_latest[channel].stddev());
    }
    _latest.clear();

    if (_count != 0 && _count % _run == 0 && _run > 2)
    {
        thin(_frames.size() - _run, _run);
    }
    if (_count == uint64_t{_run} * most_points / 2)
    {
        thin(0, 4);
        _run *= 2;
    }
}

void FramePlot::thin(size_t first, size_t group)
{
    keep_extremes(_frames, first, group);
    keep_extremes(_places, first, group);
    for (size_t channel = 0; channel < _means.size(); ++channel)
    {
        keep_extremes(_means[channel], first, group);
        keep_extremes(_deviations[channel], first, group);
    }
}

bool FramePlot::empty() const
{
    return _frames.empty();
}

void FramePlot::write(const std::string &path, const std::vector<std::string> &names)
{
    end_frame();
    write_chart(path, {names[0] + (names.size() > 1 ? " and " + std::to_string(names.size() - 1) + " more" : ""),
                       names.size() > 1 ? "frame, counted through all files" : "frame",
                       names.size() > 1 ? _places : _frames,
                       {{"mean", _means}, {"standard deviation", _deviations}}});
}
} // namespace clstat::cli

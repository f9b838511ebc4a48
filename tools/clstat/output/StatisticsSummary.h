#pragma once

#include "tools/clstat/output/StatisticsPrinter.h"

#include <string>
#include <vector>

namespace clstat::cli
{
/** The exact merge of every frame so far, for --total. */
class Total
{
public:
    /** Throws a FileError about @p name unless such frames can be added. */
    void check_against(const std::string &name, const io::ImageLayout &layout) const;

    /** Its locations must be in image 0. */
    void add(const FrameStatistics &frame);

    const FrameStatistics &merged() const;

private:
    FrameStatistics _merged;
    int64_t _frames{0};
};

/** The mean and the deviation of each frame, for --plot. Of very many frames it keeps the least and the greatest in
 *  each short run, which draw the same picture.
 */
class FramePlot
{
public:
    /** Takes one region of a frame. Those of one frame are merged. */
    void add(size_t frame, bool is_first_region, const std::vector<arm_compute::ChannelStatistics> &channels);

    bool empty() const;

    /** @p names are those on the command line. */
    void write(const std::string &path, const std::vector<std::string> &names);

private:
    void end_frame();
    /** Leaves two points of each @p group, from point @p first on. */
    void thin(size_t first, size_t group);

    /** Each point's frame, as its file numbers it and counted through all files. */
    std::vector<double> _frames;
    std::vector<double> _places;
    uint64_t _count{0};
    /** The frames that two points stand for. */
    size_t _run{2};
    std::vector<arm_compute::ChannelStatistics> _latest;
    /** For each channel. */
    std::vector<std::vector<double>> _means;
    std::vector<std::vector<double>> _deviations;
};
} // namespace clstat::cli

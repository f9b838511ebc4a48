#include "arm_compute/core/AxisInfo.h"
#include "arm_compute/core/Error.h"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
std::string refusal(FrameMedianError::Use use, size_t frame, std::optional<size_t> channel, double median,
                    bool has_offset)
{
    const bool scales = use == FrameMedianError::Use::Scale;
    std::ostringstream message;
    message << "cannot " << (scales ? "scale" : "weigh") << " by the median of frame " << frame;
    if (channel)
    {
        message << " in channel " << *channel;
    }
    message << ", which is " << median << (has_offset ? " after its offset" : "")
            << (scales ? "; a scale must be a normal number other than 0" : "; such a weight must be above 0");
    return message.str();
}
} // namespace

FrameMedianError::FrameMedianError(Use use, size_t frame, std::optional<size_t> channel, double median, bool has_offset)
    : std::runtime_error(refusal(use, frame, channel, median, has_offset)), _use(use), _frame(frame), _channel(channel),
      _median(median), _has_offset(has_offset)
{
}

FrameMedianError FrameMedianError::renumbered(size_t frame, std::optional<size_t> channel) const
{
    return {_use, frame, channel, _median, _has_offset};
}

FrameCorrection FrameCorrection::with_medians(const std::vector<double> &medians, std::optional<size_t> channel) const
{
    const bool has_offsets = !offset.is_median && offset.is_set();
    ARM_COMPUTE_ERROR_ON_MSG(has_offsets && offset.values.size() != medians.size(),
                             "FrameCorrection: there are " + std::to_string(offset.values.size()) + " offsets for " +
                                 std::to_string(medians.size()) + " frames; each needs one");
    std::vector<double> offsets;
    std::vector<double> levels;
    double greatest = 0;
    for (size_t frame = 0; frame < medians.size(); ++frame)
    {
        const double level = medians[frame] - (has_offsets ? offset.values[frame] : 0);
        const bool is_empty = std::isnan(medians[frame]);
        if (!is_empty && scale.is_median && !std::isnormal(level))
        {
            throw FrameMedianError(FrameMedianError::Use::Scale, frame, channel, level, has_offsets);
        }
        if (!is_empty && weight.is_median && !(level > 0 && std::isfinite(level)))
        {
            throw FrameMedianError(FrameMedianError::Use::Weight, frame, channel, level, has_offsets);
        }
        offsets.push_back(is_empty ? 0 : medians[frame]);
        levels.push_back(level);
        greatest = std::fmax(greatest, std::fabs(level));
    }
    // An empty frame has no value to correct, but its weight must not dwarf the others.
    std::replace_if(
        levels.begin(), levels.end(), [](double level) { return std::isnan(level); }, greatest != 0 ? greatest : 1);
    return {offset.is_median ? offsets : offset, scale.is_median ? levels : scale, weight.is_median ? levels : weight};
}
} // namespace clstat_v1
} // namespace arm_compute

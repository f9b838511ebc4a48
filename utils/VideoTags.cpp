#include "utils/VideoTags.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

namespace clstat::io
{
namespace
{
/** Frames of an unknown rate get @p fallback_rate. */
std::vector<double> times_of(const Timing &timing, size_t frames, double fallback_rate)
{
    if (timing.times.size() == frames + 1)
    {
        return timing.times;
    }
    std::vector<double> times(frames + 1);
    for (size_t i = 0; i <= frames; ++i)
    {
        times[i] = static_cast<double>(i) / (timing.frame_rate > 0 ? timing.frame_rate : fallback_rate);
    }
    return times;
}
} // namespace

Timing Timing::of(const std::vector<int64_t> &ticks, double ticks_per_second, double frame_rate)
{
    Timing timing{frame_rate, {}, ticks_per_second};
    if (ticks.size() < 2 || !(ticks_per_second > 0) ||
        std::adjacent_find(ticks.begin(), ticks.end(), std::greater_equal<>()) != ticks.end())
    {
        return timing;
    }
    const auto elapsed = [&](size_t frame)
    {
        return static_cast<double>(ticks[frame]) - static_cast<double>(ticks[0]);
    };
    const size_t frames = ticks.size() - 1;
    const double mean_rate = static_cast<double>(frames) * ticks_per_second / elapsed(frames);
    const auto keeps_to = [&](double rate, double tolerance)
    {
        for (size_t i = 1; i <= frames; ++i)
        {
            // The end is a sum of two rounded numbers.
            const double allowed = i == frames && ticks_per_second > 4 * rate ? 2 * tolerance : tolerance;
            if (std::abs(elapsed(i) - static_cast<double>(i) * ticks_per_second / rate) > allowed)
            {
                return false;
            }
        }
        return true;
    };
    if (frame_rate > 0 && keeps_to(frame_rate, 0.99))
    {
        return timing;
    }
    timing.frame_rate = mean_rate;
    for (size_t i = 0, count = keeps_to(mean_rate, 1e-3) ? 0 : ticks.size(); i < count; ++i)
    {
        timing.times.push_back(elapsed(i) / ticks_per_second);
    }
    return timing;
}

Timing Timing::sliced(size_t first, size_t count, size_t step) const
{
    Timing slice{frame_rate / static_cast<double>(step), {}, ticks_per_second};
    if (count > 0 && first + (count - 1) * step + 1 < times.size())
    {
        for (size_t i = 0, frame = first; i <= count; ++i, frame += std::min(step, times.size() - 1 - frame))
        {
            slice.times.push_back(times[frame] - times[first]);
        }
        slice.frame_rate = static_cast<double>(count) / slice.times.back();
    }
    return slice;
}

void Timing::append(size_t frames, const Timing &next, size_t more)
{
    if (!(frame_rate > 0) || (times.empty() && next.times.empty() && (next.frame_rate == frame_rate || more == 1)))
    {
        return;
    }
    times = times.empty() ? times_of(*this, frames, frame_rate) : std::move(times);
    const double start = times.back();
    times.pop_back();
    for (const double time : times_of(next, more, frame_rate))
    {
        times.push_back(start + time);
    }
    frame_rate = static_cast<double>(frames + more) / times.back();
    ticks_per_second = ticks_per_second == next.ticks_per_second && next.times.size() > 1 ? ticks_per_second : 0;
}
} // namespace clstat::io

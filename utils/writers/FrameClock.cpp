#include "utils/writers/FrameClock.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <numeric>

namespace clstat::io
{
FrameClock::FrameClock(const FFmpeg &av, const Timing &timing, size_t frames, bool stores_each_tick)
    : _rate(av.av_d2q(timing.frame_rate > 0 ? timing.frame_rate : 25, 1 << 20)), _tick(av_inv_q(_rate))
{
    if (timing.times.size() != frames + 1)
    {
        return;
    }
    // MPEG's clock counts the frames of all usual rates in whole ticks, or nearly.
    constexpr double finest = 90000;
    const double own = timing.ticks_per_second > 0 ? timing.ticks_per_second : finest;
    const auto count_in = [&](double ticks_per_second)
    {
        _tick = av.av_d2q(1 / ticks_per_second, INT_MAX);
        _starts.clear();
        for (const double time : timing.times)
        {
            const int64_t start = std::llround(std::min(time * ticks_per_second, 1e18));
            _starts.push_back(_starts.empty() ? start : std::max(start, _starts.back() + 1));
        }
    };
    count_in(std::min(own, std::max(finest, 10 * timing.frame_rate)));
    if (stores_each_tick)
    {
        const int64_t common = std::accumulate(_starts.begin(), _starts.end(), int64_t{0}, std::gcd<int64_t, int64_t>);
        count_in(std::min(av_q2d(av_inv_q(_tick)) / static_cast<double>(common), 1000.0));
    }
}

bool FrameClock::is_constant() const
{
    return _starts.empty();
}

AVRational FrameClock::rate() const
{
    return _rate;
}

AVRational FrameClock::tick() const
{
    return _tick;
}

int64_t FrameClock::start_of(size_t frame) const
{
    return is_constant() ? static_cast<int64_t>(frame) : _starts.at(frame);
}

int64_t FrameClock::duration_at(int64_t start) const
{
    const auto next = std::upper_bound(_starts.begin(), _starts.end(), start);
    return next != _starts.end() ? *next - start : 1;
}
} // namespace clstat::io

#include "arm_compute/core/IAccessWindow.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
/** The accesses along one dimension: @p length elements, from @p offset past each position of @p range. */
struct Reach
{
    Window::Dimension range;
    int64_t num_positions;
    int64_t offset;
    int64_t length;

    Reach(const Window &window, size_t dimension, int access_offset, int access_length)
        : range(window[dimension]), num_positions(static_cast<int64_t>(window.num_iterations(dimension))),
          offset(access_offset), length(access_length)
    {
    }

    /** How many elements the accesses start before @p limit. */
    int64_t before(int64_t limit) const
    {
        return std::max<int64_t>(limit - (range.start() + offset), 0);
    }

    /** How many elements the accesses end after @p limit. */
    int64_t after(int64_t limit) const
    {
        return std::max<int64_t>(range.start() + (num_positions - 1) * range.step() + offset + length - limit, 0);
    }

    /** The positions whose accesses stay within [low, high). */
    Window::Dimension within(int64_t low, int64_t high) const
    {
        const auto steps_in = [&](int64_t elements)
        {
            return (elements + range.step() - 1) / range.step();
        };
        const int64_t first = steps_in(before(low));
        const int64_t last = num_positions - steps_in(after(high));
        if (first >= last)
        {
            return {range.start(), range.start(), range.step()};
        }
        const auto position = [&](int64_t index)
        {
            return static_cast<int>(range.start() + index * range.step());
        };
        return {position(first), last == num_positions ? range.end() : position(last), range.step()};
    }
};

int64_t size_of(const ITensorInfo &info, size_t dimension)
{
    return static_cast<int64_t>(info.dimension(dimension));
}
} // namespace

AccessWindowRectangle::AccessWindowRectangle(ITensorInfo *info, int x, int y, int width, int height)
    : _info(info), _x(x), _y(y), _width(width), _height(height)
{
}

bool AccessWindowRectangle::update_padding_if_needed(const Window &window)
{
    if (_info == nullptr || window.num_iterations_total() == 0)
    {
        return false;
    }
    const Reach x(window, Window::DimX, _x, _width);
    const Reach y(window, Window::DimY, _y, _height);
    return _info->request_padding(
        PaddingSize(static_cast<unsigned int>(y.before(0)), static_cast<unsigned int>(x.after(size_of(*_info, 0))),
                    static_cast<unsigned int>(y.after(size_of(*_info, 1))), static_cast<unsigned int>(x.before(0))));
}

bool AccessWindowRectangle::update_window_if_needed(Window &window) const
{
    const size_t num_positions = window.num_iterations_total();
    if (_info == nullptr || num_positions == 0)
    {
        return false;
    }
    const PaddingSize padding = _info->padding();
    const Reach x(window, Window::DimX, _x, _width);
    const Reach y(window, Window::DimY, _y, _height);
    window.set(Window::DimX, x.within(-int64_t{padding.left}, size_of(*_info, 0) + padding.right));
    window.set(Window::DimY, y.within(-int64_t{padding.top}, size_of(*_info, 1) + padding.bottom));
    return window.num_iterations_total() != num_positions;
}
} // namespace clstat_v1
} // namespace arm_compute

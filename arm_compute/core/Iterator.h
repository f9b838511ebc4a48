#pragma once

#include "arm_compute/core/ITensor.h"
#include "arm_compute/core/Window.h"

#include <array>
#include <cstddef>
#include <cstdint>

namespace arm_compute
{
inline namespace clstat_v1
{
/** A host pointer that follows a window over a mapped tensor. A step of 0 stays in place, to broadcast. */
class Iterator
{
public:
    Iterator(const ITensor *tensor, const Window &window);

    /** The current element. */
    uint8_t *ptr() const
    {
        return _first_element + offset();
    }
    /** Bytes from the tensor's first element to the current one. */
    std::ptrdiff_t offset() const
    {
        return _offsets[0];
    }
    /** Takes one step along @p dimension, and returns to the window's start in the dimensions below it. */
    void increment(size_t dimension)
    {
        const std::ptrdiff_t next = _offsets.at(dimension) + _steps[dimension];
        std::fill_n(_offsets.begin(), dimension + 1, next);
    }

private:
    uint8_t *_first_element{nullptr};
    std::array<std::ptrdiff_t, MAX_DIMS> _steps{};
    std::array<std::ptrdiff_t, MAX_DIMS> _offsets{};
};

/** Calls @p function with the Coordinates of each position, x fastest, and moves the iterators along. */
template <typename Function, typename... Iterators>
void execute_window_loop(const Window &window, Function &&function, Iterators &&...iterators)
{
    if (window.num_iterations_total() == 0)
    {
        return;
    }
    Coordinates position;
    std::array<Window::Dimension, MAX_DIMS> ranges;
    for (size_t d = 0; d < MAX_DIMS; ++d)
    {
        ranges[d] = window[d];
        position.set(d, ranges[d].start());
    }
    while (true)
    {
        function(static_cast<const Coordinates &>(position));

        size_t d = 0;
        while (int64_t{position[d]} + ranges[d].step() >= ranges[d].end())
        {
            position[d] = ranges[d].start();
            if (++d == MAX_DIMS)
            {
                return;
            }
        }
        position[d] += ranges[d].step();
        (iterators.increment(d), ...);
    }
}
} // namespace clstat_v1
} // namespace arm_compute

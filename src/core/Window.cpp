#include "arm_compute/core/Window.h"

#include "src/core/CheckedSize.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
size_t checked_dimension(size_t dimension)
{
    ARM_COMPUTE_ERROR_ON_MSG(dimension >= MAX_DIMS, "Window: there is no dimension " + std::to_string(dimension) +
                                                        "; dimensions run from 0 to " + std::to_string(MAX_DIMS - 1));
    return dimension;
}

/** The one position @p start of @p range, or none if the range is empty. */
Window::Dimension position_in(const Window::Dimension &range, int start)
{
    return {start, start < range.end() ? start + 1 : start, 1};
}

Window first_slice(Window window, size_t num_whole_dimensions)
{
    for (size_t d = num_whole_dimensions; d < MAX_DIMS; ++d)
    {
        window.set(d, position_in(window[d], window[d].start()));
    }
    return window;
}

bool slide(const Window &window, Window &slice, size_t num_whole_dimensions)
{
    for (size_t d = num_whole_dimensions; d < MAX_DIMS; ++d)
    {
        // A step of 0 broadcasts: that dimension has no next position.
        const int64_t next = int64_t{slice[d].start()} + window[d].step();
        if (window[d].step() > 0 && next < window[d].end())
        {
            slice.set(d, position_in(window[d], static_cast<int>(next)));
            for (size_t lower = num_whole_dimensions; lower < d; ++lower)
            {
                slice.set(lower, position_in(window[lower], window[lower].start()));
            }
            return true;
        }
    }
    return false;
}
} // namespace

const Window::Dimension &Window::operator[](size_t dimension) const
{
    return _dimensions[checked_dimension(dimension)];
}

const Window::Dimension &Window::x() const
{
    return _dimensions[DimX];
}

const Window::Dimension &Window::y() const
{
    return _dimensions[DimY];
}

const Window::Dimension &Window::z() const
{
    return _dimensions[DimZ];
}

void Window::set(size_t dimension, const Dimension &range)
{
    _dimensions[checked_dimension(dimension)] = range;
}

void Window::set_dimension_step(size_t dimension, int step)
{
    const Dimension &range = (*this)[dimension];
    set(dimension, Dimension(range.start(), range.end(), step));
}

void Window::use_tensor_dimensions(const TensorShape &shape, size_t first_dimension)
{
    for (size_t d = first_dimension; d < MAX_DIMS; ++d)
    {
        set(d, Dimension(0, checked_coordinate(shape[d])));
    }
}

size_t Window::num_iterations(size_t dimension) const
{
    const Dimension &range = (*this)[dimension];
    ARM_COMPUTE_ERROR_ON_MSG(range.step() <= 0, "Window: the step of dimension " + std::to_string(dimension) + " is " +
                                                    std::to_string(range.step()) + "; it must be positive");
    const int64_t length = std::max<int64_t>(int64_t{range.end()} - range.start(), 0);
    return static_cast<size_t>((length + range.step() - 1) / range.step());
}

size_t Window::num_iterations_total() const
{
    size_t total = 1;
    for (size_t d = 0; d < MAX_DIMS; ++d)
    {
        total = checked_product(total, num_iterations(d));
    }
    return total;
}

Window Window::first_slice_window_1D() const
{
    return first_slice(*this, 1);
}

Window Window::first_slice_window_2D() const
{
    return first_slice(*this, 2);
}

Window Window::first_slice_window_3D() const
{
    return first_slice(*this, 3);
}

Window Window::first_slice_window_4D() const
{
    return first_slice(*this, 4);
}

bool Window::slide_window_slice_1D(Window &slice) const
{
    return slide(*this, slice, 1);
}

bool Window::slide_window_slice_2D(Window &slice) const
{
    return slide(*this, slice, 2);
}

bool Window::slide_window_slice_3D(Window &slice) const
{
    return slide(*this, slice, 3);
}

bool Window::slide_window_slice_4D(Window &slice) const
{
    return slide(*this, slice, 4);
}
} // namespace clstat_v1
} // namespace arm_compute

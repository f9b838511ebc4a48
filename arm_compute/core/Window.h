#pragma once

#include "arm_compute/core/TensorShape.h"

#include <array>

namespace arm_compute
{
inline namespace clstat_v1
{
/** The positions that a kernel or a loop visits: a start, an end and a step for each dimension. */
class Window
{
public:
    static constexpr size_t DimX = 0;
    static constexpr size_t DimY = 1;
    static constexpr size_t DimZ = 2;
    static constexpr size_t DimW = 3;

    /** start, start + step, ... while below end. */
    class Dimension
    {
    public:
        constexpr Dimension(int start = 0, int end = 1, int step = 1) : _start(start), _end(end), _step(step)
        {
        }
        constexpr int start() const
        {
            return _start;
        }
        constexpr int end() const
        {
            return _end;
        }
        constexpr int step() const
        {
            return _step;
        }

    private:
        int _start;
        int _end;
        int _step;
    };

    const Dimension &operator[](size_t dimension) const;
    const Dimension &x() const;
    const Dimension &y() const;
    const Dimension &z() const;

    void set(size_t dimension, const Dimension &range);
    void set_dimension_step(size_t dimension, int step);
    /** Covers @p shape from @p first_dimension up, in steps of 1. Throws for a size that int cannot hold. */
    void use_tensor_dimensions(const TensorShape &shape, size_t first_dimension = DimX);

    /** How many positions one dimension has. Throws unless its step is positive. */
    size_t num_iterations(size_t dimension) const;
    /** How many positions the window has. */
    size_t num_iterations_total() const;

    /** The first row, plane, volume or batch: whole in the low dimensions, one position in the others. */
    Window first_slice_window_1D() const;
    Window first_slice_window_2D() const;
    Window first_slice_window_3D() const;
    Window first_slice_window_4D() const;

    /** Moves @p slice to the next row, plane, volume or batch. False when there is none. */
    bool slide_window_slice_1D(Window &slice) const;
    bool slide_window_slice_2D(Window &slice) const;
    bool slide_window_slice_3D(Window &slice) const;
    bool slide_window_slice_4D(Window &slice) const;

private:
    std::array<Dimension, MAX_DIMS> _dimensions;
};
} // namespace clstat_v1
} // namespace arm_compute

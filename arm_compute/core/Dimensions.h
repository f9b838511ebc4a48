#pragma once

#include "arm_compute/core/Error.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <type_traits>

namespace arm_compute
{
inline namespace clstat_v1
{
/** The most dimensions that a tensor can have. */
constexpr size_t MAX_DIMS = 6;

/** One number per dimension. Dimension 0 is x, the fastest. Those not given are 0. */
template <typename T>
class Dimensions
{
public:
    static constexpr size_t num_max_dimensions = MAX_DIMS;

    template <typename... Ts, typename = std::enable_if_t<(std::is_integral_v<Ts> && ...)>>
    Dimensions(Ts... values) : _id{{static_cast<T>(values)...}}, _num_dimensions(sizeof...(values))
    {
    }

    /** Sets one value, and counts its dimension as used. */
    void set(size_t dimension, T value)
    {
        (*this)[dimension] = value;
        _num_dimensions = std::max(_num_dimensions, dimension + 1);
    }
    const T &operator[](size_t dimension) const
    {
        return _id[checked(dimension)];
    }
    T &operator[](size_t dimension)
    {
        return _id[checked(dimension)];
    }
    T x() const
    {
        return _id[0];
    }
    T y() const
    {
        return _id[1];
    }
    T z() const
    {
        return _id[2];
    }
    size_t num_dimensions() const
    {
        return _num_dimensions;
    }
    void set_num_dimensions(size_t num_dimensions)
    {
        _num_dimensions = num_dimensions == 0 ? 0 : checked(num_dimensions - 1) + 1;
    }

    /** Iterates over all MAX_DIMS values, used or not. */
    auto begin() const
    {
        return _id.begin();
    }
    auto end() const
    {
        return _id.end();
    }

    friend bool operator==(const Dimensions &a, const Dimensions &b)
    {
        return a._num_dimensions == b._num_dimensions && a._id == b._id;
    }
    friend bool operator!=(const Dimensions &a, const Dimensions &b)
    {
        return !(a == b);
    }

private:
    static size_t checked(size_t dimension)
    {
        ARM_COMPUTE_ERROR_ON_MSG(dimension >= MAX_DIMS, "there is no dimension " + std::to_string(dimension) +
                                                            "; dimensions run from 0 to " +
                                                            std::to_string(MAX_DIMS - 1));
        return dimension;
    }

    std::array<T, MAX_DIMS> _id;
    size_t _num_dimensions;
};
} // namespace clstat_v1
} // namespace arm_compute

#pragma once

#include "arm_compute/core/Types.h"

#include <algorithm>
#include <string>

namespace arm_compute
{
inline namespace clstat_v1
{
/** A list of fixed capacity that remembers whether it had to leave values out. */
template <typename T>
class IArray
{
public:
    explicit IArray(size_t max_num_values = 0) : _max_num_values(max_num_values)
    {
    }
    virtual ~IArray() = default;

    /** The first value, or null while the host cannot reach it. */
    virtual T *buffer() const = 0;

    size_t max_num_values() const
    {
        return _max_num_values;
    }
    /** How many values are held; never more than max_num_values(). */
    size_t num_values() const
    {
        return std::min(_num_offered, _max_num_values);
    }
    /** True if values were left out for lack of room. */
    bool overflow() const
    {
        return _num_offered > _max_num_values;
    }
    /** Sets the number of values. More than the capacity fills the array and sets overflow(). */
    void resize(size_t num_values)
    {
        _num_offered = num_values;
    }
    void clear()
    {
        resize(0);
    }
    /** Appends a value, or sets overflow() and returns false if the array is full. */
    bool push_back(const T &value)
    {
        const size_t index = num_values();
        if (index < _max_num_values)
        {
            at(index) = value;
        }
        resize(index + 1);
        return !overflow();
    }
    /** A slot within the capacity. Throws while buffer() is null. */
    T &at(size_t index) const
    {
        ARM_COMPUTE_ERROR_ON_MSG(index >= _max_num_values, "index " + std::to_string(index) +
                                                               " is outside an array with room for " +
                                                               std::to_string(_max_num_values) + " values");
        T *values = buffer();
        ARM_COMPUTE_ERROR_ON_MSG(values == nullptr, "the array is not mapped; call map() before using its values");
        return values[index];
    }

private:
    size_t _max_num_values;
    size_t _num_offered{0};
};

using ICoordinates2DArray = IArray<Coordinates2D>;
} // namespace clstat_v1
} // namespace arm_compute

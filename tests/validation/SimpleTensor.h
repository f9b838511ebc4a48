#pragma once

#include "arm_compute/core/Types.h"

#include <cstddef>
#include <vector>

namespace arm_compute::test
{
/** A dense tensor on the host, with interleaved channels: what references read and write. */
template <typename T>
class SimpleTensor
{
public:
    SimpleTensor(const TensorShape &shape, DataType data_type, size_t num_channels = 1, T value = T())
        : _shape(shape), _data_type(data_type), _num_channels(num_channels),
          _values(shape.total_size() * num_channels, value)
    {
    }

    const TensorShape &shape() const
    {
        return _shape;
    }
    /** The type that the values have on the device. */
    DataType data_type() const
    {
        return _data_type;
    }
    size_t num_channels() const
    {
        return _num_channels;
    }
    size_t width() const
    {
        return _shape[0];
    }
    size_t height() const
    {
        return _shape[1];
    }
    /** Images are numbered along dimension 2 first. */
    size_t num_images() const
    {
        return _shape.total_size_upper(2);
    }
    /** Values of all channels together. */
    size_t size() const
    {
        return _values.size();
    }

    T &operator[](size_t index)
    {
        return _values.at(index);
    }
    const T &operator[](size_t index) const
    {
        return _values.at(index);
    }
    T &at(size_t x, size_t y, size_t image = 0, size_t channel = 0)
    {
        return _values.at(index_of(x, y, image, channel));
    }
    const T &at(size_t x, size_t y, size_t image = 0, size_t channel = 0) const
    {
        return _values.at(index_of(x, y, image, channel));
    }

    auto begin()
    {
        return _values.begin();
    }
    auto end()
    {
        return _values.end();
    }
    auto begin() const
    {
        return _values.begin();
    }
    auto end() const
    {
        return _values.end();
    }

private:
    size_t index_of(size_t x, size_t y, size_t image, size_t channel) const
    {
        return ((image * height() + y) * width() + x) * _num_channels + channel;
    }

    TensorShape _shape;
    DataType _data_type;
    size_t _num_channels;
    std::vector<T> _values;
};

/** A double holds any value of any input type exactly, so one instantiation serves them all. */
using HostTensor = SimpleTensor<double>;

/** A tensor with one channel that holds @p pattern over and over. */
inline HostTensor tiled(const TensorShape &shape, DataType data_type, const std::vector<double> &pattern)
{
    HostTensor tensor(shape, data_type);
    for (size_t i = 0; i < tensor.size(); ++i)
    {
        tensor[i] = pattern[i % pattern.size()];
    }
    return tensor;
}

/** One row with one channel. */
inline HostTensor row_of(DataType data_type, const std::vector<double> &values)
{
    return tiled(TensorShape(values.size()), data_type, values);
}
} // namespace arm_compute::test

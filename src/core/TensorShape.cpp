#include "arm_compute/core/TensorShape.h"

#include "src/core/CheckedSize.h"

#include <numeric>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
size_t product(const TensorShape &shape, size_t from, size_t to)
{
    const auto *first = shape.begin() + std::min(from, MAX_DIMS);
    const auto *last = shape.begin() + std::min(to, MAX_DIMS);
    return std::find(first, last, 0) != last ? 0 : std::accumulate(first, last, size_t{1}, checked_product);
}
} // namespace

TensorShape &TensorShape::set(size_t dimension, size_t size, bool apply_dim_correction)
{
    fill_with_ones();
    Dimensions::set(dimension, size);
    if (apply_dim_correction)
    {
        drop_trailing_ones();
    }
    return *this;
}

size_t TensorShape::total_size() const
{
    return product(*this, 0, MAX_DIMS);
}

size_t TensorShape::total_size_upper(size_t dimension) const
{
    return product(*this, dimension, MAX_DIMS);
}

size_t TensorShape::total_size_lower(size_t dimension) const
{
    return product(*this, 0, dimension);
}

void TensorShape::fill_with_ones()
{
    for (size_t d = num_dimensions(); d < MAX_DIMS; ++d)
    {
        (*this)[d] = 1;
    }
}

void TensorShape::drop_trailing_ones()
{
    while (num_dimensions() > 1 && (*this)[num_dimensions() - 1] == 1)
    {
        set_num_dimensions(num_dimensions() - 1);
    }
}
} // namespace clstat_v1
} // namespace arm_compute

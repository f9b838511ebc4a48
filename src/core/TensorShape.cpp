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

void TensorShape::collapse(size_t count, size_t first)
{
    ARM_COMPUTE_ERROR_ON_MSG(first > MAX_DIMS || count > MAX_DIMS - first,
                             "TensorShape: cannot collapse " + std::to_string(count) + " dimensions from dimension " +
                                 std::to_string(first) + "; there are " + std::to_string(MAX_DIMS));
    const size_t end = std::min(first + count, num_dimensions());
    if (end <= first + 1)
    {
        return;
    }
    (*this)[first] = product(*this, first, end);
    for (size_t d = end; d < num_dimensions(); ++d)
    {
        (*this)[d - (end - first - 1)] = (*this)[d];
    }
    set_num_dimensions(num_dimensions() - (end - first - 1));
    fill_with_ones();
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

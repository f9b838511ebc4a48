#pragma once

#include "arm_compute/core/Dimensions.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** Elements along each dimension.
 *
 * Trailing 1s do not count as dimensions, and a size may be 0. A shape made from no sizes has no dimensions and no
 * elements: it stands for "not set yet".
 */
class TensorShape : public Dimensions<size_t>
{
public:
    template <typename... Ts, typename = std::enable_if_t<(std::is_integral_v<Ts> && ...)>>
    TensorShape(Ts... sizes) : Dimensions(sizes...)
    {
        if constexpr (sizeof...(sizes) > 0)
        {
            fill_with_ones();
            drop_trailing_ones();
        }
    }

    /** Sets one size. Without @p apply_dim_correction, trailing 1s count as dimensions. */
    TensorShape &set(size_t dimension, size_t size, bool apply_dim_correction = true);

    /** Makes one dimension of @p count, from @p first on. Those above move down. */
    void collapse(size_t count, size_t first = 0);

    /** The number of elements. Throws if size_t cannot hold it. */
    size_t total_size() const;
    /** The product of the sizes from @p dimension up. */
    size_t total_size_upper(size_t dimension) const;
    /** The product of the sizes below @p dimension. */
    size_t total_size_lower(size_t dimension) const;

private:
    void fill_with_ones();
    void drop_trailing_ones();
};
} // namespace clstat_v1
} // namespace arm_compute

#include "src/core/pieces/RankKeys.h"

#include "arm_compute/core/Utils.h"
#include "src/core/TwoSum.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
uint64_t bits_of_magnitude(double value)
{
    return static_cast<uint64_t>(order_from(DataType::F64, std::fabs(value)));
}

/** As fine_difference() in cl_kernels/common/float_difference.h. */
uint64_t fine_difference(double a, double b)
{
    const double nearest = a - b;
    return bits_of_magnitude(nearest) +
           bits_of_magnitude(std::isinf(nearest) ? nearest : nearest + 2 * lost_in_sum(a, -b));
}

/** About the least value on one @p side of @p middle whose fine_difference() from it is @p key. */
double value_at_distance(double middle, int side, uint64_t key)
{
    // Keys change a quarter and three quarters of the way from one double to the next.
    const auto order = static_cast<int64_t>((key - 1) / 2);
    const double distance = side * value_of_order(DataType::F64, order);
    const double rest = (side * value_of_order(DataType::F64, order + 1) - distance) * (key % 2 != 0 ? 0.25 : 0.75);
    const double nearest = middle + distance;
    return std::isinf(nearest) ? nearest : nearest + (lost_in_sum(middle, distance) + rest);
}
} // namespace

RankKeys::RankKeys(DataType type, const OrderRange &window) : _type(type), _window(window)
{
}

RankKeys::RankKeys(DataType type, const OrderRange &window, const OrderRange &middle)
    : _type(type), _window(window), _middle(middle)
{
}

uint64_t RankKeys::highest() const
{
    return _middle ? std::max(distance_key(_window.lower, _middle->lower), distance_key(_window.upper, _middle->upper))
                   : orders_between(_window.lower, _window.upper);
}

OrderRange RankKeys::less_than(uint64_t key) const
{
    if (!_middle || key == 0)
    {
        return {_window.lower, order_after(_window.lower, key) - 1};
    }
    return {order_after(_middle->lower, reach(_middle->lower, -1, key), -1),
            order_after(_middle->upper, reach(_middle->upper, 1, key))};
}

uint64_t RankKeys::distance_key(int64_t order, int64_t middle) const
{
    return is_data_type_float(_type) ? fine_difference(value_of_order(_type, order), value_of_order(_type, middle))
                                     : orders_between(std::min(order, middle), std::max(order, middle));
}

uint64_t RankKeys::reach(int64_t middle, int side, uint64_t key) const
{
    const auto steps_to = [middle, side](int64_t order)
    {
        return side > 0 ? orders_between(middle, std::max(order, middle))
                        : orders_between(std::min(order, middle), middle);
    };
    const uint64_t most = steps_to(side > 0 ? _window.upper : _window.lower);
    if (!is_data_type_float(_type) || key > bits_of_magnitude(std::numeric_limits<double>::infinity()) * 2)
    {
        return std::min(key - 1, most);
    }
    const auto is_nearer = [&](uint64_t steps)
    {
        return distance_key(order_after(middle, steps, side), middle) < key;
    };
    // The guess only saves time.
    constexpr uint64_t margin = 2;
    const uint64_t guess =
        std::min(steps_to(order_from(_type, value_at_distance(value_of_order(_type, middle), side, key))), most);
    const uint64_t near = guess - std::min(guess, margin);
    const uint64_t far = std::min(guess + margin, most);
    return last_where(is_nearer(near) ? near : 0, is_nearer(far) ? most : far, is_nearer);
}
} // namespace clstat_v1
} // namespace arm_compute

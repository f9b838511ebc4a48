// The device cuts every intermediate number to a Real of cl_kernels/common/real.h. To get its bits even where the data
// spans more than those hold, this does the same operations in the same order, and cuts at the same places.
#include "src/core/pieces/ClipStep.h"

#include "arm_compute/core/Utils.h"
#include "src/core/order/Clipping.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr int limb_bits = 32;
constexpr double infinity = std::numeric_limits<double>::infinity();

int floor_to_multiple(int value, int step)
{
    return value - (value % step + step) % step;
}

/** The exponent of the last bit that a Real keeps of @p x. */
int last_place(const ExactNumber &x)
{
    return x.is_zero() ? std::numeric_limits<int16_t>::min()
                       : floor_to_multiple(x.exponent_above() - 1, limb_bits) - (device::REAL_LIMBS - 1) * limb_bits;
}

ExactNumber cut(const ExactNumber &x)
{
    return x.truncated(last_place(x));
}

ExactNumber power_of_two(int exponent)
{
    return ExactNumber::from_double(1, exponent);
}

ExactNumber add(const ExactNumber &x, const ExactNumber &y)
{
    const int place = std::max(last_place(x), last_place(y));
    return cut(x.truncated(place) + y.truncated(place));
}

/** The greatest multiple of 2^@p place below 2^@p above of which @p grown is no more than the magnitude of @p x. */
template <typename Function>
ExactNumber invert(const Function &grown, const ExactNumber &x, int above, int place)
{
    const ExactNumber magnitude = x.is_negative() ? -x : x;
    ExactNumber found;
    for (int bit = above - 1; bit >= place; --bit)
    {
        const ExactNumber trial = found + power_of_two(bit);
        found = (magnitude + -grown(trial)).is_negative() ? found : trial;
    }
    return found;
}

ExactNumber divide(const ExactNumber &x, uint64_t divisor)
{
    if (x.is_zero())
    {
        return x;
    }
    const ExactNumber quotient = invert([factor = ExactNumber(divisor)](const ExactNumber &q) { return q * factor; }, x,
                                        x.exponent_above(), last_place(x) - 2 * limb_bits);
    return cut(x.is_negative() ? -quotient : quotient);
}

ExactNumber root(const ExactNumber &x)
{
    if (x.is_zero())
    {
        return x;
    }
    constexpr int root_bits = 63;
    const int place = floor_to_multiple(x.exponent_above() - 125, 2) / 2;
    return invert([](const ExactNumber &r) { return r * r; }, x, place + root_bits, place);
}

struct Measures
{
    ExactNumber center;
    ExactNumber spread;
};

Measures mean_and_deviation(const ExactTotals &sums, DataType type)
{
    const int unit = unit_exponent_of(type);
    const ExactNumber sum = cut(sums.sum * power_of_two(-unit));
    const ExactNumber squares = cut(sums.squares * power_of_two(-2 * unit));
    const ExactNumber spread = root(add(cut(squares * ExactNumber(sums.count)), -cut(sum * sum)));
    return {divide(cut(sum * power_of_two(unit)), sums.count), divide(spread * power_of_two(unit), sums.count)};
}

ExactNumber half_of(DataType type, int64_t order)
{
    return ExactNumber::from_double(value_of_order(type, order), -1);
}

ExactNumber mad_of(const std::vector<int64_t> &ranked, DataType type)
{
    const int64_t *const pairs = ranked.data() + device::RANKED_PAIRS_AT;
    ExactNumber mad = add(half_of(type, pairs[1]), -half_of(type, pairs[0]));
    for (size_t i = 0; i < 4; ++i)
    {
        const auto half_key = static_cast<int64_t>((static_cast<uint64_t>(pairs[2 + i / 2]) + i % 2) / 2);
        mad = add(mad, is_data_type_float(type) ? half_of(DataType::F64, half_key) * power_of_two(-1)
                                                : half_of(type, half_key));
    }
    return mad;
}

ExactNumber bound_at(double sigma, const Measures &measures)
{
    return add(cut(ExactNumber::from_double(sigma) * measures.spread), measures.center);
}

double nearest_bound(double sigma, const Measures &measures)
{
    // Adding 0 turns -0 into the 0 that the device has for it.
    return std::isinf(sigma) ? sigma : bound_at(sigma, measures).to_double() + 0.0;
}

/** The last double within the bound on a @p side, -1 or 1. */
double last_within(double sigma, const Measures &measures, int side)
{
    const double nearest = nearest_bound(side * sigma, measures);
    if (std::isinf(nearest))
    {
        return nearest;
    }
    const ExactNumber excess = ExactNumber::from_double(nearest) + -bound_at(side * sigma, measures);
    return !excess.is_zero() && excess.is_negative() == (side < 0) ? std::nextafter(nearest, -side * infinity)
                                                                   : nearest;
}
} // namespace

ClipBounds clip_step(const SigmaClipInfo &info, DataType type, const ExactTotals &sums,
                     const std::vector<int64_t> &ranked)
{
    Measures measures = mean_and_deviation(sums, type);
    if (info.center == ClipCenter::Median)
    {
        measures.center = add(half_of(type, ranked.at(device::RANKED_PAIRS_AT)),
                              half_of(type, ranked.at(device::RANKED_PAIRS_AT + 1)));
    }
    if (info.spread == ClipSpread::MAD)
    {
        measures.spread = cut(mad_of(ranked, type) * ExactNumber::from_double(deviations_per_mad));
    }
    return {{nearest_bound(-info.sigma_lower, measures), nearest_bound(info.sigma_upper, measures)},
            orders_within(type, {last_within(lenient_sigma(info.sigma_lower), measures, -1),
                                 last_within(lenient_sigma(info.sigma_upper), measures, 1)})};
}
} // namespace clstat_v1
} // namespace arm_compute

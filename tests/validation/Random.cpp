#include "tests/validation/Random.h"

#include "arm_compute/core/Utils.h"
#include "tests/validation/Elements.h"

#include <algorithm>
#include <cmath>

namespace arm_compute::test
{
namespace
{
constexpr int typical_binades = 8;

double any_finite(DataType type, Random &random)
{
    double value = inf;
    while (!std::isfinite(value))
    {
        value = decode(type, random.bits());
    }
    return value;
}

std::vector<double> edge_values(DataType type)
{
    const TypeLimits limits = limits_of(type);
    if (!is_data_type_float(type))
    {
        const double middle = (limits.lowest + limits.highest + 1) / 2;
        return {0, 1, limits.lowest, limits.lowest + 1, middle - 1, middle, limits.highest - 1, limits.highest};
    }
    const double unit = std::ldexp(1.0, limits.unit_exponent());
    const double normal = std::ldexp(1.0, limits.min_exponent);
    std::vector<double> values;
    for (const double magnitude : {0.0, unit, normal - unit, normal, 1.0, limits.highest / 2, limits.highest})
    {
        values.insert(values.end(), {magnitude, -magnitude});
    }
    return values;
}

ValueSource typical_source(DataType type, Random &random)
{
    if (!is_data_type_float(type))
    {
        return [type, &random]
        {
            return any_finite(type, random);
        };
    }
    const TypeLimits limits = limits_of(type);
    const int first =
        random.one_in(2) ? 0 : random.between(limits.unit_exponent(), limits.max_exponent - typical_binades);
    return [type, first, &random]
    {
        return random_float(type, random.between(first, first + typical_binades), random);
    };
}

/** Often only infinities, or only one of them, since a single NaN hides how the others are handled. */
std::vector<double> some_non_finite_values(DataType type, Random &random)
{
    const double smallest_payload = decode(type, encode(type, inf) + 1);
    const double largest_payload = decode(type, ~uint64_t{0});
    return random.pick<std::vector<double>>({{inf},
                                             {-inf},
                                             {inf, -inf},
                                             {smallest_payload},
                                             {not_a_number, largest_payload},
                                             {inf, -inf, not_a_number, smallest_payload, largest_payload}});
}

ValueSource one_of(std::vector<double> values, Random &random)
{
    return [choices = std::move(values), &random]
    {
        return random.pick(choices);
    };
}

ValueSource mixed(const ValueSource &usual, const ValueSource &rare, size_t one_in, Random &random)
{
    return [usual, rare, one_in, &random]
    {
        return random.one_in(one_in) ? rare() : usual();
    };
}
} // namespace

const std::vector<Values> &all_kinds_of_values()
{
    static const std::vector<Values> kinds{Values::Typical, Values::Few,      Values::AnyFinite,
                                           Values::Edges,   Values::Outliers, Values::NonFinite};
    return kinds;
}

ValueSource value_source(DataType type, Values kind, Random &random)
{
    ValueSource typical = typical_source(type, random);
    ValueSource any = [type, &random]
    {
        return any_finite(type, random);
    };
    switch (kind)
    {
        case Values::Few:
            return one_of({0, typical(), typical(), typical()}, random);
        case Values::AnyFinite:
            return any;
        case Values::Edges:
            return one_of(edge_values(type), random);
        case Values::Outliers:
            return mixed(typical, any, 100, random);
        case Values::NonFinite:
            if (is_data_type_float(type))
            {
                const size_t rarity = random.pick<size_t>({4, 50, 1000});
                return mixed(typical, one_of(some_non_finite_values(type, random), random), rarity, random);
            }
            break;
        case Values::Typical:
            break;
    }
    return typical;
}

double random_float(DataType type, int exponent, Random &random)
{
    const TypeLimits limits = limits_of(type);
    const int fraction_bits = std::min(limits.fraction_bits, exponent - limits.unit_exponent());
    const uint64_t leading_bit = uint64_t{1} << fraction_bits;
    const double magnitude =
        std::ldexp(static_cast<double>(leading_bit + random.bits() % leading_bit), exponent - fraction_bits);
    return random.one_in(2) ? magnitude : -magnitude;
}

HostTensor generate(const TensorShape &shape, DataType type, size_t num_channels, const ValueSource &source)
{
    HostTensor tensor(shape, type, num_channels);
    std::generate(tensor.begin(), tensor.end(), source);
    return tensor;
}

HostTensor random_tensor(const TensorShape &shape, DataType type, size_t num_channels, Random &random, Values kind)
{
    return generate(shape, type, num_channels, value_source(type, kind, random));
}

HostTensor random_mask(const TensorShape &shape, Random &random, size_t percent)
{
    HostTensor mask(shape, DataType::U8);
    const size_t mean_run = random.pick<size_t>({1, 1, 40});
    bool selected = random.below(100) < percent;
    for (double &value : mask)
    {
        if (random.one_in(mean_run))
        {
            selected = random.below(100) < percent;
        }
        value = selected ? random.pick({1, 2, 128, 255, random.between(1, 255)}) : 0;
    }
    return mask;
}
} // namespace arm_compute::test

#pragma once

#include "tests/validation/SimpleTensor.h"

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <random>
#include <utility>
#include <vector>

namespace arm_compute::test
{
/** Seeded draws that are the same with every standard library, which std's distributions are not. */
class Random
{
public:
    explicit Random(uint64_t seed) : _engine(seed)
    {
    }

    uint64_t bits()
    {
        return _engine();
    }
    size_t below(size_t limit)
    {
        return static_cast<size_t>(bits() % limit);
    }
    /** Both ends are included. */
    template <typename T>
    T between(T first, T last)
    {
        return first + static_cast<T>(below(static_cast<size_t>(last - first) + 1));
    }
    bool one_in(size_t chances)
    {
        return below(chances) == 0;
    }
    template <typename T>
    T pick(const std::vector<T> &choices)
    {
        return choices[below(choices.size())];
    }
    template <typename T>
    T pick(std::initializer_list<T> choices)
    {
        return choices.begin()[below(choices.size())];
    }
    template <typename T>
    void shuffle(std::vector<T> &items)
    {
        for (size_t left = items.size(); left > 1; --left)
        {
            std::swap(items[left - 1], items[below(left)]);
        }
    }

private:
    std::mt19937_64 _engine;
};

/** What an image's values are like. */
enum class Values
{
    Typical,   /**< Any integer; floats of either sign within 8 binades. */
    Few,       /**< Zero and three others, so that everything ties. */
    AnyFinite, /**< Any bit pattern but NaN and infinities. */
    Edges,     /**< Zeros, subnormals and the ends of the type's range. */
    Outliers,  /**< Typical, with one in 100 from AnyFinite. */
    NonFinite  /**< Typical, with a few infinities or NaNs of any sign and payload if the type has them. */
};

const std::vector<Values> &all_kinds_of_values();

using ValueSource = std::function<double()>;

/** Draws values of @p type from @p random, which must outlive the source. */
ValueSource value_source(DataType type, Values kind, Random &random);

/** A float of either sign, at least 2^exponent and under twice that. Subnormal exponents are allowed. */
double random_float(DataType type, int exponent, Random &random);

HostTensor generate(const TensorShape &shape, DataType type, size_t num_channels, const ValueSource &source);

HostTensor random_tensor(const TensorShape &shape, DataType type, size_t num_channels, Random &random,
                         Values kind = Values::Typical);

/** A mask of any non-zero bytes in about @p percent of its pixels, alone or in runs. */
HostTensor random_mask(const TensorShape &shape, Random &random, size_t percent = 50);
} // namespace arm_compute::test

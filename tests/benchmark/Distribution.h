#pragma once

#include "arm_compute/core/Types.h"
#include "arm_compute/core/Utils.h"

#include <cmath>
#include <string>

namespace arm_compute::test
{
/** What a tensor is filled with. The order is that of generate.cl. */
enum class Distribution
{
    Uniform,      /**< Every value of an integer type alike. */
    Noisy,        /**< Normal(1000, 10), with 1% of outliers at +500. */
    NoisyWithNan, /**< The same, with 10% of NaN. */
    Normal,       /**< Normal(0, 1). */
    Span40,       /**< Log-uniform magnitudes from 2^-20 to 2^20, with random signs. */
    WholeRange,   /**< Every finite F32 alike. */
    HalfSet,      /**< A mask: 0 or 255. */
    NoisyCounts,  /**< Noisy, rounded to integers. */
    Softmax       /**< Log-uniform from 2^-100 to 1, as probabilities are. */
};

/** What theory says of the values of a distribution that are not NaN. */
struct Population
{
    std::string name;
    double mean{0};
    double stddev{0};
    /** No value lies outside these two. */
    double lowest{0};
    double highest{0};
    /** The share of values that are not NaN. */
    double finite_share{1};
};

inline Population population_of(Distribution distribution, DataType type)
{
    const double noisy_stddev = std::sqrt(10.0 * 10.0 + 500.0 * 500.0 * 0.01 * 0.99);
    switch (distribution)
    {
        case Distribution::Noisy:
        case Distribution::NoisyCounts:
            return {"noisy", 1005, noisy_stddev, 900, 1600};
        case Distribution::NoisyWithNan:
            return {"nan10", 1005, noisy_stddev, 900, 1600, 0.9};
        case Distribution::Normal:
            return {"normal", 0, 1, -10, 10};
        case Distribution::Span40:
            return {"span40", 0, 0x1p20 / std::sqrt(80 * std::log(2.0)), -0x1p21, 0x1p21};
        case Distribution::WholeRange:
            // A significand's mean square is 7/3, and the squares of the 255 scales add up to 4^128 / 3.
            return {"whole_range", 0, 0x1p128 * std::sqrt(7.0 / 9 / 255), -0x1p128, 0x1p128};
        case Distribution::Softmax:
        {
            const double mean = 1 / (100 * std::log(2.0));
            return {"softmax", mean, std::sqrt(mean / 2 - mean * mean), 0, 1.001};
        }
        case Distribution::HalfSet:
            return {"half_set", 127.5, 127.5, 0, 255};
        case Distribution::Uniform:
            break;
    }
    const double values = std::ldexp(1.0, 8 * static_cast<int>(data_size_from_type(type)));
    const bool is_signed = type == DataType::S8 || type == DataType::S16 || type == DataType::S32;
    const double lowest = is_signed ? -values / 2 : 0;
    return {"uniform", lowest + (values - 1) / 2, std::sqrt((values * values - 1) / 12), lowest, lowest + values - 1};
}
} // namespace arm_compute::test

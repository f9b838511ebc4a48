#pragma once

#include "arm_compute/core/Selection.h"

#include <cmath>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Where the variance of a region's values comes from. The names are pyFAI's. */
enum class ErrorModel
{
    Azimuthal, /**< Their scatter. */
    Poisson,   /**< Each raw value, but at least 1. */
    Hybrid,    /**< Their scatter for clipping, and Poisson's for the result. */
    Variance   /**< An image of variances. */
};

/** Options of CLIntegrate. */
struct IntegrationInfo
{
    ErrorModel error_model{ErrorModel::Azimuthal};

    /** At most so many times, the values beyond `sigma` deviations from their region's mean are rejected. */
    unsigned int max_iterations{0};
    double sigma{5};
    /** Raises sigma to Chauvenet's cut for the region's count, where that is more. */
    bool with_chauvenet{true};

    /** It judges the raw values. NaN and infinities are always left out. */
    Selection selection{};
    /** Values this near to the ignored one are ignored too. */
    double ignored_margin{0};
};

/** The sums over what is left of one region. Each pixel has its weight c in the region, and its normalisation n. */
struct RegionIntegral
{
    double mean() const
    {
        return signal / normalization;
    }
    /** Of one pixel's normalised value. */
    double stddev() const
    {
        return std::sqrt(variance / squared_normalization);
    }
    /** Of the mean. */
    double error() const
    {
        return std::sqrt(variance) / normalization;
    }

    double signal;                /**< Of c (raw - dark). */
    double normalization;         /**< Of c n. */
    double squared_normalization; /**< Of (c n)^2. */
    double variance;              /**< That of the signal. */
    double count;                 /**< Of c. */
};
} // namespace clstat_v1
} // namespace arm_compute

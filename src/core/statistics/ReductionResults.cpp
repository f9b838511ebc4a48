#include "arm_compute/core/ReductionResults.h"

#include "arm_compute/core/Error.h"
#include "src/core/statistics/Records.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
bool is_one_norm(Norm norm)
{
    return norm == Norm::Inf || norm == Norm::L1 || norm == Norm::L2 || norm == Norm::L2Squared;
}

void require_norm(Norm configured, Norm norm)
{
    ARM_COMPUTE_ERROR_ON_MSG(!is_one_norm(norm), "CLNorm: ask for one norm at a time, by absolute() or relative()");
    ARM_COMPUTE_ERROR_ON_MSG(!has_any(configured, norm),
                             "CLNorm: this norm was not computed; ask for it when configuring");
}

double largest(const ExactTotals &totals)
{
    return totals.max.found ? totals.max.value : 0;
}

/** 0/0 is 0, and every NaN has the same bits. */
double ratio_of(double numerator, double denominator)
{
    const double ratio = numerator == 0 && denominator == 0 ? 0 : numerator / denominator;
    return std::isnan(ratio) ? std::numeric_limits<double>::quiet_NaN() : ratio;
}
} // namespace

SumResult::SumResult(StatisticsResult statistics, SumType type) : _statistics(std::move(statistics)), _type(type)
{
}

size_t SumResult::num_channels() const
{
    return _statistics.num_channels();
}

size_t SumResult::num_images() const
{
    return _statistics.num_images();
}

size_t SumResult::num_regions() const
{
    return _statistics.num_regions();
}

SumResult SumResult::region(size_t index) const
{
    return {_statistics.region(index), _type};
}

SumResult SumResult::image(size_t index) const
{
    return {_statistics.image(index), _type};
}

double SumResult::operator[](size_t channel) const
{
    const ChannelStatistics values = _statistics[channel];
    if (_type == SumType::Plain)
    {
        return values.sum();
    }
    return _type == SumType::Absolute ? values.abs_sum() : values.sqr_sum();
}

WideInteger SumResult::integer(size_t channel) const
{
    const ChannelStatistics values = _statistics[channel];
    if (_type == SumType::Plain)
    {
        return values.integer_sum();
    }
    return _type == SumType::Absolute ? values.integer_abs_sum() : values.integer_sqr_sum();
}

NormResult::NormResult(StatisticsResult statistics, Norm norms) : _statistics(std::move(statistics)), _norms(norms)
{
}

size_t NormResult::num_images() const
{
    return _statistics.num_images();
}

size_t NormResult::num_regions() const
{
    return _statistics.num_regions();
}

NormResult NormResult::region(size_t index) const
{
    return {_statistics.region(index), _norms};
}

NormResult NormResult::image(size_t index) const
{
    return {_statistics.image(index), _norms};
}

double NormResult::value() const
{
    return _statistics._impl->format->problem.has_reference ? relative(_norms) : absolute(_norms);
}

double NormResult::absolute(Norm norm) const
{
    require_norm(_norms, norm);
    const ChannelStatistics values = _statistics.pooled();
    switch (norm)
    {
        case Norm::Inf:
            return values.count() == 0 ? 0 : std::max(std::fabs(values.min()), std::fabs(values.max()));
        case Norm::L1:
            return values.abs_sum();
        case Norm::L2:
            return values.l2_norm();
        default:
            return values.sqr_sum();
    }
}

double NormResult::relative(Norm norm) const
{
    require_norm(_norms, norm);
    const Records &records = *_statistics._impl;
    ARM_COMPUTE_ERROR_ON_MSG(!records.format->problem.has_reference,
                             "CLNorm: no relative norm was computed; set NormInfo::relative when configuring");
    const size_t channels = _statistics.num_channels();
    const ExactTotals difference = records.totals(0, channels);
    const ExactTotals reference = records.totals(channels, channels);
    if (norm == Norm::Inf)
    {
        return ratio_of(largest(difference), largest(reference));
    }

    const ExactNumber &numerator = norm == Norm::L1 ? difference.abs_sum : difference.squares;
    const ExactNumber &denominator = norm == Norm::L1 ? reference.abs_sum : reference.squares;
    if (difference.non_finite_magnitude() || reference.non_finite_magnitude() || denominator.is_zero())
    {
        // The size of a finite side makes no difference here.
        return ratio_of(difference.non_finite_magnitude().value_or(numerator.is_zero() ? 0 : 1),
                        reference.non_finite_magnitude().value_or(denominator.is_zero() ? 0 : 1));
    }
    return norm == Norm::L2 ? numerator.root_of_quotient(denominator) : numerator.divided_by(denominator);
}

uint64_t NormResult::count() const
{
    return _statistics.pooled().count();
}

CountResult::CountResult(StatisticsResult statistics) : _statistics(std::move(statistics))
{
}

size_t CountResult::num_channels() const
{
    return _statistics.num_channels();
}

size_t CountResult::num_images() const
{
    return _statistics.num_images();
}

size_t CountResult::num_regions() const
{
    return _statistics.num_regions();
}

CountResult CountResult::region(size_t index) const
{
    return CountResult(_statistics.region(index));
}

CountResult CountResult::image(size_t index) const
{
    return CountResult(_statistics.image(index));
}

uint64_t CountResult::operator[](size_t channel) const
{
    return _statistics[channel].nonzero();
}

uint64_t CountResult::total() const
{
    return _statistics.pooled().nonzero();
}
} // namespace clstat_v1
} // namespace arm_compute

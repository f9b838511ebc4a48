#include "arm_compute/core/ChannelStatistics.h"

#include "arm_compute/core/Error.h"
#include "src/core/statistics/ExactTotals.h"

#include <limits>
#include <string>
#include <utility>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/** Returns @p totals, unless they lack @p needed, the total that @p name is made from. */
const ExactTotals &require(const ExactTotals &totals, Statistic needed, const char *name)
{
    ARM_COMPUTE_ERROR_ON_MSG(!has_any(totals.available, needed), std::string("ChannelStatistics: Statistic::") + name +
                                                                     " was not computed; ask for it when configuring");
    return totals;
}

const ExactTotals &require_integers(const ExactTotals &totals)
{
    ARM_COMPUTE_ERROR_ON_MSG(!totals.is_integer,
                             "ChannelStatistics: only integer tensors have integer sums, and these values are floats");
    return totals;
}

std::optional<double> non_finite_sum(const ExactTotals &totals)
{
    if (totals.has_negative_infinity && !totals.has_nan)
    {
        return totals.has_positive_infinity ? not_a_number : -std::numeric_limits<double>::infinity();
    }
    return totals.non_finite_magnitude();
}

/** Applies @p divide to the variance's numerator and denominator. */
double spread(const ExactTotals &totals, const char *name, double (ExactNumber::*divide)(const ExactNumber &) const)
{
    require(require(totals, Statistic::Sum, name), Statistic::SqrSum, name);
    const unsigned int ddof = totals.ddof.value_or(0);
    if (totals.count <= ddof || totals.non_finite_magnitude())
    {
        return not_a_number;
    }
    const ExactNumber count(totals.count);
    const ExactNumber numerator = count * totals.squares + -(totals.sum * totals.sum);
    return (numerator.*divide)(count * ExactNumber(totals.count - ddof));
}
} // namespace

ChannelStatistics::ChannelStatistics() : _impl(std::make_shared<const Impl>())
{
}

ChannelStatistics::ChannelStatistics(std::shared_ptr<const Impl> impl) : _impl(std::move(impl))
{
}

uint64_t ChannelStatistics::count() const
{
    return _impl->count;
}

uint64_t ChannelStatistics::nonzero() const
{
    return require(*_impl, Statistic::NonZero, "NonZero").nonzero;
}

double ChannelStatistics::sum() const
{
    return non_finite_sum(require(*_impl, Statistic::Sum, "Sum")).value_or(_impl->sum.to_double());
}

double ChannelStatistics::abs_sum() const
{
    return require(*_impl, Statistic::AbsSum, "AbsSum").non_finite_magnitude().value_or(_impl->abs_sum.to_double());
}

double ChannelStatistics::sqr_sum() const
{
    return require(*_impl, Statistic::SqrSum, "SqrSum").non_finite_magnitude().value_or(_impl->squares.to_double());
}

double ChannelStatistics::l2_norm() const
{
    return require(*_impl, Statistic::SqrSum, "SqrSum")
        .non_finite_magnitude()
        .value_or(_impl->squares.root_of_quotient(ExactNumber(uint64_t{1})));
}

double ChannelStatistics::mean() const
{
    require(*_impl, Statistic::Sum, "Mean");
    return count() == 0 ? not_a_number : non_finite_sum(*_impl).value_or(_impl->sum.divided_by(ExactNumber(count())));
}

double ChannelStatistics::variance() const
{
    return spread(*_impl, "Variance", &ExactNumber::divided_by);
}

double ChannelStatistics::stddev() const
{
    return spread(*_impl, "StdDev", &ExactNumber::root_of_quotient);
}

double ChannelStatistics::min() const
{
    return require(*_impl, Statistic::Min, "Min").min.value;
}

double ChannelStatistics::max() const
{
    return require(*_impl, Statistic::Max, "Max").max.value;
}

PixelLocation ChannelStatistics::min_location() const
{
    return require(*_impl, Statistic::Min, "Min").min.location;
}

PixelLocation ChannelStatistics::max_location() const
{
    return require(*_impl, Statistic::Max, "Max").max.location;
}

bool ChannelStatistics::is_integer() const
{
    return _impl->is_integer;
}

WideInteger ChannelStatistics::integer_sum() const
{
    return require(require_integers(*_impl), Statistic::Sum, "Sum").sum.to_integer();
}

WideInteger ChannelStatistics::integer_abs_sum() const
{
    return require(require_integers(*_impl), Statistic::AbsSum, "AbsSum").abs_sum.to_integer();
}

WideInteger ChannelStatistics::integer_sqr_sum() const
{
    return require(require_integers(*_impl), Statistic::SqrSum, "SqrSum").squares.to_integer();
}

std::string ChannelStatistics::exact_sum(SumType type) const
{
    if (type == SumType::Plain)
    {
        return require(*_impl, Statistic::Sum, "Sum").sum.to_hexadecimal();
    }
    return type == SumType::Absolute ? require(*_impl, Statistic::AbsSum, "AbsSum").abs_sum.to_hexadecimal()
                                     : require(*_impl, Statistic::SqrSum, "SqrSum").squares.to_hexadecimal();
}

ChannelStatistics &ChannelStatistics::merge(const ChannelStatistics &other)
{
    auto merged = std::make_shared<Impl>(*_impl);
    merged->merge(*other._impl);
    _impl = std::move(merged);
    return *this;
}

ChannelStatistics ChannelStatistics::shifted(int64_t x, int64_t y, int64_t image) const
{
    auto moved = std::make_shared<Impl>(*_impl);
    for (Impl::Extreme *extreme : {&moved->min, &moved->max})
    {
        if (extreme->found)
        {
            const PixelLocation at = extreme->location;
            extreme->location = {at.x + x, at.y + y, at.image + image};
        }
    }
    return ChannelStatistics(std::move(moved));
}
} // namespace clstat_v1
} // namespace arm_compute

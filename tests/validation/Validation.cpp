#include "tests/validation/Validation.h"

#include <cmath>
#include <limits>
#include <sstream>
#include <stdexcept>

namespace arm_compute::test
{
namespace
{
bool same(double a, double b)
{
    return std::isnan(a) ? std::isnan(b) : a == b;
}

/** Collects what differs, to report it in one check. */
class Mismatches
{
public:
    void compare(const std::string &what, const std::string &actual, const std::string &expected)
    {
        constexpr size_t max_lines = 12;
        if (actual != expected && ++_count <= max_lines)
        {
            _text += "\n    " + what + " is " + actual + ", not " + expected;
        }
    }

    void compare(const std::string &what, double actual, double expected)
    {
        if (!same(actual, expected))
        {
            compare(what, text_of(actual), text_of(expected));
        }
    }

    void compare(const std::string &what, double actual, const reference::Bracket &expected)
    {
        if (!same(actual, expected.below) && !same(actual, expected.above))
        {
            compare(what, text_of(actual), text_of(expected.below) + " or " + text_of(expected.above));
        }
    }

    void compare(const std::string &what, const ChannelStatistics &actual, const reference::SetStatistics &expected,
                 Statistic wanted)
    {
        compare(what + "count", std::to_string(actual.count()), std::to_string(expected.count));
        if (has_any(wanted, Statistic::NonZero))
        {
            compare(what + "nonzero", std::to_string(actual.nonzero()), std::to_string(expected.nonzero));
        }
        compare_moments(what, actual, expected, wanted);
        if (expected.integer)
        {
            compare_integers(what, actual, *expected.integer, wanted);
        }
        if (has_any(wanted, Statistic::Min))
        {
            compare(what + "min", actual.min(), expected.min);
            compare(what + "min_location", text_of(actual.min_location()), text_of(expected.min_location));
        }
        if (has_any(wanted, Statistic::Max))
        {
            compare(what + "max", actual.max(), expected.max);
            compare(what + "max_location", text_of(actual.max_location()), text_of(expected.max_location));
        }
    }

    void compare(const std::string &what, const StatisticsResult &actual, const reference::ImageStatistics &expected,
                 Statistic wanted)
    {
        compare(what + "num_channels", std::to_string(actual.num_channels()), std::to_string(expected.channels.size()));
        for (size_t channel = 0; channel < expected.channels.size(); ++channel)
        {
            compare(what + "channel " + std::to_string(channel) + " ", actual[channel], expected.channels[channel],
                    wanted);
        }
        compare(what + "pooled ", actual.pooled(), expected.pooled, wanted);
    }

    bool check() const
    {
        BOOST_CHECK_MESSAGE(_count == 0, _count << " values differ from the reference" << _text);
        return _count == 0;
    }

private:
    void compare_moments(const std::string &what, const ChannelStatistics &actual,
                         const reference::SetStatistics &expected, Statistic wanted)
    {
        if (has_any(wanted, Statistic::Sum))
        {
            compare(what + "sum", actual.sum(), expected.sum);
        }
        if (has_any(wanted, Statistic::AbsSum))
        {
            compare(what + "abs_sum", actual.abs_sum(), expected.abs_sum);
        }
        if (has_any(wanted, Statistic::SqrSum))
        {
            compare(what + "sqr_sum", actual.sqr_sum(), expected.sqr_sum);
            compare(what + "l2_norm", actual.l2_norm(), expected.l2_norm);
        }
        if (has_any(wanted, Statistic::Mean))
        {
            compare(what + "mean", actual.mean(), expected.mean);
        }
        if (has_any(wanted, Statistic::Variance))
        {
            compare(what + "variance", actual.variance(), expected.variance);
        }
        if (has_any(wanted, Statistic::StdDev))
        {
            compare(what + "stddev", actual.stddev(), expected.stddev);
        }
    }

    void compare_integers(const std::string &what, const ChannelStatistics &actual,
                          const reference::IntegerSums &expected, Statistic wanted)
    {
        if (has_any(wanted, Statistic::Sum))
        {
            compare(what + "integer_sum", actual.integer_sum().to_string(), expected.sum);
        }
        if (has_any(wanted, Statistic::AbsSum))
        {
            compare(what + "integer_abs_sum", actual.integer_abs_sum().to_string(), expected.abs_sum);
        }
        if (has_any(wanted, Statistic::SqrSum))
        {
            compare(what + "integer_sqr_sum", actual.integer_sqr_sum().to_string(), expected.sqr_sum);
        }
    }

    size_t _count{0};
    std::string _text;
};
} // namespace

bool validate(double actual, double expected)
{
    Mismatches mismatches;
    mismatches.compare("the value", actual, expected);
    return mismatches.check();
}

bool validate(double actual, const reference::Bracket &expected)
{
    Mismatches mismatches;
    mismatches.compare("the value", actual, expected);
    return mismatches.check();
}

bool validate(const ChannelStatistics &actual, const reference::SetStatistics &expected, Statistic wanted)
{
    Mismatches mismatches;
    mismatches.compare("", actual, expected, wanted);
    return mismatches.check();
}

bool validate(const StatisticsResult &actual, const reference::BatchStatistics &expected, Statistic wanted)
{
    Mismatches mismatches;
    mismatches.compare("num_images", std::to_string(actual.num_images()), std::to_string(expected.images.size()));
    mismatches.compare("", actual, expected.total, wanted);
    for (size_t image = 0; image < expected.images.size(); ++image)
    {
        mismatches.compare("image " + std::to_string(image) + " ", actual.image(image), expected.images[image], wanted);
    }
    return mismatches.check();
}

void validate_region_lists(const StatisticsResult &result)
{
    for (const StatisticsResult &part : {result, result.image(result.num_images() - 1)})
    {
        const size_t channel = part.num_channels() - 1;
        const std::vector<uint64_t> counts = part.region_counts(channel);
        const std::vector<double> means = part.region_means(channel);
        for (size_t region = 0; region < part.num_regions(); ++region)
        {
            BOOST_TEST(counts.at(region) == part.region(region)[channel].count());
            validate(means.at(region), part.region(region)[channel].mean());
        }
    }
}

std::string validate_throws(const std::function<void()> &action, const std::vector<std::string> &words)
{
    try
    {
        action();
    }
    catch (const std::runtime_error &error)
    {
        std::string message = error.what();
        for (const std::string &word : words)
        {
            BOOST_CHECK_MESSAGE(message.find(word) != std::string::npos,
                                "\"" << message << "\" should say \"" << word << "\"");
        }
        return message;
    }
    BOOST_ERROR("nothing was thrown; expected an error that says \"" << words.back() << "\"");
    return "";
}

std::string fingerprint(const ChannelStatistics &statistics)
{
    std::string text = std::to_string(statistics.count()) + " " + std::to_string(statistics.nonzero());
    for (const double value :
         {statistics.sum(), statistics.abs_sum(), statistics.sqr_sum(), statistics.l2_norm(), statistics.mean(),
          statistics.variance(), statistics.stddev(), statistics.min(), statistics.max()})
    {
        text += " " + text_of(value == 0 ? 0 : value);
    }
    return text;
}

std::string text_of(const PixelLocation &location)
{
    return "(" + std::to_string(location.x) + ", " + std::to_string(location.y) + ", " +
           std::to_string(location.image) + ")";
}

std::string text_of(double value)
{
    std::ostringstream text;
    text.precision(std::numeric_limits<double>::max_digits10);
    text << (std::isnan(value) ? std::fabs(value) : value);
    return text.str();
}
} // namespace arm_compute::test

#pragma once

#include "arm_compute/core/StatisticsResult.h"
#include "tests/validation/reference/Statistics.h"

#include <boost/test/unit_test.hpp>

#include <functional>
#include <string>
#include <vector>

namespace arm_compute::test
{
using boost::unit_test::label;

// Each validate() is one Boost.Test check, and returns whether it passed so that a sweep can stop at its first fault.

/** The two are equal, or both NaN. */
bool validate(double actual, double expected);

/** @p actual is less than 1 ulp from the true value. */
bool validate(double actual, const reference::Bracket &expected);

/** The count and the @p wanted statistics agree, with their locations and unrounded sums. */
bool validate(const ChannelStatistics &actual, const reference::SetStatistics &expected,
              Statistic wanted = Statistic::All);

/** Likewise for each channel and for all together, of each image and of the whole batch. */
bool validate(const StatisticsResult &actual, const reference::BatchStatistics &expected,
              Statistic wanted = Statistic::All);

/** The lists of regions' counts and means agree with each region's own, of the batch and of its last image. */
void validate_region_lists(const StatisticsResult &result);

/** @p action throws a std::runtime_error whose message has all of @p words. Returns the message. */
std::string validate_throws(const std::function<void()> &action, const std::vector<std::string> &words);

/** Every statistic but the locations, in full: equal texts mean equal bits, the sign of zero aside. */
std::string fingerprint(const ChannelStatistics &statistics);

/** As "(x, y, image)". */
std::string text_of(const PixelLocation &location);

/** With enough digits to tell any two doubles apart. */
std::string text_of(double value);
} // namespace arm_compute::test

#pragma once

#include "arm_compute/core/ChannelStatistics.h"
#include "arm_compute/core/StatisticsInfo.h"
#include "tests/validation/SimpleTensor.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace arm_compute::test::reference
{
/** The doubles on either side of a true value, which are those less than 1 ulp from it. Equal if it is a double. */
struct Bracket
{
    double below{0};
    double above{0};
};

/** In decimal digits. */
struct IntegerSums
{
    std::string sum;
    std::string abs_sum;
    std::string sqr_sum;
};

/** Every statistic of one set of values. Each double is the exact value rounded once. */
struct SetStatistics
{
    uint64_t count{0};
    uint64_t nonzero{0};
    double sum{0};
    double abs_sum{0};
    double sqr_sum{0};
    double mean{0};
    double variance{0};
    double min{0};
    double max{0};
    Bracket l2_norm{};
    Bracket stddev{};
    PixelLocation min_location{};
    PixelLocation max_location{};
    std::optional<IntegerSums> integer{};
};

struct ImageStatistics
{
    std::vector<SetStatistics> channels;
    SetStatistics pooled;
};

struct BatchStatistics
{
    ImageStatistics total;
    std::vector<ImageStatistics> images;
};

/** The tensors of a reduction; all but the first may be null. */
struct Operands
{
    const HostTensor *input{nullptr};
    const HostTensor *second{nullptr};
    const HostTensor *mask{nullptr};

    /** Counts each value this many times: stands for an image too large to loop over. */
    uint64_t repeats{1};
};

/** All statistics of the selected values of `input`, or of `|input - second|`, whichever @p info asks for. */
BatchStatistics statistics(const Operands &operands, const StatisticsInfo &info = StatisticsInfo());

/** The statistics of `|second|` over the values that statistics() selects: what relative norms divide by. */
BatchStatistics statistics_of_second(const Operands &operands, const StatisticsInfo &info);

/** `high * 2^64 + low` in decimal digits. */
std::string wide_to_string(int64_t high, uint64_t low);

/** `high * 2^64 + low`, rounded once. */
double wide_to_double(int64_t high, uint64_t low);
} // namespace arm_compute::test::reference

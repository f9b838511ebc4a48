#pragma once

#include "arm_compute/core/PieceQuestion.h"
#include "src/core/statistics/ElementOrder.h"
#include "src/core/statistics/ExactTotals.h"

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Any of four things to find of the selected values. */
struct PieceQuestion::Impl
{
    Selection selection{};
    /** It holds the values of every piece, and the orders below are its own. */
    DataType type{DataType::F64};

    /** The least and the greatest finite value, over all channels. */
    bool wants_extremes{false};

    /** A histogram, unless there are no bins. Its edges need not be distinct. */
    size_t bins{0};
    ValueRange range{};

    /** The exact sums of the values in each window. The windows come in sets, each with one for every channel, or with
     *  a single one that serves all.
     */
    std::vector<OrderRange> windows{};
    size_t window_sets{1};

    /** Each channel's counts in the intervals between these ascending orders, which run from the type's lowest to one
     *  past its highest. The interval before the first edge, and that from the last on, hold only NaN.
     */
    std::vector<int64_t> edges{};

    /** A hash of the rest, by which an answer names its question. PieceQuestion fills it in. */
    uint64_t fingerprint{0};
};

struct PieceAnswer::Impl
{
    uint64_t fingerprint{0};
    /** None until a piece has answered. */
    size_t channels{0};

    /** The wrong way round if there is no finite value. */
    ValueRange extremes{std::numeric_limits<double>::infinity(), -std::numeric_limits<double>::infinity()};
    /** By set of windows, and within that by channel. */
    std::vector<ExactTotals> sums{};
    /** By bin or by interval, and within that by channel. */
    std::vector<uint64_t> counts{};
};

using Question = PieceQuestion::Impl;
using Answer = PieceAnswer::Impl;

/** Whether every value of type @p part is one of type @p whole. */
bool holds_type(DataType whole, DataType part);
} // namespace clstat_v1
} // namespace arm_compute

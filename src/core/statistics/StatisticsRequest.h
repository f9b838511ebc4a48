#pragma once

#include "arm_compute/core/Error.h"
#include "arm_compute/core/ITensorInfo.h"
#include "arm_compute/core/StatisticsInfo.h"
#include "src/core/regions/Grouping.h"

#include <memory>

namespace arm_compute
{
inline namespace clstat_v1
{
/** What a function asks of the reduction engine. */
struct StatisticsRequest
{
    StatisticsInfo info{};

    /** With two images: also the same statistics of `|second|`, over the same values. */
    bool with_reference{false};

    /** The tensors are one row of pixels in this order, and each of its pieces gets a record. */
    std::shared_ptr<const Grouping> grouping{};
    /** Whether the function turns the results of quantised codes into real values. */
    bool takes_levels{false};
};

/** The metadata of one reduction's tensors; all but the first are optional. */
struct StatisticsInputInfos
{
    const ITensorInfo *input{nullptr};
    const ITensorInfo *second{nullptr};
    const ITensorInfo *mask{nullptr};
};

/** A request for @p statistics within another function's @p scope. */
StatisticsRequest make_request(Statistic statistics, const ReductionScope &scope = {});
StatisticsRequest make_request(Statistic statistics, const TiledScope &scope);

/** The same, for a function that takes quantised inputs. */
StatisticsRequest with_levels(StatisticsRequest request);

Status validate_selection(const Selection &selection);

/** The selection, the region and the tiles, for images of the size of @p input. */
Status validate_tiled_scope(const ITensorInfo &input, const TiledScope &scope);

/** Whether the engine can serve @p request. Messages start with @p function_name. */
Status validate_statistics(const char *function_name, const StatisticsInputInfos &infos,
                           const StatisticsRequest &request);

/** Whether @p input is one image with one channel, as the Arm Compute Library's functions take. */
Status validate_plain_image(const char *function_name, const ITensorInfo *input);
} // namespace clstat_v1
} // namespace arm_compute

#pragma once

#include "arm_compute/core/Utils.h"
#include "src/core/CheckedSize.h"
#include "src/core/statistics/Levels.h"
#include "src/core/statistics/StatisticsRequest.h"
#include "src/core/statistics/Tiles.h"

#include <cstddef>

namespace arm_compute
{
inline namespace clstat_v1
{
/** The statistics that are made from the plain sum, and from the sum of squares. */
constexpr Statistic from_sum = Statistic::Sum | Statistic::Mean | Statistic::Variance | Statistic::StdDev;
constexpr Statistic from_squares = Statistic::SqrSum | Statistic::Variance | Statistic::StdDev;

/** A valid request, with what it needs to know of its tensors but for their layout, which may still change. */
struct StatisticsProblem
{
    StatisticsProblem(const StatisticsInputInfos &infos, const StatisticsRequest &request)
        : info(request.info), data_type(stored_type(infos.input->data_type())), levels(Levels::of(*infos.input)),
          channels(infos.input->num_channels()), has_second(infos.second != nullptr), has_mask(infos.mask != nullptr),
          has_reference(request.with_reference),
          region(info.region.value_or(ImageRegion{0, 0, infos.input->dimension(0), infos.input->dimension(1)})),
          depth(infos.input->dimension(2)), images(depth * infos.input->dimension(3)), grouping(request.grouping)
    {
        info.selection = levels ? levels->of_codes(info.selection) : info.selection;
    }

    bool is_float() const
    {
        return is_data_type_float(data_type);
    }

    size_t element_bytes() const
    {
        return data_size_from_type(data_type);
    }

    /** Streams of values with totals of their own: the channels, then each channel's reference. */
    size_t lanes() const
    {
        return has_reference ? 2 * channels : channels;
    }

    Tiles tiling() const
    {
        return {region, info.grid, info.tile_size};
    }

    /** The parts of an image that get a record each: tiles, or the pieces of labelled regions. */
    size_t tiles() const
    {
        return grouping ? grouping->pieces.size() - 1 : tiling().count();
    }

    bool has_tiles() const
    {
        return tiling().count() != 1;
    }

    /** For all images. */
    size_t records() const
    {
        return images * tiles();
    }

    /** The size of the largest tile or piece. */
    ImageRegion largest_tile() const
    {
        if (grouping)
        {
            return {0, 0, grouping->longest_piece, 1};
        }
        const auto [width, height] = tiling().largest();
        return {0, 0, width, height};
    }

    StatisticsInfo info;
    /** For a quantised input, this and the selection are those of its codes. */
    DataType data_type;
    std::optional<Levels> levels;
    size_t channels;
    bool has_second;
    bool has_mask;
    bool has_reference;
    ImageRegion region;
    size_t depth;
    size_t images;
    std::shared_ptr<const Grouping> grouping;
};
} // namespace clstat_v1
} // namespace arm_compute

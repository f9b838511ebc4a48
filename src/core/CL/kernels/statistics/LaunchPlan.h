#pragma once

#include "src/core/CheckedSize.h"
#include "src/core/CL/kernels/statistics/KernelShape.h"
#include "src/core/statistics/RecordLayout.h"

#include <cstddef>
#include <cstdint>

namespace arm_compute
{
inline namespace clstat_v1
{
/** One launch: the same rectangle of each of some images. */
struct Launch
{
    ImageRegion slice; /**< Within the problem's region. Whole rows, or a part of one. */
    size_t first_image;
    size_t images;
};

/** How a problem is cut into launches, and those into work-groups. Here each tile counts as an image.
 *
 * One launch does it all unless that would run too long, overflow a work-item's sums, or need too large a table.
 */
class LaunchPlan
{
public:
    /** @p max_group_size is the limit of the built kernel. */
    LaunchPlan(const StatisticsProblem &problem, const CLDeviceDescription &device, const StatisticsTuning &tuning,
               size_t max_group_size, ItemLimits limits = ItemLimits::Sums);

    size_t num_launches() const;

    /** Each image's slices come in row-major order. */
    Launch launch(size_t index) const;

    /** Whether a launch takes the last slice of its images. */
    bool ends_images(size_t index) const;

    size_t block_pixels() const
    {
        return _block_pixels;
    }

    size_t group_size() const
    {
        return _group_size;
    }

    /** The work-groups that read the same pixels; groups_per_image() counts them as one. */
    size_t lane_groups() const
    {
        return _lane_groups;
    }

    size_t groups_per_image() const
    {
        return _groups_per_image;
    }

    /** The words of the table that work-groups leave for the fold kernel; 0 if there is nothing to fold. */
    size_t table_words() const;

private:
    size_t _width;
    size_t _height;
    size_t _images;
    size_t _block_pixels;
    size_t _row_words;
    size_t _lane_groups;
    size_t _group_size{1};
    size_t _groups_per_image{1};
    size_t _slice_width{1};
    size_t _slice_height{1};
    size_t _images_per_launch{1};
};
} // namespace clstat_v1
} // namespace arm_compute

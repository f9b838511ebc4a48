#include "src/core/CL/kernels/statistics/LaunchPlan.h"

#include "src/core/CL/cl_kernels/shared/statistics.h"

#include <algorithm>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
// Pixel and block numbers have 32 bits within a launch.
constexpr uint64_t max_launch_items = uint64_t{1} << 31;

// A Mali runs this many work-items in lockstep, and this many on each core.
constexpr size_t mobile_warp_size = 16;
constexpr uint64_t mobile_items_per_unit = 1024;

// With the records, these keep one image's scratch memory under 1 MiB.
constexpr uint64_t max_table_bytes = uint64_t{768} * 1024;
constexpr uint64_t max_table_rows = 8192;

/** The most that one block adds to any one digit. */
uint64_t additions_per_block(const StatisticsProblem &problem, size_t block_pixels)
{
    if (!problem.is_float())
    {
        return 0;
    }
    const uint64_t products = problem.has_second ? 3 : 1;
    const uint64_t parts = problem.data_type == DataType::F64 ? 2 : 1;
    return std::max<uint64_t>(products * parts * block_pixels, device::DIGIT_ADDITIONS_PER_FLUSH);
}

/** @p value, but at most @p limit and at least 1. */
uint64_t limited(uint64_t value, uint64_t limit)
{
    return std::max<uint64_t>(std::min(value, limit), 1);
}
} // namespace

LaunchPlan::LaunchPlan(const StatisticsProblem &problem, const CLDeviceDescription &device,
                       const StatisticsTuning &tuning, size_t max_group_size, ItemLimits limits)
    : _width(problem.largest_tile().width), _height(problem.largest_tile().height), _images(problem.records())
{
    const KernelShape shape(problem, device, tuning, limits);
    const RecordLayout layout(problem);
    _block_pixels = shape.block_pixels;
    _lane_groups = shape.lane_groups;
    const bool has_sums = limits == ItemLimits::Sums;
    _row_words = has_sums ? layout.extrema_words : 0;
    if (num_launches() == 0)
    {
        return;
    }

    // What one work-item may take.
    const uint64_t summed_pixels =
        shape.float_sums == FloatSums::InFloats ? device::MAX_ITEM_PIXELS_IN_FLOATS : device::MAX_ITEM_PIXELS;
    uint64_t item_blocks =
        limited(tuning.max_blocks_per_item, (has_sums ? summed_pixels : max_launch_items) / _block_pixels);
    _group_size = tuning.gpu_shape ? limited(shape.group_size, max_group_size) : 1;
    // Many small tiles fill the device with smaller groups too, which spend less on starting and ending.
    while (shape.short_blocks && has_sums && _group_size >= 2 * mobile_warp_size &&
           divide_up(_width, _block_pixels) * _height < _group_size * tuning.min_blocks_per_item &&
           _images * _group_size >= 2 * mobile_items_per_unit * device.compute_units)
    {
        _group_size /= 2;
    }
    if (tuning.gpu_shape && has_sums)
    {
        const uint64_t additions = additions_per_block(problem, _block_pixels);
        const uint64_t max_sharers = device::MAX_DIGIT_ADDITIONS / (additions + device::DIGIT_ADDITIONS_PER_FLUSH);
        _group_size = limited(_group_size, max_sharers * shape.digit_copies);
        if (additions != 0)
        {
            const uint64_t sharers = divide_up(_group_size, shape.digit_copies);
            item_blocks = limited(
                item_blocks, (device::MAX_DIGIT_ADDITIONS / sharers - device::DIGIT_ADDITIONS_PER_FLUSH) / additions);
        }
    }
    const uint64_t group_blocks = item_blocks * _group_size;

    // What one launch may take of one image.
    const uint64_t max_groups = _row_words != 0
                                    ? limited(max_table_bytes / (_row_words * sizeof(int64_t)), max_table_rows)
                                    : max_launch_items / _group_size;
    const uint64_t max_blocks =
        limited(std::min(tuning.launch_pixels, max_launch_items) / _block_pixels, max_groups * group_blocks);
    const uint64_t row_blocks = limited(divide_up(_width, _block_pixels), max_blocks);
    _slice_width = limited(row_blocks * _block_pixels, _width);
    _slice_height = _slice_width == _width ? limited(max_blocks / row_blocks, _height) : 1;
    const uint64_t blocks = row_blocks * _slice_height;
    _images_per_launch = limited(tuning.launch_pixels / (blocks * _block_pixels), _images);

    // Groups enough to fill the device, but not so many that starting and ending them outweighs their work.
    const uint64_t units = std::max(device.compute_units, 1U);
    const uint64_t worthwhile =
        blocks * _images_per_launch / (_group_size * uint64_t{std::max(tuning.min_blocks_per_item, 1U)});
    // A lone video frame ends soonest with two groups on each unit: fewer take more steps, and more take more merging.
    const uint64_t at_once = tuning.gpu_shape && _images_per_launch == 1 ? std::min(tuning.groups_per_unit, 2U) : 1;
    const uint64_t wanted = std::max(limited(worthwhile, units * shape.groups_per_unit), units * at_once);
    // Rounded to the nearest, as an image that one group takes alone needs no merging.
    const uint64_t groups = std::max(limited((wanted + _images_per_launch / 2) / _images_per_launch, max_groups),
                                     divide_up(blocks, group_blocks));
    const uint64_t steps = divide_up(blocks, groups * _group_size);
    _groups_per_image = divide_up(blocks, steps * _group_size);
    _images_per_launch =
        limited(_images_per_launch, max_launch_items / (uint64_t{_groups_per_image} * _lane_groups * _group_size));
}

size_t LaunchPlan::num_launches() const
{
    return divide_up(_width, _slice_width) * divide_up(_height, _slice_height) * divide_up(_images, _images_per_launch);
}

Launch LaunchPlan::launch(size_t index) const
{
    const size_t across = divide_up(_width, _slice_width);
    const size_t down = divide_up(_height, _slice_height);
    const size_t x = index % across * _slice_width;
    const size_t y = index / across % down * _slice_height;
    const size_t image = index / across / down * _images_per_launch;
    return {{x, y, std::min(_slice_width, _width - x), std::min(_slice_height, _height - y)},
            image,
            std::min(_images_per_launch, _images - image)};
}

bool LaunchPlan::ends_images(size_t index) const
{
    return (index + 1) % (divide_up(_width, _slice_width) * divide_up(_height, _slice_height)) == 0;
}

size_t LaunchPlan::table_words() const
{
    return _groups_per_image == 1 ? 0 : _images_per_launch * _groups_per_image * _row_words;
}
} // namespace clstat_v1
} // namespace arm_compute

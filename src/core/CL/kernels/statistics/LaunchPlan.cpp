#include "src/core/CL/kernels/statistics/LaunchPlan.h"

#include "src/core/CL/cl_kernels/shared/statistics.h"

#include <algorithm>
#include <numeric>
#include <string>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
// Pixel and block numbers have 32 bits within a launch.
constexpr uint64_t max_launch_items = uint64_t{1} << 31;

// For bits_in_run() in cl_kernels/common/vector_fetch.h.
constexpr size_t max_short_block_bytes = 255;
// A Mali runs this many work-items in lockstep, and this many on each core.
constexpr size_t mobile_warp_size = 16;
constexpr uint64_t mobile_items_per_unit = 1024;

// Floats may add to the digits at every pixel, and get a copy for each bank. Integers add once, at the end.
constexpr size_t max_float_digit_copies = 32;
constexpr size_t max_integer_digit_copies = 8;
constexpr size_t other_local_bytes = 512;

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

bool is_mali(const CLDeviceDescription &device)
{
    return device.device_class == CLDeviceClass::MobileGPU && device.target != GPUTarget::UNKNOWN;
}

FloatSums float_sums_for(const StatisticsProblem &problem, const CLDeviceDescription &device, bool gpu_shape)
{
    // The square of one F16 or F32 is exact in a double, or in two floats.
    const RecordLayout layout(problem);
    if (!problem.is_float() || problem.data_type == DataType::F64 || problem.has_second ||
        layout.sum.words + layout.abs_sum.words + layout.squares.words == 0)
    {
        return FloatSums::InLimbs;
    }
    if (device.fp64 && device.fast_fp64)
    {
        return FloatSums::InDoubles;
    }
    // From Bifrost on, a Mali fuses multiply-adds. A 64-bit product takes it ten times as long.
    const bool fuses = is_mali(device) && get_arch_from_target(device.target) != GPUTarget::MIDGARD;
    return gpu_shape && fuses ? FloatSums::InFloats : FloatSums::InLimbs;
}

/** Whether a work-item's totals for all lanes leave enough of a mobile GPU's 64 registers to compute with. */
bool lanes_fit_registers(const StatisticsProblem &problem, FloatSums float_sums)
{
    if (problem.is_float() && problem.has_second)
    {
        // The code for one such lane needs most of them.
        return problem.lanes() == 1;
    }
    const RecordLayout layout(problem);
    const auto one_if = [](const RecordLayout::Field &field) -> size_t
    {
        return field.words != 0 ? 1 : 0;
    };
    const size_t bytes = problem.element_bytes();
    const size_t per_sum = problem.is_float() || bytes == 4 ? 2 : 1;
    const size_t per_squares = problem.is_float() ? (float_sums == FloatSums::InFloats ? 5 : 7) : bytes;
    const size_t sums = (one_if(layout.sum) + one_if(layout.abs_sum)) * per_sum + one_if(layout.squares) * per_squares;
    const size_t extrema = layout.extrema_words == 0 ? 0 : (bytes == 8 ? 6 : 4);
    const size_t for_loading = (problem.has_mask ? 6 : 0) + (problem.has_second ? 6 : 0) + (problem.has_tiles() ? 1 : 0);
    const size_t max_registers = 28 - for_loading - (extrema != 0 && bytes != 1 ? 4 : 0);
    return problem.lanes() * (one_if(layout.nonzero) + extrema + (bytes == 8 ? 0 : sums)) <= max_registers;
}

/** Whether the many values in a vector are ranked one by one, which takes several registers for each. */
bool ranks_many_values(const StatisticsProblem &problem)
{
    const Selection &selection = problem.info.selection;
    return problem.channels == 1 && problem.element_bytes() <= 2 && RecordLayout(problem).extrema_words != 0 &&
           (problem.is_float() || selection.ignored_value || selection.valid_range);
}

/** The most pixels within one 16-byte vector that are a power of two, and at least 1. */
size_t short_block_pixels(size_t pixel_bytes)
{
    size_t pixels = 1;
    while (2 * pixels * pixel_bytes <= 16)
    {
        pixels *= 2;
    }
    return pixels;
}

/** With so little to compute, more work-items in flight gain more than longer blocks. */
bool is_plain_f32(const StatisticsProblem &problem)
{
    const Selection &selection = problem.info.selection;
    const bool selects =
        problem.has_mask || selection.ignored_value || selection.valid_range || selection.nan_policy == NanPolicy::Omit;
    return problem.data_type == DataType::F32 && problem.channels == 1 && !selects && !problem.has_tiles() &&
           !problem.grouping && RecordLayout(problem).extrema_words == 0;
}

/** See StatisticsTuning::ManyRegisters. */
bool needs_many_registers(const StatisticsProblem &problem)
{
    const bool has_extrema = RecordLayout(problem).extrema_words != 0;
    return problem.data_type == DataType::F16 ? problem.channels > 1 && !has_extrema
                                              : problem.channels == 4 && has_extrema && !problem.has_mask;
}

/** @p value, but at most @p limit and at least 1. */
uint64_t limited(uint64_t value, uint64_t limit)
{
    return std::max<uint64_t>(std::min(value, limit), 1);
}
} // namespace

size_t KernelShape::vector_pixels(size_t pixel_bytes)
{
    return 16 / std::gcd(pixel_bytes, size_t{16});
}

KernelShape::KernelShape(const StatisticsProblem &problem, const CLDeviceDescription &device,
                         const StatisticsTuning &tuning, ItemLimits limits)
    : short_blocks(tuning.gpu_shape && device.device_class == CLDeviceClass::MobileGPU),
      block_pixels((short_blocks ? short_block_pixels : vector_pixels)(problem.channels * problem.element_bytes())),
      float_sums(float_sums_for(problem, device, tuning.gpu_shape)), group_size(tuning.group_size),
      groups_per_unit(tuning.groups_per_unit)
{
    const bool sums_in_doubles = float_sums == FloatSums::InDoubles;
    const size_t max_float_block_pixels =
        sums_in_doubles ? device::MAX_BLOCK_PIXELS_IN_DOUBLES : device::MAX_BLOCK_PIXELS_IN_LIMBS;
    const size_t bytes_per_pixel =
        problem.channels * problem.element_bytes() * (problem.has_second ? 2 : 1) + (problem.has_mask ? 1 : 0);
    const size_t max_cpu_pixels = problem.is_float() ? max_float_block_pixels : size_t{device::MAX_ITEM_PIXELS};
    const size_t max_pixels = tuning.gpu_shape ? size_t{device::MAX_UNROLLED_PIXELS} : max_cpu_pixels;
    // Floats check their window once for each block and channel, so longer blocks repay their registers.
    size_t block_bytes = tuning.block_bytes + (problem.is_float() ? tuning.block_bytes / 3 : 0);
    if (tuning.gpu_shape && sums_in_doubles && is_plain_f32(problem))
    {
        block_bytes /= 2;
    }
    if (tuning.gpu_shape && sums_in_doubles && tuning.many_registers.group_size != 0 && needs_many_registers(problem))
    {
        const bool is_half = problem.data_type == DataType::F16;
        group_size = std::min<size_t>(group_size, tuning.many_registers.group_size);
        groups_per_unit *= std::max(tuning.group_size / tuning.many_registers.group_size, 1U);
        prefetches = is_half;
        if (problem.has_mask || !is_half)
        {
            block_bytes = block_bytes * tuning.many_registers.block_percent / 100;
        }
        if (problem.channels == 4)
        {
            registers = is_half ? tuning.many_registers.half_registers : tuning.many_registers.float_registers;
        }
    }
    block_bytes = short_blocks ? std::min(block_bytes, max_short_block_bytes) : block_bytes;
    while (2 * block_pixels <= std::min(block_bytes / bytes_per_pixel, max_pixels))
    {
        block_pixels *= 2;
    }

    if (short_blocks && ranks_many_values(problem))
    {
        block_pixels /= 2;
    }
    // The hand-over of coherent memory counts on one group for each part of an image.
    if (short_blocks && limits == ItemLimits::Sums && !device.coherent_memory &&
        !lanes_fit_registers(problem, float_sums))
    {
        lane_groups = problem.lanes();
    }

    const size_t copy_bytes =
        2 * RecordLayout(problem).sum_words / lane_groups * (tuning.gpu_shape ? sizeof(int32_t) : sizeof(int64_t));
    ARM_COMPUTE_ERROR_ON_MSG(copy_bytes + other_local_bytes > device.local_memory_size,
                             "these statistics need " + std::to_string(copy_bytes + other_local_bytes) +
                                 " bytes of local memory, but " + device.name + " has " +
                                 std::to_string(device.local_memory_size));
    const uint64_t budget = std::min<uint64_t>(tuning.local_bytes, device.local_memory_size - other_local_bytes);
    const size_t max_copies = problem.is_float() ? max_float_digit_copies : max_integer_digit_copies;
    // A Mali's local memory is main memory, which has no banks for copies to lie in.
    while (tuning.gpu_shape && !is_mali(device) && digit_copies < max_copies && 2 * digit_copies * copy_bytes <= budget)
    {
        digit_copies *= 2;
    }
}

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

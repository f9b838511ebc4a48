#include "src/core/CL/kernels/statistics/KernelShape.h"

#include "src/core/CL/cl_kernels/shared/statistics.h"
#include "src/core/statistics/RecordLayout.h"

#include <algorithm>
#include <numeric>
#include <string>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
// For bits_in_run() in cl_kernels/common/vector_fetch.h.
constexpr size_t max_short_block_bytes = 255;
// Floats may add to the digits at every pixel, and get a copy for each bank. Integers add once, at the end.
constexpr size_t max_float_digit_copies = 32;
constexpr size_t max_integer_digit_copies = 8;
constexpr size_t other_local_bytes = 512;

bool is_mali(const CLDeviceDescription &device)
{
    return device.device_class == CLDeviceClass::MobileGPU && device.target != GPUTarget::UNKNOWN;
}

FloatSums float_sums_for(const StatisticsProblem &problem, const CLDeviceDescription &device, bool gpu_shape)
{
    // The square of one F16 or F32 is exact in a double, or in two floats. That of an F64 is in two doubles.
    const RecordLayout layout(problem);
    if (!problem.is_float() || problem.has_second ||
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
    return gpu_shape && fuses && problem.data_type != DataType::F64 ? FloatSums::InFloats : FloatSums::InLimbs;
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
    const size_t for_loading =
        (problem.has_mask ? 6 : 0) + (problem.has_second ? 6 : 0) + (problem.has_tiles() ? 1 : 0);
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

/** Five of its groups fit the registers of an NVIDIA compute unit, where four of most others do. */
bool finds_only_f32_extrema(const StatisticsProblem &problem)
{
    const RecordLayout layout(problem);
    return problem.data_type == DataType::F32 && problem.channels == 1 && !problem.has_mask && !problem.has_second &&
           layout.extrema_words != 0 && layout.sum.words + layout.abs_sum.words + layout.squares.words == 0;
}

/** See StatisticsTuning::ManyRegisters. */
bool needs_many_registers(const StatisticsProblem &problem)
{
    const bool has_extrema = RecordLayout(problem).extrema_words != 0;
    return problem.data_type == DataType::F16
               ? problem.channels > 1 && !has_extrema
               : problem.data_type == DataType::F32 && problem.channels == 4 && has_extrema && !problem.has_mask;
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
    if (tuning.gpu_shape && device.inline_ptx && finds_only_f32_extrema(problem))
    {
        // Otherwise the last groups would leave the device half empty.
        groups_per_unit += groups_per_unit / 4;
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
} // namespace clstat_v1
} // namespace arm_compute

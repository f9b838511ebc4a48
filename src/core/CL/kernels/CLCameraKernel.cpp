#include "src/core/CL/kernels/CLCameraKernel.h"

#include "src/core/CL/kernels/KernelFilter.h"
#include "src/core/CL/kernels/KernelLayout.h"

#include <cmath>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr size_t gpu_group_size = 64;
constexpr size_t max_item_pixels = size_t{1} << 16U;

uint32_t narrow(size_t number)
{
    return static_cast<uint32_t>(number);
}

CLBuildOptions frame_options(const ITensorInfo &input, const CameraProblem &problem, const CLDeviceDescription &device)
{
    const bool is_cpu = device.device_class == CLDeviceClass::CPU;
    CLBuildOptions options;
    options.add_option(define("CHANNELS", problem.channels));
    options.add_option(define("SAMPLE_BYTES", data_size_from_type(input.data_type())));
    options.add_option(define("RUN", is_cpu ? 8 : 1));
    options.add_option_if(is_cpu, "-DALONE");
    options.add_option_if(device.int64_atomics, "-DINT64_ATOMICS");
    if (const auto &bayer = problem.info.bayer)
    {
        options.add_option("-DBAYER");
        options.add_option_if(bayer->packed, define("PACKED_BITS", bayer->bits));
    }
    return options;
}

void set_valid_range(device::CameraJob &job, const CameraProblem &problem)
{
    const ValueRange range =
        problem.info.valid_range.value_or(ValueRange{0, std::ldexp(1, static_cast<int>(problem.bits)) - 2});
    const double lowest = std::clamp(std::ceil(range.lower), 0.0, 65536.0);
    job.lowest = static_cast<uint32_t>(lowest);
    job.valid_count = static_cast<uint32_t>(std::clamp(std::floor(range.upper) + 1, lowest, 65536.0) - lowest);
}
} // namespace

CLCameraKernel::CLCameraKernel(const CLCompileContext &compile_context, const ICLTensor *input, const ICLTensor *luma,
                               const CameraProblem &problem)
    : _input(input), _luma(luma), _is_cpu(compile_context.description().device_class == CLDeviceClass::CPU),
      _compute_units(compile_context.description().compute_units)
{
    CLBuildOptions options = frame_options(*input->info(), problem, compile_context.description());
    if (problem.info.sharpness_channel)
    {
        CLBuildOptions sharpness = options;
        sharpness.add_option_if(input->info()->data_type() == DataType::U8 && problem.bits <= 8, "-DNARROW");
        _sharpness = SmallKernel(compile_context, kernels::camera_sharpness, gpu_group_size, sharpness);
    }
    options.add_option_if(problem.info.bins != 0, "-DHISTOGRAM");
    options.add_option_if(problem.info.with_row_sums, "-DROW_SUMS");
    if (luma != nullptr)
    {
        options.add_option(define("LUMA_BYTES", luma->info()->element_size()));
    }
    _zones = SmallKernel(compile_context, kernels::camera_zones, gpu_group_size, options);
}

size_t CLCameraKernel::share_out(device::CameraJob &job, const Tiles &tiles, size_t group_size) const
{
    const TileSize zone = tiles.largest();
    // A quarter of the group side by side reads whole cache lines, and wastes little of a narrow zone.
    job.lane_bits = 0;
    while (group_size % (size_t{2} << job.lane_bits) == 0 && (size_t{1} << job.lane_bits) < zone.width &&
           (job.lane_bits < 4 || (size_t{8} << job.lane_bits) < zone.width))
    {
        ++job.lane_bits;
    }
    job.zones_per_group = narrow(_is_cpu ? tiles.grid.columns : 1);
    const size_t across = tiles.grid.columns / job.zones_per_group;

    // Enough groups to fill the device, unless their rows would be so few that publishing outweighs them.
    const size_t wanted = divide_up(_compute_units * (_is_cpu ? 8 : 32), across * tiles.grid.rows);
    const size_t fewest_rows = divide_up(16 * group_size, zone.width);
    const size_t most_rows = std::min<size_t>(device::MAX_BAND_ROWS, max_item_pixels / zone.width);
    const size_t bands =
        divide_up(zone.height, std::min(std::max(divide_up(zone.height, wanted), fewest_rows), most_rows));
    job.bands = narrow(bands);
    job.band_rows = narrow(divide_up(zone.height, bands));
    return across * tiles.grid.rows * bands;
}

void CLCameraKernel::enqueue(cl::CommandQueue &queue, const CameraProblem &problem, const cl::Buffer &totals)
{
    const Tiles &tiles = problem.tiles;
    device::CameraJob job{};
    job.input = layout_of(_input);
    job.luma = layout_of(_luma);
    job.across = {narrow(tiles.region.x), narrow(tiles.region.width), narrow(tiles.covered.width),
                  narrow(tiles.grid.columns)};
    job.down = {narrow(tiles.region.y), narrow(tiles.region.height), narrow(tiles.covered.height),
                narrow(tiles.grid.rows)};
    job.width = narrow(problem.width);
    job.height = narrow(problem.height);
    std::copy(problem.weights.begin(), problem.weights.end(), std::begin(job.weights));
    set_valid_range(job, problem);
    job.bits = problem.bits;
    job.bins = narrow(problem.info.bins);
    job.histogram_at = narrow(problem.histogram_at);
    job.rows_at = narrow(problem.rows_at);

    size_t groups = share_out(job, tiles, _zones.group_size());
    _zones.enqueue_groups(queue, groups, job, _input->cl_buffer(), totals,
                          _luma != nullptr ? _luma->cl_buffer() : cl::Buffer());
    if (const auto &channel = problem.info.sharpness_channel)
    {
        job.sharp_channel = narrow(problem.stored_channel(*channel));
        groups = share_out(job, tiles, _sharpness.group_size());
        _sharpness.enqueue_groups(queue, groups, job, _input->cl_buffer(), totals);
    }
}
} // namespace clstat_v1
} // namespace arm_compute

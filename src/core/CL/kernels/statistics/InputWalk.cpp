#include "src/core/CL/kernels/statistics/InputWalk.h"

#include "arm_compute/core/Helpers.h"
#include "src/core/CheckedSize.h"
#include "src/core/CL/KernelLaunch.h"
#include "src/core/CL/kernels/KernelLayout.h"
#include "src/core/statistics/ElementOrder.h"

#include <climits>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
device::Layout layout_from(const ICLTensor &tensor, size_t x, size_t y)
{
    // Blocks and rows are judged by their true strides, however few they are.
    device::Layout layout = layout_of(&tensor);
    layout.stride_x = tensor.info()->strides_in_bytes().step(0);
    layout.stride_y = tensor.info()->strides_in_bytes().step(1);
    layout.offset += x * layout.stride_x + y * layout.stride_y;
    return layout;
}

device::ByteSteps steps_in(const device::Layout &layout, const device::Job &job, uint64_t block_pixels)
{
    const uint64_t block_stride = block_pixels * layout.stride_x;
    const uint64_t step = job.row_step * layout.stride_y + job.column_step * block_stride;
    return {step, step + layout.stride_y - job.blocks_per_row * block_stride};
}

void request_aligned_rows(const ICLTensor *tensor)
{
    ITensorInfo *info = tensor != nullptr ? tensor->info() : nullptr;
    // A row too long for a window is too long for its alignment to matter.
    if (info != nullptr && info->is_resizable() && info->dimension(0) < INT_MAX / 2)
    {
        const auto step = static_cast<int>(KernelShape::vector_pixels(info->element_size()));
        AccessWindowHorizontal(info, 0, step)
            .update_padding_if_needed(calculate_max_window(TensorShape(info->dimension(0)), Steps(step)));
    }
}
} // namespace

device::Filter filter_for(const StatisticsProblem &problem)
{
    return filter_of(problem.data_type, problem.has_second ? difference_type(problem.data_type) : problem.data_type,
                     problem.info.selection);
}

InputWalk::InputWalk(const std::string &function_name, const cl::Context &context, const StatisticsInputs &inputs,
                     const StatisticsProblem &problem)
    : _tensors{{{inputs.input, function_name + ": the input", context},
                {inputs.second, function_name + ": the second image", context},
                {inputs.mask, function_name + ": the mask", context}}},
      _filter(filter_for(problem)), _depth(problem.depth), _tiles(problem.tiles()), _tiling(problem.tiling()),
      _is_split(problem.has_tiles() || problem.grouping)
{
    for (const ConfiguredTensor &tensor : _tensors)
    {
        request_aligned_rows(tensor.get());
    }
}

void InputWalk::retarget(const StatisticsProblem &problem)
{
    _filter = filter_for(problem);
    _tiling = problem.tiling();
}

void InputWalk::check_ready() const
{
    for (const ConfiguredTensor &tensor : _tensors)
    {
        tensor.check_ready();
    }
}

device::Job InputWalk::start_job(cl::Kernel &kernel, size_t x, size_t y) const
{
    device::Job job{};
    const std::array layouts{&job.input, &job.second, &job.mask};
    for (cl_uint i = 0; i < _tensors.size(); ++i)
    {
        cl_mem buffer = nullptr;
        if (const ICLTensor *tensor = _tensors[i].get())
        {
            buffer = tensor->cl_buffer()();
            *layouts[i] = layout_from(*tensor, x, y);
        }
        check_cl(set_kernel_argument(kernel, i, sizeof(cl_mem), &buffer), "pass a tensor to a statistics kernel");
    }
    job.filter = _filter;
    job.depth = _depth;
    return job;
}

void InputWalk::pass_inputs(cl::Kernel &kernel, const ImageRegion &region, size_t groups) const
{
    device::Job job = start_job(kernel, region.x, region.y);
    job.groups_per_image = groups;
    check_cl(set_kernel_argument(kernel, 3, job), "pass a job to a statistics kernel");
}

void InputWalk::enqueue(cl::CommandQueue &queue, cl::Kernel &kernel, const ImageRegion &region, const LaunchPlan &plan,
                        size_t index) const
{
    const Launch launch = plan.launch(index);
    const ImageRegion &slice = launch.slice;

    device::Job job = start_job(kernel, region.x + slice.x, region.y + slice.y);
    // An absent input has no strides.
    bool rows_adjoin = !_is_split;
    for (const device::Layout *layout : {&job.input, &job.second, &job.mask})
    {
        rows_adjoin = rows_adjoin && layout->stride_y == slice.width * layout->stride_x;
    }

    // Rows with no gaps between them are one long row, with no partial blocks but the last.
    const uint64_t group_size = plan.group_size();
    job.first_pixel = uint64_t{slice.y} * region.width + slice.x;
    job.width = rows_adjoin ? slice.width * slice.height : slice.width;
    job.blocks_per_row = divide_up<uint64_t>(job.width, plan.block_pixels());
    job.blocks = job.blocks_per_row * (rows_adjoin ? 1 : slice.height);
    job.groups_per_image = plan.groups_per_image();
    job.blocks_per_group = divide_up<uint64_t>(job.blocks, job.groups_per_image * group_size) * group_size;
    job.column_step = group_size % job.blocks_per_row;
    job.row_step = group_size / job.blocks_per_row;
    job.input_steps = steps_in(job.input, job, plan.block_pixels());
    job.second_steps = steps_in(job.second, job, plan.block_pixels());
    job.mask_steps = steps_in(job.mask, job, plan.block_pixels());
    job.first_image = launch.first_image;
    // Tiles, labels and lists of places are refused where these would not fit.
    const auto narrow = [](uint64_t number)
    {
        return static_cast<uint32_t>(number);
    };
    job.tiling = {narrow(_tiles),
                  narrow(_tiling.grid.columns),
                  narrow(_tiling.covered.width),
                  narrow(_tiling.covered.height),
                  narrow(region.width),
                  narrow(region.height),
                  narrow(slice.x),
                  narrow(slice.y),
                  narrow(slice.height),
                  0};
    check_cl(set_kernel_argument(kernel, 3, job), "pass a job to a statistics kernel");

    launch_kernel(queue, kernel, launch.images * plan.groups_per_image() * plan.lane_groups() * plan.group_size(),
                  plan.group_size(), index == 0 ? Piece::First : Piece::Later);
}

Window window_of_launches(const LaunchPlan &plan)
{
    Window window;
    window.set(Window::DimX, Window::Dimension(0, checked_coordinate(plan.num_launches())));
    return window;
}
} // namespace clstat_v1
} // namespace arm_compute

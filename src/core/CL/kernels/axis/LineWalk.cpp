#include "src/core/CL/kernels/axis/LineWalk.h"
#include "src/core/Extent.h"

#include "arm_compute/core/Utils.h"
#include "src/core/CheckedSize.h"
#include "src/core/CL/KernelLaunch.h"
#include "src/core/CL/kernels/KernelFilter.h"

#include <algorithm>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr size_t max_rank = 4;

// The tensors, in the order of the kernels' arguments.
constexpr size_t input_view = 0;
constexpr size_t mask_view = 1;
constexpr size_t full_output_view = 2;
constexpr size_t num_full_views = 3;
constexpr size_t num_views = num_full_views + device::MAX_LINE_OUTPUTS;

constexpr uint64_t short_offset_limit = uint64_t{1} << 32;

// OpenCL promises this much for a kernel's arguments.
static_assert(sizeof(device::LineJob) + (num_views + 4) * sizeof(cl_ulong) <= 1024);

device::LineExtent extent_of(size_t size)
{
    cl_uint shift = 0;
    while (uint64_t{1} << shift < size)
    {
        ++shift;
    }
    const uint64_t magic = divide_up<uint64_t>(uint64_t{1} << (31 + shift), size);
    return {static_cast<cl_uint>(size), static_cast<cl_uint>(magic), shift};
}

/** One dimension of the lines or of the positions, with each tensor's stride along it. */
struct Dimension
{
    size_t size{1};
    std::array<uint64_t, num_views> strides{};
};

/** Dimensions that continue each other in every tensor count as one, which spares the kernel its divisions. */
class MergedDimensions
{
public:
    void append(const Dimension &next)
    {
        if (next.size <= 1)
        {
            return;
        }
        const auto continues = [&next](const Dimension &last)
        {
            return std::equal(last.strides.begin(), last.strides.end(), next.strides.begin(),
                              [&last](uint64_t stride, uint64_t following) { return stride * last.size == following; });
        };
        if (_rank != 0 && continues(_all[_rank - 1]))
        {
            _all[_rank - 1].size *= next.size;
        }
        else
        {
            _all.at(_rank++) = next;
        }
    }

    device::LineGrid grid() const
    {
        return {{extent_of(_all[0].size), extent_of(_all[1].size), extent_of(_all[2].size)}, _rank};
    }

    device::LineStrides strides_of(size_t view) const
    {
        return {_all[0].strides[view], _all[1].strides[view], _all[2].strides[view], _all[3].strides[view]};
    }

private:
    std::array<Dimension, max_rank> _all{};
    cl_uint _rank{0};
};

/** The stride of the next dimension of @p info, from @p dimension on, whose size is not 1. */
uint64_t take_stride(const ITensorInfo &info, size_t &dimension)
{
    while (dimension < info.num_dimensions() && info.dimension(dimension) == 1)
    {
        ++dimension;
    }
    return dimension < info.num_dimensions() ? info.strides_in_bytes().step(dimension++) : 0;
}

bool is_aligned(const ITensorInfo &info)
{
    size_t all = info.offset_first_element_in_bytes();
    for (size_t i = 0; i < info.num_dimensions(); ++i)
    {
        all |= info.strides_in_bytes()[i];
    }
    return all % data_size_from_type(info.data_type()) == 0;
}
} // namespace

LineWalk::LineWalk(const std::string &function_name, const CLCompileContext &compile_context,
                   const LineProblem &problem, const LineTensors &tensors, const LineVectors &vectors,
                   uint64_t launch_values)
    : _function_name(function_name), _problem(problem), _vectors(vectors),
      _is_aligned(is_aligned(*tensors.input->info())), _launch_values(launch_values)
{
    const auto add = [&](const LineTensors::Output &named, Use use = Use::Written)
    {
        _tensors.emplace_back(named.tensor, function_name + ": " + named.name, compile_context.context(), use);
    };
    add({"the input", tensors.input}, Use::Read);
    add({"the mask", tensors.mask}, Use::Read);
    add(tensors.full_output);
    for (size_t i = 0; i < tensors.outputs.size(); ++i)
    {
        add(tensors.outputs[i]);
        if (const ICLTensor *output = tensors.outputs[i].tensor)
        {
            _job.wanted |= 1U << i;
            _has_wide_results = _has_wide_results || problem.result_type({output->info()}) != problem.real_type();
        }
    }
    // The tensors may yet be padded.
    _has_short_offsets = compile_context.description().device_class == CLDeviceClass::MobileGPU &&
                         has_short_offsets(short_offset_limit / 2);
    _job.filter = filter_of(problem.data_type, problem.data_type, problem.selection);
    _job.length = static_cast<cl_uint>(problem.length);
    _job.channels = static_cast<cl_uint>(problem.channels);
}

bool LineWalk::has_short_offsets(uint64_t limit) const
{
    return std::all_of(_tensors.begin(), _tensors.end(),
                       [limit](const ConfiguredTensor &tensor)
                       {
                           const ITensorInfo *info = tensor.get() != nullptr ? tensor.get()->info() : nullptr;
                           // Kernels add short offsets to long addresses, where a negative one would not wrap.
                           return info == nullptr || (info->total_size() < limit && bytes_before_first(*info) == 0);
                       });
}

CLBuildOptions LineWalk::build_options() const
{
    CLBuildOptions options;
    add_element_options(options, _problem.data_type);
    add_filter_options(options, _problem.data_type, _problem.selection, _tensors[mask_view].get() != nullptr);
    options.add_option_if(_problem.num_axes > 1, "-DSEVERAL_AXES");
    options.add_option_if(_problem.segments.has_value(), "-DSEGMENTS");
    options.add_option_if(segment_buffers.kept() != nullptr, "-DHAVE_KEPT");
    options.add_option_if(!_is_aligned, "-DUNALIGNED");
    options.add_option_if(_has_short_offsets, "-DSHORT_OFFSETS");
    options.add_option_if(_vectors.elements > 1, define("VECTOR", _vectors.elements));
    options.add_option_if(_vectors.are_across_lines, "-DACROSS_LINES");
    return options;
}

device::LineReal LineWalk::real_of(double value) const
{
    return {bits_of_real(value, _problem.real_type())};
}

void LineWalk::set_scratch_layout(const device::LineScratch &layout, size_t list_slots)
{
    _job.scratch = layout;
    _job.list_slots = static_cast<cl_uint>(list_slots);
}

uint64_t LineWalk::stride_of_copies() const
{
    const ICLTensor *output = _tensors[num_full_views].get();
    const size_t rank = output != nullptr ? output->info()->num_dimensions() : 0;
    return rank != 0 ? output->info()->strides_in_bytes()[rank - 1] : 0;
}

void LineWalk::check_layouts() const
{
    const ITensorInfo &input = *_tensors[input_view].get()->info();
    ARM_COMPUTE_ERROR_ON_MSG(_is_aligned && !is_aligned(input),
                             _function_name +
                                 ": the input's elements are no longer aligned as at configure(); configure again");
    ARM_COMPUTE_ERROR_ON_MSG(_has_short_offsets && !has_short_offsets(short_offset_limit),
                             _function_name +
                                 ": a tensor has grown to 4 GiB, or been reversed, since configure(); configure again");
}

void LineWalk::prepare()
{
    for (const ConfiguredTensor &tensor : _tensors)
    {
        tensor.check_ready();
    }
    for (size_t output = full_output_view; output < num_views; ++output)
    {
        // Only normalising lets the input be its own output.
        const bool is_in_place = _tensors[output].get() == _tensors[input_view].get();
        for (size_t other = is_in_place ? 1 : 0; other < output; ++other)
        {
            _tensors[output].check_apart_from(_tensors[other].get(), _tensors[other].use());
        }
    }
    check_layouts();
    const auto keeps_vectors = [this](const ICLTensor *tensor)
    {
        return tensor == nullptr || has_aligned_rows(_problem, *tensor->info(), _vectors.elements);
    };
    _job.has_vectors = keeps_vectors(_tensors[input_view].get()) && keeps_vectors(_tensors[mask_view].get()) ? 1 : 0;

    Dimension channel{_problem.channels};
    std::array<Dimension, LineProblem::max_dimensions> dimensions;
    std::array<uint64_t, num_views> offsets{};
    std::array<uint64_t, num_views> region_strides{};
    for (size_t view = 0; view < num_views; ++view)
    {
        if (_tensors[view].get() == nullptr)
        {
            continue;
        }
        const ITensorInfo &info = *_tensors[view].get()->info();
        const Strides &strides = info.strides_in_bytes();
        const bool is_read = view < full_output_view;
        // A mask has one channel, and may have one image for all.
        channel.strides[view] = info.num_channels() > 1 ? data_size_from_type(info.data_type()) : 0;
        const size_t origin = _problem.region.x * strides[0] + _problem.region.y * strides[1];
        offsets[view] = info.offset_first_element_in_bytes() + (is_read ? origin : 0);
        size_t next = 0;
        if (view >= num_full_views && _problem.segments && _problem.segments->regions != 1)
        {
            region_strides[view] = take_stride(info, next);
        }
        for (size_t i = 0; i < dimensions.size(); ++i)
        {
            if (is_read)
            {
                dimensions[i].strides[view] = info.dimension(i) > 1 ? strides.step(i) : 0;
            }
            else if (_problem.sizes[i] != 1 && (view < num_full_views || !_problem.is_reduced[i]))
            {
                dimensions[i].strides[view] = take_stride(info, next);
            }
        }
    }

    MergedDimensions lines;
    MergedDimensions positions;
    lines.append(channel);
    for (size_t i = 0; i < dimensions.size(); ++i)
    {
        dimensions[i].size = _problem.sizes[i];
        (_problem.is_reduced[i] ? positions : lines).append(dimensions[i]);
    }
    _job.lines = lines.grid();
    _job.positions = positions.grid();
    bool are_adjacent = !_problem.segments;
    const std::array<device::FullView *, num_full_views> full_views{&_job.input, &_job.mask, &_job.full_output};
    for (size_t view = 0; view < num_views; ++view)
    {
        device::LineView start{offsets[view], lines.strides_of(view)};
        const ICLTensor *tensor = _tensors[view].get();
        are_adjacent &= tensor == nullptr || start.lines.first == data_size_from_type(tensor->info()->data_type());
        if (_problem.segments)
        {
            // Channels and images take at most three coordinates.
            start.lines.fourth = region_strides[view];
        }
        if (view < num_full_views)
        {
            *full_views[view] = {start, positions.strides_of(view)};
        }
        else
        {
            _job.outputs[view - num_full_views] = start;
        }
    }
    _job.has_adjacent_lines = are_adjacent ? 1 : 0;
}

void LineWalk::enqueue(cl::CommandQueue &queue, cl::Kernel &kernel, const LineTiling &tiling,
                       const LineWork &work) const
{
    cl_uint argument = 0;
    const auto pass = [&](cl_mem buffer)
    {
        check_cl(set_kernel_argument(kernel, argument++, sizeof(cl_mem), &buffer),
                 "pass a buffer to a per-line kernel");
    };
    for (size_t view = 0; view < num_views; ++view)
    {
        if (view == full_output_view)
        {
            pass(table());
            pass(scratch());
            pass(segment_buffers.segments());
            pass(segment_buffers.kept());
        }
        pass(_tensors[view].get() != nullptr ? _tensors[view].get()->cl_buffer()() : nullptr);
    }

    const auto narrow = [](size_t value)
    {
        return static_cast<cl_uint>(value);
    };
    device::LineJob job = _job;
    job.first_line = narrow(work.first_line);
    job.batch_lines = narrow(work.lines);
    job.group_lines = narrow(tiling.group_lines * tiling.vectors.item_lines());
    job.line_groups = narrow(divide_up(work.lines, size_t{job.group_lines}));
    job.adjacent = narrow(tiling.adjacent);
    job.lanes = narrow(tiling.lanes);
    job.parts = narrow(tiling.parts);
    job.part_length = narrow(tiling.part_length);
    job.step = work.step;
    job.step_argument = work.step_argument;

    const size_t group_size = tiling.group_lines * tiling.lanes;
    const size_t groups = job.line_groups * tiling.parts;
    const uint64_t group_loads =
        uint64_t{tiling.group_lines} * std::max(tiling.part_length / tiling.vectors.run(), tiling.lanes);
    const auto groups_per_launch =
        static_cast<size_t>(std::clamp<uint64_t>(_launch_values / group_loads, 1, INT32_MAX / group_size));
    for (size_t first = 0; first < groups; first += groups_per_launch)
    {
        job.first_group = narrow(first);
        check_cl(set_kernel_argument(kernel, argument, job), "pass a job to a per-line kernel");
        const cl::NDRange items(std::min(groups - first, groups_per_launch) * group_size);
        launch_kernel(queue, kernel, items, group_size, work.first_line + first == 0 ? Piece::First : Piece::Later);
    }
}
} // namespace clstat_v1
} // namespace arm_compute

#include "src/core/CL/kernels/axis/LineWalk.h"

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
// The structures are those of cl_kernels/axis/job.h.

constexpr size_t max_rank = 4;
constexpr size_t num_full_views = 3;
constexpr size_t num_views = num_full_views + LineTensors::max_outputs;

struct Extent
{
    Extent() = default;
    explicit Extent(size_t divisor) : size(static_cast<cl_uint>(divisor))
    {
        while (uint64_t{1} << shift < size)
        {
            ++shift;
        }
        magic = static_cast<cl_uint>(divide_up<uint64_t>(uint64_t{1} << (31 + shift), size));
    }

    cl_uint size{1};
    cl_uint magic{1U << 31};
    cl_uint shift{0};
};

struct Grid
{
    std::array<Extent, max_rank - 1> extents;
    cl_uint rank{0};
};

using KernelStrides = std::array<cl_ulong, max_rank>;

struct LineView
{
    cl_ulong offset{0};
    KernelStrides lines{};
};

struct FullView
{
    LineView start;
    KernelStrides positions{};
};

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

    Grid grid() const
    {
        return {{Extent(_all[0].size), Extent(_all[1].size), Extent(_all[2].size)}, _rank};
    }

    KernelStrides strides_of(size_t view) const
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
    return dimension < info.num_dimensions() ? info.strides_in_bytes()[dimension++] : 0;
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

struct LineWalk::KernelJob
{
    std::array<FullView, num_full_views> full_views;
    std::array<LineView, LineTensors::max_outputs> outputs;
    device::Filter filter;
    std::array<cl_ulong, 8> parameters{};
    Grid lines;
    Grid positions;
    cl_uint length{0};
    cl_uint channels{0};
    cl_uint wanted{0};
    cl_uint first_line{0};
    cl_uint wave_lines{0};
    cl_uint first_group{0};
    cl_uint line_groups{0};
    cl_uint adjacent{0};
    cl_uint team{0};
    cl_uint group_lines{0};
    cl_uint parts{0};
    cl_uint part_length{0};
    cl_uint step{0};
    cl_uint step_argument{0};
};

LineWalk::LineWalk(const std::string &function_name, const cl::Context &context, const LineProblem &problem,
                   const LineTensors &tensors, uint64_t launch_values)
    : _function_name(function_name), _problem(problem), _is_aligned(is_aligned(*tensors.input->info())),
      _launch_values(launch_values), _job(std::make_unique<KernelJob>())
{
    const auto add = [&](const LineTensors::Output &named, Use use = Use::Written)
    {
        _tensors.emplace_back(named.tensor, function_name + ": " + named.name, context, use);
    };
    add({"the input", tensors.input}, Use::Read);
    add({"the mask", tensors.mask}, Use::Read);
    add(tensors.full_output);
    for (size_t i = 0; i < tensors.outputs.size(); ++i)
    {
        add(tensors.outputs[i]);
        _job->wanted |= tensors.outputs[i].tensor != nullptr ? 1U << i : 0;
    }
    _job->filter = filter_of(problem.data_type, problem.data_type, problem.selection);
    _job->length = static_cast<cl_uint>(problem.length);
    _job->channels = static_cast<cl_uint>(problem.channels);
}

LineWalk::~LineWalk() = default;

CLBuildOptions LineWalk::build_options() const
{
    CLBuildOptions options;
    add_element_options(options, _problem.data_type);
    add_filter_options(options, _problem.data_type, _problem.selection, _tensors[1].get() != nullptr);
    options.add_option_if(_problem.num_axes > 1, "-DSEVERAL_AXES");
    options.add_option_if(_problem.segments.has_value(), "-DSEGMENTS");
    options.add_option_if(segment_buffers.kept() != nullptr, "-DHAVE_KEPT");
    options.add_option_if(!_is_aligned, "-DUNALIGNED");
    return options;
}

void LineWalk::set_parameter(size_t index, uint64_t value)
{
    _job->parameters.at(index) = value;
}

void LineWalk::set_real_parameter(size_t index, double value)
{
    set_parameter(index, bits_of_real(value, _problem.real_type()));
}

uint64_t LineWalk::stride_of_copies() const
{
    const ICLTensor *output = _tensors[num_full_views].get();
    const size_t rank = output != nullptr ? output->info()->num_dimensions() : 0;
    return rank != 0 ? output->info()->strides_in_bytes()[rank - 1] : 0;
}

void LineWalk::prepare()
{
    for (const ConfiguredTensor &tensor : _tensors)
    {
        tensor.check_ready();
    }
    for (size_t output = 2; output < num_views; ++output)
    {
        // Only normalising lets the input be its own output.
        const bool is_in_place = _tensors[output].get() == _tensors[0].get();
        for (size_t other = is_in_place ? 1 : 0; other < output; ++other)
        {
            _tensors[output].check_apart_from(_tensors[other].get(), _tensors[other].use());
        }
    }
    ARM_COMPUTE_ERROR_ON_MSG(_is_aligned && !is_aligned(*_tensors[0].get()->info()),
                             _function_name +
                                 ": the input's elements are no longer aligned as at configure(); configure again");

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
        const bool is_read = view < 2;
        // A mask has one channel, and may have one image for all.
        channel.strides[view] = info.num_channels() > 1 ? data_size_from_type(info.data_type()) : 0;
        offsets[view] = info.offset_first_element_in_bytes() +
                        (is_read ? _problem.region.x * strides[0] + _problem.region.y * strides[1] : 0);
        size_t next = 0;
        if (view >= num_full_views && _problem.segments && _problem.segments->regions != 1)
        {
            region_strides[view] = take_stride(info, next);
        }
        for (size_t i = 0; i < dimensions.size(); ++i)
        {
            if (is_read)
            {
                dimensions[i].strides[view] = info.dimension(i) > 1 ? strides[i] : 0;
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
    _job->lines = lines.grid();
    _job->positions = positions.grid();
    for (size_t view = 0; view < num_views; ++view)
    {
        LineView start{offsets[view], lines.strides_of(view)};
        if (_problem.segments)
        {
            // Channels and images take at most three coordinates.
            start.lines.back() = region_strides[view];
        }
        if (view < num_full_views)
        {
            _job->full_views[view] = {start, positions.strides_of(view)};
        }
        else
        {
            _job->outputs[view - num_full_views] = start;
        }
    }
}

void LineWalk::enqueue(cl::CommandQueue &queue, cl::Kernel &kernel, const Seating &seating, const LineWork &work) const
{
    cl_uint argument = 0;
    const auto pass = [&](cl_mem buffer)
    {
        check_cl(kernel.setArg(argument++, sizeof(cl_mem), &buffer), "pass a buffer to a per-line kernel");
    };
    for (size_t view = 0; view < num_views; ++view)
    {
        if (view == 2)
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
    KernelJob job = *_job;
    job.first_line = narrow(work.first_line);
    job.wave_lines = narrow(work.lines);
    job.line_groups = narrow(divide_up(work.lines, seating.group_lines));
    job.adjacent = narrow(seating.adjacent);
    job.team = narrow(seating.team);
    job.group_lines = narrow(seating.group_lines);
    job.parts = narrow(seating.parts);
    job.part_length = narrow(seating.part_length);
    job.step = work.step;
    job.step_argument = work.step_argument;

    const size_t group_size = seating.group_lines * seating.team;
    const size_t groups = job.line_groups * seating.parts;
    const uint64_t group_values = uint64_t{seating.group_lines} * std::max(seating.part_length, seating.team);
    const auto groups_per_launch =
        static_cast<size_t>(std::clamp<uint64_t>(_launch_values / group_values, 1, INT32_MAX / group_size));
    for (size_t first = 0; first < groups; first += groups_per_launch)
    {
        job.first_group = narrow(first);
        check_cl(kernel.setArg(argument, job), "pass a job to a per-line kernel");
        const cl::NDRange items(std::min(groups - first, groups_per_launch) * group_size);
        launch_kernel(queue, kernel, items, group_size, work.first_line + first == 0 ? Piece::First : Piece::Later);
    }
}
} // namespace clstat_v1
} // namespace arm_compute

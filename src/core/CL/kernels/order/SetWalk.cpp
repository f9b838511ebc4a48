#include "src/core/CL/kernels/order/SetWalk.h"

#include "src/core/CheckedSize.h"
#include "src/core/CL/KernelLaunch.h"

#include <algorithm>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr size_t chunk_scratch_bytes = size_t{8} << 20U;

size_t sets_per_chunk(const SetProblem &problem, size_t set_scratch_bytes)
{
    const size_t fitting = set_scratch_bytes != 0 ? chunk_scratch_bytes / set_scratch_bytes : SIZE_MAX;
    return std::max<size_t>(std::min(problem.sets(), fitting), 1);
}

StatisticsProblem part_of(const SetProblem &problem, size_t sets)
{
    StatisticsProblem part = problem;
    part.images = problem.per_image ? sets : problem.images;
    return part;
}
} // namespace

SetWalk::SetWalk(const std::string &function_name, const CLCompileContext &compile_context, const cl::Kernel &kernel,
                 const StatisticsInputs &inputs, const SetProblem &problem, const StatisticsTuning &tuning,
                 ItemLimits limits, size_t set_scratch_bytes)
    : _walk(function_name, compile_context.context(), inputs, problem), _problem(problem),
      _sets_per_chunk(sets_per_chunk(problem, set_scratch_bytes)),
      _plan_for([device = compile_context.description(), tuning,
                 most = compile_context.max_local_workgroup_size(kernel), limits](const StatisticsProblem &part)
                { return LaunchPlan(part, device, tuning, most, limits); }),
      _plan(_plan_for(part_of(problem, _sets_per_chunk))),
      _last_plan(_plan_for(part_of(problem, problem.sets() % _sets_per_chunk)))
{
}

void SetWalk::retarget(const SetProblem &problem)
{
    _plan = _plan_for(part_of(problem, _sets_per_chunk));
    _last_plan = _plan_for(part_of(problem, problem.sets() % _sets_per_chunk));
    _walk.retarget(problem);
    _problem = problem;
}

void SetWalk::check_ready() const
{
    _walk.check_ready();
}

Window SetWalk::window() const
{
    Window window;
    window.set(Window::DimX, Window::Dimension(0, checked_coordinate(divide_up(_problem.sets(), _sets_per_chunk))));
    return window;
}

size_t SetWalk::first_set(size_t chunk) const
{
    return chunk * _sets_per_chunk;
}

size_t SetWalk::sets_in(size_t chunk) const
{
    return std::min(_sets_per_chunk, _problem.sets() - first_set(chunk));
}

device::SetChunk SetWalk::argument_for(size_t chunk) const
{
    return {static_cast<uint32_t>(first_set(chunk)), _problem.per_image ? 1U : 0U};
}

std::optional<size_t> SetWalk::groups_of_only_launch() const
{
    if (_sets_per_chunk < _problem.sets() || _plan.num_launches() != 1)
    {
        return std::nullopt;
    }
    return _plan.launch(0).images * _plan.groups_per_image();
}

uint64_t SetWalk::values_per_group() const
{
    return _problem.image_pixels() * _problem.channels / _problem.tiles() / _plan.groups_per_image();
}

void SetWalk::pass_inputs(cl::Kernel &kernel, size_t groups) const
{
    _walk.pass_inputs(kernel, _problem.region, groups);
}

void SetWalk::enqueue(cl::CommandQueue &queue, cl::Kernel &kernel, size_t chunk) const
{
    check_cl(set_kernel_argument(kernel, InputWalk::first_free_argument, argument_for(chunk)),
             "pass a chunk of sets to a kernel");
    const LaunchPlan &plan = sets_in(chunk) == _sets_per_chunk ? _plan : _last_plan;
    for (size_t launch = 0; launch < plan.num_launches(); ++launch)
    {
        _walk.enqueue(queue, kernel, _problem.region, plan, launch);
    }
}
} // namespace clstat_v1
} // namespace arm_compute

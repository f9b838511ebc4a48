#include "src/core/CL/kernels/CLShortlistKernel.h"

#include "src/core/CL/CreateKernel.h"
#include "src/core/CL/kernels/KernelFilter.h"
#include "src/core/CL/kernels/statistics/StatisticsBuildOptions.h"

#include <algorithm>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr size_t small_group_size = 256;
// Each group of a sample sorts the splitters.
constexpr size_t samples_per_group = 1024;
// What a stage holds beyond one block, and so the least that is moved to the list at once.
constexpr size_t spare_stage_bytes_on_gpu = 64;
constexpr size_t spare_stage_bytes_on_cpu = 4096;
constexpr size_t other_local_bytes = 1024;
// With fewer, one group whose pixels all lie in a bracket could fill a sublist.
constexpr size_t groups_per_sublist = 32;
} // namespace

void CLShortlistKernel::configure(const char *function_name, const CLCompileContext &compile_context,
                                  const StatisticsInputs &inputs, const SetProblem &problem,
                                  const device::ShortlistPlan &plan, const CountingTuning &tuning,
                                  size_t reading_groups, const Buffers *buffers)
{
    const CLDeviceDescription &device = compile_context.description();
    const bool clips = plan.clip_rounds != 0;
    const ItemLimits limits = clips ? ItemLimits::Sums : ItemLimits::None;
    StatisticsTuning walk = clips ? default_statistics_tuning(device) : tuning.walk;
    CLBuildOptions options = statistics_build_options(problem, device, walk, limits);
    _sample = SmallKernel(compile_context, kernels::shortlist_sample, small_group_size, options);
    _guess = SmallKernel(compile_context, kernels::shortlist_guess, small_group_size, options);
    _sampling_groups = std::clamp<size_t>(plan.samples / samples_per_group, 1, std::max(device.compute_units, 1U));

    const KernelShape shape(problem, device, walk, limits);
    const RecordLayout record(problem);
    const size_t spare_bytes = walk.gpu_shape ? spare_stage_bytes_on_gpu : spare_stage_bytes_on_cpu;
    const size_t stage_pixels = shape.block_pixels + spare_bytes / problem.element_bytes();
    options.add_option(define("BRACKETS", plan.quantile_count + 2 * plan.with_mad));
    options.add_option(define("STAGE_PIXELS", stage_pixels));
    _kernel = create_kernel(compile_context, kernels::shortlist_collect, options.options());

    const size_t item_bytes = stage_pixels * problem.element_bytes();
    const size_t digit_bytes = 2 * record.sum_words * shape.digit_copies * sizeof(int32_t);
    while (walk.group_size > 1 &&
           walk.group_size * item_bytes + digit_bytes + other_local_bytes > device.local_memory_size)
    {
        walk.group_size /= 2;
        walk.groups_per_unit *= 2;
    }
    _stage_bytes = walk.group_size * item_bytes;
    _walk.emplace(function_name, compile_context, _kernel, inputs, problem, walk, limits);

    // Each sublist needs a group to fill it, and one to read it.
    const size_t groups = std::min(reading_groups, _walk->groups_of_only_launch().value_or(0));
    _plan = plan;
    _plan.sublists = static_cast<uint32_t>(std::min<size_t>({plan.sublists, divide_up(groups, groups_per_sublist)}));
    _plan.tail_capacity /= std::max(_plan.sublists, 1U);
    _plan.inside_capacity /= std::max(_plan.sublists, 1U);
    _state_words = device::SHORTLIST_WORDS + record.record_words();
    _buffers = buffers;
    configure_internal(_walk->window());
}

size_t CLShortlistKernel::state_words() const
{
    return _state_words;
}

size_t CLShortlistKernel::capacity() const
{
    return std::max<size_t>(size_t{_plan.sublists} * (_plan.tail_capacity + _plan.inside_capacity), 1);
}

void CLShortlistKernel::run(const Window & /*window*/, cl::CommandQueue &queue)
{
    if (_plan.sublists != 0)
    {
        _walk->pass_inputs(_sample.kernel(), _sampling_groups);
        _sample.enqueue_from(InputWalk::first_free_argument, queue, _sampling_groups, _plan, _buffers->state);
        _guess.enqueue_groups(queue, 1, _plan, _buffers->state);
        set_arguments(_kernel, SetWalk::first_free_argument, _buffers->state, _buffers->values,
                      cl::Local(_stage_bytes));
        _walk->enqueue(queue, _kernel, 0);
    }
}
} // namespace clstat_v1
} // namespace arm_compute

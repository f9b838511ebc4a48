#include "src/runtime/CL/axis/LineEngine.h"

#include "arm_compute/core/Helpers.h"
#include "arm_compute/core/Utils.h"
#include "arm_compute/runtime/CL/CLMemory.h"
#include "src/core/CheckedSize.h"
#include "src/runtime/CL/SameContext.h"

#include <algorithm>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
// What a work-item may need of local memory beside a Summary and counters: its share of counts and sums.
constexpr size_t other_local_bytes_per_item = 32;
constexpr size_t spare_local_bytes = 256;

/** GROUP_COUNTERS of cl_kernels/axis/radix.h. */
size_t counter_bytes(size_t items, bool gpu_shape)
{
    const size_t lines = std::min(items, LinePlanner::max_counting_lines);
    return sizeof(cl_uint) * (gpu_shape ? device::COUNTER_WORDS_PER_LANE * std::max(items, 2 * lines)
                                        : (size_t{device::CPU_LINE_COUNTERS} + device::COUNTER_WORDS_PER_LANE) * lines);
}

size_t max_group_for(size_t wished, const CLDeviceDescription &device, const LineProblem &problem,
                     const LineTuning &tuning, const LineVectors &vectors, const LineOperation &operation)
{
    // For the values, and as much again to rank them.
    const size_t held_bytes =
        holds_in_local_memory(device, problem, operation, tuning.gpu_shape)
            ? 2 * sizeof(cl_uint) * std::max({tuning.one_lane_values, tuning.lane_values, tuning.long_values})
            : 0;
    const auto local_bytes = [&](size_t items)
    {
        if (vectors.are_across_lines)
        {
            return items * device::TALLY_BYTES_PER_ITEM + spare_local_bytes;
        }
        const size_t summaries = items * summary_bytes(problem);
        const size_t counters = needs_ranks(operation) ? counter_bytes(items, tuning.gpu_shape) : 0;
        // Only clipping has both in one kernel.
        const size_t both =
            std::holds_alternative<LineClip>(operation) ? summaries + counters : std::max(summaries, counters);
        return both + items * (other_local_bytes_per_item + held_bytes) + spare_local_bytes;
    };
    size_t group = std::min<size_t>(wished, device.max_work_group_size);
    while (group > 1 && local_bytes(group) > device.local_memory_size)
    {
        group /= 2;
    }
    return group;
}
} // namespace

LineEngine::LineEngine(const LineSetting &setting, const LineProblem &problem, const LineTensors &tensors,
                       const LineOperation &operation)
    : _problem(problem), _tuning(setting.tuning),
      _vectors(choose_vectors(problem, *tensors.input->info(), info_of(tensors.mask), operation, _tuning)),
      _planner(problem, *tensors.input->info(), setting.compile_context.description(), _tuning, _vectors),
      _walk(setting.function_name, setting.compile_context, problem, tensors, _vectors, _tuning.launch_values),
      _program{&_walk, operation, _tuning.gpu_shape,
               max_group_for(_tuning.group_size, setting.compile_context.description(), problem, _tuning, _vectors,
                             operation)},
      _batch_lines(problem.lines)
{
    _walk.segment_buffers = setting.segment_buffers;
    const CLDeviceDescription &device = setting.compile_context.description();
    ARM_COMPUTE_ERROR_ON_MSG(problem.data_type == DataType::F64 && !device.fp64,
                             std::string(setting.function_name) + ": lines of F64 need fp64, which " + device.name +
                                 " lacks; convert the input to F32");
}

const LineTiling &LineEngine::configure_pass(const CLCompileContext &compile_context, const LibraryKernel &pass,
                                             const LibraryKernel &fold, const ItemShape &shape, size_t items)
{
    const size_t pass_group = _pass.configure(compile_context, pass, _program, shape);
    _pass.set_tiling(_planner.streaming(pass_group, pass_group, items));
    configure_fold(compile_context, fold, shape);
    return _pass.tiling();
}

void LineEngine::configure_pass(const CLCompileContext &compile_context, const LibraryKernel &pass,
                                const LibraryKernel &fold, const ItemShape &shape, const LineTiling &tiling)
{
    _pass.configure(compile_context, pass, _program, shape);
    _pass.set_tiling(tiling);
    configure_fold(compile_context, fold, shape);
}

void LineEngine::configure_fold(const CLCompileContext &compile_context, const LibraryKernel &code,
                                const ItemShape &shape)
{
    const size_t group = _fold.configure(compile_context, code, _program, shape);
    _fold.set_tiling(_planner.folding(_pass.tiling().parts, group));
    _fold.set_argument(_pass.tiling().parts);
}

void LineEngine::enqueue_pass(const Window &lines, cl::CommandQueue &queue)
{
    _pass.run(lines, queue);
    if (_pass.tiling().parts > 1)
    {
        _fold.run(lines, queue);
    }
}

void LineEngine::allocate_scratch(CLRuntimeContext *context, size_t header_bytes, size_t state_bytes,
                                  const std::optional<TailPlanner::Lists> &lists, size_t counters)
{
    const size_t line_bytes = state_bytes + counters * sizeof(cl_uint);
    const size_t parts = _pass.tiling().parts;
    const size_t all_line_bytes = line_bytes + (parts > 1 ? checked_product(parts, summary_bytes(_problem)) : 0);
    if ((all_line_bytes == 0 && !lists) || _problem.lines == 0)
    {
        return;
    }
    const uint64_t fitting = lists ? lists->batch_lines : _tuning.scratch_bytes / all_line_bytes;
    const size_t item_lines = _vectors.item_lines();
    _batch_lines =
        static_cast<size_t>(std::clamp<uint64_t>(fitting - fitting % item_lines, item_lines, _problem.lines));
    _scratch_bytes = header_bytes + _batch_lines * all_line_bytes;
    device::LineScratch layout{header_bytes + _batch_lines * state_bytes, header_bytes + _batch_lines * line_bytes, 0};
    if (lists)
    {
        _scratch_bytes += lists->bytes;
        layout.lists = _scratch_bytes - lists->items * lists->slots * data_size_from_type(_problem.data_type);
    }
    _walk.set_scratch_layout(layout, lists ? lists->slots : 0);
    _walk.scratch = CLMemory(context, _scratch_bytes, 1).cl_buffer();
}

size_t LineEngine::allowed_group(const CLDeviceDescription &device, size_t wished) const
{
    return max_group_for(wished, device, _problem, _tuning, _vectors, _program.operation);
}

void LineEngine::run(cl::CommandQueue &queue)
{
    _walk.prepare();
    start_run(queue);
    for (size_t first = 0; first < _problem.lines; first += _batch_lines)
    {
        enqueue_batch(CLLineKernel::window_of_lines(first, std::min(first + _batch_lines, _problem.lines)), queue);
    }
    check_cl(queue.flush(), "submit a run");
    end_run();
}

LineSetting line_setting(const char *function_name, CLRuntimeContext *context, const CLCompileContext &compile_context)
{
    check_same_context(function_name, compile_context, context);
    return {function_name, context, compile_context, default_line_tuning(compile_context.description())};
}

void LineFunction::configure(const CLCompileContext &compile_context,
                             std::function<std::unique_ptr<LineEngine>(const LineSetting &, HeldFrames &)> make,
                             const MaybeInPlace &tensors)
{
    _engine.configure(
        compile_context,
        [name = _name, context = _context, make_engine = std::move(make)](const CLCompileContext &target,
                                                                          HeldFrames &frames)
        { return make_engine(line_setting(name, context, target), frames); },
        tensors);
}

void LineFunction::run()
{
    ARM_COMPUTE_ERROR_ON_MSG(!is_configured(), std::string(_name) + ": not configured; call configure() before run()");
    _engine.run([this](LineEngine &engine) { engine.run(scheduler_of(_context).queue()); });
}

LineTensors adopt_outputs(const ICLTensor *input, const ICLTensor *mask, const std::vector<NumberedOutput> &outputs,
                          const std::vector<OutputDemand> &demands)
{
    LineTensors all{input, mask};
    for (size_t i = 0; i < outputs.size(); ++i)
    {
        if (const auto [number, tensor] = outputs[i]; tensor != nullptr)
        {
            const ITensorInfo &source = *input->info();
            const bool keeps_type = demands[i].type == source.data_type();
            auto_init_if_empty(*tensor->info(), demands[i].shape, source.num_channels(), demands[i].type,
                               keeps_type ? source.quantization_info() : QuantizationInfo());
            (number == NumberedOutput::full ? all.full_output : all.outputs.at(number)) = {demands[i].name, tensor};
        }
    }
    return all;
}
} // namespace clstat_v1
} // namespace arm_compute

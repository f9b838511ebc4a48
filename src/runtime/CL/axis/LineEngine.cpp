#include "src/runtime/CL/axis/LineEngine.h"

#include "arm_compute/core/Helpers.h"
#include "arm_compute/core/Utils.h"
#include "arm_compute/runtime/CL/CLMemory.h"
#include "src/core/CheckedSize.h"
#include "src/core/CL/kernels/KernelFilter.h"
#include "src/runtime/CL/SameContext.h"

#include <algorithm>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
// What a work-item may need of local memory beside a Summary: its share of counts and sums, and of a team's counters.
constexpr size_t other_local_bytes_per_item = 32;
constexpr size_t counter_bytes_per_team = 128;
constexpr size_t spare_local_bytes = 256;

// The kernels' parameter that says where the parts' summaries start.
constexpr size_t parts_parameter = 5;
// Those of cl_kernels/axis/sieve.h.
constexpr size_t lists_parameter = 6;
constexpr size_t slots_parameter = 7;

bool has_wide_results(const LineProblem &problem, const LineTensors &tensors)
{
    return std::any_of(tensors.outputs.begin(), tensors.outputs.end(),
                       [&problem](const LineTensors::Output &output)
                       { return problem.result_type({info_of(output.tensor)}) != problem.real_type(); });
}
} // namespace

bool has_native_binary64(const CLDeviceDescription &device, DataType type)
{
    return device.fp64 && (device.fast_fp64 || type == DataType::F64);
}

LineEngine::LineEngine(const LineSetting &setting, const LineProblem &problem, const LineTensors &tensors)
    : _problem(problem), _tuning(setting.tuning),
      _planner(problem, *tensors.input->info(), setting.compile_context.description(), setting.tuning),
      _walk(setting.function_name, setting.compile_context.context(), problem, tensors, setting.tuning.launch_values),
      _has_wide_results(has_wide_results(problem, tensors)),
      _native_binary64(has_native_binary64(setting.compile_context.description(), problem.data_type)),
      _inline_ptx(setting.compile_context.description().inline_ptx), _wave_lines(problem.lines)
{
    _walk.segment_buffers = setting.segment_buffers;
    const CLDeviceDescription &device = setting.compile_context.description();
    ARM_COMPUTE_ERROR_ON_MSG(problem.data_type == DataType::F64 && !device.fp64,
                             std::string(setting.function_name) + ": lines of F64 need fp64, which " + device.name +
                                 " lacks; convert the input to F32");

    const auto local_bytes = [this](size_t items)
    {
        return items * (summary_bytes() + other_local_bytes_per_item) +
               std::min(items, LinePlanner::max_counting_teams) * counter_bytes_per_team + spare_local_bytes;
    };
    _max_group = std::min<size_t>(_tuning.group_size, device.max_work_group_size);
    while (_max_group > 1 && local_bytes(_max_group) > device.local_memory_size)
    {
        _max_group /= 2;
    }
}

size_t LineEngine::summary_bytes() const
{
    return _problem.data_type == DataType::F64 ? 104 : 64;
}

CLBuildOptions LineEngine::common_options(size_t chunk, bool solo) const
{
    CLBuildOptions options = _walk.build_options();
    options.add_option(define("CHUNK", chunk));
    options.add_option(define("MAX_GROUP", _max_group));
    options.add_option(define("MAX_TEAMS", std::min(_max_group, LinePlanner::max_counting_teams)));
    options.add_option(define("SUMMARY_BYTES", summary_bytes()));
    options.add_option_if(solo, "-DSOLO");
    options.add_option_if(_tuning.gpu_shape, "-DGPU_SHAPE");
    options.add_option_if(_inline_ptx, "-DINLINE_PTX");
    options.add_option_if(_problem.is_float() && !_holds_binary64, "-DREAL_VALUES");
    options.add_option_if(_holds_binary64, "-DBINARY64_VALUES");
    options.add_option_if(_has_wide_results, "-DWIDE_RESULTS");
    const bool uses_binary64 = _holds_binary64 || _has_wide_results || _problem.data_type == DataType::F64;
    options.add_option_if(uses_binary64 && _native_binary64, "-DNATIVE_BINARY64");
    return options;
}

const Seating &LineEngine::configure_pass(const CLCompileContext &compile_context, const char *pass_name,
                                          const char *fold_name, const CLBuildOptions &options, size_t items)
{
    const size_t pass_group =
        std::min(_max_group, _pass.configure(compile_context, pass_name, options, &_walk, _problem.lines));
    const size_t fold_group =
        std::min(_max_group, _fold.configure(compile_context, fold_name, options, &_walk, _problem.lines));
    _pass.set_seating(_planner.streaming(pass_group, pass_group, items));
    _fold.set_seating(_planner.folding(_pass.seating().parts, fold_group));
    _fold.set_step(0, _pass.seating().parts);
    return _pass.seating();
}

void LineEngine::enqueue_pass(const Window &lines, cl::CommandQueue &queue)
{
    _pass.run(lines, queue);
    if (_pass.seating().parts > 1)
    {
        _fold.run(lines, queue);
    }
}

void LineEngine::allocate_scratch(CLRuntimeContext *context, size_t header_bytes, size_t line_bytes,
                                  const std::optional<SievePlanner::Lists> &lists)
{
    const size_t parts = _pass.seating().parts;
    const size_t all_line_bytes = line_bytes + (parts > 1 ? checked_product(parts, summary_bytes()) : 0);
    if ((all_line_bytes == 0 && !lists) || _problem.lines == 0)
    {
        return;
    }
    const uint64_t fitting = lists ? lists->wave_lines : _tuning.scratch_bytes / all_line_bytes;
    _wave_lines = static_cast<size_t>(std::clamp<uint64_t>(fitting, 1, _problem.lines));
    _scratch_bytes = header_bytes + _wave_lines * all_line_bytes;
    _walk.set_parameter(parts_parameter, header_bytes + _wave_lines * line_bytes);
    if (lists)
    {
        _scratch_bytes += lists->bytes;
        const size_t list_bytes = lists->items * lists->slots * data_size_from_type(_problem.data_type);
        _walk.set_parameter(lists_parameter, _scratch_bytes - list_bytes);
        _walk.set_parameter(slots_parameter, lists->slots);
    }
    _walk.scratch = CLMemory(context, _scratch_bytes, 1).cl_buffer();
}

void LineEngine::run(cl::CommandQueue &queue)
{
    _walk.prepare();
    start_run(queue);
    for (size_t first = 0; first < _problem.lines; first += _wave_lines)
    {
        enqueue_wave(CLLineKernel::window_of_lines(first, std::min(first + _wave_lines, _problem.lines)), queue);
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

LineTensors adopt_outputs(const ICLTensor *input, const ICLTensor *mask, const std::vector<ICLTensor *> &tensors,
                          const std::vector<OutputDemand> &demands)
{
    LineTensors all{input, mask};
    for (size_t i = 0; i < tensors.size(); ++i)
    {
        if (tensors[i] != nullptr)
        {
            const ITensorInfo &source = *input->info();
            const bool keeps_type = demands[i].type == source.data_type();
            auto_init_if_empty(*tensors[i]->info(), demands[i].shape, source.num_channels(), demands[i].type,
                               keeps_type ? source.quantization_info() : QuantizationInfo());
            all.outputs.at(i) = {demands[i].name, tensors[i]};
        }
    }
    return all;
}
} // namespace clstat_v1
} // namespace arm_compute

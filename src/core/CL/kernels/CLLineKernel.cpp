#include "src/core/CL/kernels/CLLineKernel.h"

#include "arm_compute/core/Utils.h"
#include "src/core/CL/CreateKernel.h"
#include "src/core/CL/Extensions.h"
#include "src/core/CL/kernels/KernelFilter.h"

#include <algorithm>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
void add_operation_options(CLBuildOptions &options, const LineSummary &summary, const LineProblem & /*problem*/)
{
    options.add_option_if(summary.output == LineSummary::Output::Reduction, "-DREDUCTION");
    options.add_option_if(summary.output == LineSummary::Output::Normalised, "-DNORMALISING");
    options.add_option_if(summary.squares, "-DSQUARES");
    options.add_option_if(summary.is_norm, "-DNORM");
    options.add_option_if(summary.extrema, "-DEXTREMA");
    options.add_option_if(summary.product, "-DPRODUCT");
    options.add_option_if(summary.mean_remainder, "-DMEAN_REMAINDER");
    options.add_option_if(summary.is_quantized, "-DQUANTIZED");
    options.add_option_if(summary.index_bytes != 0, define("INDEX_BYTES", summary.index_bytes));
}

void add_operation_options(CLBuildOptions &options, const LineRanks &ranks, const LineProblem &problem)
{
    options.add_option_if(ranks.mad, "-DNEED_MAD");
    options.add_option_if(problem.is_float(), "-DCOUNT_NANS");
}

void add_operation_options(CLBuildOptions &options, const LineClip &clip, const LineProblem & /*problem*/)
{
    options.add_option("-DCLIPPING");
    options.add_option("-DSQUARES");
    options.add_option_if(clip.center == ClipCenter::Median, "-DMEDIAN_CENTRE");
    options.add_option_if(clip.spread == ClipSpread::MAD, "-DMAD_SPREAD");
    options.add_option_if(clip.median, "-DNEED_MEDIAN");
    options.add_option_if(clip.marks_rejected, "-DMARK_REJECTED");
    options.add_option_if(clip.is_corrected, "-DCORRECTED");
    options.add_option_if(clip.is_weighted, "-DWEIGHTED");
}

/** That pays where each iteration needs ranks, and where local memory is quick. */
bool sorts_in_local_memory(const LineProgram &program, const ItemShape &shape, const CLDeviceDescription &device)
{
    const auto *clip = std::get_if<LineClip>(&program.operation);
    const size_t bytes =
        shape.capacity * program.max_group * held_value_bytes(program.walk->problem(), program.operation);
    return clip != nullptr && (clip->center == ClipCenter::Median || clip->spread == ClipSpread::MAD) &&
           program.gpu_shape && device.device_class == CLDeviceClass::DesktopGPU && shape.is_single_lane &&
           bytes != 0 && bytes <= device.local_memory_size / 2;
}

void add_shape_options(CLBuildOptions &options, const LineProgram &program, const ItemShape &shape,
                       const CLDeviceDescription &device)
{
    const bool lacks_registers =
        holds_in_local_memory(device, program.walk->problem(), program.operation, program.gpu_shape);
    options.add_option_if(lacks_registers && shape.capacity != 0, "-DHELD_IN_LOCAL_MEMORY");
    options.add_option_if(sorts_in_local_memory(program, shape, device), "-DSORTED_IN_LOCAL_MEMORY");
    options.add_option(define("CHUNK", lacks_registers ? 1 : shape.chunk));
    options.add_option(define("MAX_GROUP", program.max_group));
    options.add_option(define("MAX_GROUP_LINES", std::min(program.max_group, LinePlanner::max_counting_lines)));
    options.add_option_if(program.gpu_shape, "-DGPU_SHAPE");
    options.add_option_if(shape.is_single_lane, "-DSINGLE_LANE");
    options.add_option_if(shape.is_one_chunk, "-DONE_CHUNK");
    options.add_option_if(shape.splits, "-DSPLITS");
    options.add_option_if(shape.strips != Strips::None, "-DSTRIPS");
    options.add_option_if(shape.strips != Strips::None, "-DSTORES_ANYWHERE");
    options.add_option_if(shape.strips == Strips::AlongLines, "-DALONG_STRIPS");
    options.add_option_if(shape.brackets != 0, define("BRACKETS", shape.brackets));
    // Two groups must fit a compute unit, so that one computes while the other waits.
    options.add_option_if(shape.brackets != 0 && device.inline_ptx, "-cl-nv-maxrregcount=128");
    options.add_option_if(shape.capacity != 0, define("CAPACITY", shape.capacity));
    options.add_option_if(shape.capacity != 0, define("IN_BOUNDS", shape.in_bounds));
}

void add_arithmetic_options(CLBuildOptions &options, const LineProgram &program, const CLDeviceDescription &device)
{
    const LineProblem &problem = program.walk->problem();
    const LineValues values = values_of(problem, program.operation);
    const bool has_wide_results = program.walk->has_wide_results();
    const bool uses_binary64 = values == LineValues::Binary64 || has_wide_results || problem.data_type == DataType::F64;
    options.add_option(define("SUMMARY_BYTES", summary_bytes(problem)));
    options.add_option_if(values == LineValues::Reals, "-DREAL_VALUES");
    options.add_option_if(values == LineValues::Longs, "-DLONG_VALUES");
    options.add_option_if(values == LineValues::Binary64, "-DBINARY64_VALUES");
    options.add_option_if(has_wide_results, "-DWIDE_RESULTS");
    options.add_option_if(uses_binary64 && has_native_binary64(device, problem.data_type), "-DNATIVE_BINARY64");
    options.add_option_if(device.inline_ptx, "-DINLINE_PTX");
    const bool sums_bytes = problem.data_type == DataType::U8 && std::holds_alternative<LineSummary>(program.operation);
    options.add_option_if(sums_bytes && device.inline_ptx, "-DDOT_PRODUCT");
    if (device.device_class == CLDeviceClass::MobileGPU)
    {
        options.add_option("-DMOBILE_GPU");
        if (sums_bytes && uses_dot_product(device))
        {
            add_dot_product_options(options, device);
        }
    }
}
} // namespace

LineValues values_of(const LineProblem &problem, const LineOperation &operation)
{
    const auto *clip = std::get_if<LineClip>(&operation);
    if (clip == nullptr)
    {
        return problem.is_float() ? LineValues::Reals : LineValues::Numbers;
    }
    if (clip->is_corrected && problem.data_type != DataType::F64)
    {
        return LineValues::Binary64;
    }
    // F32 holds every integer of up to 16 bits.
    return problem.is_float() || data_size_from_type(problem.data_type) < 4 ? LineValues::Reals : LineValues::Longs;
}

size_t held_value_bytes(const LineProblem &problem, const LineOperation &operation)
{
    const LineValues values = values_of(problem, operation);
    const bool are_long = values == LineValues::Longs || values == LineValues::Binary64;
    return are_long ? sizeof(cl_long) : data_size_from_type(problem.real_type());
}

size_t summary_bytes(const LineProblem &problem)
{
    return problem.data_type == DataType::F64 ? 104 : 64;
}

bool has_native_binary64(const CLDeviceDescription &device, DataType type)
{
    return device.fp64 && (device.fast_fp64 || type == DataType::F64);
}

bool holds_in_local_memory(const CLDeviceDescription &device, const LineProblem &problem,
                           const LineOperation &operation, bool gpu_shape)
{
    return gpu_shape && device.device_class == CLDeviceClass::MobileGPU &&
           values_of(problem, operation) == LineValues::Binary64 && !has_native_binary64(device, problem.data_type);
}

size_t CLLineKernel::configure(const CLCompileContext &compile_context, const LibraryKernel &code,
                               const LineProgram &program, const ItemShape &shape)
{
    _walk = program.walk;
    CLBuildOptions options = _walk->build_options();
    std::visit([&](const auto &operation) { add_operation_options(options, operation, _walk->problem()); },
               program.operation);
    add_shape_options(options, program, shape, compile_context.description());
    add_arithmetic_options(options, program, compile_context.description());
    options.add_option_if(shape.strips == Strips::AcrossLines && !std::holds_alternative<LineClip>(program.operation),
                          define("WANTED", _walk->wanted()));

    _kernel = create_kernel(compile_context, code, options.options());
    configure_internal(window_of_lines(0, _walk->problem().lines));
    return std::min(program.max_group, compile_context.max_local_workgroup_size(_kernel));
}

void CLLineKernel::run(const Window &window, cl::CommandQueue &queue)
{
    const auto first = static_cast<size_t>(window.x().start());
    _walk->enqueue(queue, _kernel, _tiling,
                   {first, static_cast<size_t>(window.x().end()) - first, _step, _step_argument});
}

Window CLLineKernel::window_of_lines(size_t first, size_t end)
{
    Window window;
    window.set(Window::DimX, Window::Dimension(static_cast<int>(first), static_cast<int>(end)));
    return window;
}
} // namespace clstat_v1
} // namespace arm_compute

#include "src/core/CL/kernels/CLPatchAverageKernel.h"

#include "src/core/CheckedSize.h"
#include "src/core/CL/kernels/KernelFilter.h"
#include "src/core/CL/kernels/video/PatchSearchTuning.h"

#include <numeric>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr unsigned int longest_run = 4;
} // namespace

device::AverageJob average_job_of(const PatchSearchProblem &problem, size_t own)
{
    return {as_int(problem.columns), as_int(problem.rows),   as_int(problem.neighbours),
            as_int(problem.width),   as_int(problem.height), as_int(own)};
}

CLBuildOptions patch_options_of(const PatchSearchProblem &problem)
{
    CLBuildOptions options;
    add_element_options(options, problem.data_type);
    options.add_option(define("CHANNELS", problem.channels));
    options.add_option(define("PATCH", problem.info.patch_width));
    options.add_option(define("STEP", problem.info.step));
    return options;
}

void CLPatchAverageKernel::configure(const CLCompileContext &compile_context, const Operands &operands,
                                     const PatchSearchInfo &search, const device::MatchWeighting &weighting)
{
    _operands = operands;
    const PatchSearchProblem &problem = _problem.emplace(*operands.video->info(), search);
    _weighting = weighting;
    const PatchSearchTuning tuning = default_patch_search_tuning(compile_context.description());
    const bool runs_down = tuning.runs.averaged != 0;
    const size_t values = problem.channels * (problem.data_type == DataType::F64 ? 2 : 1);
    const size_t most = runs_down ? std::max<size_t>(tuning.runs.averaged / values, 1) : longest_run;
    const size_t run = std::gcd<size_t>(std::gcd(search.patch_width, search.step), most);
    _run_width = runs_down ? 1 : run;
    _run_height = runs_down ? run : 1;

    const uint64_t covering = (search.patch_width + search.step - 1) / search.step;
    const uint64_t row_work = covering * covering * problem.neighbours * problem.width * problem.channels;
    _band = _run_height *
            static_cast<size_t>(std::clamp<uint64_t>(tuning.launch_work / row_work / _run_height, 1, UINT16_MAX));

    CLBuildOptions options = patch_options_of(problem);
    options.add_option(define("RUN", run));
    options.add_option_if(runs_down, "-DDOWN");
    options.add_option_if(problem.info.holds_integers, "-DWHOLE_NUMBERS");
    _weigh = GroupedKernel(compile_context, kernels::weigh_matches, options);
    _average = GroupedKernel(compile_context, kernels::average_patches, options, 8, 8);
    _kernel = _average.get();

    Window rows;
    rows.set(Window::DimY, Window::Dimension(0, static_cast<int>(operands.output->info()->dimension(1))));
    configure_internal(rows);
}

void CLPatchAverageKernel::set_frames(size_t own, size_t output)
{
    _own = own;
    _output_frame = output;
}

void CLPatchAverageKernel::run(const Window &window, cl::CommandQueue &queue)
{
    const device::AverageJob job = average_job_of(*_problem, _own);
    _weigh.enqueue(queue, {_problem->columns, _problem->rows, 1}, job, _operands.video->cl_buffer(),
                   _operands.positions->cl_buffer(), _operands.distances->cl_buffer(), _operands.noise, _operands.scale,
                   _weighting, _operands.weights);

    const device::Video output = video_of(_operands.output, {_output_frame, _output_frame + 1});
    const size_t runs = divide_up<size_t>(output.width, _run_width);
    const auto end = static_cast<size_t>(window.y().end());
    for (auto row = static_cast<size_t>(window.y().start()); row < end; row += _band)
    {
        const size_t rows = std::min(_band, end - row);
        _average.enqueue(queue, {runs, divide_up(rows, _run_height), 1}, job, _operands.video->cl_buffer(),
                         _operands.weights, _operands.scale, output, _operands.output->cl_buffer(),
                         static_cast<cl_int>(row), static_cast<cl_int>(row + rows));
    }
}
} // namespace clstat_v1
} // namespace arm_compute

#include "src/core/CL/kernels/CLPatchAverageKernel.h"

#include "src/core/CL/kernels/KernelFilter.h"
#include "src/core/CL/kernels/video/PatchSearchTuning.h"

#include <numeric>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
/** As Grid in cl_kernels/patch_average.cl. */
struct Grid
{
    cl_int columns;
    cl_int rows;
    cl_int best;
    cl_int width;
    cl_int height;
    cl_int own;
};

constexpr unsigned int longest_run = 4;
} // namespace

void CLPatchAverageKernel::configure(const CLCompileContext &compile_context, const Operands &operands,
                                     const PatchSearchInfo &search, const Weighting &weighting)
{
    _operands = operands;
    const PatchSearchProblem &problem = _problem.emplace(*operands.video->info(), search);
    _weighting = weighting;
    _run = std::gcd(std::gcd(search.patch_width, search.step), longest_run);

    const uint64_t covering = (search.patch_width + search.step - 1) / search.step;
    const uint64_t row_work = covering * covering * problem.neighbours * problem.width * problem.channels;
    const uint64_t launch_work = default_patch_search_tuning(compile_context.description()).launch_work;
    _band = static_cast<size_t>(std::clamp<uint64_t>(launch_work / row_work, 1, UINT16_MAX));

    CLBuildOptions options;
    add_element_options(options, problem.data_type);
    options.add_option(define("CHANNELS", problem.channels));
    options.add_option(define("PATCH", search.patch_width));
    options.add_option(define("STEP", search.step));
    options.add_option(define("RUN", _run));
    options.add_option_if(problem.info.holds_integers, "-DWHOLE_NUMBERS");
    _weigh = GroupedKernel(compile_context, "weigh_matches", options);
    _average = GroupedKernel(compile_context, "average_patches", options, 8, 8);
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
    const Grid grid{static_cast<cl_int>(_problem->columns),    static_cast<cl_int>(_problem->rows),
                    static_cast<cl_int>(_problem->neighbours), static_cast<cl_int>(_problem->width),
                    static_cast<cl_int>(_problem->height),     static_cast<cl_int>(_own)};
    _weigh.enqueue(queue, {_problem->columns, _problem->rows, 1}, grid, _operands.positions->cl_buffer(),
                   _operands.distances->cl_buffer(), _operands.sigma, _operands.scale, _weighting, _operands.shares);

    const VideoArgument output(_operands.output, {_output_frame, _output_frame + 1});
    const size_t runs = (output.width + _run - 1) / _run;
    const auto end = static_cast<size_t>(window.y().end());
    for (auto row = static_cast<size_t>(window.y().start()); row < end; row += _band)
    {
        const size_t rows = std::min(_band, end - row);
        _average.enqueue(queue, {runs, rows, 1}, grid, _operands.video->cl_buffer(), _operands.shares, _operands.scale,
                         output, _operands.output->cl_buffer(), static_cast<cl_int>(row),
                         static_cast<cl_int>(row + rows));
    }
}
} // namespace clstat_v1
} // namespace arm_compute

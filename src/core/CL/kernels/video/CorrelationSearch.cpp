#include "src/core/CL/kernels/video/CorrelationSearch.h"

#include "src/core/CheckedSize.h"
#include "src/core/CL/kernels/KernelFilter.h"
#include "src/core/CL/kernels/video/FillScratch.h"

#include <algorithm>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr size_t warp = 32;
// With fewer work-items of a warp busy, shared tiles are as fast.
constexpr size_t least_tags = 24;
// Copies to local memory may read this far beyond the rows that count.
constexpr size_t most_chunk = 32;
constexpr size_t most_depth = 12;
// As many as an entry of cl_kernels/video/best_lists.h can tell apart.
constexpr size_t most_slots_for_best = size_t{1} << device::ENTRY_SLOT_BITS;
constexpr uint64_t most_bytes_per_pixel = 20;
constexpr uint64_t negligible_bytes = uint64_t{16} << 20U;
// The greatest b^2 - 2ab + 2 * 128^2 of centred bytes, which is what a pixel adds to a key.
constexpr uint64_t greatest_term = 81664;

cl_uint as_uint(size_t value)
{
    return static_cast<cl_uint>(value);
}
} // namespace

std::optional<CorrelationShape> CorrelationShape::of(const PatchSearchProblem &problem,
                                                     const CLDeviceDescription &device, const PatchSearchTuning &tuning,
                                                     size_t band_rows)
{
    const PatchSearchInfo &info = problem.info;
    const PatchSearchTuning::Correlation &wish = tuning.correlation;
    const PatchSearchTuning::Height height = info.best ? wish.best : wish.each;
    CorrelationShape shape{};
    shape.patch = info.patch_width;
    // One key above all others stands for a candidate outside the frame.
    const auto most_tags = static_cast<size_t>(UINT32_MAX / (greatest_term * shape.patch * shape.patch + 1));
    const bool is_dense_grey = data_size_from_type(problem.data_type) == 1 && problem.channels == 1 && info.step == 1;
    // The query's own slot is staged without a flow, which only the K best would need.
    const bool suits_mode =
        info.best ? !problem.has_flow && problem.slots <= most_slots_for_best : !problem.has_flow_per_query;
    if (wish.local_bytes == 0 || height.rows == 0 || device.max_work_group_size < warp || !device.int64_atomics ||
        !is_dense_grey || most_tags < least_tags || !suits_mode || info.distance != PatchDistance::L2Squared ||
        (info.half_precision && device.fp16))
    {
        return std::nullopt;
    }

    // Three runs of tags times a byte still fit a 16-bit factor.
    shape.run = std::clamp<size_t>(most_tags / warp, 1, std::min(wish.run, 3U));
    shape.tags = std::min(most_tags, warp * shape.run);
    shape.tile_columns = ceil_to_multiple(divide_up<size_t>(wish.sums, shape.run), warp);
    shape.strips = divide_up(problem.columns, shape.tile_columns);
    const size_t most_rows = height.rows + height.patches * shape.patch;
    shape.tile_rows = divide_up(band_rows, divide_up(band_rows, most_rows));
    shape.band_rows = band_rows;

    // Margins would outweigh small or thin frames, in memory and in time.
    const uint64_t pixels = uint64_t{problem.slots} * problem.width * problem.height;
    const uint64_t most_bytes = std::max(most_bytes_per_pixel * pixels, negligible_bytes);
    const bool fits = shape.staged_bytes(problem.slots) <= std::min(most_bytes, device.max_allocation_size);
    return fits ? std::optional(shape) : std::nullopt;
}

size_t CorrelationShape::pitch(size_t window) const
{
    return ceil_to_multiple(strips * tile_columns + patch + window, warp);
}

size_t CorrelationShape::height(size_t window, size_t rows) const
{
    return rows + patch + window + most_chunk + most_depth;
}

uint64_t CorrelationShape::staged_bytes(size_t slots) const
{
    return (2 + 2 * uint64_t{slots}) * pitch(max_window_width) * height(max_window_width, band_rows) * sizeof(cl_uint);
}

CorrelationSearch::CorrelationSearch(const CLCompileContext &compile_context, const PatchSearchProblem &problem,
                                     const CorrelationShape &shape, const PatchSearchTuning &tuning)
    : _shape(shape), _launch_work(tuning.launch_work)
{
    const CLDeviceDescription &device = compile_context.description();
    CLBuildOptions options;
    options.add_option(define("PATCH", shape.patch));
    options.add_option(define("TAGS", shape.tags));
    options.add_option_if(device.inline_ptx, "-DINLINE_PTX");

    CLBuildOptions staging = options;
    add_element_options(staging, problem.data_type);
    _pairs = GroupedKernel(compile_context, kernels::stage_pairs, staging, 128);
    _energies = GroupedKernel(compile_context, kernels::stage_energies, staging, 128);

    const size_t window = problem.info.window_width;
    const size_t depth = divide_up(shape.tags / shape.run - 1, divide_up(window, shape.run)) + 1;
    const size_t row_bytes = sizeof(cl_uint) * (4 * shape.tile_columns + 2 * (shape.patch + window) + warp);
    const size_t copied_rows = std::max<size_t>(tuning.correlation.local_bytes / row_bytes, 2 * depth);
    options.add_option(define("WINDOW", window));
    options.add_option(define("DEPTH", depth));
    options.add_option(define("CHUNK_ROWS", std::min(copied_rows + 1 - depth, most_chunk)));
    options.add_option(define("COLUMNS", shape.tile_columns));
    options.add_option(define("RUN", shape.run));
    options.add_option_if(device.warp_minimum, "-DWARP_MINIMUM");
    // Left alone, the compiler takes 255, and too few warps fit to hide each other's waits.
    options.add_option_if(device.inline_ptx, "-cl-nv-maxrregcount=" + std::to_string(tuning.correlation.registers));
    _search = GroupedKernel(compile_context,
                            problem.info.best ? kernels::collect_by_correlation : kernels::search_by_correlation,
                            options, warp);
    if (problem.info.best)
    {
        _sort = GroupedKernel(compile_context, kernels::sort_best_lists, options);
    }
}

bool CorrelationSearch::fits() const
{
    return _search.limit() >= warp;
}

const cl::Kernel &CorrelationSearch::kernel() const
{
    return _search.get();
}

template <typename... Arguments>
void CorrelationSearch::enqueue_tasks(cl::CommandQueue &queue, const device::PatchJob &job,
                                      const device::CorrelationPlanes &planes, size_t slots,
                                      const Arguments &...arguments)
{
    const uint64_t tasks = uint64_t{planes.batches} * planes.tiles * slots;
    const uint64_t task_work = _shape.tags * (_shape.tile_columns + _shape.patch) * (_shape.tile_rows + _shape.patch);
    const uint64_t at_once = std::clamp<uint64_t>(_launch_work / task_work, 1, INT32_MAX / warp);
    for (cl_ulong first = 0; first < tasks; first += at_once)
    {
        const auto some = static_cast<size_t>(std::min(at_once, tasks - first));
        _search.enqueue(queue, {some * warp, 1, 1}, job, planes, first, arguments...);
        // A driver may else submit many launches as one long job.
        check_cl(queue.flush(), "submit a patch search");
    }
}

void CorrelationSearch::enqueue(cl::CommandQueue &queue, const device::PatchJob &job, const ICLTensor *video,
                                const FrameSpan &frames, const Buffers &buffers)
{
    const auto window = static_cast<size_t>(job.window);
    const auto rows = static_cast<size_t>(job.rows);
    const device::CorrelationPlanes planes{
        as_uint(_shape.pitch(window)),
        as_uint(_shape.height(window, rows)),
        as_uint(_shape.tile_rows),
        as_uint(_shape.strips),
        as_uint(_shape.strips * divide_up(rows, _shape.tile_rows)),
        as_uint(divide_up(window * divide_up(window, _shape.run), _shape.tags / _shape.run))};

    constexpr cl_uint pairs_run = 4;
    _pairs.enqueue(queue, {planes.pitch, divide_up(planes.height, pairs_run), frames.count()}, job, planes,
                   video_of(video, frames), video->cl_buffer(), buffers.centres, buffers.staged, pairs_run);
    const cl_uint energies_run = as_uint(std::max<size_t>(_shape.patch, 16));
    _energies.enqueue(queue,
                      {planes.pitch, divide_up<size_t>(planes.height - _shape.patch, energies_run), frames.count()},
                      job, planes, buffers.centres, buffers.staged, energies_run);

    const uint64_t entry_bytes = job.list_stride * sizeof(cl_ulong); // for one of each query
    if (job.keep < 0)
    {
        fill_scratch(queue, buffers.lists, UINT32_MAX, entry_bytes * (frames.count() - 1));
        enqueue_tasks(queue, job, planes, frames.count() - 1, buffers.staged, buffers.lists);
        return;
    }
    fill_scratch(queue, buffers.entries, UINT32_MAX, entry_bytes * static_cast<uint64_t>(job.keep));
    fill_scratch(queue, buffers.bounds, UINT32_MAX, entry_bytes);
    enqueue_tasks(queue, job, planes, frames.count(), buffers.staged, buffers.entries, buffers.bounds);
    _sort.enqueue(queue, {static_cast<size_t>(job.list_stride), 1, 1}, job, buffers.entries, buffers.lists);
}
} // namespace clstat_v1
} // namespace arm_compute

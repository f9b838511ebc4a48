#include "src/core/CL/kernels/CLPatchSearchKernel.h"

#include "src/core/CL/kernels/video/FillScratch.h"

#include <algorithm>
#include <utility>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
/** As Report in cl_kernels/patch_report.cl. */
struct Report
{
    device::Layout positions;
    device::Layout distances;
    device::Layout indices;
    cl_ulong threshold;
    cl_uint neighbours;
    cl_uint capacity;
    cl_int distance_type;
    cl_int power;
    cl_float largest_difference;
    cl_int threshold_exponent;
};

/** An entry of the table that candidate_at() in cl_kernels/video/tile.h reads. */
struct Place
{
    cl_ushort column;
    cl_ushort row;
    cl_ushort first_peer;
    cl_ushort peers;
};

std::vector<Place> places_in_tie_order(const PatchSearchInfo &info)
{
    const auto width = static_cast<cl_ushort>(info.window_width);
    std::vector<Place> places;
    for (cl_ushort row = 0; row < width; ++row)
    {
        for (cl_ushort column = 0; column < width; ++column)
        {
            places.push_back({column, row, 0, 0});
        }
    }
    const auto remoteness = [&](const Place &place)
    {
        const int x = place.column - width / 2;
        const int y = place.row - width / 2;
        return info.ties == PatchTies::SmallestDisplacement ? x * x + y * y : 0;
    };
    const auto is_nearer = [&](const Place &a, const Place &b)
    {
        return remoteness(a) < remoteness(b);
    };
    std::stable_sort(places.begin(), places.end(), is_nearer);
    for (Place &place : places)
    {
        const auto [first, end] = std::equal_range(places.begin(), places.end(), place, is_nearer);
        place.first_peer = static_cast<cl_ushort>(first - places.begin());
        place.peers = static_cast<cl_ushort>(end - first);
    }
    return places;
}

/** As the *_DISTANCES of cl_kernels/patch_report.cl. */
cl_int distance_code(const PatchSearchProblem &problem)
{
    switch (problem.distances_info().data_type())
    {
        case DataType::U32:
            return 0;
        case DataType::U64:
            return 1;
        case DataType::F64:
            return 3;
        default:
            return problem.keeps_scale ? 4 : 2;
    }
}

cl_int as_int(size_t value)
{
    return static_cast<cl_int>(value);
}
} // namespace

void CLPatchSearchKernel::configure(const char *function_name, const CLCompileContext &compile_context,
                                    const PatchSearchOperands<ICLTensor> &tensors, const PatchSearchProblem &problem,
                                    const PatchSearchTuning &tuning)
{
    _name = function_name;
    _tensors = tensors;
    _problem = problem;
    const cl::Context &context = compile_context.context();
    _configured = {{tensors.video, _name + ": the video", context},
                   {tensors.flow, _name + ": the flow", context},
                   {tensors.positions, _name + ": the positions tensor", context, Use::Written},
                   {tensors.distances, _name + ": the distances tensor", context, Use::Written},
                   {tensors.indices, _name + ": the indices tensor", context, Use::Written}};

    build_correlation(compile_context, tuning);
    if (!_correlation)
    {
        build_search(compile_context, tuning);
    }
    // Neighbouring rows of queries share cache lines of the lists.
    _report = GroupedKernel(compile_context, "report_matches", _plan->report_options(), 64, 4);

    _kernel = _correlation ? _correlation->kernel() : _search.get();
    Window rows;
    rows.set(Window::DimY, Window::Dimension(0, as_int(problem.rows)));
    configure_internal(rows);
}

void CLPatchSearchKernel::build_correlation(const CLCompileContext &compile_context, const PatchSearchTuning &tuning)
{
    const CLDeviceDescription &device = compile_context.description();
    _plan.emplace(*_problem, device, tuning, device.max_work_group_size);
    const auto shape = CorrelationShape::of(*_problem, device, tuning, _plan->band_rows());
    _correlation_bytes = shape ? shape->staged_bytes(_problem->slots) : 0;
    _correlation.reset();
    if (shape && (!_problem->info.best || _plan->collects()) &&
        _problem->info.window_width >= CorrelationSearch::least_window &&
        !_correlation.emplace(compile_context, *_problem, *shape, tuning).fits())
    {
        _correlation.reset();
    }
}

void CLPatchSearchKernel::build_search(const CLCompileContext &compile_context, const PatchSearchTuning &tuning)
{
    // A kernel's own limit on its group is known only once it is built for some group.
    size_t max_group = compile_context.description().max_work_group_size;
    do
    {
        _plan.emplace(*_problem, compile_context.description(), tuning, max_group);
        _search = GroupedKernel(compile_context, _plan->search_kernel(), _plan->search_options(), _plan->group_size());
        max_group = std::min(max_group, _search.limit());
        if (_plan->collects())
        {
            _collect =
                GroupedKernel(compile_context, _plan->collect_kernel(), _plan->search_options(), _plan->group_size());
            max_group = std::min(max_group, _collect.limit());
        }
    } while (max_group < _plan->group_size());

    if (!_plan->is_split())
    {
        _stage = GroupedKernel(compile_context, "stage_frames", _plan->stage_options(), 256);
    }
    if (_plan->is_scaled())
    {
        _vote = GroupedKernel(compile_context, "vote_on_scale", _plan->stage_options(), 256);
        _choose = GroupedKernel(compile_context, "choose_scale", _plan->stage_options(), 1);
        _stage_scaled = GroupedKernel(compile_context, "stage_scaled", _plan->stage_options(), 256);
    }
    if (_plan->is_half())
    {
        _measure = GroupedKernel(compile_context, "measure_range", _plan->stage_options(), 8);
    }
    if (_plan->collects())
    {
        _bound = GroupedKernel(compile_context, "bound_matches", _plan->search_options());
        _sort = GroupedKernel(compile_context, "sort_matches", _plan->search_options());
    }
}

std::array<uint64_t, CLPatchSearchKernel::NumScratch> CLPatchSearchKernel::scratch_bytes() const
{
    const uint64_t queries = uint64_t{_problem->columns} * _plan->band_rows();
    const uint64_t match = _plan->match_bytes();
    std::array<uint64_t, NumScratch> bytes{};
    bytes[Staged] = std::max(ceil_to_multiple(_plan->staged_bytes(), sizeof(cl_uint)), _correlation_bytes);
    bytes[Range] = PatchSearchPlan::scale_bytes;
    bytes[Lists] = queries * _plan->list_length() * match;
    bytes[Order] = _plan->shares_tiles() ? sizeof(Place) * max_window_width * max_window_width : 0;
    if (_plan->collects())
    {
        bytes[Finds] = queries * std::max(_plan->bounding_parts(), _plan->room_for_finds()) * match;
        bytes[Bounds] = queries * match;
        bytes[Counts] = queries * sizeof(cl_uint);
    }
    return bytes;
}

void CLPatchSearchKernel::set_scratch(cl::CommandQueue &queue, const Buffers &buffers)
{
    _buffers = buffers;
    // What lies between the frames reaches no result, but is computed with.
    fill_scratch(queue, _buffers[Staged], 0, scratch_bytes()[Staged]);
    if (_plan->shares_tiles())
    {
        const std::vector<Place> places = places_in_tie_order(_problem->info);
        check_cl(queue.enqueueWriteBuffer(_buffers[Order], CL_TRUE, 0, places.size() * sizeof(Place), places.data()),
                 "upload the order of a window");
    }
}

void CLPatchSearchKernel::set_frames(size_t frame, const FrameSpan &searched)
{
    _frame = frame;
    _searched = searched;
}

CLPatchSearchKernel::Job CLPatchSearchKernel::job_for(size_t first_row, size_t rows) const
{
    const PatchSearchProblem &problem = *_problem;
    const PatchSearchInfo &info = problem.info;
    Job job{layout_of(_tensors.flow)};
    if (_tensors.flow != nullptr)
    {
        job.centre_type = _tensors.flow->info()->data_type() == DataType::F32 ? 2 : 1;
        if (!problem.has_flow_per_query)
        {
            job.centres = {job.centres.offset, 0, 0, job.centres.stride_x + job.centres.stride_z, 0, job.centres.end};
        }
    }
    job.staged_guard = _plan->staged_guard();
    job.staged_frame = _plan->staged_frame();

    // Neighbouring work-items of a shared tile hold neighbouring rows. One that works alone wants each list together.
    const bool is_shared = _plan->shares_tiles();
    job.list_stride = is_shared ? problem.columns * rows : 1;
    job.column_stride = is_shared ? rows : _plan->list_length();
    job.row_stride = is_shared ? 1 : problem.columns * _plan->list_length();
    if (_correlation)
    {
        job.list_stride = problem.columns * rows;
        job.column_stride = 1;
        job.row_stride = problem.columns;
    }

    job.width = as_int(problem.width);
    job.height = as_int(problem.height);
    job.x = as_int(problem.region.x);
    job.y = as_int(problem.region.y + first_row * info.step);
    job.columns = as_int(problem.columns);
    job.rows = as_int(rows);
    job.first_row = as_int(first_row);
    job.step = as_int(info.step);
    job.window = as_int(info.window_width);
    job.slots = as_int(_searched.count());
    job.own_slot = as_int(_frame - _searched.first);
    job.first_frame = as_int(_searched.first);
    job.first_neighbour = as_int(info.past_frames - (_frame - _searched.first));
    job.keep = as_int(info.best.value_or(0)) - 1;
    job.prefer_nearest = info.ties == PatchTies::SmallestDisplacement ? 1 : 0;
    return job;
}

const cl::Buffer &CLPatchSearchKernel::buffer_of(const ICLTensor *tensor) const
{
    // Not every driver takes a null buffer for an argument that is never used.
    return tensor != nullptr ? tensor->cl_buffer() : _buffers[Range];
}

void CLPatchSearchKernel::run(const Window &window, cl::CommandQueue &queue)
{
    check_ready_and_apart(_configured);
    const bool has_candidates = _problem->info.best.value_or(_searched.count()) > 1;
    if ((has_candidates || _problem->keeps_scale) && !_correlation)
    {
        stage(queue, job_for(0, 0));
    }
    const auto end = static_cast<size_t>(window.y().end());
    for (auto row = static_cast<size_t>(window.y().start()); row < end; row += _plan->band_rows())
    {
        const Job job = job_for(row, std::min(_plan->band_rows(), end - row));
        if (has_candidates && _correlation)
        {
            _correlation->enqueue(
                queue, job, _tensors.video, _searched,
                {buffer_of(_tensors.flow), _buffers[Staged], _buffers[Lists], _buffers[Finds], _buffers[Bounds]});
        }
        else if (has_candidates)
        {
            _plan->collects() ? collect(queue, job) : search(queue, job);
        }
        report(queue, job);
    }
}

void CLPatchSearchKernel::stage(cl::CommandQueue &queue, const Job &job)
{
    const VideoArgument video(_tensors.video, _searched);
    const cl::Buffer &frames = _tensors.video->cl_buffer();
    if (_plan->is_half())
    {
        constexpr size_t run = 128;
        fill_scratch(queue, _buffers[Range], 0, scratch_bytes()[Range]);
        _measure.enqueue(queue, {(_problem->width + run - 1) / run, _problem->height, _searched.count()}, job, video,
                         frames, _buffers[Range], as_int(run));
    }
    if (_plan->is_scaled() && !std::exchange(_are_votes_clear, false))
    {
        fill_scratch(queue, _buffers[Range], 0, scratch_bytes()[Range]);
    }
    if (!_plan->is_split())
    {
        _stage.enqueue(queue, {_problem->width, _plan->rows_above() + _problem->height, _searched.count()}, job, video,
                       frames, _buffers[Staged], _buffers[Range], _plan->largest_half_difference(),
                       as_int(_plan->rows_above()));
    }
    if (_plan->is_scaled())
    {
        constexpr size_t run = 64;
        const std::array<size_t, 3> runs{_problem->width, (_problem->height + run - 1) / run, _searched.count()};
        _vote.enqueue(queue, runs, job, video, frames, _buffers[Range], as_int(run));
        _choose.enqueue(queue, {1, 1, 1}, _buffers[Range]);
        _are_votes_clear = true;
        _stage_scaled.enqueue(queue, runs, job, video, frames, _buffers[Staged], _buffers[Range], as_int(run));
    }
}

template <typename... Arguments>
void CLPatchSearchKernel::enqueue_parts(cl::CommandQueue &queue, GroupedKernel &kernel, Sweep sweep, const Job &job,
                                        size_t parts, const Arguments &...arguments)
{
    const size_t items_per_tile = _plan->shares_tiles() ? _plan->group_size() : 1;
    for (const PatchSearchPlan::Launch &launch : _plan->launches(sweep, job.rows, job.slots, parts))
    {
        kernel.enqueue(queue, {launch.piece.tiles * items_per_tile, launch.parts, 1}, job, launch.piece,
                       _buffers[Staged], buffer_of(_tensors.flow), arguments...);
        // A driver may else submit many launches as one long job.
        check_cl(queue.flush(), "submit a patch search");
    }
}

void CLPatchSearchKernel::search(cl::CommandQueue &queue, const Job &job)
{
    const size_t parts = _problem->info.best ? 1 : _searched.count() - 1;
    if (_plan->slides())
    {
        enqueue_parts(queue, _search, Sweep::Sliding, job, parts, _buffers[Lists]);
        return;
    }
    if (_plan->shares_tiles())
    {
        enqueue_parts(queue, _search, Sweep::InTieOrder, job, parts, _buffers[Lists], _buffers[Order], cl_uint{1});
        return;
    }
    fill_scratch(queue, _buffers[Lists], UINT32_MAX, scratch_bytes()[Lists]);
    enqueue_parts(queue, _search, Sweep::InTieOrder, job, parts, _buffers[Lists]);
}

void CLPatchSearchKernel::collect(cl::CommandQueue &queue, const Job &job)
{
    const auto dealt = static_cast<cl_uint>(_plan->dealt_parts());
    const auto room = static_cast<cl_uint>(_plan->room_for_finds());
    const std::array<size_t, 3> queries{static_cast<size_t>(job.list_stride), 1, 1};
    enqueue_parts(queue, _search, Sweep::InTieOrder, job, _plan->bounding_parts(), _buffers[Finds], _buffers[Order],
                  dealt);
    _bound.enqueue(queue, queries, job, _buffers[Finds], as_int(_plan->bounding_parts()), _buffers[Bounds],
                   _buffers[Counts]);
    if (_plan->slides())
    {
        enqueue_parts(queue, _collect, Sweep::Sliding, job, _searched.count(), _buffers[Finds], _buffers[Bounds],
                      _buffers[Counts], room);
    }
    else
    {
        enqueue_parts(queue, _collect, Sweep::InTieOrder, job, dealt, _buffers[Finds], _buffers[Order], dealt,
                      _buffers[Bounds], _buffers[Counts], room);
    }
    _sort.enqueue(queue, queries, job, _buffers[Finds], _buffers[Counts], room, _buffers[Lists], _buffers[Staged],
                  buffer_of(_tensors.flow));
}

void CLPatchSearchKernel::report(cl::CommandQueue &queue, const Job &job)
{
    const PatchSearchProblem::Threshold threshold = _problem->threshold();
    const Report outputs{layout_of(_tensors.positions),
                         layout_of(_tensors.distances),
                         layout_of(_tensors.indices),
                         threshold.bits,
                         static_cast<cl_uint>(_problem->neighbours),
                         static_cast<cl_uint>(_tensors.video->info()->dimension(2)),
                         distance_code(*_problem),
                         _problem->info.distance == PatchDistance::L1 ? 1 : 2,
                         _plan->largest_half_difference(),
                         threshold.exponent};
    _report.enqueue(queue, {_problem->columns * _problem->neighbours, static_cast<size_t>(job.rows), 1}, job, outputs,
                    _buffers[Lists], buffer_of(_tensors.flow), _buffers[Range], buffer_of(_tensors.positions),
                    buffer_of(_tensors.distances), buffer_of(_tensors.indices));
}
} // namespace clstat_v1
} // namespace arm_compute

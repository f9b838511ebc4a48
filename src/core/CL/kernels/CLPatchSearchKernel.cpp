#include "src/core/CL/kernels/CLPatchSearchKernel.h"

#include "src/core/CL/Extensions.h"
#include "src/core/CL/kernels/KernelFilter.h"
#include "src/core/CL/kernels/video/FillScratch.h"
#include "src/core/CL/kernels/video/WindowOrder.h"

#include <algorithm>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
template <typename Entry>
void upload(cl::CommandQueue &queue, const cl::Buffer &buffer, const std::vector<Entry> &entries)
{
    check_cl(queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, entries.size() * sizeof(Entry), entries.data()),
             "upload the order of a window");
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
    _report.emplace(compile_context, *_plan, tensors);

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
    const CLDeviceDescription &device = compile_context.description();
    size_t max_group = device.max_work_group_size;
    do
    {
        _plan.emplace(*_problem, device, tuning, max_group);
        const LibraryKernel &shared =
            _plan->slides() && !_plan->collects() ? kernels::search_sliding : kernels::search_tiles;
        _search = GroupedKernel(compile_context, _plan->shares_tiles() ? shared : kernels::search_lanes,
                                search_options(*_plan, device), _plan->group_size());
        max_group = std::min(max_group, _search.limit());
        if (_plan->collects())
        {
            _collect =
                GroupedKernel(compile_context, _plan->slides() ? kernels::collect_sliding : kernels::collect_matches,
                              search_options(*_plan, device), _plan->group_size());
            max_group = std::min(max_group, _collect.limit());
        }
    } while (max_group < _plan->group_size());

    _stage.emplace(compile_context, *_plan);
    if (_plan->collects())
    {
        _bound = GroupedKernel(compile_context, kernels::bound_matches, search_options(*_plan, device));
        _sort = GroupedKernel(compile_context, kernels::sort_matches, search_options(*_plan, device));
    }
}

CLBuildOptions CLPatchSearchKernel::search_options(const PatchSearchPlan &plan, const CLDeviceDescription &device)
{
    const PatchSearchInfo &info = plan.problem().info;
    CLBuildOptions options = CLPatchStageKernel::layout_options(plan);
    options.add_option(define("PATCH", info.patch_width));
    options.add_option_if(info.distance == PatchDistance::L1, "-DL1");
    options.add_option_if(device.inline_ptx, "-DINLINE_PTX");
    if (uses_dot_product(device) && plan.is_packed())
    {
        add_dot_product_options(options, device);
    }

    if (const auto &shared = plan.shared_tile())
    {
        options.add_option(define("STEP", info.step));
        options.add_option(define("GROUP", shared->group));
        options.add_option(define("ROWS", shared->rows));
        options.add_option(define("SEGMENT", shared->segment));
        options.add_option(define("PITCH", shared->pitch));
        options.add_option(define("BATCH", shared->batch));
        options.add_option_if(plan.slides(), define("RUN", plan.tuning().tiles.run));
        options.add_option(define("QUEUE", plan.tuning().tiles.queue));
        options.add_option_if(plan.tag_bits() != 0, define("TAG_BITS", plan.tag_bits()));
        options.add_option_if(shared->holds_own, "-DHOLD_OWN");
        return options;
    }

    const auto &row = plan.row_tile();
    const size_t queries = row ? row->columns : plan.tile_rows();
    // A lone query has no use for the step, so a new one compiles nothing.
    options.add_option(define("STEP", queries == 1 ? 1 : info.step));
    options.add_option(define("LANES", plan.lanes()));
    options.add_option(define(row ? "COLUMNS" : "TILE", queries));
    options.add_option_if(row && row->has_aligned_queries, "-DALIGNED_QUERIES");
    if (row && row->keys != 0)
    {
        options.add_option(define("KEYS", row->keys));
        options.add_option(define("TAGS", row->tags));
    }
    return options;
}

std::array<uint64_t, CLPatchSearchKernel::NumScratch> CLPatchSearchKernel::scratch_bytes() const
{
    const uint64_t queries = uint64_t{_plan->list_columns()} * _plan->band_rows();
    const uint64_t match = _plan->match_bytes();
    std::array<uint64_t, NumScratch> bytes{};
    bytes[Staged] = std::max(ceil_to_multiple(_plan->staged_bytes(), sizeof(cl_uint)), _correlation_bytes);
    bytes[Range] = sizeof(device::VideoScale);
    bytes[Lists] = queries * _plan->list_length() * match;
    bytes[Order] = _plan->shares_tiles() ? sizeof(device::WindowPlace) * max_window_width * max_window_width : 0;
    if (_plan->row_tile() && _plan->arithmetic() == PatchSearchPlan::Arithmetic::Bytes)
    {
        bytes[Order] = sizeof(uint32_t) * tag_table_words(PatchSearchPlan::most_tags);
    }
    if (_plan->collects())
    {
        bytes[Hits] = queries * std::max(_plan->bounding_parts(), _plan->room_for_hits()) * match;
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
        upload(queue, _buffers[Order], places_in_tie_order(_problem->info));
    }
    else if (const auto &row = _plan->row_tile(); row && row->keys != 0)
    {
        upload(queue, _buffers[Order],
               tag_tables(_problem->info, _problem->info.best ? _problem->slots : 1, row->tags));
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
    Job job{};
    job.centres = layout_of(_tensors.flow);
    if (_tensors.flow != nullptr)
    {
        job.centre_type =
            _tensors.flow->info()->data_type() == DataType::F32 ? device::FLOAT_CENTRES : device::INTEGER_CENTRES;
        if (!problem.has_flow_per_query)
        {
            job.centres = {job.centres.offset, 0, 0, job.centres.stride_x + job.centres.stride_z, 0, job.centres.end};
        }
    }
    job.staged_guard = _plan->staged_guard();
    job.staged_pitch = as_int(_plan->staged_pitch());
    job.staged_frame = _plan->staged_frame();

    // Neighbouring work-items of a GPU take neighbouring entries. One of a CPU wants each list together.
    if (_correlation || _plan->row_tile())
    {
        job.list_stride = _plan->list_columns() * rows;
        job.column_stride = 1;
        job.row_stride = _plan->list_columns();
    }
    else if (_plan->shares_tiles())
    {
        job.list_stride = problem.columns * rows;
        job.column_stride = rows;
        job.row_stride = 1;
    }
    else
    {
        job.list_stride = 1;
        job.column_stride = _plan->list_length();
        job.row_stride = problem.columns * _plan->list_length();
    }

    job.last_entry = (std::max(info.best.value_or(0), 2U) - 2) * job.list_stride;
    job.patch = as_int(info.patch_width);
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

const cl::Buffer &CLPatchSearchKernel::centres() const
{
    return buffer_or(_tensors.flow, _buffers[Range]);
}

void CLPatchSearchKernel::run(const Window &window, cl::CommandQueue &queue)
{
    check_ready_and_apart(_configured);
    const bool has_candidates = _problem->info.best.value_or(_searched.count()) > 1;
    if ((has_candidates || _problem->keeps_scale) && !_correlation)
    {
        _stage->enqueue(queue, job_for(0, 0), _tensors.video, _searched, _buffers[Staged], _buffers[Range]);
    }
    const auto end = static_cast<size_t>(window.y().end());
    for (auto row = static_cast<size_t>(window.y().start()); row < end; row += _plan->band_rows())
    {
        const Job job = job_for(row, std::min(_plan->band_rows(), end - row));
        if (has_candidates && _correlation)
        {
            _correlation->enqueue(queue, job, _tensors.video, _searched,
                                  {centres(), _buffers[Staged], _buffers[Lists], _buffers[Hits], _buffers[Bounds]});
        }
        else if (has_candidates)
        {
            _plan->collects() ? collect(queue, job) : search(queue, job);
        }
        _report->enqueue(queue, job, _buffers[Lists], _buffers[Range]);
    }
}

template <typename... Arguments>
void CLPatchSearchKernel::enqueue_parts(cl::CommandQueue &queue, GroupedKernel &kernel, Traversal traversal,
                                        const Job &job, size_t parts, const Arguments &...arguments)
{
    const size_t items_per_tile = _plan->shares_tiles() ? _plan->group_size() : 1;
    _plan->list_launches(traversal, job.rows, job.slots, parts, _launches);
    for (PatchSearchPlan::Launch launch : _launches)
    {
        // The query's own frame is the likeliest to hold good matches, which keep later candidates out of the lists.
        launch.work.slot = _problem->info.best ? (job.own_slot + launch.work.first_part) % job.slots : 0;
        kernel.enqueue(queue, {launch.work.tiles * items_per_tile, launch.parts, 1}, job, launch.work, _buffers[Staged],
                       centres(), arguments...);
        // A driver may else submit many launches as one long job.
        check_cl(queue.flush(), "submit a patch search");
    }
}

void CLPatchSearchKernel::search(cl::CommandQueue &queue, const Job &job)
{
    const size_t parts = _searched.count() - (_problem->info.best ? 0 : 1);
    if (_plan->slides())
    {
        enqueue_parts(queue, _search, Traversal::Sliding, job, parts, _buffers[Lists]);
        return;
    }
    if (_plan->shares_tiles())
    {
        enqueue_parts(queue, _search, Traversal::InTieOrder, job, parts, _buffers[Lists], _buffers[Order], cl_uint{1});
        return;
    }
    enqueue_parts(queue, _search, Traversal::ByRows, job, parts, _buffers[Lists], _buffers[Order]);
}

void CLPatchSearchKernel::collect(cl::CommandQueue &queue, const Job &job)
{
    const auto all_parts = static_cast<cl_uint>(_plan->candidate_parts());
    const auto room = static_cast<cl_uint>(_plan->room_for_hits());
    const std::array<size_t, 3> queries{static_cast<size_t>(job.list_stride), 1, 1};
    enqueue_parts(queue, _search, Traversal::InTieOrder, job, _plan->bounding_parts(), _buffers[Hits], _buffers[Order],
                  all_parts);
    _bound.enqueue(queue, queries, job, _buffers[Hits], as_int(_plan->bounding_parts()), _buffers[Bounds],
                   _buffers[Counts]);
    if (_plan->slides())
    {
        enqueue_parts(queue, _collect, Traversal::Sliding, job, _searched.count(), _buffers[Hits], _buffers[Bounds],
                      _buffers[Counts], room);
    }
    else
    {
        enqueue_parts(queue, _collect, Traversal::InTieOrder, job, all_parts, _buffers[Hits], _buffers[Order],
                      all_parts, _buffers[Bounds], _buffers[Counts], room);
    }
    _sort.enqueue(queue, queries, job, _buffers[Hits], _buffers[Counts], room, _buffers[Lists], _buffers[Staged],
                  centres());
}
} // namespace clstat_v1
} // namespace arm_compute

#include "src/runtime/CL/regions/RegionEngine.h"

#include "arm_compute/core/Helpers.h"
#include "src/runtime/CL/axis/LineClipping.h"
#include "src/runtime/CL/axis/LineQuantiles.h"
#include "src/runtime/CL/axis/LineStatistics.h"

#include <algorithm>
#include <map>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
using Segment = device::LineSegment;
using Classes = std::map<uint64_t, std::vector<Segment>>;

/** A class of few lines joins the next one, if that is held in registers, since a launch would cost more. */
void join_small_classes(Classes &classes, size_t lanes, const LineTuning &tuning)
{
    const uint64_t longest = uint64_t{tuning.group_size} * tuning.lane_values;
    for (auto next = classes.begin(); next != classes.end() && next->first <= longest; ++next)
    {
        const auto small = next != classes.begin() ? std::prev(next) : classes.end();
        if (small != classes.end() && small->second.size() * lanes * next->first <= tuning.spare_values)
        {
            next->second.insert(next->second.end(), small->second.begin(), small->second.end());
            classes.erase(small);
        }
    }
}

/** The regions, by the power of 4 that their lengths reach. Each class costs launches, and a wider one idle work-items.
 *
 * A class also ends at the longest line that registers can hold, so that one longer region does not slow the others.
 */
Classes classes_of(const Grouping &grouping, size_t lanes, const LineTuning &tuning)
{
    const uint64_t longest_held = uint64_t{tuning.group_size} * tuning.long_values;
    Classes classes;
    for (cl_uint region = 0; region < grouping.regions(); ++region)
    {
        const Segment segment{region, grouping.starts[region], grouping.starts[region + 1] - grouping.starts[region]};
        uint64_t limit = 16;
        while (limit < segment.length)
        {
            limit *= 4;
        }
        const bool is_held = longest_held != 0 && segment.length <= longest_held;
        classes[is_held ? std::min(limit, longest_held) : limit].push_back(segment);
    }
    join_small_classes(classes, lanes, tuning);
    return classes;
}

/** Short lines are padded to their class's limit, so that all labels share a few kernels. */
size_t length_for(uint64_t limit, const std::vector<Segment> &segments)
{
    constexpr uint64_t longest_padded = 1024;
    const auto longest = std::max_element(segments.begin(), segments.end(),
                                          [](const Segment &a, const Segment &b) { return a.length < b.length; });
    return static_cast<size_t>(limit <= longest_padded ? limit : longest->length);
}

/** Which of the three engines fills which output. */
template <typename Tensor>
struct Division
{
    Division(const BasicRegionOutputs<Tensor> &all, bool clips)
    {
        summary.sum = all.sum;
        summary.min = all.min;
        summary.max = all.max;
        ranks.quantiles = all.quantiles;
        (clips ? clipped.count : summary.count) = all.count;
        (clips ? clipped.mean : summary.mean) = all.mean;
        (clips ? clipped.stddev : summary.stddev) = all.stddev;
        (clips ? clipped.median : ranks.median) = all.median;
        clipped.lower = all.lower;
        clipped.upper = all.upper;
    }

    bool needs_summary() const
    {
        const auto all = {summary.count, summary.sum, summary.mean, summary.stddev, summary.min, summary.max};
        return std::any_of(all.begin(), all.end(), [](const Tensor *output) { return output != nullptr; });
    }

    bool needs_ranks() const
    {
        return ranks.quantiles != nullptr || ranks.median != nullptr;
    }

    BasicSigmaClipOutputs<Tensor> clipped;
    BasicAxisStatisticsOutputs<Tensor> summary;
    BasicQuantilesOutputs<Tensor> ranks;
};

template <typename Tensor>
std::vector<std::pair<const char *, Tensor *>> with_roles(const BasicRegionOutputs<Tensor> &all)
{
    return {{"counts", all.count},
            {"sums", all.sum},
            {"means", all.mean},
            {"deviations", all.stddev},
            {"minima", all.min},
            {"maxima", all.max},
            {"medians", all.median},
            {"quantiles", all.quantiles},
            {"lower bounds", all.lower},
            {"upper bounds", all.upper},
            {"rejected values", all.rejected}};
}

/** Those of the outputs that are F32 or F64. Each engine sees only some of them, but all must have one type. */
template <typename Tensor>
std::vector<Tensor *> real_outputs(const BasicRegionOutputs<Tensor> &all, const RegionRequest &request)
{
    const bool is_linear = request.info.method == QuantileMethod::Linear;
    std::vector<Tensor *> real{all.mean,  all.stddev, all.median, is_linear ? all.quantiles : nullptr,
                               all.lower, all.upper};
    real.erase(std::remove(real.begin(), real.end(), nullptr), real.end());
    return real;
}

DataType result_type(const ITensorInfo &input, const RegionOutputInfos &outputs, const RegionRequest &request)
{
    return LineProblem(input, {0}, {}).result_type(real_outputs(outputs, request));
}

AxisStatisticsInfo summary_info(const RegionRequest &request)
{
    return {static_cast<const ReductionScope &>(request.info), request.info.ddof};
}

QuantilesInfo ranks_info(const RegionRequest &request)
{
    QuantilesInfo info(request.info.quantiles);
    info.method = request.info.method;
    info.selection = request.info.selection;
    return info;
}

Status validate_choice(const std::string &prefix, const ITensorInfo *input, const ITensorInfo *mask,
                       const RegionOutputInfos &outputs, bool clips)
{
    const auto all = with_roles(outputs);
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(
        std::none_of(all.begin(), all.end(), [](const auto &output) { return output.second != nullptr; }),
        prefix + "there is no output; give at least one");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(
        !clips && (outputs.lower != nullptr || outputs.upper != nullptr || outputs.rejected != nullptr),
        prefix + "bounds and rejected values need clipping; give a SigmaClipInfo");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(clips && outputs.quantiles != nullptr,
                                    prefix + "after clipping there is a median, but no other quantile");
    for (auto output = all.begin(); output != all.end(); ++output)
    {
        ARM_COMPUTE_RETURN_ERROR_ON_MSG(
            output->second != nullptr &&
                (output->second == input || output->second == mask ||
                 std::any_of(all.begin(), output, [&](const auto &other) { return other.second == output->second; })),
            prefix + "the output for " + output->first + " needs a tensor of its own");
    }
    return {};
}
} // namespace

Status validate_regions(const char *function_name, const ITensorInfo *input, const ITensorInfo *mask,
                        const CLRegions &regions, const RegionOutputInfos &outputs, const RegionRequest &request)
{
    ARM_COMPUTE_RETURN_ON_ERROR(validate_labelled(function_name, {input, nullptr, mask}, regions,
                                                  make_request(Statistic::Count, request.info)));
    ARM_COMPUTE_RETURN_ON_ERROR(
        validate_choice(std::string(function_name) + ": ", input, mask, outputs, request.clipping.has_value()));
    if (outputs.rejected != nullptr)
    {
        ARM_COMPUTE_RETURN_ON_ERROR(validate_outputs(
            function_name, {{"the output for rejected values", outputs.rejected, DataType::U8, input->tensor_shape()}},
            input->num_channels(), {input, mask}));
        ARM_COMPUTE_RETURN_ERROR_ON_MSG(
            outputs.rejected->num_dimensions() != 0 && outputs.rejected->tensor_shape() != input->tensor_shape(),
            std::string(function_name) + ": the output for rejected values must have the input's shape, " +
                to_string(input->tensor_shape()));
    }

    const DataType real = result_type(*input, outputs, request);
    for (const ITensorInfo *output : real_outputs(outputs, request))
    {
        ARM_COMPUTE_RETURN_ERROR_ON_MSG(
            output->num_dimensions() != 0 && output->data_type() != real,
            std::string(function_name) + ": an output is " + string_from_data_type(output->data_type()) +
                "; those for means, deviations, medians, linear quantiles and bounds must all be " +
                string_from_data_type(real));
    }

    const TensorInfo grouped = grouped_info(*input, regions);
    const LineSegments all{regions.num_regions(), regions.num_regions(), 0};
    Division<const ITensorInfo> division(outputs, request.clipping.has_value());
    if (request.clipping)
    {
        const TensorInfo any;
        division.clipped.rejected = &any;
        ARM_COMPUTE_RETURN_ON_ERROR(validate_line_clipping(function_name, &grouped, nullptr, {0}, division.clipped,
                                                           *request.clipping, {}, all));
    }
    if (division.needs_summary())
    {
        ARM_COMPUTE_RETURN_ON_ERROR(validate_axis_statistics(function_name, &grouped, nullptr, {0}, division.summary,
                                                             summary_info(request), all));
    }
    return division.needs_ranks() ? validate_line_quantiles(function_name, &grouped, nullptr, {0}, division.ranks,
                                                            ranks_info(request), all)
                                  : Status();
}

RegionEngine::RegionEngine(const LineSetting &setting, const ICLTensor *input, const ICLTensor *mask,
                           const CLRegions &regions, const RegionOutputs &outputs, const RegionRequest &request)
    : _inputs{input, mask}, _unwanted_count(setting.context), _grouped_rejected(setting.context)
{
    const auto &[count, sum, mean, stddev, min, max, median, quantiles, lower, upper, rejected] = outputs;
    const RegionOutputInfos infos{info_of(count), info_of(sum),   info_of(mean),    info_of(stddev),
                                  info_of(min),   info_of(max),   info_of(median),  info_of(quantiles),
                                  info_of(lower), info_of(upper), info_of(rejected)};
    ARM_COMPUTE_ERROR_THROW_ON(
        validate_regions(setting.function_name, info_of(input), info_of(mask), regions, infos, request));
    const CLCompileContext &compile_context = setting.compile_context;
    const StatisticsInputs &grouped = _grouped
                                          .emplace(setting.function_name, setting.context, compile_context,
                                                   StatisticsInputs{input, nullptr, mask}, regions)
                                          .tensors();

    const DataType real = result_type(*input->info(), infos, request);
    for (ICLTensor *output : real_outputs(outputs, request))
    {
        if (output->info()->num_dimensions() == 0)
        {
            output->info()->set_data_type(real);
        }
    }
    Division<ICLTensor> division(outputs, request.clipping.has_value());
    division.clipped.count = count != nullptr ? count : &_unwanted_count;
    division.clipped.rejected = rejected != nullptr ? &_grouped_rejected : nullptr;
    const ITensorInfo &info = *input->info();
    const Grouping &grouping = *PreparedRegions::of(regions).grouping;
    const size_t lanes = info.num_channels() * info.tensor_shape().total_size_upper(2);
    for (const auto &[limit, segments] : classes_of(grouping, lanes, setting.tuning))
    {
        LineSetting lines = setting;
        lines.segments = {grouping.regions(), segments.size(), length_for(limit, segments)};
        lines.segment_buffers.segments = constant_buffer(compile_context, segments);
        if (request.clipping && division.needs_summary())
        {
            lines.segment_buffers.kept =
                CLMemory(setting.context, segments.size() * lanes, 2 * sizeof(cl_long)).cl_buffer();
        }
        if (request.clipping)
        {
            _engines.push_back(
                make_clipping_engine(lines, grouped.input, grouped.mask, {0}, division.clipped, *request.clipping, {}));
        }
        if (division.needs_summary())
        {
            _engines.push_back(make_statistics_engine(lines, grouped.input, grouped.mask, {0}, division.summary,
                                                      summary_info(request)));
        }
        if (division.needs_ranks())
        {
            _engines.push_back(
                make_quantiles_engine(lines, grouped.input, grouped.mask, {0}, division.ranks, ranks_info(request)));
        }
    }

    if (request.clipping && count == nullptr)
    {
        _unwanted_count.allocator()->allocate();
    }
    if (rejected != nullptr)
    {
        _grouped_rejected.allocator()->allocate();
        auto_init_if_empty(*rejected->info(), info.tensor_shape(), info.num_channels(), DataType::U8);
        _scatter.emplace().configure(compile_context, CLRegroupKernel::Direction::Scatter, rejected, &_grouped_rejected,
                                     PreparedRegions::of(regions).pixels, grouping.labelled());
    }
    for (const auto &[role, output] : with_roles(outputs))
    {
        _outputs.emplace_back(output, setting.function_name + std::string(": the output for ") + role,
                              compile_context.context(), Use::Written);
    }
}

void RegionEngine::run(cl::CommandQueue &queue)
{
    check_ready_and_apart(_outputs);
    for (const ConfiguredTensor &output : _outputs)
    {
        for (const ICLTensor *input : _inputs)
        {
            output.check_apart_from(input, Use::Read);
        }
    }

    _grouped->gather(queue);
    for (const auto &engine : _engines)
    {
        engine->run(queue);
    }
    if (_scatter)
    {
        _scatter->enqueue(queue);
        check_cl(queue.flush(), "submit a run");
    }
}
} // namespace clstat_v1
} // namespace arm_compute

#pragma once

#include "arm_compute/runtime/CL/CLMemory.h"
#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "src/core/CheckedSize.h"
#include "src/core/CL/kernels/CLHistogramKernel.h"
#include "src/runtime/CL/Retargeting.h"
#include "src/runtime/CL/statistics/StatisticsPass.h"

#include <algorithm>
#include <optional>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Histograms that stay on the device, laid out as CLHistogramKernel::Buffers::results. It never waits. */
class HistogramPass
{
public:
    /** The request must be valid. */
    HistogramPass(const char *function_name, CLRuntimeContext *context, const CLCompileContext &compile_context,
                  const StatisticsInputs &inputs, const HistogramInfo &info, const CountingTuning &tuning)
        : _name(function_name), _inputs(inputs)
    {
        _kernel.configure(function_name, compile_context, inputs, info, tuning, &_buffers);
        _buffers = {CLMemory(context, words(), sizeof(int64_t)).cl_buffer(),
                    CLMemory(context, _kernel.binning_words(), sizeof(int64_t)).cl_buffer()};
        cl::CommandQueue &queue = scheduler_of(context).queue();
        clear_words(queue, _buffers.results, 0, words());
        if (info.range)
        {
            _kernel.prepare_given_bins(queue);
            return;
        }

        const StatisticsRequest request = extrema_request(info);
        _extrema_pass.emplace(function_name, context, compile_context, inputs, request,
                              default_statistics_tuning(compile_context.description()));
        const StatisticsProblem problem(infos_of(inputs), request);
        const RecordLayout layout(problem);
        static_assert(sizeof(device::RecordedExtrema) == 2 * RecordLayout::words_per_extreme * sizeof(int64_t));
        _extrema.at = layout.sum_words;
        _extrema.images_per_set = info.per_image ? 1 : problem.images;
        _extrema.record_words = static_cast<uint32_t>(layout.record_words());
        _extrema.channels = static_cast<uint32_t>(problem.channels);
    }
    // The kernel points into the object.
    HistogramPass(const HistogramPass &) = delete;
    HistogramPass &operator=(const HistogramPass &) = delete;

    /** For another selection, region or range. */
    void retarget(cl::CommandQueue &queue, const HistogramInfo &info)
    {
        const SetProblem problem(infos_of(_inputs), info);
        check_same_plan(_name, _kernel.problem(), problem);
        if (_extrema_pass)
        {
            _extrema_pass->retarget(StatisticsProblem(infos_of(_inputs), extrema_request(info)));
        }
        _kernel.retarget(queue, problem, info.range);
    }

    /** Throws, naming the cause, unless every tensor can be read now. */
    void enqueue(cl::CommandQueue &queue, bool counts_are_zero = false)
    {
        _kernel.check_ready();
        clear_words(queue, _buffers.results, 0, counts_are_zero ? 0 : count_words());
        if (_extrema_pass)
        {
            if (!counts_are_zero)
            {
                // The last pass may have failed on the device, and left the records unclear.
                _extrema_pass->forget_state();
            }
            device::ExtremaRecords extrema = _extrema;
            extrema.at += _extrema_pass->enqueue(queue);
            _kernel.set_extrema(_extrema_pass->buffer(), extrema);
        }
        _kernel.run(_kernel.window(), queue);
    }

    const cl::Buffer &buffer() const
    {
        return _buffers.results;
    }

    size_t count_words() const
    {
        return _kernel.count_words();
    }

    /** Of the counts and the ranges together, and at least one. */
    size_t words() const
    {
        return std::max<size_t>(checked_sum(count_words(), 2 * _kernel.num_ranges()), 1);
    }

private:
    static StatisticsRequest extrema_request(const HistogramInfo &info)
    {
        StatisticsRequest request = make_request(Statistic::Min | Statistic::Max, info);
        request.info.grid = {};
        request.info.tile_size.reset();
        request.info.selection.nan_policy = NanPolicy::Omit;
        return request;
    }

    const char *_name;
    StatisticsInputs _inputs;
    CLHistogramKernel::Buffers _buffers;
    CLHistogramKernel _kernel;
    std::optional<StatisticsPass> _extrema_pass;
    device::ExtremaRecords _extrema{};
};

/** A bin for each value of a U8 image. */
inline HistogramInfo byte_bins()
{
    return HistogramInfo(device::BYTE_VALUES, ValueRange{0, device::BYTE_VALUES});
}

/** Whether @p image, which messages call "FUNCTION: the ROLE", is what the Arm Compute Library's histograms take. */
inline Status validate_byte_image(const char *function_name, const char *role, const ITensorInfo *image)
{
    const std::string subject = std::string(function_name) + ": the " + role;
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(image == nullptr, subject + " is null");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(
        image->data_type() != DataType::U8 || image->num_channels() != 1 ||
            image->tensor_shape().total_size_upper(2) != 1,
        subject + " is " + to_string(image->tensor_shape()) + " " + string_from_data_type(image->data_type()) +
            " with " + std::to_string(image->num_channels()) + " channel(s); it must be one U8 image with 1 channel");
    return validate_plain_image(function_name, image);
}
} // namespace clstat_v1
} // namespace arm_compute

#include "arm_compute/runtime/CL/functions/CLHistogram.h"

#include "src/core/order/Bins.h"
#include "src/runtime/CL/order/HistogramEngine.h"
#include "src/runtime/CL/order/SelfClearingCounters.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr const char *name = "CLHistogram";

/** The Arm Compute Library's form: counts each value, then gathers those counts into the caller's bins. */
class DistributionFiller
{
public:
    DistributionFiller(CLRuntimeContext *context, const CLCompileContext &compile_context, const ICLImage *input,
                       ICLDistribution1D *output)
        : _pass(name, context, compile_context, {input}, byte_bins(),
                default_counting_tuning(compile_context.description())),
          _gather(compile_context, kernels::fill_distribution, device::BYTE_VALUES), _output(output)
    {
    }

    void run(CLScheduler &scheduler)
    {
        check_buffer(_output->cl_buffer(), _output->size(), scheduler.context(), _output_name);
        ARM_COMPUTE_ERROR_ON_MSG(_output->buffer() != nullptr,
                                 _output_name + " is still mapped; call unmap() before run()");
        _pass.enqueue(scheduler.queue(), _counters.begin_run());
        _gather.enqueue_groups(scheduler.queue(), 1, _pass.buffer(), static_cast<cl_uint>(_output->num_bins()),
                               cl_int{_output->offset()}, cl_uint{_output->range()}, _output->cl_buffer());
        ExitSafe<cl::Event> end;
        check_cl(scheduler.queue().enqueueMarkerWithWaitList(nullptr, &end), "mark the end of a histogram");
        _counters.end_run(end);
        check_cl(scheduler.queue().flush(), "submit a histogram");
    }

private:
    std::string _output_name{std::string(name) + ": the distribution"};
    HistogramPass _pass;
    SelfClearingCounters _counters;
    SmallKernel _gather;
    ICLDistribution1D *_output;
};
} // namespace

struct CLHistogram::Impl
{
    void require_result() const
    {
        ARM_COMPUTE_ERROR_ON_MSG(filler.is_configured(),
                                 std::string(name) + ": the counts go to the distribution that it was configured "
                                                     "with; call run(), then map that");
    }

    template <typename Change>
    void change_info(const Change &change)
    {
        require_result();
        check_retargetable(name, info != nullptr);
        HistogramInfo next = *info;
        change(next);
        ARM_COMPUTE_ERROR_ON_MSG(next.range && !info->range,
                                 std::string(name) +
                                     ": it finds its own range; give configure() one to change it later");
        ARM_COMPUTE_ERROR_THROW_ON(validate(info_of(inputs.input), info_of(inputs.mask), next));
        whole->retarget(scheduler_of(whole.context()).queue(), next);
        *info = next;
    }

    EngineHolder<HistogramEngine> whole;
    StatisticsInputs inputs{};
    std::shared_ptr<HistogramInfo> info{};
    Planned<DistributionFiller> filler{};
};

CLHistogram::CLHistogram(CLRuntimeContext *context) : _impl(std::make_unique<Impl>(Impl{{name, context}}))
{
}

CLHistogram::CLHistogram(CLHistogram &&) noexcept = default;
CLHistogram &CLHistogram::operator=(CLHistogram &&) noexcept = default;
CLHistogram::~CLHistogram() = default;

void CLHistogram::configure(const ICLTensor *input, const HistogramInfo &info)
{
    configure(input, nullptr, info);
}

void CLHistogram::configure(const ICLTensor *input, const ICLTensor *mask, const HistogramInfo &info)
{
    configure(_impl->whole.default_compile_context(), input, mask, info);
}

void CLHistogram::configure(const ICLImage *input, ICLDistribution1D *output)
{
    configure(_impl->whole.default_compile_context(), input, output);
}

void CLHistogram::configure(const CLCompileContext &compile_context, const ICLTensor *input, const ICLTensor *mask,
                            const HistogramInfo &info)
{
    ARM_COMPUTE_ERROR_THROW_ON(validate(info_of(input), info_of(mask), info));
    const StatisticsInputs inputs{input, nullptr, mask};
    const auto current = std::make_shared<HistogramInfo>(info);
    _impl->whole.configure(compile_context, inputs, current, default_counting_tuning(compile_context.description()));
    _impl->inputs = inputs;
    _impl->info = current;
    _impl->filler.reset();
}

void CLHistogram::configure(const CLCompileContext &compile_context, const ICLImage *input, ICLDistribution1D *output)
{
    ARM_COMPUTE_ERROR_THROW_ON(validate(info_of(input), output));
    check_same_context(name, compile_context, _impl->whole.context());
    _impl->filler.configure(
        compile_context,
        [context = _impl->whole.context(), input, output](const CLCompileContext &target, HeldFrames &frames)
        { return std::make_unique<DistributionFiller>(context, target, frames.nonempty_input(input, name), output); });
    _impl->whole.reset();
}

Status CLHistogram::validate(const ITensorInfo *input, const HistogramInfo &info)
{
    return validate(input, nullptr, info);
}

Status CLHistogram::validate(const ITensorInfo *input, const ITensorInfo *mask, const HistogramInfo &info)
{
    ARM_COMPUTE_RETURN_ON_ERROR(
        validate_statistics(name, {input, nullptr, mask}, with_levels(make_request(Statistic::Count, info))));
    return validate_bins(name, info);
}

Status CLHistogram::validate(const ITensorInfo *input, const IDistribution1D *output)
{
    ARM_COMPUTE_RETURN_ON_ERROR(validate_byte_image(name, "input", input));
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(output == nullptr, std::string(name) + ": the distribution is null");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(output->range() == 0,
                                    std::string(name) + ": the distribution's range is 0; it must hold a value");
    return validate_bins(name, HistogramInfo(output->num_bins()));
}

void CLHistogram::set_selection(const Selection &selection)
{
    _impl->change_info([&](HistogramInfo &info) { info.selection = selection; });
}

void CLHistogram::set_region(const ImageRegion &region)
{
    _impl->change_info([&](HistogramInfo &info) { info.region = region; });
}

void CLHistogram::set_range(const ValueRange &range)
{
    _impl->change_info([&](HistogramInfo &info) { info.range = range; });
}

void CLHistogram::run()
{
    if (_impl->filler.is_configured())
    {
        _impl->filler.run([this](DistributionFiller &filler) { filler.run(scheduler_of(_impl->whole.context())); });
    }
    else
    {
        _impl->whole.run();
    }
}

CLAsyncResult<HistogramResult> CLHistogram::run_async()
{
    _impl->require_result();
    return _impl->whole.run();
}

HistogramResult CLHistogram::result() const
{
    _impl->require_result();
    return _impl->whole.result();
}
} // namespace clstat_v1
} // namespace arm_compute

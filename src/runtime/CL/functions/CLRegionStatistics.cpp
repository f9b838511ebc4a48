#include "arm_compute/runtime/CL/functions/CLRegionStatistics.h"

#include "src/runtime/CL/regions/RegionEngine.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr const char *name = "CLRegionStatistics";

RegionOutputs held(HeldFrames &frames, RegionOutputs all, const RegionRequest &request)
{
    all.quantiles = frames.output(all.quantiles, request.info.quantiles.size());
    for (ICLTensor **tensor : {&all.count, &all.sum, &all.mean, &all.stddev, &all.min, &all.max, &all.median,
                               &all.lower, &all.upper, &all.rejected})
    {
        *tensor = frames.output(*tensor);
    }
    return all;
}
} // namespace

struct CLRegionStatistics::Impl
{
    void configure(const CLCompileContext &compile_context, const ICLTensor *input, const ICLTensor *mask,
                   const CLRegions &regions, const RegionOutputs &outputs, const RegionRequest &request)
    {
        engine.configure(compile_context,
                         [=, runtime = context](const CLCompileContext &target, HeldFrames &frames)
                         {
                             return std::make_unique<RegionEngine>(line_setting(name, runtime, target),
                                                                   frames.input(input), frames.input(mask), regions,
                                                                   held(frames, outputs, request), request);
                         });
    }

    CLRuntimeContext *context;
    Planned<RegionEngine> engine{};
};

CLRegionStatistics::CLRegionStatistics(CLRuntimeContext *context) : _impl(std::make_unique<Impl>(Impl{context}))
{
}

CLRegionStatistics::CLRegionStatistics(CLRegionStatistics &&) noexcept = default;
CLRegionStatistics &CLRegionStatistics::operator=(CLRegionStatistics &&) noexcept = default;
CLRegionStatistics::~CLRegionStatistics() = default;

void CLRegionStatistics::configure(const ICLTensor *input, const ICLTensor *mask, const CLRegions &regions,
                                   const RegionOutputs &outputs, const RegionStatisticsInfo &info)
{
    configure(scheduler_of(_impl->context).compile_context(), input, mask, regions, outputs, info);
}

void CLRegionStatistics::configure(const ICLTensor *input, const ICLTensor *mask, const CLRegions &regions,
                                   const RegionOutputs &outputs, const SigmaClipInfo &info)
{
    configure(scheduler_of(_impl->context).compile_context(), input, mask, regions, outputs, info);
}

void CLRegionStatistics::configure(const CLCompileContext &compile_context, const ICLTensor *input,
                                   const ICLTensor *mask, const CLRegions &regions, const RegionOutputs &outputs,
                                   const RegionStatisticsInfo &info)
{
    _impl->configure(compile_context, input, mask, regions, outputs, RegionRequest(info));
}

void CLRegionStatistics::configure(const CLCompileContext &compile_context, const ICLTensor *input,
                                   const ICLTensor *mask, const CLRegions &regions, const RegionOutputs &outputs,
                                   const SigmaClipInfo &info)
{
    _impl->configure(compile_context, input, mask, regions, outputs, RegionRequest(info));
}

Status CLRegionStatistics::validate(const ITensorInfo *input, const ITensorInfo *mask, const CLRegions &regions,
                                    const RegionOutputInfos &outputs, const RegionStatisticsInfo &info)
{
    return validate_regions(name, input, mask, regions, outputs, RegionRequest(info));
}

Status CLRegionStatistics::validate(const ITensorInfo *input, const ITensorInfo *mask, const CLRegions &regions,
                                    const RegionOutputInfos &outputs, const SigmaClipInfo &info)
{
    return validate_regions(name, input, mask, regions, outputs, RegionRequest(info));
}

void CLRegionStatistics::run()
{
    ARM_COMPUTE_ERROR_ON_MSG(!_impl->engine.is_configured(),
                             std::string(name) + ": not configured; call configure() before run()");
    _impl->engine.run([this](RegionEngine &engine) { engine.run(scheduler_of(_impl->context).queue()); });
}
} // namespace clstat_v1
} // namespace arm_compute

#include "arm_compute/runtime/CL/functions/CLStatistics.h"

#include "src/runtime/CL/regions/GroupedInputs.h"
#include "src/runtime/CL/statistics/StatisticsEngine.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr const char *name = "CLStatistics";
} // namespace

struct CLStatistics::Impl : StatisticsEngine
{
    using StatisticsEngine::StatisticsEngine;
};

CLStatistics::CLStatistics(CLRuntimeContext *context) : _impl(std::make_unique<Impl>(name, context))
{
}

CLStatistics::CLStatistics(CLStatistics &&) noexcept = default;
CLStatistics &CLStatistics::operator=(CLStatistics &&) noexcept = default;
CLStatistics::~CLStatistics() = default;

void CLStatistics::configure(const ICLTensor *input, const StatisticsInfo &info)
{
    configure(_impl->default_compile_context(), input, nullptr, nullptr, info);
}

void CLStatistics::configure(const ICLTensor *input, const ICLTensor *mask, const StatisticsInfo &info)
{
    configure(_impl->default_compile_context(), input, nullptr, mask, info);
}

void CLStatistics::configure(const ICLTensor *input, const ICLTensor *second, const ICLTensor *mask,
                             const StatisticsInfo &info)
{
    configure(_impl->default_compile_context(), input, second, mask, info);
}

void CLStatistics::configure(const CLCompileContext &compile_context, const ICLTensor *input, const ICLTensor *second,
                             const ICLTensor *mask, const StatisticsInfo &info)
{
    _impl->configure(compile_context, {input, second, mask}, with_levels({info}));
}

void CLStatistics::configure(const ICLTensor *input, const ICLTensor *second, const ICLTensor *mask,
                             const CLRegions &regions, const StatisticsInfo &info)
{
    configure(_impl->default_compile_context(), input, second, mask, regions, info);
}

void CLStatistics::configure(const CLCompileContext &compile_context, const ICLTensor *input, const ICLTensor *second,
                             const ICLTensor *mask, const CLRegions &regions, const StatisticsInfo &info)
{
    _impl->configure(compile_context, {input, second, mask}, regions, {info});
}

Status CLStatistics::validate(const ITensorInfo *input, const ITensorInfo *second, const ITensorInfo *mask,
                              const CLRegions &regions, const StatisticsInfo &info)
{
    return validate_labelled(name, {input, second, mask}, regions, {info});
}

Status CLStatistics::validate(const ITensorInfo *input, const StatisticsInfo &info)
{
    return validate(input, nullptr, nullptr, info);
}

Status CLStatistics::validate(const ITensorInfo *input, const ITensorInfo *mask, const StatisticsInfo &info)
{
    return validate(input, nullptr, mask, info);
}

Status CLStatistics::validate(const ITensorInfo *input, const ITensorInfo *second, const ITensorInfo *mask,
                              const StatisticsInfo &info)
{
    return validate_statistics(name, {input, second, mask}, with_levels({info}));
}

void CLStatistics::set_selection(const Selection &selection)
{
    _impl->set_selection(selection);
}

void CLStatistics::set_region(const ImageRegion &region)
{
    _impl->set_region(region);
}

void CLStatistics::run()
{
    _impl->run();
}

CLAsyncResult<StatisticsResult> CLStatistics::run_async()
{
    return _impl->run();
}

StatisticsResult CLStatistics::result() const
{
    return _impl->result();
}
} // namespace clstat_v1
} // namespace arm_compute

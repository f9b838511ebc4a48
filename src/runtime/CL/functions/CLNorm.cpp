#include "arm_compute/runtime/CL/functions/CLNorm.h"

#include "src/runtime/CL/regions/GroupedInputs.h"
#include "src/runtime/CL/statistics/StatisticsEngine.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr const char *name = "CLNorm";

StatisticsRequest request_for(const NormInfo &info)
{
    const auto when = [&info](Norm norms, Statistic statistics)
    {
        return has_any(info.norms, norms) ? statistics : Statistic{};
    };
    StatisticsRequest request =
        make_request(when(Norm::Inf, Statistic::Min | Statistic::Max) | when(Norm::L1, Statistic::AbsSum) |
                         when(Norm::L2 | Norm::L2Squared, Statistic::SqrSum),
                     info);
    request.with_reference = info.relative;
    return request;
}
} // namespace

struct CLNorm::Impl : StatisticsEngine
{
    using StatisticsEngine::StatisticsEngine;

    Norm norms{Norm::L2};
};

CLNorm::CLNorm(CLRuntimeContext *context) : _impl(std::make_unique<Impl>(name, context))
{
}

CLNorm::CLNorm(CLNorm &&) noexcept = default;
CLNorm &CLNorm::operator=(CLNorm &&) noexcept = default;
CLNorm::~CLNorm() = default;

void CLNorm::configure(const ICLTensor *input, const NormInfo &info)
{
    configure(_impl->default_compile_context(), input, nullptr, nullptr, info);
}

void CLNorm::configure(const ICLTensor *input, const ICLTensor *second, const ICLTensor *mask, const NormInfo &info)
{
    configure(_impl->default_compile_context(), input, second, mask, info);
}

void CLNorm::configure(const CLCompileContext &compile_context, const ICLTensor *input, const ICLTensor *second,
                       const ICLTensor *mask, const NormInfo &info)
{
    _impl->configure(compile_context, {input, second, mask}, request_for(info));
    _impl->norms = info.norms;
}

void CLNorm::configure(const ICLTensor *input, const ICLTensor *second, const ICLTensor *mask, const CLRegions &regions,
                       const NormInfo &info)
{
    configure(_impl->default_compile_context(), input, second, mask, regions, info);
}

void CLNorm::configure(const CLCompileContext &compile_context, const ICLTensor *input, const ICLTensor *second,
                       const ICLTensor *mask, const CLRegions &regions, const NormInfo &info)
{
    _impl->configure(compile_context, {input, second, mask}, regions, request_for(info));
    _impl->norms = info.norms;
}

Status CLNorm::validate(const ITensorInfo *input, const ITensorInfo *second, const ITensorInfo *mask,
                        const CLRegions &regions, const NormInfo &info)
{
    return validate_labelled(name, {input, second, mask}, regions, request_for(info));
}

Status CLNorm::validate(const ITensorInfo *input, const NormInfo &info)
{
    return validate(input, nullptr, nullptr, info);
}

Status CLNorm::validate(const ITensorInfo *input, const ITensorInfo *second, const ITensorInfo *mask,
                        const NormInfo &info)
{
    return validate_statistics(name, {input, second, mask}, request_for(info));
}

void CLNorm::run()
{
    _impl->run();
}

CLAsyncResult<NormResult> CLNorm::run_async()
{
    return wrap_result<NormResult>(_impl->run(), _impl->norms);
}

NormResult CLNorm::result() const
{
    return {_impl->result(), _impl->norms};
}
} // namespace clstat_v1
} // namespace arm_compute

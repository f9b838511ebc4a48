#include "arm_compute/runtime/CL/functions/CLSum.h"

#include "src/runtime/CL/statistics/StatisticsEngine.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr const char *name = "CLSum";

StatisticsRequest request_for(const SumInfo &info)
{
    if (info.type == SumType::Plain)
    {
        return make_request(Statistic::Sum, info);
    }
    return make_request(info.type == SumType::Absolute ? Statistic::AbsSum : Statistic::SqrSum, info);
}
} // namespace

struct CLSum::Impl : StatisticsEngine
{
    using StatisticsEngine::StatisticsEngine;

    SumType type{SumType::Plain};
};

CLSum::CLSum(CLRuntimeContext *context) : _impl(std::make_unique<Impl>(name, context))
{
}

CLSum::CLSum(CLSum &&) noexcept = default;
CLSum &CLSum::operator=(CLSum &&) noexcept = default;
CLSum::~CLSum() = default;

void CLSum::configure(const ICLTensor *input, const SumInfo &info)
{
    configure(_impl->default_compile_context(), input, nullptr, info);
}

void CLSum::configure(const ICLTensor *input, const ICLTensor *mask, const SumInfo &info)
{
    configure(_impl->default_compile_context(), input, mask, info);
}

void CLSum::configure(const CLCompileContext &compile_context, const ICLTensor *input, const ICLTensor *mask,
                      const SumInfo &info)
{
    _impl->configure(compile_context, {input, nullptr, mask}, request_for(info));
    _impl->type = info.type;
}

Status CLSum::validate(const ITensorInfo *input, const SumInfo &info)
{
    return validate(input, nullptr, info);
}

Status CLSum::validate(const ITensorInfo *input, const ITensorInfo *mask, const SumInfo &info)
{
    return validate_statistics(name, {input, nullptr, mask}, request_for(info));
}

void CLSum::run()
{
    _impl->run();
}

CLAsyncResult<SumResult> CLSum::run_async()
{
    return wrap_result<SumResult>(_impl->run(), _impl->type);
}

SumResult CLSum::result() const
{
    return {_impl->result(), _impl->type};
}
} // namespace clstat_v1
} // namespace arm_compute

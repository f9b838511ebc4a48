#include "arm_compute/runtime/CL/functions/CLCountNonZero.h"

#include "src/runtime/CL/statistics/StatisticsEngine.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr const char *name = "CLCountNonZero";
} // namespace

struct CLCountNonZero::Impl : StatisticsEngine
{
    using StatisticsEngine::StatisticsEngine;
};

CLCountNonZero::CLCountNonZero(CLRuntimeContext *context) : _impl(std::make_unique<Impl>(name, context))
{
}

CLCountNonZero::CLCountNonZero(CLCountNonZero &&) noexcept = default;
CLCountNonZero &CLCountNonZero::operator=(CLCountNonZero &&) noexcept = default;
CLCountNonZero::~CLCountNonZero() = default;

void CLCountNonZero::configure(const ICLTensor *input, const CountNonZeroInfo &info)
{
    configure(_impl->default_compile_context(), input, nullptr, info);
}

void CLCountNonZero::configure(const ICLTensor *input, const ICLTensor *mask, const CountNonZeroInfo &info)
{
    configure(_impl->default_compile_context(), input, mask, info);
}

void CLCountNonZero::configure(const CLCompileContext &compile_context, const ICLTensor *input, const ICLTensor *mask,
                               const CountNonZeroInfo &info)
{
    _impl->configure(compile_context, {input, nullptr, mask}, make_request(Statistic::NonZero, info));
}

Status CLCountNonZero::validate(const ITensorInfo *input, const CountNonZeroInfo &info)
{
    return validate(input, nullptr, info);
}

Status CLCountNonZero::validate(const ITensorInfo *input, const ITensorInfo *mask, const CountNonZeroInfo &info)
{
    return validate_statistics(name, {input, nullptr, mask}, make_request(Statistic::NonZero, info));
}

void CLCountNonZero::run()
{
    _impl->run();
}

CLAsyncResult<CountResult> CLCountNonZero::run_async()
{
    return wrap_result<CountResult>(_impl->run());
}

CountResult CLCountNonZero::result() const
{
    return CountResult(_impl->result());
}
} // namespace clstat_v1
} // namespace arm_compute

#include "src/runtime/CL/functions/PixelFunction.h"

namespace arm_compute
{
inline namespace clstat_v1
{
CLPixelFunction::CLPixelFunction(CLRuntimeContext *context) : _impl(std::make_unique<Impl>(Impl{context}))
{
}

CLPixelFunction::CLPixelFunction(CLPixelFunction &&) noexcept = default;
CLPixelFunction &CLPixelFunction::operator=(CLPixelFunction &&) noexcept = default;
CLPixelFunction::~CLPixelFunction() = default;

CLPixelFunction::Impl &CLPixelFunction::impl()
{
    return *_impl;
}

void CLPixelFunction::run()
{
    ARM_COMPUTE_ERROR_ON_MSG(!_impl->kernel.is_configured(),
                             "the function is not configured; call configure() before run()");
    cl::CommandQueue &queue = scheduler_of(_impl->context).queue();
    _impl->kernel.run([&queue](IPixelKernel &kernel) { kernel.enqueue(queue); });
    check_cl(queue.flush(), "submit a run");
}
} // namespace clstat_v1
} // namespace arm_compute

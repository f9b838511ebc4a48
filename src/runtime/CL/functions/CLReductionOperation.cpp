#include "arm_compute/runtime/CL/functions/CLReductionOperation.h"

#include "src/runtime/CL/axis/Layers.h"

#include <algorithm>
#include <climits>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr const char *name = "CLReductionOperation";

ReductionAxes axes_of(unsigned int axis, bool keep_dims)
{
    return ReductionAxes({static_cast<int>(std::min<unsigned int>(axis, INT_MAX))}, keep_dims);
}
} // namespace

struct CLReductionOperation::Impl
{
    LineFunction lines;
};

CLReductionOperation::CLReductionOperation(CLRuntimeContext *context)
    : _impl(std::make_unique<Impl>(Impl{{name, context}}))
{
}

CLReductionOperation::CLReductionOperation(CLReductionOperation &&) noexcept = default;
CLReductionOperation &CLReductionOperation::operator=(CLReductionOperation &&) noexcept = default;
CLReductionOperation::~CLReductionOperation() = default;

void CLReductionOperation::configure(ICLTensor *input, ICLTensor *output, unsigned int axis, ReductionOperation op,
                                     bool keep_dims)
{
    configure(_impl->lines.default_compile_context(), input, output, axis, op, keep_dims);
}

void CLReductionOperation::configure(const CLCompileContext &compile_context, ICLTensor *input, ICLTensor *output,
                                     unsigned int axis, ReductionOperation op, bool keep_dims)
{
    configure_reduction(_impl->lines, compile_context, input, output, axes_of(axis, keep_dims), op);
}

Status CLReductionOperation::validate(const ITensorInfo *input, const ITensorInfo *output, unsigned int axis,
                                      ReductionOperation op, bool keep_dims)
{
    return validate_reduction(name, input, output, axes_of(axis, keep_dims), op);
}

void CLReductionOperation::run()
{
    _impl->lines.run();
}
} // namespace clstat_v1
} // namespace arm_compute

#include "arm_compute/runtime/CL/functions/CLArgMinMaxLayer.h"

#include "src/runtime/CL/axis/Layers.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr const char *name = "CLArgMinMaxLayer";
} // namespace

struct CLArgMinMaxLayer::Impl
{
    LineFunction lines;
};

CLArgMinMaxLayer::CLArgMinMaxLayer(CLRuntimeContext *context) : _impl(std::make_unique<Impl>(Impl{{name, context}}))
{
}

CLArgMinMaxLayer::CLArgMinMaxLayer(CLArgMinMaxLayer &&) noexcept = default;
CLArgMinMaxLayer &CLArgMinMaxLayer::operator=(CLArgMinMaxLayer &&) noexcept = default;
CLArgMinMaxLayer::~CLArgMinMaxLayer() = default;

void CLArgMinMaxLayer::configure(const ICLTensor *input, int axis, ICLTensor *output, const ReductionOperation &op)
{
    configure(_impl->lines.default_compile_context(), input, axis, output, op);
}

void CLArgMinMaxLayer::configure(const CLCompileContext &compile_context, const ICLTensor *input, int axis,
                                 ICLTensor *output, const ReductionOperation &op)
{
    ARM_COMPUTE_ERROR_THROW_ON(validate(info_of(input), axis, info_of(output), op));
    configure_reduction(_impl->lines, compile_context, input, output, ReductionAxes({axis}, false), op);
}

Status CLArgMinMaxLayer::validate(const ITensorInfo *input, int axis, const ITensorInfo *output,
                                  const ReductionOperation &op)
{
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(op != ReductionOperation::ARG_IDX_MIN && op != ReductionOperation::ARG_IDX_MAX,
                                    std::string(name) + ": the operation must be ARG_IDX_MIN or ARG_IDX_MAX");
    return validate_reduction(name, input, output, ReductionAxes({axis}, false), op);
}

void CLArgMinMaxLayer::run()
{
    _impl->lines.run();
}
} // namespace clstat_v1
} // namespace arm_compute

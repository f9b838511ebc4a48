#include "arm_compute/runtime/CL/functions/CLL2NormalizeLayer.h"

#include "src/runtime/CL/axis/Layers.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr const char *name = "CLL2NormalizeLayer";

int wrapped(int axis)
{
    return (axis % 3 + 3) % 3;
}
} // namespace

struct CLL2NormalizeLayer::Impl
{
    LineFunction lines;
};

CLL2NormalizeLayer::CLL2NormalizeLayer(CLRuntimeContext *context) : _impl(std::make_unique<Impl>(Impl{{name, context}}))
{
}

CLL2NormalizeLayer::CLL2NormalizeLayer(CLL2NormalizeLayer &&) noexcept = default;
CLL2NormalizeLayer &CLL2NormalizeLayer::operator=(CLL2NormalizeLayer &&) noexcept = default;
CLL2NormalizeLayer::~CLL2NormalizeLayer() = default;

void CLL2NormalizeLayer::configure(ICLTensor *input, ICLTensor *output, int axis, float epsilon)
{
    configure(_impl->lines.default_compile_context(), input, output, axis, epsilon);
}

void CLL2NormalizeLayer::configure(const CLCompileContext &compile_context, ICLTensor *input, ICLTensor *output,
                                   int axis, float epsilon)
{
    configure_normalisation(_impl->lines, compile_context, input, output, wrapped(axis), Normalisation::L2, epsilon);
}

Status CLL2NormalizeLayer::validate(const ITensorInfo *input, const ITensorInfo *output, int axis, float epsilon)
{
    return validate_normalisation(name, input, output, wrapped(axis), epsilon);
}

void CLL2NormalizeLayer::run()
{
    _impl->lines.run();
}
} // namespace clstat_v1
} // namespace arm_compute

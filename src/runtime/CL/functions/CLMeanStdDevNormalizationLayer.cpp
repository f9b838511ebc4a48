#include "arm_compute/runtime/CL/functions/CLMeanStdDevNormalizationLayer.h"

#include "src/runtime/CL/axis/Layers.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr const char *name = "CLMeanStdDevNormalizationLayer";
} // namespace

struct CLMeanStdDevNormalizationLayer::Impl
{
    LineFunction lines;
};

CLMeanStdDevNormalizationLayer::CLMeanStdDevNormalizationLayer(CLRuntimeContext *context)
    : _impl(std::make_unique<Impl>(Impl{{name, context}}))
{
}

CLMeanStdDevNormalizationLayer::CLMeanStdDevNormalizationLayer(CLMeanStdDevNormalizationLayer &&) noexcept = default;
CLMeanStdDevNormalizationLayer &
CLMeanStdDevNormalizationLayer::operator=(CLMeanStdDevNormalizationLayer &&) noexcept = default;
CLMeanStdDevNormalizationLayer::~CLMeanStdDevNormalizationLayer() = default;

void CLMeanStdDevNormalizationLayer::configure(ICLTensor *input, ICLTensor *output, float epsilon)
{
    configure(_impl->lines.default_compile_context(), input, output, epsilon);
}

void CLMeanStdDevNormalizationLayer::configure(const CLCompileContext &compile_context, ICLTensor *input,
                                               ICLTensor *output, float epsilon)
{
    configure_normalisation(_impl->lines, compile_context, input, output != nullptr ? output : input, 0,
                            Normalisation::MeanStdDev, epsilon);
}

Status CLMeanStdDevNormalizationLayer::validate(const ITensorInfo *input, const ITensorInfo *output, float epsilon)
{
    return validate_normalisation(name, input, output != nullptr ? output : input, 0, epsilon);
}

void CLMeanStdDevNormalizationLayer::run()
{
    _impl->lines.run();
}
} // namespace clstat_v1
} // namespace arm_compute

#include "arm_compute/runtime/CL/functions/CLReduceMean.h"

#include "src/runtime/CL/axis/Layers.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr const char *name = "CLReduceMean";

ReductionAxes axes_of(const Coordinates &axes, bool keep_dims)
{
    std::vector<int> dimensions(axes.num_dimensions());
    for (size_t i = 0; i < dimensions.size(); ++i)
    {
        dimensions[i] = axes[i];
    }
    return ReductionAxes(dimensions, keep_dims);
}
} // namespace

struct CLReduceMean::Impl
{
    LineFunction lines;
};

CLReduceMean::CLReduceMean(CLRuntimeContext *context) : _impl(std::make_unique<Impl>(Impl{{name, context}}))
{
}

CLReduceMean::CLReduceMean(CLReduceMean &&) noexcept = default;
CLReduceMean &CLReduceMean::operator=(CLReduceMean &&) noexcept = default;
CLReduceMean::~CLReduceMean() = default;

void CLReduceMean::configure(ICLTensor *input, const Coordinates &reduction_axis, bool keep_dims, ICLTensor *output)
{
    configure(_impl->lines.default_compile_context(), input, reduction_axis, keep_dims, output);
}

void CLReduceMean::configure(const CLCompileContext &compile_context, ICLTensor *input,
                             const Coordinates &reduction_axis, bool keep_dims, ICLTensor *output)
{
    configure_reduction(_impl->lines, compile_context, input, output, axes_of(reduction_axis, keep_dims),
                        ReductionOperation::MEAN_SUM);
}

Status CLReduceMean::validate(const ITensorInfo *input, const Coordinates &reduction_axis, bool keep_dims,
                              const ITensorInfo *output)
{
    return validate_reduction(name, input, output, axes_of(reduction_axis, keep_dims), ReductionOperation::MEAN_SUM);
}

void CLReduceMean::run()
{
    _impl->lines.run();
}
} // namespace clstat_v1
} // namespace arm_compute

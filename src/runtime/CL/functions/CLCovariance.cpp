#include "arm_compute/runtime/CL/functions/CLCovariance.h"

#include "src/core/CL/kernels/statistics/StatisticsInputs.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
StatisticsInfo pass_for(const CovarianceInfo &info, Statistic wanted)
{
    StatisticsInfo pass(wanted);
    pass.selection.invert_mask = info.invert_mask;
    pass.region = info.region;
    return pass;
}
} // namespace

CLCovariance::CLCovariance(CLRuntimeContext *context) : _context(context)
{
}

void CLCovariance::configure(const ICLTensor *first, const ICLTensor *second, const ICLTensor *mask,
                             const CovarianceInfo &info)
{
    ARM_COMPUTE_ERROR_THROW_ON(validate(info_of(first), info_of(second), info_of(mask), info));
    std::vector<CLStatistics> passes;
    passes.emplace_back(_context).configure(first, mask, pass_for(info, Statistic::Variance));
    passes.emplace_back(_context).configure(second, mask, pass_for(info, Statistic::Variance));
    passes.emplace_back(_context).configure(first, second, mask, pass_for(info, Statistic::SqrSum));
    _passes = std::move(passes);
    _ddof = info.ddof;
    _has_run = false;
}

Status CLCovariance::validate(const ITensorInfo *first, const ITensorInfo *second, const ITensorInfo *mask,
                              const CovarianceInfo &info)
{
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(second == nullptr, "CLCovariance: the second image is null");
    return validate_statistics("CLCovariance", {first, second, mask}, {pass_for(info, Statistic::SqrSum)});
}

void CLCovariance::run()
{
    ARM_COMPUTE_ERROR_ON_MSG(_passes.empty(), "CLCovariance: not configured; call configure() before run()");
    _has_run = false;
    for (CLStatistics &pass : _passes)
    {
        pass.run();
    }
    _has_run = true;
}

ImageResults<Covariance> CLCovariance::result() const
{
    ARM_COMPUTE_ERROR_ON_MSG(!_has_run,
                             "CLCovariance: there is no result; call run() before result(), and again if it throws");
    const std::array found{_passes[0].result(), _passes[1].result(), _passes[2].result()};
    return {found[0].num_images(), found[0].num_channels(),
            [found, ddof = _ddof](size_t image, size_t channel)
            {
                return Covariance::of(found[0].image(image)[channel], found[1].image(image)[channel],
                                      found[2].image(image)[channel], ddof);
            }};
}
} // namespace clstat_v1
} // namespace arm_compute

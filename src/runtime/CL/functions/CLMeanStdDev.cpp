#include "arm_compute/runtime/CL/functions/CLMeanStdDev.h"

#include "src/runtime/CL/statistics/StatisticsEngine.h"

#include <string>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr const char *name = "CLMeanStdDev";
} // namespace

struct CLMeanStdDev::Impl : StatisticsEngine
{
    using StatisticsEngine::StatisticsEngine;

    float *mean{nullptr};
    float *stddev{nullptr};
};

CLMeanStdDev::CLMeanStdDev(CLRuntimeContext *context) : _impl(std::make_unique<Impl>(name, context))
{
}

CLMeanStdDev::CLMeanStdDev(CLMeanStdDev &&) noexcept = default;
CLMeanStdDev &CLMeanStdDev::operator=(CLMeanStdDev &&) noexcept = default;
CLMeanStdDev::~CLMeanStdDev() = default;

// NOLINTNEXTLINE(readability-non-const-parameter): the Arm Compute Library's signature
Status CLMeanStdDev::validate(const ITensorInfo *input, float *mean, float * /*stddev*/)
{
    ARM_COMPUTE_RETURN_ON_ERROR(validate_plain_image(name, input));
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(mean == nullptr, std::string(name) + ": the pointer for the mean is null");
    return {};
}

void CLMeanStdDev::configure(ICLImage *input, float *mean, float *stddev)
{
    configure(_impl->default_compile_context(), input, mean, stddev);
}

void CLMeanStdDev::configure(const CLCompileContext &compile_context, ICLImage *input, float *mean, float *stddev)
{
    ARM_COMPUTE_ERROR_THROW_ON(validate(info_of(input), mean, stddev));
    _impl->configure(compile_context, {input}, make_request(stddev != nullptr ? Statistic::StdDev : Statistic::Mean));
    _impl->mean = mean;
    _impl->stddev = stddev;
}

void CLMeanStdDev::run()
{
    const ChannelStatistics values = _impl->run().result()[0];
    *_impl->mean = static_cast<float>(values.mean());
    if (_impl->stddev != nullptr)
    {
        *_impl->stddev = static_cast<float>(values.stddev());
    }
}
} // namespace clstat_v1
} // namespace arm_compute

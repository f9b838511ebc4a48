#pragma once

namespace arm_compute
{
inline namespace clstat_v1
{
class ICLKernel;

/** Chooses kernels' work-group sizes for a CLScheduler. */
class ICLTuner
{
public:
    virtual ~ICLTuner() = default;

    /** Called before each CLScheduler::enqueue() of a kernel that has a config_id(). May set its lws_hint(). */
    virtual void tune_kernel_dynamic(ICLKernel &kernel) = 0;
};
} // namespace clstat_v1
} // namespace arm_compute

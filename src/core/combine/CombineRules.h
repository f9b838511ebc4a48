#pragma once

#include "arm_compute/core/CombineInfo.h"
#include "arm_compute/core/Error.h"
#include "src/core/CL/cl_kernels/shared/combine.h"

#include <utility>

namespace arm_compute
{
inline namespace clstat_v1
{
Status validate_combine_info(const CombineInfo &info, size_t frames, bool has_bias, bool has_dark);

/** Below and above, with the defaults. */
std::pair<double, double> limits_of(const CombineInfo &info);

inline bool has_noise_model(const CombineInfo &info)
{
    return info.rejection == Rejection::Fitted || info.rejection == Rejection::Detector;
}

inline double dark_scale_of(const CombineInfo &info, size_t frame)
{
    return info.dark_exposure && !info.exposures.empty() ? info.exposures[frame] / *info.dark_exposure : 1;
}

/** A StackSample is records of this size. Each band's starts with one that has this mark, and its flat's sum and count.
 */
inline size_t sample_record_size(size_t frames)
{
    return frames + device::SAMPLE_EXTRAS;
}
constexpr double band_mark = -1;

/** From one sampled pixel to the next, counted through the rows. It is prime to the width, so that it visits all
 * columns. */
size_t sample_step(size_t width, size_t height, size_t frames);
} // namespace clstat_v1
} // namespace arm_compute

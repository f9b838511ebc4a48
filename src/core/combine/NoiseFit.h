#pragma once

#include "arm_compute/core/CombineInfo.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** A sampled pixel, once it is calibrated and corrected. */
struct SampledPixel
{
    /** One for each frame; NaN if it takes no part. */
    double *values;
    double median;
    /** The detector's counts for each unit of the values, and what they are at the median. */
    double counts_per_unit;
    double counts;
    /** As the kernels judge it. */
    double contrast;
};

/** Gives @p model its noise, from the differences between frames. It reorders the pixels. */
void fit_noise(std::vector<SampledPixel> &pixels, size_t frames, StackModel &model);
} // namespace clstat_v1
} // namespace arm_compute

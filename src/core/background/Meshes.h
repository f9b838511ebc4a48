#pragma once

#include "arm_compute/core/Background.h"
#include "arm_compute/core/Error.h"

namespace arm_compute
{
inline namespace clstat_v1
{
Status validate_background_info(const BackgroundInfo &info);

double background_of(double mean, double median, double deviation, BackgroundEstimator estimator);

/** Of the cubic B-spline through a mesh's values less @p origin, mirrored at its edges. There are 2 more on each side.
 */
std::vector<double> spline_coefficients(const Mesh &mesh, double origin);
} // namespace clstat_v1
} // namespace arm_compute

#pragma once

namespace arm_compute
{
inline namespace clstat_v1
{
/** The order of a feature tensor's axes, from the slowest to the fastest. */
enum class FeatureLayout
{
    NHWC, /**< Each pixel's features lie together. */
    NCHW  /**< Each feature has a plane: TensorShape(columns, rows, features). */
};
} // namespace clstat_v1
} // namespace arm_compute

#pragma once

namespace arm_compute
{
inline namespace clstat_v1
{
class ICLTensor;
class ITensorInfo;

// Outputs of the functions that work along axes. Each is optional, and has an element for each line: the input's shape
// without the axes, and its channels. configure() fills in the info of one that has none, and it may be allocated
// afterwards.
//
// "Real" means F32, or F64 for an F64 input. For an input of integers, give one such output the type F64, with a shape
// or without: all Real outputs of the call are then F64, and pass through no F32. The device needs no fp64 for that.

/** Outputs of CLAxisStatistics. */
template <typename Tensor>
struct BasicAxisStatisticsOutputs
{
    Tensor *count{nullptr};     /**< U32 */
    Tensor *sum{nullptr};       /**< Real for floats; else exact, as S64 or U64 by the input's sign. */
    Tensor *mean{nullptr};      /**< Real */
    Tensor *stddev{nullptr};    /**< Real */
    Tensor *min{nullptr};       /**< The input's type. NaN or 0 for an empty line. */
    Tensor *max{nullptr};       /**< Likewise. */
    Tensor *min_index{nullptr}; /**< S32: the first position, the lowest axis running fastest. -1 for an empty line. */
    Tensor *max_index{nullptr}; /**< Likewise. */
    /** Real: what rounding took from the mean, for merging parts of lines. 0 where the mean is not finite. */
    Tensor *mean_remainder{nullptr};
};

/** Outputs of CLQuantiles along axes. */
template <typename Tensor>
struct BasicQuantilesOutputs
{
    /** It has one more dimension, the last, for the quantiles. Real with QuantileMethod::Linear; else the input's type.
     */
    Tensor *quantiles{nullptr};
    Tensor *median{nullptr}; /**< Real */
    Tensor *mad{nullptr};    /**< Real: the median of the distances from the median, with no factor. */
    Tensor *count{nullptr};  /**< U32 */
};

/** Outputs of CLSigmaClip along axes. They describe the values that are left; of none they are NaN, and the count 0. */
template <typename Tensor>
struct BasicSigmaClipOutputs
{
    Tensor *mean{nullptr};   /**< Real */
    Tensor *median{nullptr}; /**< Real */
    Tensor *stddev{nullptr}; /**< Real */
    Tensor *count{nullptr};  /**< U32 */
    Tensor *lower{nullptr};  /**< Real: the last iteration's lower bound. */
    Tensor *upper{nullptr};  /**< Likewise. */
    /** U8 with the shape of the input, or of the region: 1 for each value that clipping rejected, 0 for all others. */
    Tensor *rejected{nullptr};
};

using AxisStatisticsOutputs = BasicAxisStatisticsOutputs<ICLTensor>;
using QuantilesOutputs = BasicQuantilesOutputs<ICLTensor>;
using SigmaClipOutputs = BasicSigmaClipOutputs<ICLTensor>;

// The same for validate().
using AxisStatisticsOutputInfos = BasicAxisStatisticsOutputs<const ITensorInfo>;
using QuantilesOutputInfos = BasicQuantilesOutputs<const ITensorInfo>;
using SigmaClipOutputInfos = BasicSigmaClipOutputs<const ITensorInfo>;
} // namespace clstat_v1
} // namespace arm_compute

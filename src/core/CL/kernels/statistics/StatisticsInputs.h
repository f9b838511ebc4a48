#pragma once

#include "arm_compute/core/CL/ICLTensor.h"
#include "src/core/statistics/StatisticsRequest.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** The tensors of one reduction; all but the first are optional. */
struct StatisticsInputs
{
    const ICLTensor *input{nullptr};
    const ICLTensor *second{nullptr};
    const ICLTensor *mask{nullptr};
};

inline const ITensorInfo *info_of(const ICLTensor *tensor)
{
    return tensor != nullptr ? tensor->info() : nullptr;
}

inline StatisticsInputInfos infos_of(const StatisticsInputs &inputs)
{
    return {info_of(inputs.input), info_of(inputs.second), info_of(inputs.mask)};
}
} // namespace clstat_v1
} // namespace arm_compute

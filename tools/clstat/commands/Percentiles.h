#pragma once

#include "arm_compute/runtime/CL/functions/CLQuantiles.h"
#include "arm_compute/runtime/CL/functions/CLRegionStatistics.h"
#include "tools/clstat/input/Regions.h"

namespace clstat::cli
{
/** For each of some channels, a field such as "p50" without a value for each percentile. */
std::vector<Record> blank_percentiles(const std::vector<double> &percentiles, size_t channels);

/** The percentiles that `stats` prints for a batch of frames. Results have a Record for each channel. */
class Percentiles
{
public:
    /** @p percentiles are from 0 to 100. The tensors must outlive this. */
    Percentiles(arm_compute::CLRuntimeContext &context, std::vector<double> percentiles,
                const arm_compute::ICLTensor *input, const arm_compute::ICLTensor *mask,
                const arm_compute::ReductionScope &scope, Regions &regions);

    /** Finds those of every region of every frame. */
    void run();
    std::vector<Record> of(size_t frame, size_t region) const;

    /** Finds those of the whole batch, without regions. */
    std::vector<Record> of_all_frames();

private:
    /** @p value_of takes a channel and the number of a percentile. */
    template <typename ValueOf>
    std::vector<Record> records(const ValueOf &value_of) const;

    std::vector<double> _percentiles;
    const arm_compute::ICLTensor *_input;
    const arm_compute::ICLTensor *_mask;
    arm_compute::QuantilesInfo _info;
    arm_compute::CLQuantiles _of_frames;
    arm_compute::CLQuantiles _of_batch;
    std::optional<arm_compute::QuantilesResult> _frame_results;
    arm_compute::CLRegionStatistics _of_regions;
    arm_compute::CLTensor _region_output;
    std::vector<double> _region_results;
    size_t _regions{0};
};
} // namespace clstat::cli

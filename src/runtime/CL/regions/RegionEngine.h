#pragma once

#include "arm_compute/core/SigmaClipInfo.h"
#include "src/runtime/CL/axis/LineEngine.h"
#include "src/runtime/CL/regions/GroupedInputs.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** What CLRegionStatistics is asked for. */
struct RegionRequest
{
    explicit RegionRequest(RegionStatisticsInfo plain) : info(std::move(plain))
    {
    }
    explicit RegionRequest(const SigmaClipInfo &rules) : info{rules, rules.ddof}, clipping(rules)
    {
    }

    RegionStatisticsInfo info;
    std::optional<SigmaClipInfo> clipping;
};

Status validate_regions(const char *function_name, const ITensorInfo *input, const ITensorInfo *mask,
                        const CLRegions &regions, const RegionOutputInfos &outputs, const RegionRequest &request);

/** Gathers each region's pixels into a line, and runs the engines for lines on those, a class of like lengths at a
 * time. */
class RegionEngine
{
public:
    /** Throws what validate_regions() returns. */
    RegionEngine(const LineSetting &setting, const ICLTensor *input, const ICLTensor *mask, const CLRegions &regions,
                 const RegionOutputs &outputs, const RegionRequest &request);
    // The kernels point into the object.
    RegionEngine(const RegionEngine &) = delete;
    RegionEngine &operator=(const RegionEngine &) = delete;

    void run(cl::CommandQueue &queue);

private:
    std::vector<const ICLTensor *> _inputs;
    std::vector<ConfiguredTensor> _outputs;
    std::optional<GroupedInputs> _grouped;
    CLTensor _unwanted_count; // clipping needs some output
    CLTensor _grouped_rejected;
    std::vector<std::unique_ptr<LineEngine>> _engines;
    std::optional<CLRegroupKernel> _scatter;
};
} // namespace clstat_v1
} // namespace arm_compute

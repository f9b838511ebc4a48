#pragma once

#include "arm_compute/core/PatchSearchInfo.h"
#include "arm_compute/core/TensorInfo.h"
#include "src/core/video/TensorChecks.h"

#include <cstdint>

namespace arm_compute
{
inline namespace clstat_v1
{
constexpr unsigned int max_window_width = 127;

/** The tensors of a search, or their infos. All but the video may be null. */
template <typename Tensor>
struct PatchSearchOperands
{
    const Tensor *video{nullptr};
    const Tensor *flow{nullptr};
    const Tensor *positions{nullptr};
    const Tensor *distances{nullptr};
    const Tensor *indices{nullptr};
};

/** Frames first to end - 1. */
struct FrameSpan
{
    size_t first{0};
    size_t end{0};

    size_t count() const
    {
        return end - first;
    }
};

/** The sizes that follow from a video and options that validate_queries() accepts. */
struct PatchSearchProblem
{
    PatchSearchProblem(const ITensorInfo &video, const PatchSearchInfo &search, const ITensorInfo *flow = nullptr);

    TensorInfo positions_info() const;
    TensorInfo distances_info() const;
    TensorInfo indices_info() const;

    /** The greatest distance that is reported. */
    struct Threshold
    {
        uint64_t bits; /**< An integer, or for float distances an F32; all are set if there is no threshold. */
        int exponent;  /**< Of the power of two that the F32 is to be multiplied by. */
    };
    Threshold threshold() const;

    PatchSearchInfo info;
    DataType data_type;
    size_t channels;
    size_t width;
    size_t height;
    ImageRegion region;
    size_t columns;
    size_t rows;
    /** past + 1 + future. */
    uint64_t reach;
    /** The most frames that one run searches. */
    size_t slots;
    size_t neighbours;
    bool has_flow;
    bool has_flow_per_query;
    /** Distances of floats are left as F32 in the units of a VideoScale. */
    bool keeps_scale{false};
};

Status validate_search_options(const PatchSearchInfo &info);

/** The options of a search, and that its queries fit the frames of @p video. */
Status validate_queries(const ITensorInfo &video, const PatchSearchInfo &info);

Status validate_patch_search(const PatchSearchOperands<ITensorInfo> &operands, const PatchSearchInfo &info,
                             bool keeps_scale = false);
} // namespace clstat_v1
} // namespace arm_compute

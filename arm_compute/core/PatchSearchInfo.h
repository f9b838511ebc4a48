#pragma once

#include "arm_compute/core/FeatureLayout.h"
#include "arm_compute/core/Selection.h"

#include <optional>

namespace arm_compute
{
inline namespace clstat_v1
{
/** How two patches are compared, over all their pixels and channels. */
enum class PatchDistance
{
    L2Squared, /**< The sum of squared differences. */
    L1         /**< The sum of absolute differences. */
};

/** Which of two candidates at the same distance wins. */
enum class PatchTies
{
    First,               /**< The first in frame, row, column order. */
    SmallestDisplacement /**< The one nearer the window's centre in x and y, and then the first. */
};

/** Options of CLPatchSearch. */
struct PatchSearchInfo
{
    explicit PatchSearchInfo(unsigned int patch = 7, unsigned int window = 21)
        : patch_width(patch), window_width(window)
    {
    }

    /** 1 to 63. */
    unsigned int patch_width;
    /** 1 to 127. Displacements run from `-(window_width / 2)` to `window_width - 1 - window_width / 2`. */
    unsigned int window_width;

    /** Frames to search before and after the query's. Those that the video lacks are left out. */
    unsigned int past_frames{1};
    unsigned int future_frames{1};

    /** Pixels between queries, in x and in y. */
    unsigned int step{1};
    /** The queries are the patches inside this rectangle, from its corner on. Matches may lie anywhere. */
    std::optional<ImageRegion> region{};

    PatchDistance distance{PatchDistance::L2Squared};
    PatchTies ties{PatchTies::First};

    /** 1 to 32: find that many best matches over all the frames. Without it, find the best match in each frame. */
    std::optional<unsigned int> best{};
    /** A match at a greater distance, or at NaN, is reported as missing. */
    std::optional<double> max_distance{};

    /** Approximate: compute in half precision if the device has `cl_khr_fp16`. Other devices ignore this, and so do
     * S32, U32 and F64 video. */
    bool half_precision{false};

    /** An F64 video stands for 64-bit integers, and gets the F32 distances of 32-bit ones. Other types ignore this. */
    bool holds_integers{false};
};

/** Options of CLPatchGather. */
struct PatchGatherInfo
{
    explicit PatchGatherInfo(const PatchSearchInfo &searched, unsigned int width = 1)
        : search(searched), patch_width(width)
    {
    }

    /** The search that the positions come from. */
    PatchSearchInfo search;
    /** Of the patches to copy, which have the centres of the matched ones. 1 is the centre pixel. */
    unsigned int patch_width;

    FeatureLayout layout{FeatureLayout::NHWC};
    /** What a missing match gives. An integer type must hold it exactly. */
    double fill_value{0};
};
} // namespace clstat_v1
} // namespace arm_compute

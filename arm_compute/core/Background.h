#pragma once

#include "arm_compute/core/SigmaClipInfo.h"

#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** What a box's background is, of the values that clipping leaves. */
enum class BackgroundEstimator
{
    SExtractor, /**< 2.5 medians less 1.5 means; but the median if those lie 0.3 deviations apart or more. */
    Median,
    Mean,
    Mode /**< 3 medians less 2 means, as in DAOPHOT's MMM. */
};

/** Options of CLBackground. The defaults are those of photutils' Background2D. */
struct BackgroundInfo
{
    explicit BackgroundInfo(TileSize box_size = {64, 64}) : box(box_size)
    {
        clipping.center = ClipCenter::Median;
        clipping.max_iterations = 10;
    }

    /** The last boxes of each row and column may be smaller. */
    TileSize box;
    /** With the selection. Its region, its final mask and its ddof are not used. */
    SigmaClipInfo clipping;
    BackgroundEstimator estimator{BackgroundEstimator::SExtractor};
    ClipSpread rms_estimator{ClipSpread::StdDev};
    /** A box that has lost this percentage of a whole box's pixels or more takes its values from its neighbours. */
    double exclude_percentile{10};
    /** Of the median filter over the mesh: odd numbers of boxes. */
    TileSize filter{3, 3};
    /** If set, only boxes whose background is above it are filtered. */
    std::optional<double> filter_threshold{};
};

/** What is measured of one box. */
struct BackgroundBox
{
    double count;
    double background;
    double rms;
};

/** A value for each box of an image, in row-major order. */
struct Mesh
{
    size_t columns{0};
    size_t rows{0};
    /** No larger than the image. */
    TileSize box{};
    std::vector<double> values{};
};

struct BackgroundMeshes
{
    /** Fills in the boxes that are excluded, and filters. Throws if all are excluded.
     *
     * @param boxes Those of an image of this size. They may have been measured in bands of whole rows of boxes.
     */
    static BackgroundMeshes of(const std::vector<BackgroundBox> &boxes, size_t width, size_t height,
                               const BackgroundInfo &info);

    Mesh background;
    Mesh rms;
};
} // namespace clstat_v1
} // namespace arm_compute

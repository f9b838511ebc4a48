#pragma once

#include "arm_compute/core/CameraFormats.h"
#include "arm_compute/core/StatisticsInfo.h"

#include <array>
#include <memory>
#include <optional>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** What CLCameraStatistics lets change from frame to frame. A Bayer frame's pixels are its quads, of half its size. */
struct CameraControl
{
    /** A pixel adds to its zone only if all its samples lie in this range. By default that leaves out the highest
     *  value, which is saturated.
     */
    std::optional<ValueRange> valid_range{};
    /** The part of the frame to measure; all of it by default. */
    std::optional<ImageRegion> region{};
    /** Of each channel in the luma. They are rounded to multiples of 2^-16 that keep their sum. By default they are
     *  those of BT.601 for Bayer, RGB and RGBA, and else take the first channel alone.
     */
    std::optional<std::array<double, 4>> weights{};
};

/** Options of CLCameraStatistics. */
struct CameraStatisticsInfo : CameraControl
{
    static constexpr size_t max_bins = 1024;

    /** Takes the input for a Bayer frame, whose channels are R, Gr, Gb and B. Gr is the green in the rows of R. */
    std::optional<BayerFormat> bayer{};
    /** The depth of any other input, if it does not fill its type. */
    std::optional<unsigned int> bits{};
    /** The zones, over the region. */
    TileGrid grid{};
    /** In place of the grid. */
    std::optional<TileSize> tile_size{};
    /** Of equal width, from a luma of 0 to 2^bits. The last takes all beyond that too. With 0 there is no histogram. */
    size_t bins{256};
    bool with_row_sums{false};
    /** The channel whose sharpness is wanted, if any. That takes a second read of the frame. */
    std::optional<size_t> sharpness_channel{};
};

/** The pixels of a zone whose samples are all valid. */
struct ZoneSums
{
    uint64_t count{0};
    std::array<uint64_t, 4> sums{};

    /** Rounded once; NaN of no pixels. */
    double mean(size_t channel) const;
};

/** Of all pixels of a zone. Their neighbours may lie outside it, and the frame mirrors at its edges. */
struct ZoneSharpness
{
    uint64_t count{0};
    /** The Laplacian is the sum of the four neighbours less four times the pixel. */
    int64_t laplacian_sum{0};
    uint64_t laplacian_squares{0};
    /** The sum of the squares of both 3x3 Sobel gradients. */
    uint64_t sobel_squares{0};

    /** Both are rounded once. The energy is the mean of a pixel. */
    double laplacian_variance() const;
    double sobel_energy() const;
};

/** What one run of CLCameraStatistics found. It is cheap to copy, and outlives later runs and the function. */
class CameraResult
{
public:
    /** Zones are numbered row by row. */
    TileGrid grid() const;
    size_t num_zones() const;
    /** Where a zone lies, in pixels. */
    ImageRegion place_of(size_t zone) const;

    ZoneSums zone(size_t index) const;
    ZoneSums all_zones() const;

    ZoneSharpness sharpness(size_t zone) const;
    ZoneSharpness sharpness() const;

    /** Of the luma of every pixel in the region, valid or not. */
    std::vector<uint32_t> histogram() const;
    /** Of all samples in each row of the region, valid or not. */
    std::vector<uint32_t> row_sums() const;

    struct Format;
    CameraResult(std::shared_ptr<const Format> format, std::shared_ptr<const int64_t> words);

private:
    const int64_t *words_of(size_t zone) const;
    std::vector<uint32_t> narrow_words(size_t first, size_t count) const;

    std::shared_ptr<const Format> _format;
    std::shared_ptr<const int64_t> _words;
};
} // namespace clstat_v1
} // namespace arm_compute

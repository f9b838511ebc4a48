#pragma once

#include "arm_compute/core/Selection.h"

#include <cstdint>
#include <optional>

namespace arm_compute
{
inline namespace clstat_v1
{
/** The statistics to compute; combine them with `|`. The count is always computed. */
enum class Statistic : uint32_t
{
    Count = 1U << 0,
    Sum = 1U << 1,
    AbsSum = 1U << 2,
    SqrSum = 1U << 3, /**< Also gives the L2 norm. */
    Mean = 1U << 4,
    Variance = 1U << 5,
    StdDev = 1U << 6,
    Min = 1U << 7, /**< With its location. */
    Max = 1U << 8, /**< With its location. */
    NonZero = 1U << 9,
    All = (1U << 10) - 1
};

constexpr Statistic operator|(Statistic a, Statistic b)
{
    return static_cast<Statistic>(static_cast<uint32_t>(a) | static_cast<uint32_t>(b));
}

/** Whether @p set holds at least one of @p wanted. */
constexpr bool has_any(Statistic set, Statistic wanted)
{
    return (static_cast<uint32_t>(set) & static_cast<uint32_t>(wanted)) != 0;
}

/** The options that all whole-image functions share. */
struct ReductionScope
{
    Selection selection{};

    /** The part of each image to read; all of it by default. The mask still has the size of the whole image, and
     *  locations still count from the whole image's corner.
     */
    std::optional<ImageRegion> region{};
};

/** Tiles that cover a rectangle, numbered in row-major order. Tile i of n starts at `floor(i * size / n)`. */
struct TileGrid
{
    size_t columns{1};
    size_t rows{1};
};

/** In pixels. */
struct TileSize
{
    size_t width{1};
    size_t height{1};
};

/** The options of the functions that can give a result for each tile, in the same launch. */
struct TiledScope : ReductionScope
{
    /** Over the region, or the whole image. It may have at most a tile for each pixel. */
    TileGrid grid{};
    /** In place of the grid: tiles of this size from the corner on. The last of each row and column may be smaller. */
    std::optional<TileSize> tile_size{};
};

/** Options of CLStatistics. */
struct StatisticsInfo : TiledScope
{
    explicit StatisticsInfo(Statistic wanted = Statistic::All) : statistics(wanted)
    {
    }

    Statistic statistics;

    /** Variance and deviation divide by `count - ddof`, and are NaN unless that is positive. */
    unsigned int ddof{0};
};

/** What CLSum adds up. */
enum class SumType
{
    Plain,
    Absolute,
    Squared
};

/** Options of CLSum. */
struct SumInfo : TiledScope
{
    explicit SumInfo(SumType sum_type = SumType::Plain) : type(sum_type)
    {
    }

    SumType type;
};

/** The norms to compute; combine them with `|`. */
enum class Norm : uint32_t
{
    Inf = 1U << 0,
    L1 = 1U << 1,
    L2 = 1U << 2,
    L2Squared = 1U << 3,
    All = (1U << 4) - 1
};

constexpr Norm operator|(Norm a, Norm b)
{
    return static_cast<Norm>(static_cast<uint32_t>(a) | static_cast<uint32_t>(b));
}

/** Whether @p set holds at least one of @p wanted. */
constexpr bool has_any(Norm set, Norm wanted)
{
    return (static_cast<uint32_t>(set) & static_cast<uint32_t>(wanted)) != 0;
}

/** Options of CLNorm. */
struct NormInfo : TiledScope
{
    explicit NormInfo(Norm wanted = Norm::L2) : norms(wanted)
    {
    }

    Norm norms;

    /** Also take the second image's norm, over the same values, and divide by it. */
    bool relative{false};
};

/** Options of CLCountNonZero. */
struct CountNonZeroInfo : TiledScope
{
};
} // namespace clstat_v1
} // namespace arm_compute

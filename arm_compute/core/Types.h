#pragma once

#include "arm_compute/core/Coordinates.h"
#include "arm_compute/core/Half.h"
#include "arm_compute/core/QuantizationInfo.h"
#include "arm_compute/core/Strides.h"
#include "arm_compute/core/TensorShape.h"

#include <cstdint>

namespace arm_compute
{
inline namespace clstat_v1
{
/** The type of one channel of one element. */
enum class DataType
{
    UNKNOWN,
    U8,
    S8,
    QASYMM8,
    QASYMM8_SIGNED,
    U16,
    S16,
    U32,
    S32,
    U64,
    S64,
    F16,
    F32,
    F64
};

/** A data type and a number of interleaved channels, in one name. */
enum class Format
{
    UNKNOWN,
    U8,
    S16,
    U16,
    S32,
    U32,
    F16,
    F32,
    UV88,     /**< Two U8 channels */
    RGB888,   /**< Three U8 channels */
    RGBA8888, /**< Four U8 channels */
    YUYV422,  /**< Two U8 channels: Y, and U and V in turn */
    NV12      /**< Two planes, which no one tensor holds: see yuv_view() */
};

/** What a network's tensor holds along its dimensions, from the slowest to the fastest. */
enum class DataLayout
{
    UNKNOWN,
    NCHW, /**< TensorShape(width, height, channels, images) */
    NHWC  /**< TensorShape(channels, width, height, images) */
};

/** The block of a tensor whose elements have values. */
struct ValidRegion
{
    ValidRegion() = default;
    ValidRegion(const Coordinates &first, const TensorShape &sizes) : anchor(first), shape(sizes)
    {
    }

    int start(unsigned int dimension) const
    {
        return anchor[dimension];
    }
    int end(unsigned int dimension) const
    {
        return anchor[dimension] + static_cast<int>(shape[dimension]);
    }

    Coordinates anchor;
    TensorShape shape;
};

/** What CLReductionOperation makes of each line. */
enum class ReductionOperation
{
    ARG_IDX_MAX, /**< The index of the first maximum. */
    ARG_IDX_MIN, /**< The index of the first minimum. */
    MEAN_SUM,    /**< The mean. */
    PROD,
    SUM_SQUARE,
    SUM,
    MIN,
    MAX
};

/** A pixel's column and row. */
struct Coordinates2D
{
    int32_t x;
    int32_t y;
};

/** Elements on each side of an image. */
struct BorderSize
{
    constexpr BorderSize() = default;
    explicit constexpr BorderSize(unsigned int size) : BorderSize(size, size)
    {
    }
    constexpr BorderSize(unsigned int top_bottom, unsigned int left_right)
        : BorderSize(top_bottom, left_right, top_bottom, left_right)
    {
    }
    constexpr BorderSize(unsigned int above, unsigned int after, unsigned int below, unsigned int before)
        : top(above), right(after), bottom(below), left(before)
    {
    }

    constexpr bool empty() const
    {
        return *this == BorderSize();
    }
    constexpr bool operator==(const BorderSize &other) const
    {
        return top == other.top && right == other.right && bottom == other.bottom && left == other.left;
    }
    constexpr bool operator!=(const BorderSize &other) const
    {
        return !(*this == other);
    }

    unsigned int top{0};
    unsigned int right{0};
    unsigned int bottom{0};
    unsigned int left{0};
};

/** Unused elements stored around each plane of a tensor. */
using PaddingSize = BorderSize;
} // namespace clstat_v1
} // namespace arm_compute

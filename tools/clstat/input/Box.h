#pragma once

#include "arm_compute/core/AxisInfo.h"
#include "utils/ImageReader.h"

#include <array>
#include <cstdint>
#include <set>

namespace clstat::cli
{
/** From the one whose values are next to each other. */
enum class Axis
{
    Channel,
    X,
    Y,
    Frame
};

/** The axes that some work removes. */
struct Reduction
{
    std::set<Axis> axes;
    /** If frames are reduced: how many make a line. Those of the next line follow them. */
    size_t line_frames{1};

    bool includes(Axis axis) const
    {
        return axes.count(axis) != 0;
    }

    /** Those of a Piece's tensor. The library keeps channels apart, so to reduce them they become dimension 0. */
    arm_compute::ReductionAxes dimensions() const
    {
        const Axis first = includes(Axis::Channel) ? Axis::Channel : Axis::X;
        std::vector<int> numbers;
        for (const Axis axis : axes)
        {
            numbers.push_back(static_cast<int>(axis) - static_cast<int>(first));
        }
        return arm_compute::ReductionAxes(numbers);
    }
};

/** A block of an array of frames. */
struct Box
{
    io::Span channels{};
    io::Span x{};
    io::Span y{};
    io::Span frames{};

    static Box of(const io::ImageLayout &layout)
    {
        return {{0, layout.channels}, {0, layout.width}, {0, layout.height}, {0, layout.frames}};
    }

    io::Span &operator[](Axis axis)
    {
        return *std::array{&channels, &x, &y, &frames}.at(static_cast<size_t>(axis));
    }

    Box with(Axis axis, io::Span span) const
    {
        Box box = *this;
        box[axis] = span;
        return box;
    }

    /** Where the results of its whole lines lie among those of the whole array. */
    Box without(const Reduction &reduced) const
    {
        Box box = *this;
        for (const Axis axis : reduced.axes)
        {
            box[axis] = axis == Axis::Frame
                            ? io::Span{frames.first / reduced.line_frames, frames.count / reduced.line_frames}
                            : io::Span();
        }
        return box;
    }

    /** Of one frame. */
    uint64_t area() const
    {
        return uint64_t{x.count} * y.count;
    }

    uint64_t values() const
    {
        return area() * channels.count * frames.count;
    }

    friend bool operator==(const Box &a, const Box &b)
    {
        return a.channels == b.channels && a.x == b.x && a.y == b.y && a.frames == b.frames;
    }
};
} // namespace clstat::cli

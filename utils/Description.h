#pragma once

#include "utils/Georeference.h"
#include "utils/VideoTags.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace clstat::io
{
enum class AxisName
{
    None, /**< The file does not say what changes along it. */
    Time,
    Depth,
    Channel,
    Row,
    Column
};

/** Evenly spaced world coordinates: the centre of element i is at origin + i * step. */
struct AxisScale
{
    double origin{0};
    double step{1};
    std::string unit{};
};

struct ArrayAxis
{
    AxisName name{AxisName::None};
    uint64_t size{1};
    std::optional<AxisScale> scale{};
    /** What the file calls it, if its place makes it something else: the time of (y, x, t) is read as columns. */
    std::optional<AxisName> given_name{};

    AxisName own_name() const
    {
        return given_name.value_or(name);
    }
};

/** Where a viewer shows the first stored row and the first stored column. The numbers are those of TIFF and EXIF. */
enum class Orientation
{
    TopLeft = 1,
    TopRight,
    BottomRight,
    BottomLeft,
    LeftTop,
    RightTop,
    RightBottom,
    LeftBottom
};

/** The values that a file says are no measurements. */
struct BadValues
{
    /** These, once they are rounded to the stored type. */
    std::vector<double> values{};
    /** Those below the one and above the other. */
    std::optional<double> lowest_good{};
    std::optional<double> highest_good{};
    /** Those that ImageReader::read_bad_flags() flags. */
    bool has_flags{false};
    /** What says so, for a notice: "the no-data tag". Empty if nothing does. */
    std::string source{};
};

namespace fits
{
class Parts;
}

/** What a file says of its array beside the values. A reader gives it, and a writer takes one that derive() made. */
struct Description
{
    /** As NumPy, tifffile, h5py or astropy would load the array: the last varies fastest. The axes before the rows
     *  count the frames, even one of channels. An axis of channels after the columns is interleaved.
     */
    std::vector<ArrayAxis> axes{};
    BadValues bad{};
    Orientation orientation{Orientation::TopLeft};
    /** The unit of the values, if it is known. */
    std::string unit{};
    /** What else the user should be told once, such as which of several images was taken. */
    std::vector<std::string> notices{};

    /** A FITS header, as cards of 80 characters. A long text has its CONTINUE cards in the same string. */
    std::vector<std::string> cards{};
    VideoTags video{};
    std::optional<Georeference> geo{};
    /** The axis of channels before the rows is the planes of one TIFF page, and not a page for each channel. */
    bool has_planar_bands{false};
    /** The headers of the files or extensions of which append() has made a stack. */
    std::shared_ptr<fits::Parts> parts{};
};
} // namespace clstat::io

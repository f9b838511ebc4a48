#pragma once

#include "utils/ImageWriter.h"

#include <optional>
#include <string>
#include <vector>

// The texts by which programs record the axes of a TIFF's array.
namespace clstat::io::tiff
{
/** An array as pages hold it. */
struct Hyperstack
{
    explicit Hyperstack(const ArrayLayout &array);

    std::vector<ArrayAxis> axes;
    SampleType type;
    ImageLayout images;
    /** A page's rows and columns are the array's. */
    bool is_picture{false};
    /** The length of an axis of channels that becomes the planes of each page, or 1. */
    uint64_t bands{1};
    /** The axes that count the pages. */
    std::vector<ArrayAxis> leading{};

    /** As tifffile names the axes: "TZCYX". */
    std::string letters() const;
    /** Of the pages' axis of this name, or 1. */
    uint64_t size(AxisName name) const;
    std::optional<AxisScale> scale(AxisName name) const;
    /** Whether it has names or scales that pages with a resolution cannot hold. */
    bool is_more_than_pages() const;
};

/** Nothing if ImageJ has no such axes or type. */
std::optional<std::string> imagej_description(const Hyperstack &stack);
/** Nothing if OME has no such axes or type. */
std::optional<std::string> ome_description(const Hyperstack &stack);
/** tifffile's, which holds any array. */
std::string shaped_description(const Hyperstack &stack);
} // namespace clstat::io::tiff

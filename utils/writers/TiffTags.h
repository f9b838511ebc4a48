#pragma once

#include "utils/ImageWriter.h"

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace clstat::io::tiff
{
/** The values of a tag, in the host's byte order. */
struct TagValues
{
    uint16_t type{0};
    uint64_t count{0};
    std::string bytes{};

    template <typename T>
    static TagValues of(uint16_t type, const std::vector<T> &values)
    {
        return {type, values.size(), {reinterpret_cast<const char *>(values.data()), values.size() * sizeof(T)}};
    }
    static TagValues of_text(const std::string &text);
};

using Tags = std::map<uint16_t, TagValues>;

/** How an array lies in pages, and the tags that say what it is. */
struct PagePlan
{
    /** Of each page: samples that are not interleaved. */
    uint64_t planes{1};
    Tags of_all{};
    Tags of_first{};
};

/** Describes the array as OME does if @p path ends in .ome.tif. Otherwise it takes the first that can hold its axes and
 *  type: ImageJ's description, OME's, or tifffile's.
 */
PagePlan plan_pages(const std::string &path, const ArrayLayout &array);
} // namespace clstat::io::tiff

#pragma once

#include "utils/Bytes.h"
#include "utils/Description.h"

#include <cstdint>
#include <string>
#include <vector>

namespace clstat::io
{
/** The values in an array of this shape, or the greatest uint64_t if there are more. */
inline uint64_t count_values(const std::vector<uint64_t> &shape)
{
    uint64_t count = 1;
    for (const uint64_t size : shape)
    {
        count = saturating_product({count, size});
    }
    return count;
}

inline std::vector<uint64_t> shape_of(const std::vector<ArrayAxis> &axes)
{
    std::vector<uint64_t> shape;
    for (const ArrayAxis &axis : axes)
    {
        shape.push_back(axis.size);
    }
    return shape;
}

/** As Python prints it: "(2, 3)". */
inline std::string shape_text(const std::vector<uint64_t> &shape)
{
    std::string text;
    for (const uint64_t size : shape)
    {
        text += (text.empty() ? "" : ", ") + std::to_string(size);
    }
    return "(" + text + (shape.size() == 1 ? ",)" : ")");
}
} // namespace clstat::io

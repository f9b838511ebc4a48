#pragma once

#include "utils/ImageWriter.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

namespace clstat::io
{
/** How an array's values become the 8- or 16-bit unsigned levels that some formats are limited to.
 *
 * Whole numbers that fit stay as they are. Others are rounded if they have the scale of such an image, and otherwise
 * stretched over all 16 bits.
 */
class Levels
{
public:
    /** Looks at all the @p values of @p layout, which must outlive this. */
    Levels(const ArrayLayout &layout, const uint8_t *values);

    /** 8 or 16. */
    int bits() const;

    uint16_t operator[](size_t index) const;

    /** What was done to the values, unless they stay as they are. */
    const std::optional<std::string> &conversion() const;

private:
    double value(size_t index) const;

    SampleType _type;
    const uint8_t *_values;
    double _highest_level{UINT16_MAX};
    /** The values that become the lowest and the highest level. */
    double _black{0};
    double _white{UINT16_MAX};
    std::optional<std::string> _conversion;
};
} // namespace clstat::io

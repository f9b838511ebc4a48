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
    /** For one image of @p layout. It looks at all its @p values, which must outlive this. */
    Levels(const ArrayLayout &layout, const uint8_t *values);

    /** Those of the layout, but for a false alpha. */
    size_t channels() const;

    /** 8 or 16. */
    int bits() const;

    /** Whether the values are mapped onto the levels, and not only rounded. */
    bool is_stretched() const;

    /** Of the values in the channels that are shown. */
    uint16_t operator[](size_t index) const;

    /** What was done to the values for a file called @p format, as "a PNG", unless they stay as they are. */
    std::optional<std::string> notice(const std::string &format) const;

private:
    double value(size_t index) const;

    SampleType _type;
    const uint8_t *_values;
    size_t _stored_channels;
    size_t _channels;
    double _highest_level{UINT16_MAX};
    /** The values that become the lowest and the highest level. */
    double _black{0};
    double _white{UINT16_MAX};
    std::optional<std::string> _conversion;
};
} // namespace clstat::io

#pragma once

#include "utils/readers/TiffPage.h"

#include <functional>
#include <string>

namespace clstat::io::tiff
{
/** How the samples of a page become values, where they are codes. */
struct Conversion
{
    SampleType type;
    /** Takes the samples of whole pixels, their number, and a place for the values. Empty if there is nothing to do. */
    std::function<void(const uint8_t *, size_t, uint8_t *)> apply{};
    /** What the user should know of the values. */
    std::string notice{};
};

/** With @p as_shown, grey and palettes give 0 for what looks black. */
Conversion conversion_of(const Directory &directory, const Page &page, bool as_shown);
} // namespace clstat::io::tiff

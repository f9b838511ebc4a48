#pragma once

#include "utils/Description.h"

#include <cstdint>
#include <optional>
#include <string_view>

namespace clstat::io
{
/** The whole number that @p tag has in the first directory of an EXIF or MPF @p block. Flaws in it give nothing. */
std::optional<uint32_t> exif_number(std::string_view block, uint16_t tag);

/** Upright unless the block validly says otherwise. */
Orientation exif_orientation(std::string_view block);
} // namespace clstat::io

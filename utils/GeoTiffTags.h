#pragma once

#include <cstdint>

/** The tags of GeoTIFF, and GDAL's for the value that marks missing data. */
namespace clstat::io::geo_tag
{
constexpr uint16_t pixel_scale = 33550;
constexpr uint16_t tie_points = 33922;
constexpr uint16_t transformation = 34264;
constexpr uint16_t keys = 34735;
constexpr uint16_t key_numbers = 34736;
constexpr uint16_t key_text = 34737;
constexpr uint16_t no_data = 42113;
} // namespace clstat::io::geo_tag

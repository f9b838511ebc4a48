#pragma once

#include "utils/Description.h"
#include "utils/readers/TiffFile.h"
#include "utils/SampleType.h"

namespace clstat::io::tiff
{
/** Adds a GeoTIFF's georeferencing. Unless it is rotated, that also gives the rows and columns their scales. */
void read_georeference(const Directory &page, Description &description);

/** What GDAL's tag says that missing data are stored as. */
std::optional<double> no_data_value(const Directory &page);
/** The values of @p type that this stands for. */
std::vector<double> no_data_values(double value, const SampleType &type);
} // namespace clstat::io::tiff

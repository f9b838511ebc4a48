#pragma once

#include "utils/Description.h"
#include "utils/readers/Hdf5Dataset.h"

#include <optional>
#include <string>

namespace clstat::io::hdf5
{
/** What the conventions of NeXus, netCDF and h5py say of a dataset. */
struct Meaning
{
    /** Its axes have the names that the file gives them, wherever they are. */
    Description description;
    /** The detector's. A pixel is bad if one of its lower 16 bits is set; the upper ones are only remarks. */
    std::optional<Dataset> pixel_mask;
};

Meaning meaning_of(const Object &root, const Dataset &dataset);

/** Whether the same values are bad in both. */
bool have_same_bad_values(const Object &root, const Dataset &first, const Dataset &second);

/** Adds to what says that values are bad. */
void add_source(BadValues &bad, const std::string &source);
} // namespace clstat::io::hdf5

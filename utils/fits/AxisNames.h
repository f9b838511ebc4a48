#pragma once

#include "utils/Description.h"
#include "utils/fits/Header.h"

#include <vector>

// Between a header's CTYPE cards and the names and scales of a description's axes.
namespace clstat::io::fits
{
/** What the header says that an axis is, from 1. Never Row or Column, which go by their places. */
AxisName name_of_axis(const Header &header, size_t number);

/** Says what the header does not yet say of @p axes, the fastest first. */
void describe_axes(Header &header, const std::vector<ArrayAxis> &axes);

/** A unit as FITS spells it. */
std::string unit_text(const std::string &unit);
} // namespace clstat::io::fits

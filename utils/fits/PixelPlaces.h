#pragma once

#include "utils/fits/AxisMoves.h"
#include "utils/fits/Header.h"

namespace clstat::io::fits
{
/** Moves or removes the cards that IRAF and cameras write about places in the image: physical coordinates, sections,
 *  the size of a pixel and the Bayer pattern. @p numbers are those of the primary system of world coordinates.
 *
 * The header must still have the input's sizes.
 */
void move_pixel_places(Header &header, const AxisMoves &moves, const Numbering &numbers);
} // namespace clstat::io::fits

#pragma once

#include "utils/fits/AxisMoves.h"
#include "utils/fits/Header.h"

namespace clstat::io::fits
{
/** Makes SIP polynomials and the Digitized Sky Survey's plate solutions true of the result, and removes the records
 *  that cannot be made so. Returns false if coordinates that stay have lost a distortion.
 *
 * @p numbers are those of the primary system. TPV, TNX and ZPX act after the matrix, so they need no change.
 */
bool move_distortions(Header &header, const AxisMoves &moves, const Numbering &numbers);
} // namespace clstat::io::fits

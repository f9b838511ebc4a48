#pragma once

#include "utils/fits/AxisMoves.h"
#include "utils/fits/Header.h"

#include <optional>
#include <string>
#include <vector>

// The world coordinates of the FITS standard, in the primary system and the alternate ones A to Z.
namespace clstat::io::fits
{
/** That have world coordinates. */
constexpr size_t max_axes = 99;

/** Drops, renumbers, moves and scales them, with their distortions and IRAF's physical coordinates. Returns notices of
 * what is lost, which HISTORY gets too.
 *
 * An axis that is reduced is dropped, unless a kept one depends on it, as on the other half of a celestial pair. Then
 * it follows the array's axes as a single pixel that covers what was reduced.
 */
std::vector<std::string> move_axes(Header &header, const AxisMoves &moves);

/** Whether a card is one that the standard gives to one axis or two, in any system. */
bool is_of_world_axis(const Card &card);

/** Of each of the first @p rank axes in the primary system, if it is linear and independent of the others. */
std::vector<std::optional<AxisScale>> linear_scales(const Header &header, size_t rank);

/** Gives an axis a @p type in the primary system, and a @p scale, unless it has its own. */
void describe_axis(Header &header, size_t number, const std::string &type, const std::optional<AxisScale> &scale);

/** Whether a CTYPE is that of frequency, wavelength, velocity or the like. */
bool is_spectral(const std::string &type);
} // namespace clstat::io::fits

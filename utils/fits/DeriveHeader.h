#pragma once

#include "utils/Derivation.h"

// The share of FITS headers in derive() and append().
namespace clstat::io::fits
{
/** Sets the cards and parts of @p result, whose axes are derived already, and adds notices of what they lose. */
void derive_header(const Description &input, const Operation &operation, Description &result);

/** Before the first axis of @p stack grows. */
void append_header(Description &stack, const Description &next);
} // namespace clstat::io::fits

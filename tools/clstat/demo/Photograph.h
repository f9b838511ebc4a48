#pragma once

#include <string_view>

namespace clstat::cli
{
/** The bytes of coffee.ppm, which the build embeds. PPM, since every build reads it. */
std::string_view photograph();
} // namespace clstat::cli

#pragma once

#include <string_view>

// For formats whose first few bytes could as well begin a text or a dump: whether the rest of a header follows.
namespace clstat::io
{
bool looks_like_pnm(std::string_view head);
bool looks_like_tga(std::string_view head);
} // namespace clstat::io

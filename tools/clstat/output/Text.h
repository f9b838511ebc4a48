#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace clstat::cli
{
/** A JSON string. JSON is UTF-8, so each byte that is not becomes U+FFFD. */
std::string quote_json(std::string_view text);

/** A CSV field, quoted as RFC 4180 asks. */
std::string quote_csv(std::string_view text);

/** The characters in UTF-8 text: its width on a terminal, for most scripts. */
size_t count_characters(std::string_view text);

/** "640x480" */
std::string size_text(size_t width, size_t height);

/** "1 frame" or "2 frames". */
std::string counted(size_t count, const std::string &noun);
} // namespace clstat::cli

#pragma once

#include <algorithm>
#include <string>
#include <vector>

// Words for the datasets and members that brackets after a name choose among.
namespace clstat::io
{
/** A file's own text, without the control characters that a terminal would obey. */
inline std::string without_controls(std::string text)
{
    for (size_t i = 0; i < text.size(); ++i)
    {
        const auto byte = static_cast<unsigned char>(text[i]);
        if (byte < ' ' || byte == 0x7f || (i > 0 && text[i - 1] == '\xc2' && byte >= 0x80 && byte < 0xa0))
        {
            text[i] = '?';
        }
    }
    return text;
}

/** "a, b, c", or the first ones and "and 5 more". */
inline std::string list_parts(const std::vector<std::string> &parts)
{
    const size_t shown = std::min<size_t>(parts.size(), 20);
    std::string text;
    for (size_t i = 0; i < shown; ++i)
    {
        text += (i == 0 ? "" : ", ") + without_controls(parts[i]);
    }
    return text + (shown < parts.size() ? " and " + std::to_string(parts.size() - shown) + " more" : "");
}
} // namespace clstat::io

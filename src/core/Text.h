#pragma once

#include <algorithm>
#include <string>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Whether @p part occurs in @p text, ignoring the case of ASCII letters. */
inline bool contains_ignoring_case(const std::string &text, const std::string &part)
{
    const auto lower = [](char c)
    {
        return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
    };
    const auto same = [&](char a, char b)
    {
        return lower(a) == lower(b);
    };
    return std::search(text.begin(), text.end(), part.begin(), part.end(), same) != text.end();
}
} // namespace clstat_v1
} // namespace arm_compute

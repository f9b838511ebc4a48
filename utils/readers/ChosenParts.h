#pragma once

#include "utils/InputFile.h"
#include "utils/Words.h"

#include <cstddef>
#include <string>
#include <vector>

namespace clstat::io
{
/** Which of a file's streams or pictures the brackets after its name choose: by number from 0, by title, or all with
 *  "*". There is a title for each, which may be empty. @p noun is as "picture".
 */
inline std::vector<size_t> chosen_parts(const InputFile &file, const std::string &part,
                                        const std::vector<std::string> &titles, const std::string &noun)
{
    const std::string wanted = lower_case(trimmed(part));
    const std::optional<size_t> number = to_integer<size_t>(wanted);
    std::vector<size_t> chosen;
    for (size_t i = 0; i < titles.size(); ++i)
    {
        const bool is_named = chosen.empty() && !wanted.empty() && lower_case(titles[i]) == wanted;
        if (wanted == "*" || (number ? *number == i : is_named))
        {
            chosen.push_back(i);
        }
    }
    if (chosen.empty())
    {
        file.fail("there is no such " + noun + "; the file has " + std::to_string(titles.size()) + ", numbered from 0");
    }
    return chosen;
}
} // namespace clstat::io

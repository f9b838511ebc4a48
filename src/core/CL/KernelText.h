#pragma once

#include "src/core/CL/LibraryKernel.h"

#include <string>

namespace arm_compute
{
inline namespace clstat_v1
{
/** An embedded program's source. pack() in scripts/embed_kernels.py describes the form of its pieces. */
inline std::string unpacked_text(const KernelProgram &program)
{
    std::string text;
    for (const char *const *piece = program.pieces; *piece != nullptr; ++piece)
    {
        for (const char *at = *piece; *at != 0; ++at)
        {
            const auto first = static_cast<unsigned char>(*at);
            if (first < 128)
            {
                text += *at;
                continue;
            }
            const size_t distance = size_t{first & 7U} * 255 + static_cast<unsigned char>(*++at);
            text.append(text, text.size() - distance, (first >> 3 & 15U) + 3);
        }
    }
    return text;
}
} // namespace clstat_v1
} // namespace arm_compute

#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace clstat::io
{
// The unsigned number in up to 4 bytes of a header, or 0 if they are not all there.

inline uint32_t little_endian(std::string_view bytes, uint64_t at, size_t count)
{
    uint32_t value = 0;
    for (size_t i = count; i-- > 0 && at + count <= bytes.size();)
    {
        value = value << 8U | static_cast<uint8_t>(bytes[static_cast<size_t>(at) + i]);
    }
    return value;
}

inline uint32_t big_endian(std::string_view bytes, uint64_t at, size_t count)
{
    return __builtin_bswap32(little_endian(bytes, at, count)) >> (32 - 8 * count);
}

inline bool starts_with(std::string_view text, std::string_view start)
{
    return text.substr(0, start.size()) == start;
}
} // namespace clstat::io

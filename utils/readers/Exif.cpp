#include "utils/readers/Exif.h"

#include "utils/readers/Fields.h"

namespace clstat::io
{
using namespace std::string_view_literals;

std::optional<uint32_t> exif_number(std::string_view block, uint16_t tag)
{
    constexpr uint64_t entry_bytes = 12;
    constexpr uint32_t short_type = 3;
    constexpr uint32_t long_type = 4;
    // JPEG needs this prefix, and some programs copy it into the other formats.
    block.remove_prefix(starts_with(block, "Exif\0"sv) && block.size() > 5 ? 6 : 0);
    if (!starts_with(block, "II*\0"sv) && !starts_with(block, "MM\0*"sv))
    {
        return std::nullopt;
    }
    const auto field = block[0] == 'I' ? little_endian : big_endian;
    const uint64_t directory = field(block, 4, 4);
    for (uint64_t i = 0, count = field(block, directory, 2); i < count; ++i)
    {
        const uint64_t entry = directory + 2 + i * entry_bytes;
        if (const uint32_t type = field(block, entry + 2, 2);
            field(block, entry, 2) == tag && (type == short_type || type == long_type))
        {
            return field(block, entry + 8, type == short_type ? 2 : 4);
        }
    }
    return std::nullopt;
}

Orientation exif_orientation(std::string_view block)
{
    constexpr uint16_t orientation_tag = 274;
    const uint32_t number = exif_number(block, orientation_tag).value_or(0);
    return number >= 1 && number <= 8 ? static_cast<Orientation>(number) : Orientation::TopLeft;
}
} // namespace clstat::io

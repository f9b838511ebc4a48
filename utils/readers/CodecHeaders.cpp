#include "utils/readers/CodecHeaders.h"

#include "utils/readers/Fields.h"
#include "utils/Words.h"

#include <array>
#include <map>

namespace clstat::io
{
namespace
{
using namespace std::string_view_literals;

constexpr size_t nowhere = std::string_view::npos;

/** H.264's units have their lengths before them if the stream has such a record, and else start codes. */
bool has_configuration_record(const AVCodecParameters &stream)
{
    return starts_with(extradata_of(stream), "\1");
}

/** Where the first NAL unit of this type starts. */
size_t find_unit(std::string_view bytes, uint32_t type, size_t length_bytes)
{
    for (uint64_t at = 0; at < bytes.size();)
    {
        const size_t prefix =
            length_bytes > 0 ? static_cast<size_t>(at) : bytes.find("\0\0\1"sv, static_cast<size_t>(at));
        if (prefix == nowhere)
        {
            break;
        }
        const size_t unit = prefix + (length_bytes > 0 ? length_bytes : 3);
        if ((big_endian(bytes, unit, 1) & 31U) == type)
        {
            return unit;
        }
        at = uint64_t{unit} + (length_bytes > 0 ? big_endian(bytes, prefix, length_bytes) : 0);
    }
    return nowhere;
}

/** Takes a text and its closing zero, or else all, from the front. */
std::string_view take_text(std::string_view &bytes)
{
    const std::string_view text = bytes.substr(0, bytes.find('\0'));
    bytes.remove_prefix(std::min(text.size() + 1, bytes.size()));
    return text;
}

/** After 8 bytes come the first part's attributes: a name, a type, a size and a value. */
std::string_view exr_channel_list(std::string_view bytes)
{
    for (uint64_t skip = 8; skip < bytes.size();)
    {
        bytes.remove_prefix(static_cast<size_t>(skip));
        const std::string_view name = take_text(bytes);
        take_text(bytes);
        if (name.empty() || bytes.size() < 4)
        {
            break;
        }
        if (name == "channels")
        {
            return bytes.substr(4, little_endian(bytes, 0, 4));
        }
        skip = uint64_t{4} + little_endian(bytes, 0, 4);
    }
    return {};
}
} // namespace

bool is_monochrome_h264(const AVCodecParameters &stream)
{
    constexpr uint32_t parameter_set = 7;
    const std::string_view bytes = extradata_of(stream);
    const size_t unit = has_configuration_record(stream) ? 8 : find_unit(bytes, parameter_set, 0);
    if (stream.codec_id != AV_CODEC_ID_H264 || unit == nowhere)
    {
        return false;
    }
    // After the profile, flags and level come the set's number and, in the high profiles, the chroma format. They are
    // exponential Golomb codes: n zeros and n + 1 more bits, so that 0 is a single one.
    const uint32_t profile = big_endian(bytes, unit + 1, 1);
    const uint32_t codes = big_endian(bytes, unit + 4, 2) << 16U;
    const int number_bits = 2 * __builtin_clz(codes | 1U << 24U) + 1;
    return (profile >= 100 || profile == 44) && (codes << number_bits) >> 31U != 0;
}

bool opens_a_gop(const AVPacket &packet, const AVCodecParameters &stream)
{
    constexpr uint32_t idr_slice = 5;
    const size_t length_bytes =
        has_configuration_record(stream) ? (big_endian(extradata_of(stream), 4, 1) & 3U) + 1 : 0;
    return stream.codec_id == AV_CODEC_ID_H264 && find_unit(bytes_of(packet), idr_slice, length_bytes) == nowhere;
}

bool is_signed_jpeg2000(const AVPacket &packet, const AVCodecParameters &stream)
{
    constexpr size_t first_component = 42;
    const size_t start = stream.codec_id == AV_CODEC_ID_JPEG2000 ? bytes_of(packet).find("\xff\x4f\xff\x51") : nowhere;
    return start != nowhere && (big_endian(bytes_of(packet), start + first_component, 1) & 0x80U) != 0;
}

ExrOmissions exr_omissions(const AVPacket &packet, const AVCodecParameters &stream)
{
    ExrOmissions omitted;
    if (stream.codec_id != AV_CODEC_ID_EXR)
    {
        return omitted;
    }
    omitted.has_more_parts = (little_endian(bytes_of(packet), 4, 4) & 0x1000U) != 0;
    // FFmpeg gives each of four places to the first channel that claims it. If the last colour is Y, it reads grey.
    static const std::map<std::string, size_t> places{{"r", 0}, {"x", 0}, {"u", 0}, {"g", 1}, {"y", 1},
                                                      {"v", 1}, {"b", 2}, {"z", 2}, {"w", 2}, {"a", 3}};
    constexpr size_t bytes_after_name = 16;
    std::array<std::string, 4> taken;
    bool is_grey = false;
    for (std::string_view list = exr_channel_list(bytes_of(packet)); list.size() > bytes_after_name;)
    {
        const std::string name(take_text(list));
        list.remove_prefix(std::min(bytes_after_name, list.size()));
        const auto place = places.find(lower_case(name));
        is_grey = place == places.end() || place->first == "a" ? is_grey : place->first == "y";
        if (place != places.end() && taken.at(place->second).empty())
        {
            taken.at(place->second) = name;
            continue;
        }
        omitted.channels.push_back(name);
    }
    omitted.mistakes_green = is_grey && lower_case(taken[1]) != "y";
    for (const std::string &name : {taken[0], taken[2]})
    {
        omitted.channels.insert(omitted.channels.end(), is_grey && !name.empty() ? 1 : 0, name);
    }
    return omitted;
}
} // namespace clstat::io

#include "utils/RawFormat.h"

#include "utils/Bytes.h"
#include "utils/Words.h"

#include <map>
#include <stdexcept>

namespace clstat::io
{
namespace
{
bool remove_suffix(std::string &text, const std::string &suffix)
{
    const bool found =
        text.size() > suffix.size() && text.compare(text.size() - suffix.size(), suffix.size(), suffix) == 0;
    text.resize(text.size() - (found ? suffix.size() : 0));
    return found;
}

/** Of a name such as "grbg10p". */
std::optional<arm_compute::BayerFormat> bayer_named(const std::string &name)
{
    using Order = arm_compute::BayerOrder;
    static const std::map<std::string, Order> orders{
        {"rggb", Order::RGGB}, {"bggr", Order::BGGR}, {"grbg", Order::GRBG}, {"gbrg", Order::GBRG}};
    const auto order = orders.find(name.substr(0, 4));
    if (order == orders.end())
    {
        return std::nullopt;
    }
    for (const std::string depth : {"8", "10", "12", "14", "16", "10p", "12p"})
    {
        if (name.substr(4) == depth)
        {
            return {{order->second, static_cast<unsigned int>(std::stoul(depth)), depth.back() == 'p'}};
        }
    }
    throw std::invalid_argument("a depth after " + order->first + ": 8, 10, 12, 14 or 16, or MIPI's packed 10p or 12p");
}

void set_type(RawFormat &format, std::string name)
{
    using Kind = SampleType::Kind;
    static const std::map<std::string, RawFormat::Nv12> planes{
        {"nv12", RawFormat::Nv12::Luma}, {"nv12-uv", RawFormat::Nv12::Chroma}, {"nv12-rgb", RawFormat::Nv12::Rgb}};
    if (planes.count(name) != 0)
    {
        format.nv12 = planes.at(name);
        return;
    }
    format.bayer = bayer_named(name);
    format.is_yuyv = name == "yuyv";
    if (format.bayer || format.is_yuyv)
    {
        format.type = {Kind::Unsigned, format.bayer && format.bayer->bits > 8 ? 2U : 1U};
        return;
    }
    if (name == "rgb" || name == "rgba")
    {
        format.channels = name.size();
        format.has_alpha = name == "rgba";
        return;
    }
    for (const size_t channels : {2, 3, 4})
    {
        format.channels =
            format.channels == 1 && remove_suffix(name, "x" + std::to_string(channels)) ? channels : format.channels;
    }
    format.is_big_endian = !remove_suffix(name, "le") && remove_suffix(name, "be");
    for (const auto &[kind, letter] :
         {std::pair{Kind::Unsigned, 'u'}, {Kind::Signed, 's'}, {Kind::Signed, 'i'}, {Kind::Float, 'f'}})
    {
        for (const size_t bytes : {1, 2, 4, 8})
        {
            format.type = {kind, bytes};
            if (format.type.data_type() != arm_compute::DataType::UNKNOWN &&
                (name == letter + std::to_string(8 * bytes) || name == format.type.name()))
            {
                return;
            }
        }
    }
    throw std::invalid_argument(
        "a type such as u8, s16, f32, u16be, u16x3, rgb, rgba, nv12, nv12-uv, nv12-rgb, yuyv, rggb8 or bggr10p");
}
} // namespace

RawFormat RawFormat::parse(const std::string &text)
{
    const char *const needed = "WxH,TYPE[,STRIDE[,OFFSET]], such as 640x480,u16 or 1920x1080,nv12,2048";
    const std::vector<std::string> parts = split(lower_case(text), ',');
    const std::vector<std::string> size = split(parts[0], 'x');
    const auto number = [needed](const std::string &digits, uint64_t least, uint64_t most)
    {
        const std::optional<uint64_t> value = to_integer<uint64_t>(digits);
        return value && *value >= least && *value <= most ? *value : throw std::invalid_argument(needed);
    };
    if (parts.size() < 2 || parts.size() > 4 || size.size() != 2)
    {
        throw std::invalid_argument(needed);
    }

    RawFormat format;
    format.width = static_cast<uint32_t>(number(size[0], 1, INT32_MAX));
    format.height = static_cast<uint32_t>(number(size[1], 1, INT32_MAX));
    set_type(format, parts[1]);
    format.stride = parts.size() > 2 && !parts[2].empty() ? number(parts[2], 1, INT64_MAX) : format.row_bytes();
    format.offset = parts.size() > 3 ? number(parts[3], 0, INT64_MAX) : 0;
    if (format.stride < format.row_bytes())
    {
        throw std::invalid_argument("a stride of at least the " + std::to_string(format.row_bytes()) +
                                    " bytes of a row");
    }
    if (format.nv12 && (format.width % 2 != 0 || format.height % 2 != 0))
    {
        throw std::invalid_argument("an even width and height for NV12");
    }
    const bool is_raw10 = format.bayer && format.bayer->packed && format.bayer->bits == 10;
    if (((format.bayer || format.is_yuyv) && format.width % (is_raw10 ? 4 : 2) != 0) ||
        (format.bayer && format.height % 2 != 0))
    {
        throw std::invalid_argument(std::string(is_raw10 ? "a width that is a multiple of 4" : "an even width") +
                                    (format.bayer ? " and an even height" : "") + " for " + parts[1]);
    }
    return format;
}

uint64_t RawFormat::row_bytes() const
{
    return bayer && bayer->packed ? uint64_t{width} * bayer->bits / 8
                                  : uint64_t{width} * (is_yuyv ? 2 : channels) * type.bytes;
}

uint64_t RawFormat::frame_bytes() const
{
    return saturating_product({stride, height + (nv12 ? height / 2 : 0)});
}

uint64_t RawFormat::frames_in(uint64_t file_size) const
{
    for (const uint64_t missing : {uint64_t{0}, stride - row_bytes()})
    {
        if (file_size > offset && (file_size - offset + missing) % frame_bytes() == 0)
        {
            return (file_size - offset + missing) / frame_bytes();
        }
    }
    return 0;
}
} // namespace clstat::io

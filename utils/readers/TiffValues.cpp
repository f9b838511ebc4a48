#include "utils/readers/TiffValues.h"

#include <array>
#include <cmath>
#include <optional>
#include <vector>

namespace clstat::io::tiff
{
namespace
{
constexpr SampleType float32{SampleType::Kind::Float, 4};

template <typename Function>
Conversion each_value(SampleType from, SampleType to, Function function, const std::string &notice)
{
    const auto apply = [=](const uint8_t *samples, size_t count, uint8_t *values)
    {
        for (size_t i = 0; i < count; ++i)
        {
            to.store_at(values, i, function(from.value_at(samples, i)));
        }
    };
    return {to, apply, notice};
}

/** libtiff decodes LogLuv to CIE XYZ. This gives linear RGB with the primaries and the white of BT.709, as OpenCV. */
void xyz_to_rgb(const uint8_t *samples, size_t count, uint8_t *values)
{
    constexpr std::array<std::array<float, 3>, 3> weights{
        {{3.240479F, -1.53715F, -0.498535F}, {-0.969256F, 1.875991F, 0.041556F}, {0.055648F, -0.204043F, 1.057311F}}};
    for (size_t i = 0; i < count; ++i)
    {
        const auto [x, y, z] = weights[i % 3];
        const size_t pixel = i - i % 3;
        store(values, i,
              x * load<float>(samples, pixel) + y * load<float>(samples, pixel + 1) +
                  z * load<float>(samples, pixel + 2));
    }
}

/** L* fills the range of its type. a* and b* count from the middle of theirs, which for CIELab is code 0. */
Conversion lab_conversion(const Page &page, bool is_icc)
{
    const double range = page.type().highest() + 1;
    const double white = is_icc && range > 256 ? 65280 : range - 1;
    const auto apply = [=, type = page.type(), channels = page.form().channels()](const uint8_t *samples, size_t count,
                                                                                  uint8_t *values)
    {
        for (size_t i = 0; i < count; ++i)
        {
            const double code = type.value_at(samples, i);
            const double centred = is_icc ? code - range / 2 : (code < range / 2 ? code : code - range);
            const size_t channel = i % channels;
            float32.store_at(values, i,
                             channel == 0 ? code * 100 / white : (channel < 3 ? centred * 256 / range : code));
        }
    };
    return {float32, apply, "its codes are read as L* from 0 to 100, and a* and b* with their signs"};
}

/** The scanners of Molecular Dynamics store square roots, and say so in the page or in a directory after it. */
std::optional<Conversion> gel_conversion(const Directory &page, SampleType stored)
{
    constexpr uint16_t coding_tag = 33445;
    constexpr uint16_t scale_tag = 33446;
    constexpr uint32_t square_root = 2;
    constexpr uint32_t linear = 128;
    if (stored != SampleType{SampleType::Kind::Unsigned, 2})
    {
        return std::nullopt;
    }
    const Directory tags = page.count(coding_tag) != 0 || page.next() == 0 ? page : Directory(page.file(), page.next());
    const uint32_t coding = tags.integer(coding_tag, 0);
    const std::vector<double> scale =
        coding == square_root || coding == linear ? tags.numbers(scale_tag) : std::vector<double>();
    if (scale.empty() || !(std::abs(scale[0]) < 1e20))
    {
        return std::nullopt;
    }
    const auto decode = [coding, factor = scale[0]](double code)
    {
        return (coding == square_root ? code : 1) * code * factor;
    };
    return each_value(stored, float32, decode,
                      "the gel scanner's codes are read as the intensities that they stand for");
}

std::optional<Conversion> look_of(const Directory &directory, const Page &page, uint32_t colours)
{
    const SampleType type = page.type();
    const size_t bits = page.form().bits;
    if (colours == PHOTOMETRIC_MINISWHITE)
    {
        const double black = !type.is_integer() ? 1 : std::exp2(bits - (type.lowest() < 0 ? 1 : 0)) - 1;
        return each_value(
            type, {}, [black](double value) { return value < black; }, "");
    }
    const size_t size = bits <= 16 && type.lowest() == 0 ? size_t{1} << bits : 0;
    if (colours != PHOTOMETRIC_PALETTE || size == 0 || directory.count(TIFFTAG_COLORMAP) != 3 * size)
    {
        return std::nullopt;
    }
    // All the reds, then the greens, then the blues.
    std::vector<bool> is_lit(size);
    size_t index = 0;
    for (const double part : directory.numbers(TIFFTAG_COLORMAP))
    {
        is_lit[index % size] = is_lit[index % size] || part != 0;
        ++index;
    }
    return each_value(
        type, {},
        [is_lit](double value)
        { return value < static_cast<double>(is_lit.size()) && is_lit[static_cast<size_t>(value)]; },
        "");
}
} // namespace

Conversion conversion_of(const Directory &directory, const Page &page, bool as_shown)
{
    const uint32_t colours = directory.integer(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    const bool is_lab = colours >= PHOTOMETRIC_CIELAB && colours <= PHOTOMETRIC_ITULAB;
    const bool is_jpeg = directory.integer(TIFFTAG_COMPRESSION, 0) == COMPRESSION_JPEG && !page.form().is_planar;
    if (colours == PHOTOMETRIC_LOGLUV && page.type() == float32 && page.form().channels() == 3)
    {
        return {float32, xyz_to_rgb, "its LogLuv is read as linear RGB"};
    }
    if ((colours == PHOTOMETRIC_CIELAB || colours == PHOTOMETRIC_ICCLAB) && page.form().channels() >= 3 &&
        page.type().kind == SampleType::Kind::Unsigned && (page.form().bits == 8 || page.form().bits == 16))
    {
        return lab_conversion(page, colours == PHOTOMETRIC_ICCLAB);
    }
    if (page.form().samples >= 3 && (is_lab || (colours == PHOTOMETRIC_YCBCR && !is_jpeg)))
    {
        const std::string space = is_lab ? "its L*a*b*" : "its YCbCr";
        return {page.type(), {}, space + (page.is_made_rgb() ? " is read as RGB" : " is read as the stored codes")};
    }
    const std::optional<Conversion> look =
        as_shown && page.form().samples == 1 ? look_of(directory, page, colours) : std::nullopt;
    return look ? *look : gel_conversion(directory, page.type()).value_or(Conversion{page.type()});
}
} // namespace clstat::io::tiff

#include "tools/clstat/input/Mask.h"

#include "arm_compute/core/Utils.h"
#include "tools/clstat/output/Value.h"
#include "utils/Bytes.h"
#include "utils/Words.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

namespace clstat::cli
{
namespace
{
/** Replaces each value, of the size of @p Bits, with one byte: whether it is non-zero. NaN is, and -0 is not. */
template <typename Bits>
void reduce_to_flags(std::vector<uint8_t> &bytes, bool is_float)
{
    const Bits magnitude = std::numeric_limits<Bits>::max() / (is_float ? 2 : 1);
    const size_t count = bytes.size() / sizeof(Bits);
    uint8_t *const values = bytes.data();
    for (size_t i = 0; i < count; ++i)
    {
        values[i] = (io::load<Bits>(values, i) & magnitude) != 0 ? 1 : 0;
    }
    bytes.resize(count);
}

/** Of values that are dense in @p bytes. */
std::vector<uint8_t> nonzero_values(const FrameSequence &image, std::vector<uint8_t> bytes)
{
    const io::ImageLayout &layout = image.layout();
    const bool is_float = arm_compute::is_data_type_float(layout.data_type);
    const io::SampleType type = io::SampleType::of(layout.data_type);
    for (size_t i = 0; is_float && i < bytes.size() / type.bytes; ++i)
    {
        if (const double value = type.value_at(bytes.data(), i); std::isfinite(value) && value != std::trunc(value))
        {
            throw io::FileError(image.name(), "the mask holds " + Value::real(value).text() +
                                                  ", but a mask only selects, and cannot give pixels weights; "
                                                  "its values must be whole numbers, such as 0 and 1");
        }
    }
    switch (arm_compute::data_size_from_type(layout.data_type))
    {
        case 1:
            reduce_to_flags<uint8_t>(bytes, is_float);
            break;
        case 2:
            reduce_to_flags<uint16_t>(bytes, is_float);
            break;
        case 4:
            reduce_to_flags<uint32_t>(bytes, is_float);
            break;
        default:
            reduce_to_flags<uint64_t>(bytes, is_float);
            break;
    }
    return bytes;
}

/** With 0 for those that the file calls bad. */
std::vector<uint8_t> read_values(FrameSequence &image, const io::ImageLayout &layout, const FrameRows &part)
{
    const size_t size = arm_compute::data_size_from_type(layout.data_type);
    std::vector<uint8_t> bytes(part.rows.count * layout.row_bytes());
    std::vector<uint8_t> good(image.has_bad_values() ? bytes.size() / size : 0);
    image.read(part, bytes.data(), good.empty() ? nullptr : good.data(),
               [](size_t /*index*/, double /*value*/) { return true; });
    for (size_t i = 0; i < good.size(); ++i)
    {
        std::fill_n(&bytes[i * size], good[i] == 0 ? size : 0, uint8_t{0});
    }
    return bytes;
}

/** Whether each pixel of some rows is not black. Where its channels disagree and make no colour, any answer would be a
 *  guess.
 */
std::vector<uint8_t> nonzero_pixels(FrameSequence &image, const FrameRows &part)
{
    io::ImageLayout layout = image.layout();
    layout.channels /= part.plane ? image.planes() : 1;
    layout.has_alpha = layout.has_alpha && !part.plane;
    if (layout.channels == 1)
    {
        return nonzero_values(image, read_values(image, layout, part));
    }
    const std::vector<uint8_t> values = read_values(image, layout, part);
    const std::vector<uint8_t> nonzero = nonzero_values(image, values);
    const size_t colours = layout.channels - (layout.has_alpha ? 1 : 0);
    const auto is_colour = [&, type = io::SampleType::of(layout.data_type)](size_t first)
    {
        // Values of only 0 and 1 are flags for each channel.
        return colours == 3 && std::max({type.value_at(values.data(), first), type.value_at(values.data(), first + 1),
                                         type.value_at(values.data(), first + 2)}) > 1;
    };
    std::vector<uint8_t> pixels(layout.width * part.rows.count);
    for (size_t i = 0; i < pixels.size(); ++i)
    {
        const uint8_t *const pixel = &nonzero[i * layout.channels];
        const auto lit = static_cast<size_t>(std::count(pixel, pixel + colours, 1));
        pixels[i] = lit > 0 ? 1 : 0;
        // Black is zero whatever its opacity.
        const bool is_transparent = layout.has_alpha && pixel[colours] == 0;
        if (lit > 0 && (is_transparent || (lit < colours && !is_colour(i * layout.channels))))
        {
            throw io::FileError(image.name(),
                                "the mask's pixel at (" + std::to_string(i % layout.width) + ", " +
                                    std::to_string(part.rows.first + i / layout.width) + ") is " +
                                    (is_transparent ? "transparent but not black" : "zero in some channels only") +
                                    "; a mask must take or leave whole pixels");
        }
    }
    return pixels;
}
} // namespace

Mask::Mask(const InputOptions &options)
{
    const auto open = [&](const std::optional<std::string> &path, bool excludes)
    {
        if (path)
        {
            FrameOptions own = companion_options(*path, options);
            own.read.as_shown = true;
            // A mask of bad pixels may well call its own marks bad.
            own.keeps_bad_values = own.keeps_bad_values || excludes;
            _sources.push_back({FrameSequence({*path}, own), excludes, {}, {}});
            _sources.back().frames.report_bad_values("selecting nothing where the mask has", "");
        }
    };
    open(options.mask, false);
    open(options.exclude, true);
}

bool Mask::is_given() const
{
    return !_sources.empty();
}

std::vector<std::string> Mask::files() const
{
    std::vector<std::string> all;
    for (const Source &source : _sources)
    {
        const std::vector<std::string> own = source.frames.files();
        all.insert(all.end(), own.begin(), own.end());
    }
    return all;
}

std::vector<MaskFit> Mask::fit(const FrameSequence &input, const std::optional<SequencePlace> &place) const
{
    std::vector<MaskFit> fits;
    for (const Source &source : _sources)
    {
        fits.emplace_back(source.frames, input, place);
    }
    return fits;
}

void Mask::read(const std::vector<MaskFit> &fits, PlaneOrder::Place plane, io::Span columns, io::Span rows,
                uint8_t *destination)
{
    std::fill_n(destination, columns.count * rows.count, 1);
    for (size_t i = 0; i < _sources.size(); ++i)
    {
        Source &source = _sources[i];
        const io::ImageLayout &layout = source.frames.layout();
        const FrameRows part = fits.at(i).part_for(plane, rows);
        const io::Span planes = part.plane ? io::Span{*part.plane, 1} : io::Span{0, source.frames.planes()};
        if (const Box box{planes, columns, rows, {part.frame, 1}}; !(source.kept == box))
        {
            source.kept.reset();
            source.nonzero.resize(columns.count * rows.count);
            for (const io::Span &some : io::blocks_of(rows, layout.row_bytes()))
            {
                const std::vector<uint8_t> flags = nonzero_pixels(source.frames, {part.frame, some, part.plane});
                for (size_t y = 0; y < some.count; ++y)
                {
                    std::copy_n(&flags[y * layout.width + columns.first], columns.count,
                                &source.nonzero[(some.first - rows.first + y) * columns.count]);
                }
            }
            source.kept = box;
        }
        const uint8_t rejected = source.excludes ? 1 : 0;
        std::transform(source.nonzero.begin(), source.nonzero.end(), destination, destination,
                       [rejected](uint8_t flag, uint8_t kept) { return kept & (flag ^ rejected); });
    }
}
} // namespace clstat::cli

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

std::vector<uint8_t> nonzero_values(FrameSequence &image, size_t frame, io::Span rows)
{
    const io::ImageLayout &layout = image.layout();
    std::vector<uint8_t> bytes(rows.count * layout.row_bytes());
    image.read_rows(frame, rows, bytes.data(), [](size_t /*index*/, double /*value*/) { return true; });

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

/** Whether each pixel of some rows is non-zero. Where its channels disagree, any answer would be a guess. */
std::vector<uint8_t> nonzero_pixels(FrameSequence &image, size_t frame, io::Span rows)
{
    const io::ImageLayout &layout = image.layout();
    std::vector<uint8_t> values = nonzero_values(image, frame, rows);
    if (layout.channels == 1)
    {
        return values;
    }
    const size_t colours = layout.channels - (layout.has_alpha ? 1 : 0);
    std::vector<uint8_t> pixels(layout.width * rows.count);
    for (size_t i = 0; i < pixels.size(); ++i)
    {
        const uint8_t *const pixel = &values[i * layout.channels];
        pixels[i] = pixel[0];
        // Black is zero whatever its opacity; anything else must not be transparent.
        const uint8_t *const end = pixel + (pixel[0] == 0 ? colours : layout.channels);
        if (std::find(pixel, end, 1 - pixel[0]) != end)
        {
            throw io::FileError(image.name(), "the mask's pixel at (" + std::to_string(i % layout.width) + ", " +
                                                  std::to_string(rows.first + i / layout.width) +
                                                  ") is zero in some channels only; a mask must be grey and opaque");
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
            io::ReadOptions read = companion_options(*path, options.read);
            read.as_shown = true;
            _sources.push_back({FrameSequence({*path}, {read}), excludes, {}, {}});
        }
    };
    open(options.mask, false);
    open(options.exclude, true);
}

bool Mask::is_given() const
{
    return !_sources.empty();
}

bool Mask::is_per_frame() const
{
    return std::any_of(_sources.begin(), _sources.end(),
                       [](const Source &source) { return source.frames.layout().frames > 1; });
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

void Mask::check_against(const std::string &name, const io::ImageLayout &wanted) const
{
    for (const Source &source : _sources)
    {
        const io::ImageLayout &found = source.frames.layout();
        const std::string mask = "the mask " + source.frames.name();
        if (found.width != wanted.width || found.height != wanted.height)
        {
            throw io::FileError(name, mask + " is " + io::size_text(found.width, found.height) + " but the image is " +
                                          io::size_text(wanted.width, wanted.height) +
                                          "; they must have the same size");
        }
        if (found.frames != 1 && found.frames != wanted.frames)
        {
            throw io::FileError(name, mask + " has " + io::counted(found.frames, "frame") + " but the image has " +
                                          std::to_string(wanted.frames) + "; it needs one, or one for each");
        }
    }
}

void Mask::read(size_t frame, io::Span columns, io::Span rows, uint8_t *destination)
{
    std::fill_n(destination, columns.count * rows.count, 1);
    for (Source &source : _sources)
    {
        const io::ImageLayout &layout = source.frames.layout();
        if (const Box box{{}, columns, rows, {layout.frames == 1 ? 0 : frame, 1}}; !(source.kept == box))
        {
            source.kept.reset();
            source.nonzero.resize(columns.count * rows.count);
            for (const io::Span &some : io::blocks_of(rows, layout.row_bytes()))
            {
                const std::vector<uint8_t> flags = nonzero_pixels(source.frames, box.frames.first, some);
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

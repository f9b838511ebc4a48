#include "utils/Shape.h"
#include "utils/writers/TiffTags.h"
#include "utils/writers/Writers.h"

#include <tiff.h>

#include <algorithm>

namespace clstat::io
{
namespace
{
using tiff::Tags;
using tiff::TagValues;

/** All the pixels in one run without compression, and then the pages' directories.
 *
 * ImageJ and tifffile read a stack that has a description from one run. libtiff would put a directory after each page.
 */
class TiffWriter final : public ImageWriter
{
public:
    TiffWriter(const std::string &path, const ArrayLayout &array) : ImageWriter(path, array), _size(array.as_images())
    {
        if (array.values() == 0 || std::max(_size.width, _size.height) > INT32_MAX || _size.channels > UINT16_MAX)
        {
            file().fail("a TIFF cannot hold the shape " + shape_text(array.shape) + "; write it as .npy");
        }
        _plan = tiff::plan_pages(path, array);
        _row_bytes = uint64_t{_size.width} * _size.channels * array.sample_type.bytes;
        _strip_rows = std::clamp<uint64_t>(65536 / _row_bytes, 1, _size.height);
        _pages = _size.frames / _plan.planes;
        add_pixel_tags();

        _pixels_end = header_bytes + array.values() * array.sample_type.bytes;
        // Offsets have 32 bits, unless it is a BigTIFF.
        _is_big = first_directory() + directory(0, 0).size() + (_pages - 1) * directory(1, 0).size() > UINT32_MAX;
        std::string header = host_is_little_endian ? "II" : "MM";
        header += _is_big ? bytes_of(uint16_t{TIFF_VERSION_BIG}) + bytes_of(uint16_t{8}) + bytes_of(uint16_t{0})
                          : bytes_of(uint16_t{TIFF_VERSION_CLASSIC});
        header += wide(first_directory());
        header.resize(header_bytes);
        file().write(header.data(), header.size());
    }

private:
    static constexpr uint64_t header_bytes = 16;

    template <typename T>
    static std::string bytes_of(T value)
    {
        return {reinterpret_cast<const char *>(&value), sizeof(value)};
    }

    /** An offset or a count. */
    std::string wide(uint64_t value) const
    {
        return _is_big ? bytes_of(value) : bytes_of(static_cast<uint32_t>(value));
    }

    uint64_t first_directory() const
    {
        return _pixels_end + _pixels_end % 2;
    }

    void add_pixel_tags()
    {
        const auto add_long = [this](uint16_t tag, uint64_t value)
        {
            _plan.of_all[tag] = TagValues::of(TIFF_LONG, std::vector{static_cast<uint32_t>(value)});
        };
        const auto add_shorts = [this](uint16_t tag, uint64_t value, size_t count = 1)
        {
            _plan.of_all[tag] = TagValues::of(TIFF_SHORT, std::vector(count, static_cast<uint16_t>(value)));
        };
        const SampleType &type = layout().sample_type;
        const auto samples = static_cast<size_t>(_size.channels * _plan.planes);
        const bool is_rgb = samples == 3 || samples == 4;
        const int integer = type.kind == SampleType::Kind::Signed ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT;
        add_long(TIFFTAG_IMAGEWIDTH, _size.width);
        add_long(TIFFTAG_IMAGELENGTH, _size.height);
        add_long(TIFFTAG_ROWSPERSTRIP, _strip_rows);
        add_shorts(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
        add_shorts(TIFFTAG_SAMPLESPERPIXEL, samples);
        add_shorts(TIFFTAG_BITSPERSAMPLE, 8 * type.bytes, samples);
        add_shorts(TIFFTAG_SAMPLEFORMAT, type.is_integer() ? integer : SAMPLEFORMAT_IEEEFP, samples);
        add_shorts(TIFFTAG_PHOTOMETRIC, is_rgb ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
        add_shorts(TIFFTAG_PLANARCONFIG, _plan.planes > 1 ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
        std::vector<uint16_t> extras(samples - (is_rgb ? 3 : 1), EXTRASAMPLE_UNSPECIFIED);
        if (!extras.empty() && layout().has_alpha && !layout().has_false_alpha)
        {
            extras.back() = EXTRASAMPLE_UNASSALPHA;
        }
        _plan.of_all[TIFFTAG_EXTRASAMPLES] = TagValues::of(TIFF_SHORT, extras);
    }

    Tags tags_of(uint64_t page) const
    {
        Tags tags = page == 0 ? _plan.of_first : Tags();
        tags.insert(_plan.of_all.begin(), _plan.of_all.end());
        TagValues &offsets = tags[TIFFTAG_STRIPOFFSETS] = {static_cast<uint16_t>(_is_big ? TIFF_LONG8 : TIFF_LONG)};
        TagValues &counts = tags[TIFFTAG_STRIPBYTECOUNTS] = offsets;
        for (uint64_t plane = page * _plan.planes; plane < (page + 1) * _plan.planes; ++plane)
        {
            for (uint64_t y = 0; y < _size.height; y += _strip_rows, ++offsets.count, ++counts.count)
            {
                offsets.bytes += wide(header_bytes + (plane * _size.height + y) * _row_bytes);
                counts.bytes += wide(std::min(_strip_rows, _size.height - y) * _row_bytes);
            }
        }
        for (auto tag = tags.begin(); tag != tags.end();)
        {
            tag = tag->second.count == 0 ? tags.erase(tag) : std::next(tag);
        }
        return tags;
    }

    /** The entries, the place of the next directory, and then the values that are too long for their entries. */
    std::string directory(uint64_t page, uint64_t offset) const
    {
        const Tags tags = tags_of(page);
        const size_t room = wide(0).size();
        std::string entries = _is_big ? wide(tags.size()) : bytes_of(static_cast<uint16_t>(tags.size()));
        const uint64_t values_start = offset + entries.size() + tags.size() * (4 + 2 * room) + room;
        std::string long_values;
        for (const auto &[tag, values] : tags)
        {
            entries += bytes_of(tag) + bytes_of(values.type) + wide(values.count);
            if (values.bytes.size() <= room)
            {
                entries += values.bytes + std::string(room - values.bytes.size(), '\0');
                continue;
            }
            entries += wide(values_start + long_values.size());
            long_values += values.bytes + std::string(values.bytes.size() % 2, '\0');
        }
        return entries + wide(page + 1 < _pages ? values_start + long_values.size() : 0) + long_values;
    }

    void encode(const uint8_t *values, size_t count) override
    {
        file().write(values, count * layout().sample_type.bytes);
    }

    std::optional<std::string> end() override
    {
        uint64_t offset = first_directory();
        file().write("", static_cast<size_t>(offset - _pixels_end));
        for (uint64_t page = 0; page < _pages; ++page)
        {
            const std::string bytes = directory(page, offset);
            file().write(bytes.data(), bytes.size());
            offset += bytes.size();
        }
        // append() leaves an empty one.
        if (layout().description.geo == Georeference())
        {
            return "it is not georeferenced, because the inputs differ in their georeferencing";
        }
        return std::nullopt;
    }

    ImageLayout _size;
    tiff::PagePlan _plan;
    uint64_t _row_bytes{0};
    uint64_t _strip_rows{0};
    uint64_t _pages{0};
    uint64_t _pixels_end{0};
    bool _is_big{false};
};
} // namespace

std::unique_ptr<ImageWriter> create_tiff(const std::string &path, const ArrayLayout &layout)
{
    return std::make_unique<TiffWriter>(path, layout);
}
} // namespace clstat::io

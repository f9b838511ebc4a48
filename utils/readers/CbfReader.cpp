#include "utils/Bytes.h"
#include "utils/readers/Readers.h"
#include "utils/SharedLibrary.h"
#include "utils/Words.h"

#include <cbflib/cbf.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#define CBFLIB(function) CLSTAT_SYMBOL(libcbf(), function)

namespace clstat::io
{
namespace
{
const SharedLibrary &libcbf()
{
    static const SharedLibrary library(CLSTAT_CBF_SONAME);
    return library;
}

/** A binary section, which is a value of _array_data.data. */
struct Section
{
    unsigned int block;
    unsigned int row;
    SampleType type{};
    size_t width{0};
    size_t height{0};
    size_t planes{0};
};

class CbfReader final : public ImageReader
{
public:
    explicit CbfReader(InputFile input) : ImageReader(std::move(input))
    {
        require_mime_headers();
        parse();
        find_sections();
        const Section &first = _sections[0];
        std::vector<uint64_t> shape{first.height, first.width};
        if (const uint64_t frames = uint64_t{first.planes} * _sections.size(); frames > 1)
        {
            shape.insert(shape.begin(), frames);
        }
        ImageLayout layout = name_axes(shape, AxisOrder::Planes);
        layout.sample_type = first.type;
        read_header(layout);
        set_layout(layout);
    }

    Description description() const override
    {
        Description all = ImageReader::description();
        all.bad = _bad;
        return all;
    }

private:
    void check(int error) const
    {
        if (error != 0)
        {
            file().fail(std::string("cannot decode the CBF: ") +
                        ((error & CBF_ALLOC) != 0 ? "there is not enough memory"
                         : (error & (CBF_NOTIMPLEMENTED | CBF_NOCOMPRESSION)) != 0
                             ? "CBFlib lacks its compression"
                             : "the file is truncated or damaged, or its digest is wrong"));
        }
    }

    /** CBFlib follows a wild pointer when it meets binary data in a text field that has no MIME boundary. */
    void require_mime_headers() const
    {
        std::ifstream stream(file().plain_path(), std::ios::binary);
        std::string text;
        // Binary data starts after some control characters and the byte D5.
        for (std::string part; std::getline(stream, part, '\xd5') && !stream.eof();)
        {
            text += part;
            if (part.empty() || std::string_view("\x0c\x1a\x04").find(part.back()) == std::string_view::npos)
            {
                text += '\xd5';
                continue;
            }
            std::replace(text.begin(), text.end(), '\r', '\n');
            const std::string field = lower_case(text.erase(0, text.rfind("\n;")));
            if (field.find("\n--cif-binary-format-section--") == std::string::npos)
            {
                file().fail("the CBF file is damaged: its binary data has no MIME header");
            }
            const std::string_view key = "\nx-binary-size:";
            if (const size_t line = field.rfind(key); line != std::string::npos)
            {
                stream.seekg(std::max(0LL, std::strtoll(&field[line + key.size()], nullptr, 10)), std::ios::cur);
            }
            text.clear();
        }
    }

    void parse()
    {
        cbf_handle handle = nullptr;
        check(CBFLIB(cbf_make_handle)(&handle));
        _handle = {handle, CBFLIB(cbf_free_handle)};
        check(CBFLIB(cbf_set_cbf_logfile)(handle, nullptr));
        FILE *const stream = std::fopen(file().plain_path().c_str(), "rb");
        if (stream == nullptr)
        {
            file().fail("cannot open the file: " + last_error());
        }
        // The handle closes the stream. It verifies a digest when the section is decoded.
        check(CBFLIB(cbf_read_widefile)(handle, stream, MSG_DIGEST));
    }

    bool find(unsigned int block, const char *category, const char *column, unsigned int row) const
    {
        return CBFLIB(cbf_select_datablock)(_handle.get(), block) == 0 &&
               CBFLIB(cbf_find_category)(_handle.get(), category) == 0 &&
               CBFLIB(cbf_find_column)(_handle.get(), column) == 0 && CBFLIB(cbf_select_row)(_handle.get(), row) == 0;
    }

    /** In lower case. Empty if there is none. */
    std::string text_of(unsigned int block, const char *category, const char *column, unsigned int row = 0) const
    {
        const char *text = nullptr;
        const bool is_found =
            find(block, category, column, row) && CBFLIB(cbf_get_value)(_handle.get(), &text) == 0 && text != nullptr;
        return is_found ? lower_case(text) : "";
    }

    /** Of the axis with this precedence, or 0. An imgCIF need not repeat its sizes in the section's own header. */
    size_t size_in_tables(unsigned int block, const char *precedence) const
    {
        const char *const table = "array_structure_list";
        for (unsigned int row = 0; find(block, table, "precedence", row); ++row)
        {
            if (text_of(block, table, "precedence", row) == precedence)
            {
                return to_integer<size_t>(text_of(block, table, "dimension", row)).value_or(0);
            }
        }
        return 0;
    }

    void find_sections()
    {
        unsigned int blocks = 0;
        check(CBFLIB(cbf_count_datablocks)(_handle.get(), &blocks));
        for (unsigned int block = 0; block < blocks; ++block)
        {
            for (unsigned int row = 0; find(block, "array_data", "data", row); ++row)
            {
                _sections.push_back(examine({block, row}));
                const Section &first = _sections.front();
                const Section &last = _sections.back();
                if (last.type != first.type || last.width != first.width || last.height != first.height ||
                    last.planes != first.planes)
                {
                    file().fail("its images differ in size or type, and so cannot be frames");
                }
            }
        }
        if (_sections.empty())
        {
            file().fail("the CBF file holds no image; it may be truncated");
        }
    }

    /** The handle must be at the section. */
    Section examine(Section section) const
    {
        unsigned int compression = 0;
        int is_signed = 0;
        int is_real = 0;
        size_t count = 0;
        check(CBFLIB(cbf_get_arrayparameters_wdims)(_handle.get(), &compression, nullptr, &section.type.bytes,
                                                    &is_signed, nullptr, &count, nullptr, nullptr, &is_real, nullptr,
                                                    &section.width, &section.height, &section.planes, nullptr));
        using Kind = SampleType::Kind;
        section.type.kind = is_real != 0 ? Kind::Float : (is_signed != 0 ? Kind::Signed : Kind::Unsigned);
        if (section.type.data_type() == arm_compute::DataType::UNKNOWN)
        {
            file().fail("its values are " + section.type.name() + ", which cannot be read");
        }
        if (section.width == 0)
        {
            section.width = size_in_tables(section.block, "1");
            section.height = size_in_tables(section.block, "2");
        }
        if (section.width == 0)
        {
            file().fail("the CBF header does not give the image's size");
        }
        section.height = std::max<size_t>(section.height, 1);
        section.planes = std::max<size_t>(section.planes, 1);
        if (saturating_product({section.width, section.height, section.planes}) != count)
        {
            file().fail("the CBF header claims " + counted(count, "value") + " in " + counted(section.planes, "frame") +
                        " of " + size_text(section.width, section.height));
        }
        // These take a byte or more for each value. The packed formats can spend as little as 6 bits on 128 of them.
        compression &= CBF_COMPRESSION_MASK;
        file().require(0, compression == CBF_NONE || compression == CBF_BYTE_OFFSET ? count : count / 256);
        check_unit("an image", saturating_product({count, section.type.bytes}));
        return section;
    }

    void read_header(ImageLayout &layout)
    {
        const unsigned int block = _sections[0].block;
        const std::string convention = text_of(block, "array_data", "header_convention");
        const std::string header = text_of(block, "array_data", "header_contents");
        const std::string names = convention + header + text_of(block, "diffrn_detector", "type");
        if (layout.sample_type.kind == SampleType::Kind::Signed &&
            (convention.rfind("sls_", 0) == 0 || names.find("pilatus") != std::string::npos ||
             names.find("eiger") != std::string::npos))
        {
            _bad.lowest_good = 0;
            _bad.source = "the detector's negative marks";
        }
        else if (const auto undefined = to_integer<int64_t>(text_of(block, "array_intensities", "undefined_value")))
        {
            _bad.values = {static_cast<double>(*undefined)};
            _bad.source = "the undefined value";
        }
        double width = 0;
        double height = 0;
        if (const size_t line = header.find("# pixel_size");
            line != std::string::npos && std::sscanf(&header[line], "# pixel_size %lf m x %lf", &width, &height) == 2 &&
            std::isnormal(width) && std::isnormal(height))
        {
            layout.axes.rbegin()[0].scale = {0, width, "m"};
            layout.axes.rbegin()[1].scale = {0, height, "m"};
        }
    }

    void decode(size_t frame, Span rows, uint8_t *destination) override
    {
        const Section &section = _sections[frame / _sections[0].planes];
        const size_t row_bytes = section.width * section.type.bytes;
        if (_decoded != &section)
        {
            const size_t count = section.width * section.height * section.planes;
            size_t decoded = 0;
            _decoded = nullptr;
            // CBFlib decodes all the byte offsets that there are, whatever the count. Only what it writes takes memory.
            const uint64_t room = std::max<uint64_t>(count, file().size()) * section.type.bytes;
            check(room == static_cast<size_t>(room) ? 0 : CBF_ALLOC);
            _values.reset(new uint8_t[static_cast<size_t>(room)]);
            find(section.block, "array_data", "data", section.row);
            check(section.type.is_integer()
                      ? CBFLIB(cbf_get_integerarray)(_handle.get(), nullptr, _values.get(), section.type.bytes,
                                                     section.type.kind == SampleType::Kind::Signed ? 1 : 0, count,
                                                     &decoded)
                      : CBFLIB(cbf_get_realarray)(_handle.get(), nullptr, _values.get(), section.type.bytes, count,
                                                  &decoded));
            check(decoded == count ? 0 : CBF_ENDOFDATA);
            _decoded = &section;
        }
        std::memcpy(destination, &_values[(frame % section.planes * section.height + rows.first) * row_bytes],
                    rows.count * row_bytes);
    }

    std::unique_ptr<cbf_handle_struct, int (*)(cbf_handle)> _handle{nullptr, nullptr};
    std::vector<Section> _sections;
    BadValues _bad;
    /** The section whose values are held. */
    const Section *_decoded{nullptr};
    std::unique_ptr<uint8_t[]> _values;
};
} // namespace

std::unique_ptr<ImageReader> open_cbf(InputFile file, const ReadOptions & /*options*/)
{
    try
    {
        libcbf();
    }
    catch (const SharedLibrary::Error &error)
    {
        file.fail(error.what());
    }
    return std::make_unique<CbfReader>(std::move(file));
}
} // namespace clstat::io

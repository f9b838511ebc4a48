#include "utils/Bytes.h"
#include "utils/readers/Readers.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace clstat::io
{
namespace
{
/** Reads the decimal numbers of a header or a plain raster, passing over white space and comments. */
class Scanner
{
public:
    static constexpr int end_of_file = -1;

    Scanner(const InputFile &file, uint64_t position) : _file(file)
    {
        seek(position);
    }

    uint64_t position() const
    {
        return _block_start + _index;
    }

    void seek(uint64_t position)
    {
        constexpr size_t block_size = 4096;
        _block = _file.read_up_to(position, block_size);
        _block_start = position;
        _index = 0;
    }

    int peek()
    {
        if (_index == _block.size())
        {
            seek(position());
        }
        return _block.empty() ? end_of_file : static_cast<uint8_t>(_block[_index]);
    }

    int take()
    {
        const int character = peek();
        _index += character == end_of_file ? 0 : 1;
        return character;
    }

    /** Stops before the line's end, which counts as white space. */
    void skip_comment()
    {
        if (peek() == '#')
        {
            while (peek() != '\n' && peek() != '\r' && peek() != end_of_file)
            {
                take();
            }
        }
    }

    void skip_space()
    {
        for (skip_comment(); is_space(peek()); skip_comment())
        {
            take();
        }
    }

    uint32_t number(const char *what, uint32_t least, uint32_t most)
    {
        skip_space();
        if (peek() == end_of_file)
        {
            _file.fail(std::string("the file is truncated: it ends where ") + what + " should be");
        }
        const uint64_t start = position();
        uint64_t value = 0;
        while (peek() >= '0' && peek() <= '9' && value <= most)
        {
            value = 10 * value + static_cast<uint64_t>(take() - '0');
        }
        const bool ends_well = is_space(peek()) || peek() == '#' || peek() == end_of_file;
        if (!ends_well || value < least || value > most)
        {
            _file.fail(std::string("cannot decode the PNM: ") + what + " at byte " + std::to_string(start) +
                       " must be a whole number from " + std::to_string(least) + " to " + std::to_string(most));
        }
        return static_cast<uint32_t>(value);
    }

    /** Up to the next white space. Empty at the end of the file. */
    std::string word()
    {
        constexpr size_t longest = 64;
        std::string letters;
        for (skip_space(); !is_space(peek()) && peek() != end_of_file && letters.size() < longest;)
        {
            letters += static_cast<char>(take());
        }
        return letters;
    }

    /** A plain bitmap's digits need nothing between them. */
    bool bit()
    {
        skip_space();
        const int digit = peek();
        if (digit != '0' && digit != '1')
        {
            _file.fail(digit == end_of_file ? "the file is truncated: it ends where a pixel should be"
                                            : "cannot decode the PNM: the pixel at byte " + std::to_string(position()) +
                                                  " must be 0 or 1");
        }
        return take() == '1';
    }

private:
    static bool is_space(int character)
    {
        return character == ' ' || (character >= '\t' && character <= '\r');
    }

    const InputFile &_file;
    std::string _block;
    uint64_t _block_start{0};
    size_t _index{0};
};

struct PnmHeader
{
    /** What follows 'P': a digit, or for floats F or H in colour and f or h in grey. */
    int variant{0};
    uint32_t width{0};
    uint32_t height{0};
    uint32_t max_value{0};
    uint32_t channels{1};
    bool has_alpha{false};
    bool is_little_endian{false};

    bool holds_floats() const
    {
        return variant > '7';
    }
    bool is_plain() const
    {
        return variant <= '3';
    }
    bool is_bitmap() const
    {
        return variant == '1' || variant == '4';
    }
    /** Of a raster that is not plain. */
    uint64_t row_bytes() const
    {
        return is_bitmap() ? (width + 7) / 8 : uint64_t{width} * channels * value_size();
    }
    size_t value_size() const
    {
        if (holds_floats())
        {
            return variant == 'F' || variant == 'f' ? 4 : 2;
        }
        return max_value > std::numeric_limits<uint8_t>::max() ? 2 : 1;
    }
    uint64_t values() const
    {
        return saturating_product({width, height, channels});
    }
    bool matches(const PnmHeader &other) const
    {
        return std::tie(variant, width, height, max_value, channels, is_little_endian) ==
               std::tie(other.variant, other.width, other.height, other.max_value, other.channels,
                        other.is_little_endian);
    }
};

/** Images that follow one another in a file, as Netpbm and FFmpeg write them, are its frames. */
class PnmReader final : public ImageReader
{
public:
    PnmReader(InputFile input, bool as_indices) : ImageReader(std::move(input)), _white(as_indices ? 1 : UINT8_MAX)
    {
        Scanner scanner(file(), 0);
        _header = read_header(scanner);
        for (pass_raster(scanner); !ends_at(scanner.position()); pass_raster(scanner))
        {
            if (scanner.peek() != 'P')
            {
                file().fail("cannot decode the PNM: the image that its header describes ends at byte " +
                            std::to_string(scanner.position()) + ", but the file has " + std::to_string(file().size()) +
                            " bytes");
            }
            if (!read_header(scanner).matches(_header))
            {
                file().fail("frame " + std::to_string(_rasters.size()) +
                            " differs from frame 0 in size, kind or maximum value; all frames must be alike");
            }
        }

        ImageLayout layout;
        layout.width = _header.width;
        layout.height = _header.height;
        layout.channels = _header.channels;
        layout.has_alpha = _header.has_alpha;
        layout.frames = _rasters.size();
        layout.sample_type = {_header.holds_floats() ? SampleType::Kind::Float : SampleType::Kind::Unsigned,
                              _header.value_size()};
        layout.is_seekable = !_header.is_plain();
        set_layout(layout);
    }

private:
    /** A stray byte or two, or padding, may follow the pixels. More would show that the header has the wrong size. */
    bool ends_at(uint64_t position) const
    {
        constexpr size_t most_padding = 4096;
        const std::string rest =
            file().read_up_to(position, file().size() - position <= most_padding ? most_padding : 3);
        const bool is_padding = position + rest.size() == file().size() &&
                                rest.find_first_not_of('\0') == std::string::npos &&
                                rest.size() < _header.height * _header.row_bytes();
        const bool is_stray = rest.size() <= 2 && (!_header.is_plain() || rest.find_first_of("0123456789") != 0) &&
                              rest != std::string{'P', static_cast<char>(_header.variant)};
        return is_padding || is_stray;
    }

    PnmHeader read_header(Scanner &scanner) const
    {
        PnmHeader header;
        scanner.take();
        header.variant = scanner.take();
        if (header.variant == '7')
        {
            read_named_fields(scanner, header);
            return header;
        }
        header.channels = std::string_view("36FH").find(static_cast<char>(header.variant)) != std::string::npos ? 3 : 1;
        header.width = scanner.number("the width", 1, INT32_MAX);
        header.height = scanner.number("the height", 1, INT32_MAX);
        if (header.holds_floats())
        {
            // Only its sign has an agreed meaning.
            const std::string scale = scanner.word();
            if (scale.find_first_not_of("+-.eE0123456789") != std::string::npos ||
                scale.find_first_of("123456789") == std::string::npos)
            {
                file().fail("cannot decode the PFM: its scale must be a number other than 0");
            }
            header.is_little_endian = scale[0] == '-';
            return header;
        }
        header.max_value = header.is_bitmap() ? UINT8_MAX : scanner.number("the maximum value", 1, UINT16_MAX);
        return header;
    }

    /** Those of PAM. */
    void read_named_fields(Scanner &scanner, PnmHeader &header) const
    {
        header.channels = 0;
        for (std::string word; (word = scanner.word()) != "ENDHDR" && !word.empty();)
        {
            header.width = word == "WIDTH" ? scanner.number("the width", 1, INT32_MAX) : header.width;
            header.height = word == "HEIGHT" ? scanner.number("the height", 1, INT32_MAX) : header.height;
            header.channels = word == "DEPTH" ? scanner.number("the depth", 1, UINT16_MAX) : header.channels;
            header.max_value = word == "MAXVAL" ? scanner.number("the maximum value", 1, UINT16_MAX) : header.max_value;
            header.has_alpha = header.has_alpha || word.find("_ALPHA") != std::string::npos;
        }
        if (std::min({header.width, header.height, header.channels, header.max_value}) == 0)
        {
            file().fail("cannot decode the PAM: its header needs WIDTH, HEIGHT, DEPTH and MAXVAL");
        }
        header.has_alpha = header.has_alpha && header.channels > 1;
    }

    /** Notes where the pixels start, and moves to whatever follows them. */
    void pass_raster(Scanner &scanner)
    {
        if (_header.is_plain())
        {
            _rasters.push_back(scanner.position());
            for (uint64_t i = _header.values(); i > 0; --i)
            {
                plain_value(scanner);
            }
        }
        else
        {
            const uint64_t bytes = saturating_product({_header.height, _header.row_bytes()});
            scanner.skip_comment();
            // One white-space byte ends the header. Windows programs write CR LF, which only the size gives away.
            if (scanner.take() == '\r' && scanner.peek() == '\n' && file().size() - scanner.position() > bytes)
            {
                scanner.take();
            }
            file().require(scanner.position(), bytes);
            _rasters.push_back(scanner.position());
            scanner.seek(scanner.position() + bytes);
        }
        scanner.skip_space();
    }

    /** In a bitmap 1 is black. Like the other formats' images of 1 bit, it is read as 0, and white as 255 or 1. */
    uint32_t plain_value(Scanner &scanner) const
    {
        if (_header.is_bitmap())
        {
            return scanner.bit() ? 0 : _white;
        }
        return scanner.number("a pixel value", 0, _header.max_value);
    }

    void decode(size_t frame, Span rows, uint8_t *destination) override
    {
        if (_header.variant == '4')
        {
            decode_bits(_rasters[frame], rows, destination);
        }
        else if (_header.holds_floats())
        {
            decode_floats(_rasters[frame], rows, destination);
        }
        else if (_header.value_size() == 1)
        {
            decode_as<uint8_t>(frame, rows, destination);
        }
        else
        {
            decode_as<uint16_t>(frame, rows, destination);
        }
    }

    void decode_bits(uint64_t raster, Span rows, uint8_t *destination) const
    {
        for (size_t y = rows.first; y < rows.end(); ++y)
        {
            const std::string bits = file().read_up_to(raster + y * _header.row_bytes(), _header.row_bytes());
            for (size_t x = 0; x < _header.width; ++x)
            {
                *destination++ = (bits[x / 8] & (0x80 >> x % 8)) != 0 ? 0 : _white;
            }
        }
    }

    /** Their rows are stored from the bottom up. */
    void decode_floats(uint64_t raster, Span rows, uint8_t *destination) const
    {
        const size_t row_bytes = layout().row_bytes();
        for (size_t y = rows.first; y < rows.end(); ++y, destination += row_bytes)
        {
            file().read(raster + uint64_t{_header.height - 1 - y} * row_bytes, destination, row_bytes);
            if (_header.is_little_endian != host_is_little_endian)
            {
                swap_byte_order(destination, row_bytes / _header.value_size(), _header.value_size());
            }
        }
    }

    template <typename T>
    void decode_plain(size_t frame, Span rows, uint8_t *destination)
    {
        const size_t row_values = layout().width * layout().channels;
        const bool goes_on = _resume.frame == frame && _resume.row > 0 && _resume.row <= rows.first;
        Scanner scanner(file(), goes_on ? _resume.position : _rasters[frame]);
        for (size_t skipped = (goes_on ? _resume.row : 0) * row_values; skipped < rows.first * row_values; ++skipped)
        {
            plain_value(scanner);
        }
        for (size_t i = 0; i < rows.count * row_values; ++i)
        {
            store(destination, i, static_cast<T>(plain_value(scanner)));
        }
        _resume = {frame, rows.end(), scanner.position()};
    }

    template <typename T>
    void decode_as(size_t frame, Span rows, uint8_t *destination)
    {
        if (_header.is_plain())
        {
            decode_plain<T>(frame, rows, destination);
            return;
        }
        const size_t count = rows.count * layout().width * layout().channels;
        file().read(_rasters[frame] + rows.first * _header.row_bytes(), destination, count * sizeof(T));
        if (host_is_little_endian)
        {
            swap_byte_order(destination, count, sizeof(T));
        }
        // A camera that writes its 12 bits in the wrong byte order is caught here.
        for (size_t i = 0; _header.max_value < std::numeric_limits<T>::max() && i < count; ++i)
        {
            if (const T value = load<T>(destination, i); value > _header.max_value)
            {
                file().fail("cannot decode the PNM: it holds the value " + std::to_string(value) +
                            " but its header allows at most " + std::to_string(_header.max_value));
            }
        }
    }

    uint8_t _white;
    PnmHeader _header;
    std::vector<uint64_t> _rasters;
    /** Where the plain rows that were read last end. */
    struct
    {
        size_t frame;
        size_t row;
        uint64_t position;
    } _resume{};
};
} // namespace

std::unique_ptr<ImageReader> open_pnm(InputFile file, const ReadOptions &options)
{
    return std::make_unique<PnmReader>(std::move(file), options.as_indices);
}
} // namespace clstat::io

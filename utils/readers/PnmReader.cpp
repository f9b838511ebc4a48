#include "utils/Bytes.h"
#include "utils/readers/Readers.h"

#include <limits>
#include <string>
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
            _file.fail(std::string("cannot decode the PGM/PPM: ") + what + " at byte " + std::to_string(start) +
                       " must be a whole number from " + std::to_string(least) + " to " + std::to_string(most));
        }
        return static_cast<uint32_t>(value);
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
    /** The digit after 'P'. */
    int variant{0};
    uint32_t width{0};
    uint32_t height{0};
    uint32_t max_value{0};

    bool is_plain() const
    {
        return variant == '2' || variant == '3';
    }
    size_t channels() const
    {
        return variant == '3' || variant == '6' ? 3 : 1;
    }
    size_t value_size() const
    {
        return max_value > std::numeric_limits<uint8_t>::max() ? 2 : 1;
    }
    uint64_t values() const
    {
        return saturating_product({width, height, channels()});
    }
    bool matches(const PnmHeader &other) const
    {
        return std::tie(variant, width, height, max_value) ==
               std::tie(other.variant, other.width, other.height, other.max_value);
    }
};

/** Images that follow one another in a file, as Netpbm and FFmpeg write them, are its frames. */
class PnmReader final : public ImageReader
{
public:
    explicit PnmReader(InputFile input) : ImageReader(std::move(input))
    {
        Scanner scanner(file(), 0);
        _header = read_header(scanner);
        for (pass_raster(scanner); scanner.peek() != Scanner::end_of_file; pass_raster(scanner))
        {
            if (scanner.peek() != 'P')
            {
                file().fail("cannot decode the PGM/PPM: the image that its header describes ends at byte " +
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
        layout.channels = _header.channels();
        layout.frames = _rasters.size();
        layout.sample_type = {SampleType::Kind::Unsigned, _header.value_size()};
        layout.data_type = layout.sample_type.data_type();
        set_layout(layout);
    }

private:
    static PnmHeader read_header(Scanner &scanner)
    {
        PnmHeader header;
        scanner.take();
        header.variant = scanner.take();
        header.width = scanner.number("the width", 1, std::numeric_limits<int32_t>::max());
        header.height = scanner.number("the height", 1, std::numeric_limits<int32_t>::max());
        header.max_value = scanner.number("the maximum value", 1, std::numeric_limits<uint16_t>::max());
        return header;
    }

    /** Notes where the pixels start, and moves to whatever follows them. */
    void pass_raster(Scanner &scanner)
    {
        if (_header.is_plain())
        {
            _rasters.push_back(scanner.position());
            for (uint64_t i = _header.values(); i > 0; --i)
            {
                scanner.number("a pixel value", 0, _header.max_value);
            }
        }
        else
        {
            const uint64_t bytes = saturating_product({_header.values(), _header.value_size()});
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

    void decode(size_t frame, uint8_t *destination) override
    {
        if (_header.value_size() == 1)
        {
            decode_as<uint8_t>(_rasters[frame], destination);
        }
        else
        {
            decode_as<uint16_t>(_rasters[frame], destination);
        }
    }

    template <typename T>
    void decode_as(uint64_t raster, uint8_t *destination) const
    {
        const size_t count = layout().frame_values();
        if (_header.is_plain())
        {
            Scanner scanner(file(), raster);
            for (size_t i = 0; i < count; ++i)
            {
                store(destination, i, static_cast<T>(scanner.number("a pixel value", 0, _header.max_value)));
            }
            return;
        }
        file().read(raster, destination, count * sizeof(T));
        if (host_is_little_endian)
        {
            swap_byte_order(destination, count, sizeof(T));
        }
        // A camera that writes its 12 bits in the wrong byte order is caught here.
        for (size_t i = 0; _header.max_value < std::numeric_limits<T>::max() && i < count; ++i)
        {
            if (const T value = load<T>(destination, i); value > _header.max_value)
            {
                file().fail("cannot decode the PGM/PPM: it holds the value " + std::to_string(value) +
                            " but its header allows at most " + std::to_string(_header.max_value));
            }
        }
    }

    PnmHeader _header;
    std::vector<uint64_t> _rasters;
};
} // namespace

std::unique_ptr<ImageReader> open_pnm(InputFile file, const ReadOptions & /*options*/)
{
    return std::make_unique<PnmReader>(std::move(file));
}
} // namespace clstat::io

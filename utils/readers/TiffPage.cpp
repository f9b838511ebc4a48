#include "utils/readers/TiffPage.h"

#include "utils/Words.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace clstat::io::tiff
{
namespace
{
/** How many times its size a compressed block can unpack to; 0 where no bound is known. */
uint64_t greatest_ratio(uint16_t compression)
{
    static const std::map<uint16_t, uint64_t> ratios{
        {COMPRESSION_NONE, 1},       {COMPRESSION_PACKBITS, 64}, {COMPRESSION_ADOBE_DEFLATE, 1032},
        {COMPRESSION_DEFLATE, 1032}, {COMPRESSION_LZW, 4096},    {COMPRESSION_ZSTD, 32768}};
    return ratios.count(compression) != 0 ? ratios.at(compression) : 0;
}

size_t parts(uint64_t whole, uint64_t part)
{
    return static_cast<size_t>((whole + part - 1) / part);
}

/** Sample @p index of a row of integers that do not fill their type. */
uint32_t packed_sample(const uint8_t *row, size_t index, size_t bits, bool is_signed)
{
    const uint64_t start = uint64_t{index} * bits;
    const uint64_t end = start + bits;
    uint64_t window = 0;
    for (uint64_t byte = start / 8; byte < (end + 7) / 8; ++byte)
    {
        window = window << 8U | row[byte];
    }
    auto value = static_cast<uint32_t>(window >> (7 - (end + 7) % 8) & ((uint64_t{1} << bits) - 1));
    // Whole bytes come from libtiff in the host's order.
    value = bits == 24 && host_is_little_endian ? __builtin_bswap32(value) >> 8U : value;
    const uint32_t sign = is_signed ? 1U << (bits - 1) : 0;
    return (value ^ sign) - sign;
}
} // namespace

Page::Page(const Directory &directory, double fill, std::optional<uint64_t> lsm_start)
    : _file(directory.file()), _codec(directory), _form(PageForm::of(directory)), _fill(fill),
      _compression(_codec.field<uint16_t>(TIFFTAG_COMPRESSION)), _is_tiled(TIFFIsTiled(_codec.get()) != 0),
      _block_width(_is_tiled ? _codec.field<uint32_t>(TIFFTAG_TILEWIDTH) : _form.width),
      _block_height(_is_tiled ? _codec.field<uint32_t>(TIFFTAG_TILELENGTH)
                              : std::min(_codec.field<uint32_t>(TIFFTAG_ROWSPERSTRIP), _form.height)),
      _block_depth(_is_tiled ? _codec.field<uint32_t>(TIFFTAG_TILEDEPTH) : 1)
{
    _codec.check(_block_width > 0 && _block_height > 0 && _block_depth > 0 && _form.height > 0 &&
                 _form.width == _codec.field<uint32_t>(TIFFTAG_IMAGEWIDTH) &&
                 _form.samples == _codec.field<uint16_t>(TIFFTAG_SAMPLESPERPIXEL));
    if (TIFFIsCODECConfigured(_compression) == 0)
    {
        _file.fail("the TIFF has compression " + std::to_string(_compression) + ", which this libtiff lacks");
    }
    if (_form.depth > 1 && !_is_tiled)
    {
        _file.fail("the TIFF's pages are volumes, which libtiff reads only in tiles");
    }
    choose_colours(directory);
    choose_type();
    find_blocks(directory, lsm_start);
    check_blocks();
}

void Page::choose_colours(const Directory &directory)
{
    const auto colours = _codec.field<uint16_t>(TIFFTAG_PHOTOMETRIC);
    if (_compression == COMPRESSION_SGILOG || _compression == COMPRESSION_SGILOG24)
    {
        _codec.check(_form.samples == (colours == PHOTOMETRIC_LOGL ? 1 : 3) && !_form.is_planar &&
                     TIFFSetField(_codec.get(), TIFFTAG_SGILOGDATAFMT, SGILOGDATAFMT_FLOAT) != 0);
        return;
    }
    if (colours == PHOTOMETRIC_YCBCR && _compression == COMPRESSION_JPEG && !_form.is_planar)
    {
        TIFFSetField(_codec.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        return;
    }
    _is_made_rgb = colours == PHOTOMETRIC_YCBCR && _form.channels() == 3 && _form.bits == 8 &&
                   _form.format == SAMPLEFORMAT_UINT && _form.depth == 1 && _block_depth == 1;
    const std::vector<double> sampling = directory.numbers(TIFFTAG_YCBCRSUBSAMPLING);
    if (colours == PHOTOMETRIC_YCBCR && !_is_made_rgb && _form.samples > 1 && sampling != std::vector<double>{1, 1})
    {
        _file.fail("the TIFF holds subsampled YCbCr, which is read only if it is interleaved and has 8 bits");
    }
}

void Page::choose_type()
{
    using Kind = SampleType::Kind;
    const size_t bits = _form.bits = _codec.field<uint16_t>(TIFFTAG_BITSPERSAMPLE);
    const auto format = _codec.field<uint16_t>(TIFFTAG_SAMPLEFORMAT);
    const size_t bytes = bits <= 8 ? 1 : (bits <= 16 ? 2 : (bits <= 32 ? 4 : 8));
    const bool is_real = format == SAMPLEFORMAT_IEEEFP && bits == 8 * bytes && bytes > 1;
    const bool is_integer = format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_INT || format == SAMPLEFORMAT_VOID;
    if (!is_real && !(is_integer && bits > 0 && (bits <= 32 || bits == 64)))
    {
        _file.fail("the TIFF's samples have " + counted(bits, "bit") + " and format " + std::to_string(format) +
                   "; integers of up to 32 or of 64 bits, or real numbers of 16, 32 or 64, are needed");
    }
    const Kind integer = format == SAMPLEFORMAT_INT ? Kind::Signed : (bits == 1 ? Kind::Bool : Kind::Unsigned);
    _type = {is_real ? Kind::Float : integer, bytes};
    const bool holds_fill = is_real || (_fill >= _type.lowest() && _fill < _type.highest() + 1);
    _fill = holds_fill ? _fill : 0;
}

void Page::find_blocks(const Directory &directory, std::optional<uint64_t> lsm_start)
{
    // libtiff takes the blocks that a short table lacks for absent ones.
    const uint64_t blocks = saturating_product(
        {blocks_across(), blocks_down(), parts(_form.depth, _block_depth), _form.is_planar ? _form.samples : 1});
    const uint64_t listed = std::max(directory.count(TIFFTAG_STRIPOFFSETS), directory.count(TIFFTAG_TILEOFFSETS));
    if (blocks > std::max<uint64_t>(listed, 1))
    {
        _file.damaged("a page lists " + std::to_string(listed) + " of its " +
                      counted(blocks, _is_tiled ? "tile" : "strip"));
    }
    for (uint32_t i = 0; i < blocks; ++i)
    {
        Block block{TIFFGetStrileOffset(_codec.get(), i), TIFFGetStrileByteCount(_codec.get(), i)};
        if (lsm_start)
        {
            // An LSM's offsets wrap at 4 GiB, and its counts are of the bytes before compression.
            block.offset = *lsm_start + static_cast<uint32_t>(block.offset - *lsm_start);
            const uint64_t rest = _file.size() - std::min(block.offset, _file.size());
            block.bytes = _compression == COMPRESSION_NONE ? block.bytes : std::min(2 * block.bytes + 64, rest);
        }
        _blocks.push_back(block);
    }
    _codec.check(true);
}

void Page::check_blocks() const
{
    const uint64_t ratio = greatest_ratio(_compression);
    for (size_t i = 0; i < _blocks.size(); ++i)
    {
        const Block &block = _blocks[i];
        // A writer that stops before its only block leaves the same mark as one that means it to be absent.
        if (block.is_absent() && (_is_tiled || _blocks.size() > 1))
        {
            continue;
        }
        const uint64_t unpacked = _is_tiled ? TIFFTileSize64(_codec.get())
                                            : TIFFVStripSize64(_codec.get(), static_cast<uint32_t>(rows_in(i)));
        _file.require(block.offset, block.bytes);
        if ((_compression != COMPRESSION_OJPEG && (block.bytes == 0 || block.offset == 0)) ||
            (ratio != 0 && unpacked / ratio > block.bytes))
        {
            _file.fail("the file is truncated or damaged: its " + std::to_string(_file.size()) +
                       " bytes do not hold the " + size_text(_form.width, _form.height) +
                       " pixels that its header claims");
        }
    }
    _codec.check(true);
}

const PageForm &Page::form() const
{
    return _form;
}

const SampleType &Page::type() const
{
    return _type;
}

size_t Page::row_bytes() const
{
    return size_t{_form.width} * _form.channels() * _type.bytes;
}

bool Page::is_seekable() const
{
    return _compression == COMPRESSION_NONE && !_is_tiled && !_is_made_rgb;
}

bool Page::is_made_rgb() const
{
    return _is_made_rgb;
}

uint64_t Page::absent_blocks() const
{
    const auto absent = std::count_if(_blocks.begin(), _blocks.end(), [](const Block &b) { return b.is_absent(); });
    return static_cast<uint64_t>(absent);
}

uint64_t Page::band_bytes() const
{
    return is_seekable() ? 0 : saturating_product({blocks_across(), block_row_bytes(), _block_height, _block_depth});
}

std::optional<std::pair<uint64_t, uint64_t>> Page::extent() const
{
    uint64_t end = _blocks[0].offset;
    for (size_t i = 0; i < _blocks.size(); ++i)
    {
        if (!is_seekable() || _blocks[i].offset != end)
        {
            return std::nullopt;
        }
        end += rows_in(i) * block_row_bytes();
    }
    return std::pair(_blocks[0].offset, end - _blocks[0].offset);
}

size_t Page::blocks_across() const
{
    return parts(_form.width, _block_width);
}

size_t Page::blocks_down() const
{
    return parts(_form.height, _block_height);
}

uint64_t Page::block_row_bytes() const
{
    return (uint64_t{_block_width} * _form.channels() * _form.bits + 7) / 8;
}

size_t Page::rows_in(size_t block) const
{
    return _is_tiled ? _block_height * _block_depth
                     : std::min(_block_height, _form.height - block % blocks_down() * _block_height);
}

std::vector<uint8_t> Page::decode(size_t block) const
{
    if (_blocks[block].is_absent() && _compression != COMPRESSION_OJPEG)
    {
        return {};
    }
    if (_is_made_rgb)
    {
        return decode_as_rgb(block);
    }
    std::vector<uint8_t> pixels(static_cast<size_t>(block_row_bytes()) * rows_in(block));
    const auto size = static_cast<tmsize_t>(pixels.size());
    const auto index = static_cast<uint32_t>(block);
    if (_compression == COMPRESSION_OJPEG)
    {
        // Its tables may lie outside the block.
        const auto read_block = _is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
        _codec.check(read_block(_codec.get(), index, pixels.data(), size) == size);
        return pixels;
    }
    std::string stored = _file.bytes_at(_blocks[block].offset, _blocks[block].bytes);
    _codec.check(TIFFReadFromUserBuffer(_codec.get(), index, stored.data(), static_cast<tmsize_t>(stored.size()),
                                        pixels.data(), size) != 0);
    return pixels;
}

std::vector<uint8_t> Page::decode_as_rgb(size_t block) const
{
    const size_t rows = rows_in(block);
    const auto x = static_cast<uint32_t>(block % blocks_across() * _block_width);
    const auto y = static_cast<uint32_t>(block / blocks_across() * _block_height);
    std::vector<uint32_t> upside_down(_block_width * rows);
    _codec.check((_is_tiled ? TIFFReadRGBATileExt(_codec.get(), x, y, upside_down.data(), 1)
                            : TIFFReadRGBAStripExt(_codec.get(), y, upside_down.data(), 1)) != 0);
    std::vector<uint8_t> pixels;
    pixels.reserve(3 * upside_down.size());
    for (size_t i = 0; i < upside_down.size(); ++i)
    {
        const uint32_t colour = upside_down[(rows - 1 - i / _block_width) * _block_width + i % _block_width];
        for (const uint32_t part : {TIFFGetR(colour), TIFFGetG(colour), TIFFGetB(colour)})
        {
            pixels.push_back(static_cast<uint8_t>(part));
        }
    }
    return pixels;
}

/** Copies the first @p pixels of a block's row, or fills as many if there is no such row. */
void Page::place_row(const uint8_t *row, size_t pixels, uint8_t *destination) const
{
    const size_t size = _type.bytes;
    const size_t count = pixels * _form.channels();
    if (row != nullptr && _form.bits == 8 * size)
    {
        std::memcpy(destination, row, count * size);
        return;
    }
    for (size_t i = 0; i < count; ++i)
    {
        if (row == nullptr)
        {
            _type.store_at(destination, i, _fill);
            continue;
        }
        const uint32_t value = packed_sample(row, i, _form.bits, _type.kind == SampleType::Kind::Signed);
        const size_t low_bytes = host_is_little_endian ? 0 : sizeof(value) - size;
        std::memcpy(destination + i * size, reinterpret_cast<const uint8_t *>(&value) + low_bytes, size);
    }
}

/** Rows of a strip without compression, which may hold a whole frame. */
void Page::read_stored(uint64_t offset, size_t rows, uint8_t *destination) const
{
    const auto stored_row = static_cast<size_t>(block_row_bytes());
    const size_t bytes = rows * stored_row;
    std::vector<uint8_t> packed(_form.bits == 8 * _type.bytes ? 0 : bytes);
    uint8_t *const stored = packed.empty() ? destination : packed.data();
    _file.read(offset, stored, bytes);
    if (_codec.field<uint16_t>(TIFFTAG_FILLORDER) == FILLORDER_LSB2MSB)
    {
        TIFFReverseBits(stored, static_cast<tmsize_t>(bytes));
    }
    if (_file.is_swapped() && _form.bits % 8 == 0)
    {
        const size_t size = _form.bits / 8;
        size == 3 ? TIFFSwabArrayOfTriples(stored, static_cast<tmsize_t>(bytes / size))
                  : swap_byte_order(stored, bytes / size, size);
    }
    for (size_t y = 0; y < rows && !packed.empty(); ++y)
    {
        place_row(&packed[y * stored_row], _form.width, destination + y * row_bytes());
    }
}

void Page::read_decoded(uint64_t plane, size_t y, uint8_t *destination)
{
    const auto z = static_cast<size_t>(plane % _form.depth);
    const auto layer = static_cast<size_t>(plane / _form.depth) * parts(_form.depth, _block_depth) + z / _block_depth;
    const size_t first_block = (layer * blocks_down() + y / _block_height) * blocks_across();
    auto band = _bands.find(layer);
    if (band == _bands.end() || band->second.first_block != first_block)
    {
        // The channels of one picture may be read in turns.
        _bands.erase(layer);
        _bands.erase(_bands.begin(), _bands.size() < ImageReader::max_channels ? _bands.begin() : _bands.end());
        Band fresh{first_block, {}};
        for (size_t i = 0; i < blocks_across(); ++i)
        {
            fresh.blocks.push_back(decode(first_block + i));
        }
        band = _bands.emplace(layer, std::move(fresh)).first;
    }
    const auto start = static_cast<size_t>((z % _block_depth * _block_height + y % _block_height) * block_row_bytes());
    size_t x = 0;
    for (const std::vector<uint8_t> &block : band->second.blocks)
    {
        place_row(block.empty() ? nullptr : &block[start], std::min<size_t>(_block_width, _form.width - x),
                  destination + x * _form.channels() * _type.bytes);
        x += _block_width;
    }
    if (y + 1 == _form.height && z + 1 == _form.depth)
    {
        _bands.erase(band);
    }
}

void Page::read(uint64_t plane, Span rows, uint8_t *destination, uint64_t shift)
{
    for (size_t y = rows.first, count = 1; y < rows.end(); y += count, destination += count * row_bytes())
    {
        count = 1;
        const size_t strip = static_cast<size_t>(plane) * blocks_down() + y / _block_height;
        if (!is_seekable() || _blocks[strip].is_absent())
        {
            read_decoded(plane, y, destination);
            continue;
        }
        count = blocks_of({y, std::min(rows.end() - y, _block_height - y % _block_height)}, row_bytes())[0].count;
        read_stored(_blocks[strip].offset + shift + y % _block_height * block_row_bytes(), count, destination);
    }
}
} // namespace clstat::io::tiff

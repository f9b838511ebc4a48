#include "utils/readers/FitsStreams.h"

#define ZLIB_CONST
#include <zlib.h>

#include "utils/Bytes.h"

#include <algorithm>
#include <array>

namespace clstat::io
{
namespace
{
/** Takes the highest bit of each byte first, and zeros beyond the end. */
class BitCursor
{
public:
    explicit BitCursor(const std::vector<uint8_t> &bytes) : _bytes(bytes)
    {
    }

    /** From 1 to 32 bits. */
    uint32_t take(unsigned int count)
    {
        const auto value = static_cast<uint32_t>(window() >> (64 - count));
        skip(count);
        return value;
    }

    void skip(uint64_t count)
    {
        _position += count;
    }

    void skip_to_next_byte()
    {
        skip((8 - _position % 8) % 8);
    }

    void skip_zeros_and_a_one()
    {
        while (window() == 0 && !has_run_out())
        {
            skip(56);
        }
        skip(static_cast<uint64_t>(__builtin_clzll(window() | 1U)) + 1);
    }

    bool has_run_out() const
    {
        return _position > uint64_t{_bytes.size()} * 8;
    }

    /** Allows for a writer that pads to a word of four bytes. */
    bool is_at_end() const
    {
        return !has_run_out() && uint64_t{_bytes.size()} * 8 - _position < 32 && window() == 0;
    }

private:
    /** At least the next 57 bits, from the top down. */
    uint64_t window() const
    {
        const uint64_t first = _position / 8;
        uint64_t word = 0;
        if (first + sizeof(word) <= _bytes.size())
        {
            word = load<uint64_t>(_bytes.data() + first, 0);
        }
        else if (first < _bytes.size())
        {
            std::memcpy(&word, _bytes.data() + first, static_cast<size_t>(_bytes.size() - first));
        }
        return (host_is_little_endian ? __builtin_bswap64(word) : word) << (_position % 8);
    }

    const std::vector<uint8_t> &_bytes;
    uint64_t _position{0};
};

/** One flag for each coefficient of a quadrant, or for each square of them. */
struct Flags
{
    size_t rows;
    size_t columns;
    std::vector<uint8_t> values = std::vector<uint8_t>(rows * columns);

    /** Empty flags for squares with a side of 2^level. */
    Flags coarser(unsigned int level) const
    {
        const auto squares = [level](uint64_t size)
        {
            return static_cast<size_t>((size + (uint64_t{1} << level) - 1) >> level);
        };
        return {squares(rows), squares(columns)};
    }

    /** The four bits of each of @p codes, from the highest, stand for a square of 2x2 flags by rows. */
    void raise(const Flags &codes)
    {
        for (size_t row = 0; row < rows; ++row)
        {
            for (size_t column = 0; column < columns; ++column)
            {
                const unsigned int code = codes.values[row / 2 * codes.columns + column / 2];
                values[row * columns + column] |= code >> (3 - row % 2 * 2 - column % 2) & 1U;
            }
        }
    }
};

/** Hcompress gives each value of four bits a canonical Huffman code. */
uint8_t take_huffman_code(BitCursor &bits)
{
    constexpr std::array<uint8_t, 16> values_in_order{1, 2, 4, 8, 3, 5, 10, 12, 15, 6, 7, 9, 11, 13, 0, 14};
    uint32_t rank = bits.take(2);
    uint32_t shorter = 0;
    for (const uint32_t codes_of_length : {4U, 5U, 5U, 2U})
    {
        rank = rank * 2 + bits.take(1);
        if (rank < codes_of_length)
        {
            break;
        }
        rank -= codes_of_length;
        shorter += codes_of_length;
    }
    return values_in_order[shorter + rank];
}

/** Each level has a code for every square that the level above has flagged, the last square first. */
Flags take_quadtree(BitCursor &bits, const Flags &quadrant)
{
    unsigned int level = 1;
    while ((uint64_t{1} << level) < std::max(quadrant.rows, quadrant.columns))
    {
        ++level;
    }
    Flags codes{1, 1, {take_huffman_code(bits)}};
    while (--level > 0)
    {
        Flags finer = quadrant.coarser(level);
        finer.raise(codes);
        std::for_each(finer.values.rbegin(), finer.values.rend(),
                      [&bits](uint8_t &value) { value = value != 0 ? take_huffman_code(bits) : 0; });
        codes = std::move(finer);
    }
    return codes;
}

/** Flags the coefficients that are not zero. */
bool take_bit_planes(BitCursor &bits, uint32_t planes, Flags &quadrant)
{
    constexpr uint32_t as_they_are = 0;
    constexpr uint32_t as_quadtree = 15;
    Flags in_any_plane = quadrant.coarser(1);
    for (uint32_t plane = 0; plane < planes; ++plane)
    {
        const uint32_t form = bits.take(4);
        if (bits.has_run_out() || (form != as_they_are && form != as_quadtree))
        {
            return false;
        }
        const Flags tree = form == as_quadtree ? take_quadtree(bits, quadrant) : Flags{0, 0};
        for (size_t i = 0; i < in_any_plane.values.size(); ++i)
        {
            in_any_plane.values[i] |= form == as_quadtree ? tree.values[i] : bits.take(4);
        }
    }
    quadrant.raise(in_any_plane);
    return true;
}

/** Whether a gzip stream ends soon after so many bytes, if not before. @p take gets them, some at a time. */
template <typename Take>
bool inflate_all(const std::vector<uint8_t> &bytes, uint64_t most, const Take &take)
{
    constexpr int gzip_window_bits = MAX_WBITS + 16;
    z_stream stream{};
    if (bytes.size() > UINT32_MAX || inflateInit2(&stream, gzip_window_bits) != Z_OK)
    {
        return false;
    }
    stream.next_in = bytes.data();
    stream.avail_in = static_cast<uInt>(bytes.size());
    std::vector<uint8_t> room(size_t{1} << 14);
    uint64_t size = 0;
    int status = Z_OK;
    while (status == Z_OK && size <= most)
    {
        stream.next_out = room.data();
        stream.avail_out = static_cast<uInt>(room.size());
        status = inflate(&stream, Z_NO_FLUSH);
        size += room.size() - stream.avail_out;
        take(room.data(), stream.next_out);
    }
    inflateEnd(&stream);
    return status == Z_STREAM_END;
}
} // namespace

bool is_whole_rice_stream(const std::vector<uint8_t> &bytes, uint64_t pixels, int block_size, int bytes_per_pixel)
{
    // A block starts with a code: 0 if it is flat, the greatest if its differences are stored whole, and otherwise one
    // more than the number of low bits that follow the unary part of each.
    struct Coding
    {
        unsigned int pixel_bits;
        unsigned int code_bits;
        uint32_t greatest_code;
    };
    const Coding coding =
        bytes_per_pixel == 1 ? Coding{8, 3, 7} : (bytes_per_pixel == 2 ? Coding{16, 4, 15} : Coding{32, 5, 26});
    BitCursor bits(bytes);
    bits.skip(coding.pixel_bits);
    while (pixels > 0)
    {
        const uint32_t code = bits.take(coding.code_bits);
        if (block_size < 1 || code > coding.greatest_code || bits.has_run_out())
        {
            return false;
        }
        const uint64_t count = std::min(pixels, static_cast<uint64_t>(block_size));
        pixels -= count;
        if (code == coding.greatest_code)
        {
            bits.skip(count * coding.pixel_bits);
        }
        else if (code != 0)
        {
            for (uint64_t i = 0; i < count; ++i)
            {
                bits.skip_zeros_and_a_one();
                bits.skip(code - 1);
            }
        }
    }
    return bits.is_at_end();
}

bool is_whole_hcompress_stream(const std::vector<uint8_t> &bytes, uint64_t pixels)
{
    constexpr uint32_t magic = 0xDD99;
    constexpr uint64_t scale_and_sum_bits = 32 + 64;
    BitCursor bits(bytes);
    const bool has_magic = bits.take(16) == magic;
    const size_t rows = bits.take(32);
    const size_t columns = bits.take(32);
    bits.skip(scale_and_sum_bits);
    const std::array<uint32_t, 3> planes{bits.take(8), bits.take(8), bits.take(8)};
    if (!has_magic || uint64_t{rows} * columns != pixels || *std::max_element(planes.begin(), planes.end()) > 64)
    {
        return false;
    }
    uint64_t signs = 0;
    for (const size_t down : {0U, 1U})
    {
        for (const size_t right : {0U, 1U})
        {
            Flags quadrant{(rows + 1 - down) / 2, (columns + 1 - right) / 2};
            if (!take_bit_planes(bits, planes[down + right], quadrant))
            {
                return false;
            }
            signs += static_cast<uint64_t>(std::count(quadrant.values.begin(), quadrant.values.end(), 1));
        }
    }
    const bool has_end_mark = bits.take(4) == 0;
    bits.skip_to_next_byte();
    bits.skip(signs);
    return has_end_mark && bits.is_at_end();
}

bool is_whole_plio_stream(const std::vector<int16_t> &words, uint64_t pixels)
{
    // A header of three words ends with the list's length. A longer one has a negative version in that place.
    const bool has_short_header = words.size() >= 3 && words[2] > 0;
    if (!has_short_header && (words.size() < 5 || words[1] < 5 || words[3] < 0 || words[4] < 0))
    {
        return false;
    }
    const auto end = static_cast<size_t>(has_short_header ? words[2] : words[4] * 32768 + words[3]);
    size_t at = has_short_header ? 3 : static_cast<size_t>(words[1]);
    uint64_t given = 0;
    for (; at < std::min(end, words.size()) && words[at] >= 0; ++at)
    {
        // Three bits of operation lie above twelve of data. Operations 1 to 3 only change the value to write.
        const int operation = words[at] / 4096;
        const bool is_run = operation == 0 || operation == 4 || operation == 5;
        given += static_cast<uint64_t>(is_run ? words[at] % 4096 : operation / 6);
        at += operation == 1 ? 1 : 0;
    }
    return at == end && end <= words.size() && given <= pixels;
}

bool is_whole_gzip_stream(const std::vector<uint8_t> &bytes, uint64_t pixels)
{
    return inflate_all(bytes, pixels * sizeof(double), [](const uint8_t * /*first*/, const uint8_t * /*last*/) {});
}

std::vector<uint8_t> inflated(const std::vector<uint8_t> &bytes, uint64_t most)
{
    std::vector<uint8_t> all;
    const auto keep = [&all](const uint8_t *first, const uint8_t *last)
    {
        all.insert(all.end(), first, last);
    };
    return inflate_all(bytes, most, keep) && all.size() <= most ? all : std::vector<uint8_t>();
}
} // namespace clstat::io

#include "utils/Bytes.h"
#include "utils/readers/Readers.h"

#include <array>
#include <cstring>
#include <utility>

namespace clstat::io
{
namespace
{
/** ITU-R BT.601 in its limited range. The factors are the usual ones of three decimals, as OpenCV's are. */
void to_rgb(int luma, int blue, int red, uint8_t *pixel)
{
    constexpr auto fixed = [](double factor)
    {
        return static_cast<int>(factor * 0x1p20);
    };
    const int grey = fixed(1.164) * std::max(luma - 16, 0) + fixed(0.5);
    for (const int colour : {fixed(1.596) * (red - 128), -fixed(0.391) * (blue - 128) - fixed(0.813) * (red - 128),
                             fixed(2.018) * (blue - 128)})
    {
        *pixel++ = static_cast<uint8_t>(std::clamp((grey + colour) / fixed(1), 0, 255));
    }
}

uint16_t sample_in(const std::vector<uint8_t> &row, size_t x, const arm_compute::BayerFormat &format)
{
    if (!format.packed)
    {
        return format.bits == 8 ? row[x] : static_cast<uint16_t>(row[2 * x] | row[2 * x + 1] << 8U);
    }
    const unsigned int low_bits = format.bits - 8;
    const size_t samples = 8 / low_bits;
    const uint8_t *group = &row[x / samples * (samples + 1)];
    const unsigned int low = group[samples] >> (x % samples * low_bits) & ((1U << low_bits) - 1);
    return static_cast<uint16_t>(group[x % samples] << low_bits | low);
}

class RawReader final : public ImageReader
{
public:
    RawReader(InputFile input, const RawFormat &format) : ImageReader(std::move(input)), _format(format)
    {
        ImageLayout layout{format.width,     format.height,
                           format.channels,  static_cast<size_t>(format.frames_in(file().size())),
                           format.has_alpha, format.type};
        if (layout.frames == 0)
        {
            file().fail("the file is truncated, or --raw is wrong: its " + std::to_string(file().size()) + " bytes" +
                        (format.offset > 0 ? ", less the offset," : "") + " are no whole number of frames of " +
                        std::to_string(format.frame_bytes()));
        }
        if (format.nv12 == RawFormat::Nv12::Chroma)
        {
            layout = {format.width / 2, format.height / 2, 2, layout.frames};
        }
        if (format.bayer)
        {
            layout = {format.width / 2, format.height / 2, 4, layout.frames, false, format.type};
        }
        layout.channels = format.nv12 == RawFormat::Nv12::Rgb ? 3 : layout.channels;
        layout.is_seekable = true;
        set_layout(layout);
    }

private:
    /** The rows of NV12's chroma are numbered on from those of its luma. */
    void read_stored(size_t frame, Span rows, uint8_t *destination) const
    {
        const auto row_bytes = static_cast<size_t>(_format.row_bytes());
        const size_t run = _format.stride == row_bytes ? rows.count : 1;
        for (size_t y = 0; y < rows.count; y += run)
        {
            file().read(_format.offset + frame * _format.frame_bytes() + (rows.first + y) * _format.stride,
                        destination + y * row_bytes, run * row_bytes);
        }
    }

    void decode_colours(size_t frame, Span rows, uint8_t *destination) const
    {
        std::vector<uint8_t> luma(_format.width);
        std::vector<uint8_t> chroma(_format.width);
        for (size_t y = rows.first; y < rows.end(); ++y)
        {
            read_stored(frame, {y, 1}, luma.data());
            read_stored(frame, {_format.height + y / 2, 1}, chroma.data());
            for (size_t x = 0; x < luma.size(); ++x, destination += 3)
            {
                to_rgb(luma[x], chroma[x - x % 2], chroma[x - x % 2 + 1], destination);
            }
        }
    }

    void decode_quads(size_t frame, Span rows, const arm_compute::BayerFormat &bayer, uint8_t *destination) const
    {
        const size_t red = arm_compute::place_of_red(bayer.order);
        std::vector<uint8_t> row(static_cast<size_t>(_format.row_bytes()));
        for (size_t y = 0; y < 2 * rows.count; ++y)
        {
            read_stored(frame, {2 * rows.first + y, 1}, row.data());
            for (size_t x = 0; x < _format.width; ++x)
            {
                const uint16_t sample = sample_in(row, x, bayer);
                if (sample >> bayer.bits != 0)
                {
                    file().fail("it holds the sample " + std::to_string(sample) + ", which has more than the " +
                                std::to_string(bayer.bits) +
                                " bits that --raw says; if they are in the high bits, give 16");
                }
                const size_t place = y / 2 * 2 * _format.width + x / 2 * 4 + ((y % 2 * 2 + x % 2) ^ red);
                if (bayer.bits == 8)
                {
                    destination[place] = static_cast<uint8_t>(sample);
                }
                else
                {
                    std::memcpy(destination + place * sizeof(sample), &sample, sizeof(sample));
                }
            }
        }
    }

    void decode_yuyv(size_t frame, Span rows, uint8_t *destination) const
    {
        std::vector<uint8_t> row(static_cast<size_t>(_format.row_bytes()));
        for (size_t y = rows.first; y < rows.end(); ++y)
        {
            read_stored(frame, {y, 1}, row.data());
            for (size_t x = 0; x < _format.width; ++x)
            {
                *destination++ = row[2 * x];
            }
        }
    }

    void decode(size_t frame, Span rows, uint8_t *destination) override
    {
        if (_format.bayer)
        {
            decode_quads(frame, rows, *_format.bayer, destination);
            return;
        }
        if (_format.is_yuyv)
        {
            decode_yuyv(frame, rows, destination);
            return;
        }
        if (_format.nv12 == RawFormat::Nv12::Rgb)
        {
            decode_colours(frame, rows, destination);
            return;
        }
        rows.first += _format.nv12 == RawFormat::Nv12::Chroma ? _format.height : 0;
        read_stored(frame, rows, destination);
        if (_format.is_big_endian == host_is_little_endian)
        {
            swap_byte_order(destination, rows.count * _format.width * _format.channels, _format.type.bytes);
        }
    }

    RawFormat _format;
};
} // namespace

std::unique_ptr<ImageReader> open_raw(InputFile file, const ReadOptions &options)
{
    return std::make_unique<RawReader>(std::move(file), options.raw.value());
}
} // namespace clstat::io

#include "utils/ErrorTrap.h"
#include "utils/readers/JpegPictures.h"
#include "utils/readers/Readers.h"
#include "utils/readers/RowsInOrder.h"
#include "utils/readers/VideoReader.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <functional>
#include <string>
#include <utility>

// jpeglib.h needs FILE and size_t to be declared, and jerror.h needs the settings that jpeglib.h brings.
#include <jpeglib.h>

#include <jerror.h>

namespace clstat::io
{
namespace
{
/** One pass of libjpeg over a picture's bytes. */
class JpegDecoder
{
public:
    JpegDecoder(const InputFile &file, const JpegPicture &picture)
        : _file(file), _bytes(file.read_up_to(picture.start, picture.end - picture.start))
    {
        _jpeg.err = jpeg_std_error(&_errors);
        _jpeg.client_data = this;
        _errors.error_exit = on_error;
        _errors.emit_message = on_message;
    }
    JpegDecoder(const JpegDecoder &) = delete;
    JpegDecoder &operator=(const JpegDecoder &) = delete;
    ~JpegDecoder()
    {
        jpeg_destroy_decompress(&_jpeg);
    }

    ImageLayout read_header()
    {
        call(
            [this]
            {
                jpeg_create_decompress(&_jpeg);
                jpeg_mem_src(&_jpeg, reinterpret_cast<const uint8_t *>(_bytes.data()), _bytes.size());
                jpeg_read_header(&_jpeg, TRUE);
                jpeg_calc_output_dimensions(&_jpeg);
            });
        ImageLayout layout;
        layout.width = _jpeg.output_width;
        layout.height = _jpeg.output_height;
        layout.channels = static_cast<size_t>(_jpeg.output_components);
        // Huffman coding spends at least one bit on each block; arithmetic coding has no such floor.
        if (_jpeg.arith_code == FALSE && count_blocks() / 8 > _bytes.size())
        {
            _file.fail("the file is truncated or damaged: its " + std::to_string(_bytes.size()) +
                       " bytes cannot hold the " + std::to_string(layout.width) + "x" + std::to_string(layout.height) +
                       " pixels that its header claims");
        }
        return layout;
    }

    size_t next_row() const
    {
        return _jpeg.output_scanline;
    }

    /** None may lie before next_row(). */
    void read_rows(Span rows, uint8_t *destination)
    {
        const size_t row_bytes = size_t{_jpeg.output_width} * static_cast<size_t>(_jpeg.output_components);
        // Adobe's programs store CMYK with 255 for no ink.
        const bool inverted = _jpeg.out_color_space == JCS_CMYK && _jpeg.saw_Adobe_marker != FALSE;
        call(
            [&]
            {
                if (next_row() == 0)
                {
                    jpeg_start_decompress(&_jpeg);
                }
                while (next_row() < rows.end())
                {
                    JSAMPROW row = destination + (next_row() - std::min(next_row(), rows.first)) * row_bytes;
                    jpeg_read_scanlines(&_jpeg, &row, 1);
                    if (inverted)
                    {
                        std::transform(row, row + row_bytes, row, std::bit_not<uint8_t>());
                    }
                }
                if (next_row() == _jpeg.output_height)
                {
                    jpeg_finish_decompress(&_jpeg);
                }
            });
    }

private:
    uint64_t count_blocks() const
    {
        uint64_t blocks = 0;
        for (int i = 0; i < _jpeg.num_components; ++i)
        {
            blocks += uint64_t{_jpeg.comp_info[i].width_in_blocks} * _jpeg.comp_info[i].height_in_blocks;
        }
        return blocks;
    }

    template <typename Calls>
    void call(const Calls &calls)
    {
        if (!_trap.attempt(calls))
        {
            _file.fail(std::string("cannot decode the JPEG: ") +
                       (_errors.msg_code == JWRN_JPEG_EOF ? "the file is truncated" : _trap.message()));
        }
    }

    static void on_error(j_common_ptr jpeg)
    {
        std::array<char, JMSG_LENGTH_MAX> message{};
        jpeg->err->format_message(jpeg, message.data());
        static_cast<JpegDecoder *>(jpeg->client_data)->_trap.escape(message.data());
    }

    /** Whether the bytes that libjpeg has just passed over lie among the headers, or are padding. Others are codes that
     *  are left over, because damage has put it out of step.
     */
    bool passed_harmless_bytes() const
    {
        const auto position = static_cast<size_t>(_bytes.size() - _jpeg.src->bytes_in_buffer);
        const size_t count = std::min(static_cast<size_t>(_errors.msg_parm.i[0]), position);
        return _jpeg.input_scan_number == 0 || _bytes.find_first_not_of('\0', position - count) >= position;
    }

    // After most warnings libjpeg makes pixels up. The first two are about header fields that decoding does not use.
    static void on_message(j_common_ptr jpeg, int level)
    {
        const int code = jpeg->err->msg_code;
        if (level < 0 && code != JWRN_JFIF_MAJOR && code != JWRN_NOT_SEQUENTIAL &&
            !(code == JWRN_EXTRANEOUS_DATA && static_cast<JpegDecoder *>(jpeg->client_data)->passed_harmless_bytes()))
        {
            on_error(jpeg);
        }
    }

    const InputFile &_file;
    std::string _bytes;
    ErrorTrap _trap;
    jpeg_error_mgr _errors{};
    jpeg_decompress_struct _jpeg{};
};

class JpegReader final : public ImageReader
{
public:
    JpegReader(InputFile input, JpegFrames frames) : ImageReader(std::move(input)), _frames(std::move(frames))
    {
        ImageLayout layout = JpegDecoder(file(), _frames.pictures[0]).read_header();
        layout.frames = _frames.pictures.size();
        set_layout(layout);
        // For a progressive one, libjpeg keeps every coefficient.
        check_unit("a JPEG", layout.frame_bytes());
    }

    Description description() const override
    {
        Description described = ImageReader::description();
        described.orientation = _frames.pictures[0].orientation;
        if (_frames.notice)
        {
            described.notices.push_back(*_frames.notice);
        }
        return described;
    }

private:
    void decode(size_t frame, Span rows, uint8_t *destination) override
    {
        if (std::exchange(_frame, frame) != frame)
        {
            _rows = {};
        }
        _rows.read(file(), layout(), rows, destination, _frames.pictures[frame]);
    }

    JpegFrames _frames;
    size_t _frame{0};
    RowsInOrder<JpegDecoder> _rows;
};
} // namespace

std::unique_ptr<ImageReader> open_jpeg(InputFile file, const ReadOptions &options)
{
    JpegFrames frames = find_jpeg_frames(file, options.part);
    if (const JpegPicture &first = frames.pictures[0]; first.is_unusual)
    {
        if (!first.is_whole)
        {
            file.fail("cannot decode the JPEG: the file is truncated");
        }
        return open_with_ffmpeg(file, options, {"a lossless or 12-bit JPEG", "mjpeg", first.orientation});
    }
    return std::make_unique<JpegReader>(std::move(file), std::move(frames));
}
} // namespace clstat::io

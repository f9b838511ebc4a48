#include "utils/Bytes.h"
#include "utils/ErrorTrap.h"
#include "utils/readers/Exif.h"
#include "utils/readers/Fields.h"
#include "utils/readers/Readers.h"
#include "utils/readers/RowsInOrder.h"
#include "utils/readers/VideoReader.h"

#include <png.h>

#include <algorithm>
#include <new>
#include <string>
#include <utility>

namespace clstat::io
{
namespace
{
// At best, deflate spends two bits on 258 bytes.
constexpr uint64_t max_deflate_ratio = 1032;

/** What libpng does not know, or learns only after the pixels. */
struct Extras
{
    bool is_animated{false};
    Orientation orientation{Orientation::TopLeft};
};

Extras find_extras(const InputFile &file)
{
    constexpr uint64_t signature_bytes = 8;
    constexpr uint64_t framing_bytes = 12;
    constexpr uint32_t most_exif_bytes = 1U << 20U;
    Extras extras;
    bool has_had_pixels = false;
    std::string head;
    for (uint64_t at = signature_bytes; (head = file.read_up_to(at, framing_bytes)).size() == framing_bytes;)
    {
        const uint32_t length = big_endian(head, 0, 4);
        const std::string kind = head.substr(4, 4);
        if (kind == "IEND" || kind[0] == '\0')
        {
            break;
        }
        has_had_pixels = has_had_pixels || kind == "IDAT";
        extras.is_animated = extras.is_animated || (kind == "acTL" && !has_had_pixels && big_endian(head, 8, 4) > 1);
        if (kind == "eXIf")
        {
            extras.orientation = exif_orientation(file.read_up_to(at + 8, std::min(length, most_exif_bytes)));
        }
        at += framing_bytes + length;
    }
    return extras;
}

/** One pass of libpng over a file's bytes. */
class PngDecoder
{
public:
    PngDecoder(const InputFile &file, bool as_indices)
        : _file(file), _as_indices(as_indices), _cursor(file),
          _png(png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr)),
          _info(png_create_info_struct(_png))
    {
        if (_info == nullptr)
        {
            png_destroy_read_struct(&_png, nullptr, nullptr);
            throw std::bad_alloc();
        }
        png_set_error_fn(_png, &_trap, on_error, on_warning);
        png_set_read_fn(_png, &_cursor, on_read);
    }
    PngDecoder(const PngDecoder &) = delete;
    PngDecoder &operator=(const PngDecoder &) = delete;
    ~PngDecoder()
    {
        png_destroy_read_struct(&_png, &_info, nullptr);
    }

    ImageLayout read_header()
    {
        call(
            [this]
            {
                png_set_user_limits(_png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
                // Gamma, profiles and text do not change the stored values.
                png_set_keep_unknown_chunks(_png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
                png_set_chunk_malloc_max(_png, 0);
                png_read_info(_png, _info);
            });
        ImageLayout layout;
        layout.width = png_get_image_width(_png, _info);
        layout.height = png_get_image_height(_png, _info);
        const uint64_t stored_bits = saturating_product(
            {layout.width, layout.height, png_get_channels(_png, _info), png_get_bit_depth(_png, _info)});
        if (stored_bits / 8 / max_deflate_ratio > _file.size())
        {
            _file.fail("the file is truncated or damaged: its " + std::to_string(_file.size()) +
                       " bytes cannot hold the " + std::to_string(layout.width) + "x" + std::to_string(layout.height) +
                       " pixels that its header claims");
        }
        // libpng now allocates rows, of up to 8 bytes a pixel.
        if (layout.width > ImageReader::max_unit_bytes / 8)
        {
            _file.fail("the header claims rows of " + std::to_string(layout.width) + " pixels, but the limit is 2^28");
        }
        call([this] { choose_transforms(); });
        layout.channels = png_get_channels(_png, _info);
        layout.has_alpha = (png_get_color_type(_png, _info) & PNG_COLOR_MASK_ALPHA) != 0;
        layout.sample_type = {SampleType::Kind::Unsigned, png_get_bit_depth(_png, _info) / 8U};
        return layout;
    }

    bool is_interlaced() const
    {
        return _passes > 1;
    }

    size_t next_row() const
    {
        return _next_row;
    }

    /** None may lie before next_row(). Of an interlaced image, they must be all. */
    void read_rows(Span rows, uint8_t *destination)
    {
        call(
            [this, rows, destination]
            {
                const size_t row_bytes = png_get_rowbytes(_png, _info);
                for (int pass = 0; pass < _passes; ++pass)
                {
                    for (size_t y = _next_row; y < rows.end(); ++y)
                    {
                        png_read_row(_png, destination + (y - std::min(y, rows.first)) * row_bytes, nullptr);
                    }
                }
                _next_row = rows.end();
                if (_next_row == png_get_image_height(_png, _info))
                {
                    png_read_end(_png, nullptr);
                }
            });
    }

private:
    void choose_transforms()
    {
        const int depth = png_get_bit_depth(_png, _info);
        if (_as_indices && depth <= 8)
        {
            png_set_packing(_png);
        }
        else if (png_get_color_type(_png, _info) == PNG_COLOR_TYPE_PALETTE)
        {
            png_set_palette_to_rgb(_png);
        }
        else if (depth < 8)
        {
            png_set_expand_gray_1_2_4_to_8(_png);
        }
        else if (depth == 16 && host_is_little_endian)
        {
            png_set_swap(_png);
        }
        _passes = png_set_interlace_handling(_png);
        png_read_update_info(_png, _info);
    }

    template <typename Calls>
    void call(const Calls &calls)
    {
        if (!_trap.attempt(calls))
        {
            _file.fail(std::string("cannot decode the PNG: ") + _trap.message());
        }
    }

    static void on_read(png_structp png, png_bytep destination, size_t count)
    {
        auto &cursor = *static_cast<InputCursor *>(png_get_io_ptr(png));
        if (cursor.read(destination, count) != static_cast<int64_t>(count))
        {
            png_error(png, cursor.has_run_out() ? "the file is truncated" : "the file cannot be read");
        }
    }

    static void on_error(png_structp png, png_const_charp message)
    {
        static_cast<ErrorTrap *>(png_get_error_ptr(png))->escape(message);
    }

    // Damage to the pixels fails a checksum, which is an error; warnings concern the rest of the file.
    static void on_warning(png_structp /*png*/, png_const_charp /*message*/)
    {
    }

    const InputFile &_file;
    bool _as_indices;
    InputCursor _cursor;
    ErrorTrap _trap;
    png_structp _png;
    png_infop _info;
    int _passes{1};
    size_t _next_row{0};
};

class PngReader final : public ImageReader
{
public:
    PngReader(InputFile input, bool as_indices, Orientation orientation)
        : ImageReader(std::move(input)), _as_indices(as_indices), _orientation(orientation)
    {
        PngDecoder decoder(file(), as_indices);
        set_layout(decoder.read_header());
        _is_interlaced = decoder.is_interlaced();
        check_unit("an interlaced image", _is_interlaced ? layout().frame_bytes() : 0);
    }

    Description description() const override
    {
        Description described = ImageReader::description();
        described.orientation = _orientation;
        return described;
    }

private:
    void decode(size_t /*frame*/, Span rows, uint8_t *destination) override
    {
        if (!_is_interlaced || rows.count == layout().height)
        {
            _rows.read(file(), layout(), rows, destination, _as_indices);
            return;
        }
        if (_whole.empty())
        {
            std::vector<uint8_t> whole(layout().frame_bytes());
            _rows.read(file(), layout(), {0, layout().height}, whole.data(), _as_indices);
            _whole = std::move(whole);
        }
        std::copy_n(&_whole[rows.first * layout().row_bytes()], rows.count * layout().row_bytes(), destination);
    }

    bool _as_indices;
    Orientation _orientation;
    bool _is_interlaced{false};
    /** Of an interlaced image that is read in parts. */
    std::vector<uint8_t> _whole;
    RowsInOrder<PngDecoder> _rows;
};
} // namespace

std::unique_ptr<ImageReader> open_png(InputFile file, const ReadOptions &options)
{
    const Extras extras = find_extras(file);
    if (extras.is_animated)
    {
        return open_with_ffmpeg(file, options, {"an animated PNG", nullptr, extras.orientation});
    }
    return std::make_unique<PngReader>(std::move(file), options.as_indices, extras.orientation);
}
} // namespace clstat::io

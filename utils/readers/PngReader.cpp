#include "utils/Bytes.h"
#include "utils/ErrorTrap.h"
#include "utils/readers/Readers.h"

#include <png.h>

#include <cstring>
#include <new>
#include <string>
#include <string_view>
#include <utility>

namespace clstat::io
{
namespace
{
// At best, deflate spends two bits on 258 bytes.
constexpr uint64_t max_deflate_ratio = 1032;

/** One pass of libpng over a file's bytes. */
class PngDecoder
{
public:
    PngDecoder(const InputFile &file, std::string_view bytes)
        : _file(file), _unread(bytes), _png(png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr)),
          _info(png_create_info_struct(_png))
    {
        if (_info == nullptr)
        {
            png_destroy_read_struct(&_png, nullptr, nullptr);
            throw std::bad_alloc();
        }
        png_set_error_fn(_png, &_trap, on_error, on_warning);
        png_set_read_fn(_png, &_unread, on_read);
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
        call([this] { choose_transforms(); });
        layout.channels = png_get_channels(_png, _info);
        layout.has_alpha = (png_get_color_type(_png, _info) & PNG_COLOR_MASK_ALPHA) != 0;
        layout.sample_type = {SampleType::Kind::Unsigned, png_get_bit_depth(_png, _info) / 8U};
        layout.data_type = layout.sample_type.data_type();
        return layout;
    }

    void read_pixels(uint8_t *destination)
    {
        call(
            [this, destination]
            {
                const size_t height = png_get_image_height(_png, _info);
                const size_t row_bytes = png_get_rowbytes(_png, _info);
                for (int pass = 0; pass < _passes; ++pass)
                {
                    for (size_t y = 0; y < height; ++y)
                    {
                        png_read_row(_png, destination + y * row_bytes, nullptr);
                    }
                }
                png_read_end(_png, nullptr);
            });
    }

private:
    void choose_transforms()
    {
        const int depth = png_get_bit_depth(_png, _info);
        if (png_get_color_type(_png, _info) == PNG_COLOR_TYPE_PALETTE)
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
        auto &unread = *static_cast<std::string_view *>(png_get_io_ptr(png));
        if (count > unread.size())
        {
            png_error(png, "the file is truncated");
        }
        std::memcpy(destination, unread.data(), count);
        unread.remove_prefix(count);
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
    std::string_view _unread;
    ErrorTrap _trap;
    png_structp _png;
    png_infop _info;
    int _passes{1};
};

class PngReader final : public ImageReader
{
public:
    explicit PngReader(InputFile input) : ImageReader(std::move(input)), _bytes(file().read_up_to(0, file().size()))
    {
        set_layout(PngDecoder(file(), _bytes).read_header());
    }

private:
    void decode(size_t /*frame*/, uint8_t *destination) override
    {
        PngDecoder decoder(file(), _bytes);
        decoder.read_header();
        decoder.read_pixels(destination);
    }

    std::string _bytes;
};
} // namespace

std::unique_ptr<ImageReader> open_png(InputFile file, const ReadOptions & /*options*/)
{
    return std::make_unique<PngReader>(std::move(file));
}
} // namespace clstat::io

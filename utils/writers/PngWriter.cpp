#include "utils/ErrorTrap.h"
#include "utils/Shape.h"
#include "utils/writers/Levels.h"
#include "utils/writers/Writers.h"

#include <png.h>

#include <algorithm>
#include <array>
#include <exception>
#include <new>
#include <string>
#include <vector>

namespace clstat::io
{
namespace
{
constexpr std::array<int, 4> colour_types{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                          PNG_COLOR_TYPE_RGB_ALPHA};

/** One pass of libpng over an image. */
class PngEncoder
{
public:
    explicit PngEncoder(OutputFile &file)
        : _file(file), _png(png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr)),
          _info(png_create_info_struct(_png))
    {
        if (_info == nullptr)
        {
            png_destroy_write_struct(&_png, nullptr);
            throw std::bad_alloc();
        }
        png_set_error_fn(_png, &_trap, on_error, nullptr);
        png_set_write_fn(_png, this, on_write, [](png_structp /*png*/) {});
    }
    PngEncoder(const PngEncoder &) = delete;
    PngEncoder &operator=(const PngEncoder &) = delete;
    ~PngEncoder()
    {
        png_destroy_write_struct(&_png, &_info);
    }

    void write(const ImageLayout &size, const Levels &levels, Orientation orientation)
    {
        // Big-endian, with one directory of one entry: tag 274, which is one short.
        std::array<uint8_t, 26> exif{'M', 'M', 0, 42, 0, 0, 0, 8, 0, 1,
                                     1,   18,  0, 3,  0, 0, 0, 1, 0, static_cast<uint8_t>(orientation)};
        call(
            [&]
            {
                png_set_user_limits(_png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
                png_set_IHDR(_png, _info, size.width, size.height, levels.bits(),
                             colour_types.at(levels.channels() - 1), PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                             PNG_FILTER_TYPE_DEFAULT);
                if (orientation != Orientation::TopLeft)
                {
                    png_set_eXIf_1(_png, _info, exif.size(), exif.data());
                }
                png_write_info(_png, _info);
            });
        const size_t row_values = size.width * levels.channels();
        std::vector<uint8_t> row;
        for (size_t y = 0; y < size.height; ++y)
        {
            row.clear();
            for (size_t i = 0; i < row_values; ++i)
            {
                const uint16_t level = levels[y * row_values + i];
                if (levels.bits() == 16)
                {
                    row.push_back(static_cast<uint8_t>(level >> 8));
                }
                row.push_back(static_cast<uint8_t>(level));
            }
            call([&] { png_write_row(_png, row.data()); });
        }
        call([this] { png_write_end(_png, nullptr); });
    }

private:
    template <typename Calls>
    void call(const Calls &calls)
    {
        if (!_trap.attempt(calls))
        {
            if (_write_error)
            {
                std::rethrow_exception(_write_error);
            }
            _file.fail(std::string("cannot encode the PNG: ") + _trap.message());
        }
    }

    static void on_write(png_structp png, png_bytep bytes, size_t count)
    {
        auto &encoder = *static_cast<PngEncoder *>(png_get_io_ptr(png));
        try
        {
            encoder._file.write(bytes, count);
            return;
        }
        catch (...)
        {
            encoder._write_error = std::current_exception();
        }
        png_error(png, "");
    }

    static void on_error(png_structp png, png_const_charp message)
    {
        static_cast<ErrorTrap *>(png_get_error_ptr(png))->escape(message);
    }

    OutputFile &_file;
    ErrorTrap _trap;
    std::exception_ptr _write_error;
    png_structp _png;
    png_infop _info;
};

/** Keeps the one image until the end, since its levels depend on all of its values. */
class PngWriter final : public UnitWriter
{
public:
    PngWriter(const std::string &path, const ArrayLayout &array)
        : UnitWriter(path, array, array.as_images().frame_values())
    {
        const ImageLayout size = array.as_images();
        if (array.values() == 0 || size.frames != 1 || size.channels > colour_types.size() ||
            std::max(size.width, size.height) > PNG_UINT_31_MAX)
        {
            file().fail("a PNG holds one image of 1 to 4 channels, but the result has the shape " +
                        shape_text(array.shape) +
                        "; write .npy, TIFF or FITS, or a file for each frame with a name like frame%03d.png");
        }
    }

private:
    void encode_unit(std::vector<uint8_t> &values) override
    {
        const Levels levels(layout(), values.data());
        PngEncoder(file()).write(layout().as_images(), levels, layout().description.orientation);
        _notice = levels.notice("a PNG");
    }

    std::optional<std::string> end() override
    {
        return _notice;
    }

    std::optional<std::string> _notice;
};
} // namespace

std::unique_ptr<ImageWriter> create_png(const std::string &path, const ArrayLayout &layout)
{
    return std::make_unique<PngWriter>(path, layout);
}
} // namespace clstat::io

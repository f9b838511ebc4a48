#include "utils/ErrorTrap.h"
#include "utils/Shape.h"
#include "utils/writers/Levels.h"
#include "utils/writers/Writers.h"

#include <png.h>

#include <algorithm>
#include <array>
#include <cstring>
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

struct PictureSize
{
    size_t width;
    size_t height;
    size_t channels;
};

PictureSize size_of(const OutputFile &file, const ArrayLayout &layout)
{
    std::vector<uint64_t> axes = layout.shape;
    const auto take_last = [&axes]
    {
        const uint64_t size = axes.empty() ? 1 : axes.back();
        axes.resize(std::max<size_t>(axes.size(), 1) - 1);
        return size;
    };
    const uint64_t channels = layout.has_channels ? take_last() : 1;
    const uint64_t width = take_last();
    const uint64_t height = take_last();
    if (layout.values() == 0 || count_values(axes) != 1 || channels > colour_types.size() ||
        std::max(width, height) > PNG_UINT_31_MAX)
    {
        file.fail("a PNG holds one image of 1 to 4 channels, but the result has the shape " + shape_text(layout.shape) +
                  "; write it as .npy");
    }
    return {static_cast<size_t>(width), static_cast<size_t>(height), static_cast<size_t>(channels)};
}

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

    void write(const PictureSize &size, const Levels &levels)
    {
        call(
            [&]
            {
                png_set_user_limits(_png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
                png_set_IHDR(_png, _info, size.width, size.height, levels.bits(), colour_types.at(size.channels - 1),
                             PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
                png_write_info(_png, _info);
            });
        const size_t row_values = size.width * size.channels;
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
class PngWriter final : public ImageWriter
{
public:
    PngWriter(const std::string &path, const ArrayLayout &array)
        : ImageWriter(path, array), _size(size_of(file(), array))
    {
    }

private:
    void encode(const uint8_t *values, size_t count) override
    {
        _values.insert(_values.end(), values, values + count * layout().sample_type.bytes);
    }

    std::optional<std::string> end() override
    {
        ArrayLayout shown = layout();
        if (shown.has_false_alpha && shown.has_channels && _size.channels % 2 == 0)
        {
            drop_last_channel();
            shown.shape.back() = _size.channels;
        }
        const Levels levels(shown, _values.data());
        PngEncoder(file()).write(_size, levels);
        if (!levels.conversion())
        {
            return std::nullopt;
        }
        return "a PNG cannot hold these " + layout().sample_type.name() + " values, so " + *levels.conversion() +
               "; .npy keeps them as they are";
    }

    void drop_last_channel()
    {
        const size_t pixel = _size.channels * layout().sample_type.bytes;
        const size_t kept = pixel - layout().sample_type.bytes;
        for (size_t i = 1; i < _size.width * _size.height; ++i)
        {
            std::memmove(&_values[i * kept], &_values[i * pixel], kept);
        }
        --_size.channels;
    }

    PictureSize _size;
    std::vector<uint8_t> _values;
};
} // namespace

std::unique_ptr<ImageWriter> create_png(const std::string &path, const ArrayLayout &layout)
{
    return std::make_unique<PngWriter>(path, layout);
}
} // namespace clstat::io

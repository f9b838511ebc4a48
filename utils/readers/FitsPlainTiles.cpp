#include "utils/readers/FitsPlainTiles.h"

#include "utils/Bytes.h"
#include "utils/readers/FitsChecks.h"
#include "utils/readers/FitsStreams.h"

#include <limits>
#include <optional>
#include <random>

namespace clstat::io
{
namespace
{
/** Empty if the table has none there. */
std::vector<uint8_t> bytes_in(fitsfile *handle, int column, uint64_t tile)
{
    const auto row = static_cast<LONGLONG>(tile) + 1;
    int status = column > 0 && row <= handle->Fptr->numrows ? 0 : BAD_COL_NUM;
    LONGLONG length = 0;
    fits_read_descriptll(handle, column, row, &length, nullptr, &status);
    std::vector<uint8_t> bytes(status == 0 ? static_cast<size_t>(length) : 0);
    fits_read_col(handle, TBYTE, column, row, 1, length, nullptr, bytes.data(), nullptr, &status);
    return status == 0 ? bytes : std::vector<uint8_t>();
}

/** GZIP_2 has the first byte of every value, then the second, and so on. */
std::vector<uint8_t> unshuffled(const std::vector<uint8_t> &bytes, size_t value_size)
{
    const size_t count = bytes.size() / value_size;
    std::vector<uint8_t> values(bytes.size());
    for (size_t i = 0; i < count * value_size; ++i)
    {
        values[i] = bytes[i % value_size * count + i / value_size];
    }
    return values;
}

/** The offsets from 0 to 1 that the standard has added to a tile's floats before they were rounded. */
class Dither
{
public:
    explicit Dither(uint64_t seed) : _seed(static_cast<size_t>(seed % period))
    {
    }

    double next()
    {
        static const std::vector<float> numbers = []
        {
            std::minstd_rand0 generator(1);
            std::vector<float> all(period);
            std::generate(all.begin(), all.end(),
                          [&] { return static_cast<float>(static_cast<double>(generator()) / generator.modulus); });
            return all;
        }();
        if (_place == period)
        {
            _place = static_cast<size_t>(numbers[_seed++ % period] * 500);
        }
        return numbers[_place++];
    }

private:
    static constexpr size_t period = 10000;
    size_t _seed;
    size_t _place{period};
};

std::vector<uint8_t> unquantised(const InputFile &file, fitsfile *handle, uint64_t tile,
                                 const std::vector<uint8_t> &levels, const SampleType &type)
{
    const FITSfile &coding = *handle->Fptr;
    // A column's number is negative if one keyword stands for it, and 0 if nothing does.
    const auto parameter = [&](int column, double value)
    {
        int status = 0;
        if (column > 0 && fits_read_col(handle, TDOUBLE, column, static_cast<LONGLONG>(tile) + 1, 1, 1, nullptr, &value,
                                        nullptr, &status) != 0)
        {
            fail_at_tile(file, tile);
        }
        return value;
    };
    const double scale = parameter(coding.cn_zscale, coding.zscale);
    const double zero = parameter(coding.cn_zzero, coding.cn_zzero == 0 ? 0 : coding.zzero);
    const double blank = parameter(coding.cn_zblank, coding.zblank);
    constexpr int32_t exact_zero = -2147483646;
    const int method = coding.quantize_method;
    Dither dither(tile + static_cast<uint64_t>(coding.dither_seed) - 1);
    std::vector<uint8_t> values(levels.size() / sizeof(int32_t) * type.bytes);
    for (size_t i = 0; i < levels.size() / sizeof(int32_t); ++i)
    {
        const auto level = load<int32_t>(levels.data(), i);
        const bool is_dithered = method == SUBTRACTIVE_DITHER_1 || method == SUBTRACTIVE_DITHER_2;
        const double value = (is_dithered ? level - dither.next() + 0.5 : level) * scale + zero;
        const bool is_blank = coding.cn_zblank != 0 && level == blank;
        const bool is_zero = method == SUBTRACTIVE_DITHER_2 && level == exact_zero;
        type.store_at(values.data(), i, is_blank ? std::numeric_limits<double>::quiet_NaN() : (is_zero ? 0 : value));
    }
    return values;
}
} // namespace

bool has_plain_tiles(fitsfile *handle)
{
    const FITSfile &coding = *handle->Fptr;
    const int method = coding.compress_type;
    // CFITSIO's own NOCOMPRESS has another column.
    return (method == NOCOMPRESS && coding.cn_uncompressed <= 0) ||
           (coding.zbitpix == LONGLONG_IMG && (method == GZIP_1 || method == GZIP_2));
}

std::vector<uint8_t> read_plain_tile(const InputFile &file, fitsfile *handle, uint64_t tile, uint64_t pixels,
                                     const SampleType &type)
{
    const FITSfile &coding = *handle->Fptr;
    std::vector<uint8_t> bytes = bytes_in(handle, coding.cn_compressed, tile);
    // Floats that could not be quantised lie in another column.
    const bool is_aside = bytes.empty();
    const bool is_quantised = !is_aside && !type.is_integer() && coding.cn_zscale != 0;
    const size_t value_size = is_quantised ? sizeof(int32_t) : type.bytes;
    if (is_aside || coding.compress_type != NOCOMPRESS)
    {
        bytes = inflated(is_aside ? bytes_in(handle, coding.cn_gzip_data, tile) : bytes, pixels * value_size);
    }
    if (bytes.size() != pixels * value_size)
    {
        fail_at_tile(file, tile);
    }
    if (!is_aside && coding.compress_type == GZIP_2)
    {
        bytes = unshuffled(bytes, value_size);
    }
    swap_byte_order(bytes.data(), host_is_little_endian ? static_cast<size_t>(pixels) : 0, value_size);
    return is_quantised ? unquantised(file, handle, tile, bytes, type) : bytes;
}
} // namespace clstat::io

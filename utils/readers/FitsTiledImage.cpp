#include "utils/readers/FitsTiledImage.h"

#include "utils/Bytes.h"
#include "utils/ImageReader.h"
#include "utils/readers/FitsHeaders.h"
#include "utils/readers/FitsPlainTiles.h"
#include "utils/Shape.h"

#include <array>
#include <limits>
#include <mutex>
#include <utility>

namespace clstat::io
{
namespace
{
/** Not every build of CFITSIO may be called from two threads at once. */
std::recursive_mutex library_mutex;

/** CFITSIO takes a sixth, but does not place tiles along it. */
constexpr size_t max_rank = 5;

void check(const InputFile &file, int status)
{
    if (status == 0)
    {
        return;
    }
    std::array<char, FLEN_STATUS> text{};
    fits_get_errstatus(status, text.data());
    fits_clear_errmsg();
    const bool is_cut = status == END_OF_FILE || status == READ_ERROR || status == NO_END;
    file.fail(std::string("cannot decode the FITS file: ") + (is_cut ? "it is truncated" : text.data()));
}

/** Counted from 1 along each axis. */
std::vector<long> place_of(uint64_t index, const std::vector<uint64_t> &sizes)
{
    std::vector<long> place;
    for (const uint64_t size : sizes)
    {
        place.push_back(static_cast<long>(index % size) + 1);
        index /= size;
    }
    return place;
}
} // namespace

class Cfitsio
{
public:
    explicit Cfitsio(InputFile file) : _file(std::move(file))
    {
        // This call takes the name as it is. The usual one would find URLs and programs in it.
        fitsfile *handle = nullptr;
        int status = 0;
        fits_open_diskfile(&handle, _file.plain_path().c_str(), READONLY, &status);
        _handle.reset(handle);
        check(_file, status);
    }

    /** Makes an extension the current one. CFITSIO parses each header on the way, so each is checked first. */
    fitsfile *at(int number)
    {
        for (; _last_checked < number; ++_last_checked)
        {
            move_to(_last_checked);
            LONGLONG end = 0;
            int status = 0;
            fits_get_hduaddrll(_handle.get(), nullptr, nullptr, &end, &status);
            check(_file, status == 0 && end <= 0 ? BAD_NAXES : status);
            check_fits_header(_file, static_cast<uint64_t>(end));
        }
        move_to(number);
        return _handle.get();
    }

private:
    struct Closer
    {
        void operator()(fitsfile *handle) const
        {
            const std::lock_guard lock(library_mutex);
            int status = 0;
            fits_close_file(handle, &status);
        }
    };

    void move_to(int number)
    {
        int status = 0;
        fits_movabs_hdu(_handle.get(), number + 1, nullptr, &status);
        check(_file, status);
    }

    InputFile _file;
    std::unique_ptr<fitsfile, Closer> _handle;
    int _last_checked{0};
};

FitsTiledImage::FitsTiledImage(InputFile file, const FitsUnit &unit, std::vector<uint64_t> sizes, SampleType type,
                               std::shared_ptr<Cfitsio> &library)
    : _file(std::move(file)), _number(unit.number), _sizes(std::move(sizes)), _type(type)
{
    if (_sizes.size() > max_rank)
    {
        _file.fail("the compressed image has " + std::to_string(_sizes.size()) + " axes, but at most " +
                   std::to_string(max_rank) + " can be read; funpack makes a plain image of it");
    }
    const std::lock_guard lock(library_mutex);
    _library = library = library ? library : std::make_shared<Cfitsio>(_file);
    fitsfile *const handle = _library->at(_number);
    const FITSfile &coding = *handle->Fptr;
    const int bits = static_cast<int>(_type.bytes) * (_type.is_integer() ? 8 : -8);
    if (coding.compressimg == 0 || static_cast<uint64_t>(coding.datastart) != unit.data || coding.zbitpix != bits ||
        static_cast<size_t>(coding.zndim) != _sizes.size() ||
        std::vector<uint64_t>(coding.znaxis, coding.znaxis + _sizes.size()) != _sizes)
    {
        _file.fail("the FITS file is damaged: the header of its compressed image contradicts itself");
    }
    const int method = coding.compress_type;
    if (!_type.is_integer() && coding.cn_zscale == 0 && (method == RICE_1 || method == HCOMPRESS_1 || method == PLIO_1))
    {
        _file.fail("the FITS file is damaged: its floats have no ZSCALE, but are compressed as only integers can be");
    }
    std::vector<uint64_t> tile_sizes(coding.tilesize, coding.tilesize + _sizes.size());
    // CFITSIO works on a tile in values of up to 8 bytes.
    if (saturating_product({count_values(tile_sizes), sizeof(double)}) > ImageReader::max_unit_bytes)
    {
        _file.fail("the header claims a tile of " + std::to_string(count_values(tile_sizes)) +
                   " values, but the limit for what is decoded in one piece is " +
                   std::to_string(ImageReader::max_unit_bytes >> 30U) + " GiB");
    }
    check_fits_heap(_file, handle, unit.header.count("PCOUNT").value_or(0));
    _tiles.emplace(_sizes, std::move(tile_sizes));
}

void FitsTiledImage::read(uint64_t first, size_t count, uint8_t *destination)
{
    const std::lock_guard lock(library_mutex);
    fitsfile *const handle = _library->at(_number);
    if (has_plain_tiles(handle))
    {
        read_plain_tiles(handle, first, count, destination);
    }
    else if (count > 0)
    {
        read_by_cfitsio(handle, first, count, destination);
    }
}

void FitsTiledImage::read_by_cfitsio(fitsfile *handle, uint64_t first, size_t count, uint8_t *destination)
{
    _tiles->check(_file, handle, first, first + count - 1);
    const size_t bytes = _type.bytes;
    const int integer = bytes == 1 ? TBYTE : (bytes == 2 ? TSHORT : (bytes == 4 ? TINT : TLONGLONG));
    const int type = _type.is_integer() ? integer : (bytes == 4 ? TFLOAT : TDOUBLE);
    // Only quantised floats need a value for the undefined ones. Elsewhere it would replace infinities too.
    auto single = std::numeric_limits<float>::quiet_NaN();
    auto wide = std::numeric_limits<double>::quiet_NaN();
    void *const undefined = type == TFLOAT ? static_cast<void *>(&single) : &wide;
    const bool is_quantised = !_type.is_integer() && handle->Fptr->cn_zscale != 0;
    std::vector<long> low = place_of(first, _sizes);
    std::vector<long> high = place_of(first + count - 1, _sizes);
    std::vector<long> steps(_sizes.size(), 1);
    int any_undefined = 0;
    int status = 0;
    fits_set_bscale(handle, 1, 0, &status);
    fits_read_subset(handle, type, low.data(), high.data(), steps.data(), is_quantised ? undefined : nullptr,
                     destination, &any_undefined, &status);
    check(_file, status);
}

void FitsTiledImage::read_plain_tiles(fitsfile *handle, uint64_t first, size_t count, uint8_t *destination)
{
    for (const uint64_t end = first + count; first < end;)
    {
        const FitsTiles::Run run = _tiles->run_from(first);
        if (_held.count(run.tile) == 0)
        {
            if (first % _sizes[0] == 0)
            {
                _held.clear();
            }
            _held.emplace(run.tile, read_plain_tile(_file, handle, run.tile, _tiles->pixels_in(run.tile), _type));
        }
        const auto some = static_cast<size_t>(std::min(run.count, end - first));
        destination = std::copy_n(&_held[run.tile][static_cast<size_t>(run.offset) * _type.bytes], some * _type.bytes,
                                  destination);
        first += some;
    }
}
} // namespace clstat::io

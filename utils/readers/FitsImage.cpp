#include "utils/readers/FitsImage.h"

#include "utils/Bytes.h"
#include "utils/Shape.h"

#include <cmath>
#include <limits>
#include <utility>

namespace clstat::io
{
namespace
{
using Kind = SampleType::Kind;

double scaling(const InputFile &file, const fits::Header &header, const std::string &keyword, double otherwise)
{
    if (!header.number(keyword) && !header.value(keyword).empty())
    {
        fail_at_keyword(file, keyword);
    }
    return header.number(keyword).value_or(otherwise);
}

std::optional<double> blank_of(const FitsUnit &unit)
{
    const bool has_own = unit.is_plain_image() || unit.header.find("BLANK") != nullptr;
    const std::optional<double> blank = unit.header.number(has_own ? "BLANK" : "ZBLANK");
    return blank && *blank == std::floor(*blank) && std::fabs(*blank) <= 0x1p63 ? blank : std::nullopt;
}
} // namespace

std::vector<uint64_t> FitsImage::shape_of(const InputFile &file, const FitsUnit &unit)
{
    std::vector<uint64_t> sizes = unit.is_plain_image() ? unit.header.sizes() : std::vector<uint64_t>();
    if (unit.is_compressed_image())
    {
        const auto count = [&](const std::string &keyword)
        {
            if (!unit.header.count(keyword))
            {
                fail_at_keyword(file, keyword);
            }
            return *unit.header.count(keyword);
        };
        for (const uint64_t rank = std::min(count("ZNAXIS"), FitsUnit::max_rank); sizes.size() < rank;)
        {
            sizes.push_back(count("ZNAXIS" + std::to_string(sizes.size() + 1)));
        }
    }
    return count_values(sizes) == 0 ? std::vector<uint64_t>() : std::vector<uint64_t>(sizes.rbegin(), sizes.rend());
}

FitsImage::FitsImage(InputFile file, FitsUnit unit, std::shared_ptr<Cfitsio> &library)
    : _file(std::move(file)), _unit(std::move(unit)), _shape(shape_of(_file, _unit)),
      _stored(_unit.stored_type(_file, _unit.is_plain_image() ? "BITPIX" : "ZBITPIX")),
      _scale(scaling(_file, _unit.header, "BSCALE", 1)), _zero(scaling(_file, _unit.header, "BZERO", 0)),
      _blank(_stored.is_integer() ? blank_of(_unit) : std::nullopt)
{
    _file.require(_unit.data, _unit.data_size);
    if (_unit.is_compressed_image())
    {
        _tiles.emplace(_file, _unit, std::vector<uint64_t>(_shape.rbegin(), _shape.rend()), _stored, library);
    }
}

bool FitsImage::is_scaled() const
{
    return _scale != 1 || _zero != 0;
}

bool FitsImage::changes_sign() const
{
    return _stored.is_integer() && !_blank && _scale == 1 && _zero == (_stored.bytes == 1 ? -128 : -_stored.lowest());
}

SampleType FitsImage::type() const
{
    if (changes_sign())
    {
        return {_stored.kind == Kind::Signed ? Kind::Unsigned : Kind::Signed, _stored.bytes};
    }
    return _stored.is_integer() && (is_scaled() || _blank) ? SampleType{Kind::Float, _stored.bytes <= 2 ? 4U : 8U}
                                                           : _stored;
}

fits::Header FitsImage::header() const
{
    fits::Header header = _unit.header;
    if (_tiles)
    {
        header.erase({"TFIELDS", "TTYPE#",   "TFORM#",   "TUNIT#",  "TSCAL#",   "TZERO#",   "TNULL#",  "TDIM#",
                      "THEAP",   "ZIMAGE",   "ZCMPTYPE", "ZBITPIX", "ZNAXIS",   "ZNAXIS#",  "ZTILE#",  "ZNAME#",
                      "ZVAL#",   "ZMASKCMP", "ZSIMPLE",  "ZEXTEND", "ZTENSION", "ZBLOCKED", "ZPCOUNT", "ZGCOUNT",
                      "ZBLANK",  "ZQUANTIZ", "ZDITHER#", "ZSCALE",  "ZZERO",    "ZHECKSUM", "ZDATASUM"});
        header.erase(_unit.name() == "compressed_image" ? fits::Patterns{"EXTNAME"} : fits::Patterns());
        header.set_sizes({_shape.rbegin(), _shape.rend()});
    }
    return header;
}

std::vector<std::string> FitsImage::flaws() const
{
    const std::string where = _unit.number == 0 ? "" : " of extension " + std::to_string(_unit.number);
    std::vector<std::string> all;
    if (_stored.is_integer() && !_blank && !_unit.header.value("BLANK").empty())
    {
        all.push_back("passing over the BLANK" + where + ", which is not an integer");
    }
    if (_unit.has_wrong_datasum(_file))
    {
        all.push_back("the DATASUM" + where + " is wrong, so the values were edited or damaged after it was written");
    }
    return all;
}

void FitsImage::read_stored(uint64_t first, size_t count, uint8_t *destination)
{
    if (_tiles)
    {
        _tiles->read(first, count, destination);
        return;
    }
    _file.read(_unit.data + first * _stored.bytes, destination, count * _stored.bytes);
    swap_byte_order(destination, host_is_little_endian ? count : 0, _stored.bytes);
}

/** Rounds after each step, as astropy does. */
template <typename Real>
void FitsImage::scale(const uint8_t *stored, size_t count, uint8_t *destination) const
{
    for (size_t i = 0; i < count; ++i)
    {
        const double value = _stored.value_at(stored, i);
        store(destination, i,
              value == _blank ? std::numeric_limits<Real>::quiet_NaN()
                              : static_cast<Real>(value) * static_cast<Real>(_scale) + static_cast<Real>(_zero));
    }
}

void FitsImage::read(uint64_t first, size_t count, uint8_t *destination)
{
    if (changes_sign() || (!is_scaled() && !_blank))
    {
        read_stored(first, count, destination);
        flip_top_bits(destination, changes_sign() ? count : 0, _stored.bytes);
        return;
    }
    std::vector<uint8_t> stored(count * _stored.bytes);
    read_stored(first, count, stored.data());
    type().bytes == sizeof(float) ? scale<float>(stored.data(), count, destination)
                                  : scale<double>(stored.data(), count, destination);
}
} // namespace clstat::io

#include "utils/writers/Levels.h"

#include <cmath>
#include <limits>
#include <sstream>

namespace clstat::io
{
namespace
{
using arm_compute::DataType;

bool is_level_type(const SampleType &type)
{
    return type.data_type() == DataType::U8 || type.data_type() == DataType::U16;
}

double highest_level_of(const SampleType &type)
{
    return type.bytes == 1 ? UINT8_MAX : UINT16_MAX;
}
} // namespace

Levels::Levels(const ArrayLayout &layout, const uint8_t *values)
    : _type(layout.sample_type), _values(values), _stored_channels(layout.as_images().channels),
      _channels(_stored_channels - (layout.has_false_alpha && _stored_channels % 2 == 0 ? 1 : 0))
{
    if (is_level_type(_type))
    {
        _highest_level = highest_level_of(_type);
        _white = _type.highest();
        return;
    }

    ValueSpan span;
    // One frame cannot tell of the others.
    bool all_whole = !layout.shared_span || _type.is_integer();
    bool all_finite = true;
    const ImageLayout image = layout.as_images();
    for (size_t i = 0; i < image.width * image.height * _channels; ++i)
    {
        const double x = value(i);
        span.include(x);
        all_whole = all_whole && (x == std::trunc(x) || !std::isfinite(x));
        all_finite = all_finite && std::isfinite(x);
    }
    const auto [lowest, highest] = layout.shared_span.value_or(span);

    const bool has_scale = layout.scale_of && is_level_type(*layout.scale_of);
    const bool fits = lowest >= 0 && highest <= UINT16_MAX;
    std::ostringstream changes;
    if (fits && (all_whole || has_scale))
    {
        const bool is_narrow = highest <= UINT8_MAX && (!has_scale || layout.scale_of->bytes == 1);
        _highest_level = _white = is_narrow ? UINT8_MAX : UINT16_MAX;
        changes << (all_whole ? "" : "they were rounded to whole numbers");
    }
    else
    {
        _black = lowest;
        _white = highest;
        changes.precision(std::numeric_limits<float>::max_digits10);
        changes << "those from " << lowest << " to " << highest << " were mapped to 0 to "
                << (lowest < highest ? UINT16_MAX : 0);
    }
    if (!all_finite)
    {
        changes << (changes.tellp() > 0 ? ", and " : "") << "NaN became 0 and infinities the nearest level";
    }
    if (changes.tellp() > 0)
    {
        _conversion = changes.str();
    }
}

size_t Levels::channels() const
{
    return _channels;
}

int Levels::bits() const
{
    return _highest_level == UINT8_MAX ? 8 : 16;
}

bool Levels::is_stretched() const
{
    return _black != 0 || _white != _highest_level;
}

uint16_t Levels::operator[](size_t index) const
{
    const double x = value(index);
    if (!(x > _black) || x >= _white)
    {
        return x > _black ? static_cast<uint16_t>(_highest_level) : 0;
    }
    // Halved, since the distance between two doubles may overflow.
    const double level = is_stretched() ? (x / 2 - _black / 2) / (_white / 2 - _black / 2) * _highest_level : x;
    return level > 0 ? static_cast<uint16_t>(std::nearbyint(level)) : 0;
}

std::optional<std::string> Levels::notice(const std::string &format) const
{
    if (!_conversion)
    {
        return std::nullopt;
    }
    return format + " cannot hold these " + _type.name() + " values, so " + *_conversion +
           "; .npy keeps them as they are";
}

double Levels::value(size_t index) const
{
    return _type.value_at(_values, index + (_channels < _stored_channels ? index / _channels : 0));
}
} // namespace clstat::io

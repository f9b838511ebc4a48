#include "utils/Bytes.h"
#include "utils/fits/AxisNames.h"
#include "utils/fits/WorldCoordinates.h"
#include "utils/Shape.h"
#include "utils/writers/Writers.h"

#include <cmath>
#include <numeric>

namespace clstat::io
{
namespace
{
using Kind = SampleType::Kind;
using fits::block_size;

/** FITS has no half precision. */
SampleType stored_type(const SampleType &type)
{
    return type == SampleType{Kind::Float, 2} ? SampleType{Kind::Float, 4} : type;
}

/** Its bytes are unsigned and its other integers signed. The rest are moved by half their range. */
bool changes_sign(const SampleType &type)
{
    return type.kind == (type.bytes == 1 ? Kind::Signed : Kind::Unsigned);
}

/** What a header says of how its values were stored, and of the file around it. */
const fits::Patterns storage{"SIMPLE",   "XTENSION", "BITPIX",  "NAXIS",   "NAXIS#",   "EXTEND", "NEXTEND", "INHERIT",
                             "PCOUNT",   "GCOUNT",   "GROUPS",  "BSCALE",  "BZERO",    "BLANK",  "BLOCKED", "DATE",
                             "CHECKSUM", "DATASUM",  "SCIDATA", "ERRDATA", "QUALDATA", "END"};

/** For each axis of the file, its number in the array, both as FITS counts. Channels go after the rows. */
std::vector<size_t> order_of_axes(const ArrayLayout &layout)
{
    std::vector<size_t> order(layout.shape.size());
    std::iota(order.begin(), order.end(), 1);
    if (layout.has_channels)
    {
        std::rotate(order.begin(), order.begin() + 1,
                    order.begin() + std::min<ptrdiff_t>(3, order.end() - order.begin()));
    }
    return order;
}

/** The cards that say what the values are and where they lie. It adds to @p notices. */
fits::Header meaning_of(const ArrayLayout &layout, const std::vector<size_t> &order, std::vector<std::string> &notices)
{
    const Description &description = layout.description;
    fits::Header header(description.cards);
    const bool has_axes = shape_of(description.axes) == layout.shape;
    fits::AxisMoves moves{{}, order.size()};
    std::vector<ArrayAxis> axes;
    for (const size_t number : order)
    {
        axes.push_back(has_axes ? description.axes[order.size() - number] : ArrayAxis());
        axes.back().name = layout.has_channels && number == 1 ? AxisName::Channel : axes.back().name;
        moves.axes[number] = {fits::AxisMove::Fate::Kept, axes.size()};
    }
    if (layout.has_channels)
    {
        const std::vector<std::string> losses = fits::move_axes(header, moves);
        notices.insert(notices.end(), losses.begin(), losses.end());
    }
    header.erase(storage);
    fits::describe_axes(header, axes);
    if (!description.unit.empty() && header.find("BUNIT") == nullptr)
    {
        header.set(fits::Card::of("BUNIT", fits::in_quotes(fits::unit_text(description.unit))));
    }
    return header;
}

/** That of the primary image, unless there is the name of an @p extension. */
std::string header_of(const ArrayLayout &layout, std::vector<std::string> &notices, const std::string &extension = {})
{
    const std::vector<size_t> order = order_of_axes(layout);
    std::vector<uint64_t> sizes(std::max<size_t>(order.size(), 1), 1);
    std::transform(order.begin(), order.end(), sizes.begin(),
                   [&](size_t number) { return layout.shape[order.size() - number]; });
    fits::Header header = meaning_of(layout, order, notices);
    for (const std::string &line : layout.history)
    {
        header.add_history(line);
    }

    const SampleType type = stored_type(layout.sample_type);
    for (const double value : layout.description.bad.values)
    {
        const double zero = type.bytes == 1 ? -128 : (type.highest() + 1) / 2;
        const double stored = changes_sign(type) ? value - zero : value;
        header.set(fits::Card::of("BLANK", std::to_string(std::llround(stored))));
    }
    if (changes_sign(type))
    {
        const std::string zero = type.bytes == 1 ? "-128" : std::to_string(uint64_t{1} << (8 * type.bytes - 1));
        header.cards.insert(header.cards.begin(), {fits::Card::of("BSCALE", "1"), fits::Card::of("BZERO", zero)});
    }
    if (!extension.empty())
    {
        header.cards.insert(header.cards.begin(), {fits::Card::of("PCOUNT", "0"), fits::Card::of("GCOUNT", "1"),
                                                   fits::Card::of("EXTNAME", fits::in_quotes(extension))});
    }
    else if (!layout.extensions.empty())
    {
        header.cards.insert(header.cards.begin(), fits::Card::of("EXTEND", "T"));
    }
    header.set_sizes(sizes);
    std::string text =
        (extension.empty() ? fits::Card::of("SIMPLE", "T") : fits::Card::of("XTENSION", "'IMAGE   '")).text() +
        fits::Card::of("BITPIX", (type.is_integer() ? "" : "-") + std::to_string(8 * type.bytes)).text();
    for (const fits::Card &card : header.cards)
    {
        text += card.mended().text();
    }
    text += fits::Card("END").text();
    return text + std::string((block_size - text.size() % block_size) % block_size, ' ');
}

/** A header and its image, in which each channel is a plane. */
class ImageUnit
{
public:
    ImageUnit(OutputFile &file, uint64_t start, const std::string &header, const ArrayLayout &array)
        : _file(file), _size(array.as_images()), _type(array.sample_type), _stored(stored_type(_type)),
          _plane_row(_size.width * _stored.bytes), _data(start + header.size()),
          _end(_data + array.values() * _stored.bytes)
    {
        _file.write_at(start, header.data(), header.size());
    }

    size_t row_bytes() const
    {
        return _size.width * _size.channels * _type.bytes;
    }

    void write_row(const uint8_t *row)
    {
        for (size_t channel = 0; channel < _size.channels; ++channel)
        {
            for (size_t x = 0; x < _size.width; ++x)
            {
                const size_t index = x * _size.channels + channel;
                _type == _stored ? static_cast<void>(std::copy_n(&row[index * _type.bytes], _type.bytes,
                                                                 &_plane_row[x * _type.bytes]))
                                 : store(_plane_row.data(), x, static_cast<float>(_type.value_at(row, index)));
            }
            flip_top_bits(_plane_row.data(), changes_sign(_type) ? _size.width : 0, _type.bytes);
            swap_byte_order(_plane_row.data(), host_is_little_endian ? _size.width : 0, _stored.bytes);
            const uint64_t plane = _rows / _size.height * _size.channels + channel;
            _file.write_at(_data + (plane * _size.height + _rows % _size.height) * _plane_row.size(), _plane_row.data(),
                           _plane_row.size());
        }
        ++_rows;
    }

    /** Returns where the next unit starts. */
    uint64_t pad()
    {
        const std::string padding((block_size - _end % block_size) % block_size, '\0');
        _file.write_at(_end, padding.data(), padding.size());
        return _end + padding.size();
    }

private:
    OutputFile &_file;
    ImageLayout _size;
    SampleType _type;
    SampleType _stored;
    std::vector<uint8_t> _plane_row;
    uint64_t _data;
    uint64_t _end;
    uint64_t _rows{0};
};

/** Returns where it ends. */
uint64_t write_extension(OutputFile &file, uint64_t start, const Extension &extension)
{
    std::vector<std::string> notices;
    ImageUnit unit(file, start, header_of(*extension.array, notices, extension.name), *extension.array);
    std::vector<uint8_t> pending;
    extension.give(
        [&](const uint8_t *values, size_t count)
        {
            pending.insert(pending.end(), values, values + count * extension.array->sample_type.bytes);
            size_t done = 0;
            for (; pending.size() - done >= unit.row_bytes(); done += unit.row_bytes())
            {
                unit.write_row(&pending[done]);
            }
            pending.erase(pending.begin(), pending.begin() + static_cast<ptrdiff_t>(done));
        });
    return unit.pad();
}

class FitsWriter final : public UnitWriter
{
public:
    FitsWriter(const std::string &path, const ArrayLayout &array)
        : UnitWriter(path, array, array.as_images().width * array.as_images().channels),
          _notices(array.description.notices), _primary(file(), 0, header_of(array, _notices), array)
    {
    }

private:
    void encode_unit(std::vector<uint8_t> &row) override
    {
        _primary.write_row(row.data());
    }

    std::optional<std::string> end() override
    {
        uint64_t next = _primary.pad();
        for (const Extension &extension : layout().extensions)
        {
            next = write_extension(file(), next, extension);
        }
        const size_t channels = layout().as_images().channels;
        if (channels > 1 && layout().shape.size() > 1)
        {
            _notices.push_back("FITS has no channels, so each of the " + std::to_string(channels) + " became a plane");
        }
        else if (stored_type(layout().sample_type) != layout().sample_type)
        {
            _notices.emplace_back("FITS has no float16, so the values became float32");
        }
        std::optional<std::string> all;
        for (const std::string &notice : _notices)
        {
            all = all ? *all + "; " + notice : notice;
        }
        return all;
    }

    std::vector<std::string> _notices;
    ImageUnit _primary;
};
} // namespace

std::unique_ptr<ImageWriter> create_fits(const std::string &path, const ArrayLayout &layout)
{
    return std::make_unique<FitsWriter>(path, layout);
}
} // namespace clstat::io

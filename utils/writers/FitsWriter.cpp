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

std::string header_of(const ArrayLayout &layout, std::vector<std::string> &notices)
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
    header.set_sizes(sizes);
    std::string text = fits::Card::of("SIMPLE", "T").text() +
                       fits::Card::of("BITPIX", (type.is_integer() ? "" : "-") + std::to_string(8 * type.bytes)).text();
    for (const fits::Card &card : header.cards)
    {
        text += card.mended().text();
    }
    text += fits::Card("END").text();
    return text + std::string((block_size - text.size() % block_size) % block_size, ' ');
}

/** One primary image, in which each channel is a plane. */
class FitsWriter final : public UnitWriter
{
public:
    FitsWriter(const std::string &path, const ArrayLayout &array)
        : UnitWriter(path, array, array.as_images().width * array.as_images().channels), _size(array.as_images()),
          _stored(stored_type(array.sample_type)), _plane_row(_size.width * _stored.bytes),
          _notices(array.description.notices)
    {
        const std::string header = header_of(array, _notices);
        file().write(header.data(), header.size());
        _data = header.size();
    }

private:
    void encode_unit(std::vector<uint8_t> &row) override
    {
        const SampleType &type = layout().sample_type;
        for (size_t channel = 0; channel < _size.channels; ++channel)
        {
            for (size_t x = 0; x < _size.width; ++x)
            {
                const size_t index = x * _size.channels + channel;
                type == _stored
                    ? static_cast<void>(std::copy_n(&row[index * type.bytes], type.bytes, &_plane_row[x * type.bytes]))
                    : store(_plane_row.data(), x, static_cast<float>(type.value_at(row.data(), index)));
            }
            flip_top_bits(_plane_row.data(), changes_sign(type) ? _size.width : 0, type.bytes);
            swap_byte_order(_plane_row.data(), host_is_little_endian ? _size.width : 0, _stored.bytes);
            const uint64_t plane = _rows / _size.height * _size.channels + channel;
            file().write_at(_data + (plane * _size.height + _rows % _size.height) * _plane_row.size(),
                            _plane_row.data(), _plane_row.size());
        }
        ++_rows;
    }

    std::optional<std::string> end() override
    {
        const uint64_t size = _data + layout().values() * _stored.bytes;
        const std::string padding((block_size - size % block_size) % block_size, '\0');
        file().write_at(size, padding.data(), padding.size());
        if (_size.channels > 1 && layout().shape.size() > 1)
        {
            _notices.push_back("FITS has no channels, so each of the " + std::to_string(_size.channels) +
                               " became a plane");
        }
        else if (_stored != layout().sample_type)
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

    ImageLayout _size;
    SampleType _stored;
    std::vector<uint8_t> _plane_row;
    std::vector<std::string> _notices;
    uint64_t _data{0};
    uint64_t _rows{0};
};
} // namespace

std::unique_ptr<ImageWriter> create_fits(const std::string &path, const ArrayLayout &layout)
{
    return std::make_unique<FitsWriter>(path, layout);
}
} // namespace clstat::io

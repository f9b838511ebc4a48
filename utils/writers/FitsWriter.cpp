#include "utils/Bytes.h"
#include "utils/Words.h"
#include "utils/writers/Writers.h"

#include <set>

namespace clstat::io
{
namespace
{
using Kind = SampleType::Kind;

constexpr size_t card_size = 80;
constexpr size_t block_size = 2880;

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

/** Whether a card says how the input's values were stored, or where in its file. */
bool describes_storage(const std::string &card)
{
    static const std::set<std::string> keywords{"SIMPLE",   "XTENSION", "BITPIX",   "EXTEND",   "NEXTEND", "INHERIT",
                                                "PCOUNT",   "GCOUNT",   "GROUPS",   "BSCALE",   "BZERO",   "BLANK",
                                                "CHECKSUM", "DATASUM",  "ZHECKSUM", "ZDATASUM", "END"};
    const std::string keyword = trimmed(card.substr(0, 8));
    return keywords.count(keyword) != 0 ||
           (keyword.rfind("NAXIS", 0) == 0 && keyword.find_first_not_of("0123456789", 5) == std::string::npos);
}

class Header
{
public:
    void add(std::string card)
    {
        std::replace_if(
            card.begin(), card.end(), [](char letter) { return letter < ' ' || letter > '~'; }, '?');
        card.resize(card_size, ' ');
        _text += card;
    }

    void add(std::string keyword, const std::string &value)
    {
        keyword.resize(8, ' ');
        add(keyword + "= " + std::string(20 - value.size(), ' ') + value);
    }

    /** Breaks it between words where it can. */
    void add_history(std::string line)
    {
        constexpr size_t room = card_size - 8;
        while (!line.empty())
        {
            const size_t end = line.size() <= room ? line.size() : std::min(line.rfind(' ', room), room);
            add("HISTORY " + line.substr(0, end));
            line = trimmed(line.substr(end));
        }
    }

    std::string finished()
    {
        add("END");
        return _text + std::string((block_size - _text.size() % block_size) % block_size, ' ');
    }

private:
    std::string _text;
};

std::string header_of(const ArrayLayout &layout)
{
    std::vector<uint64_t> sizes(layout.shape.rbegin(), layout.shape.rend());
    if (layout.has_channels)
    {
        std::rotate(sizes.begin(), sizes.begin() + 1,
                    sizes.begin() + std::min<ptrdiff_t>(3, sizes.end() - sizes.begin()));
    }
    sizes.resize(std::max<size_t>(sizes.size(), 1), 1);

    const SampleType type = stored_type(layout.sample_type);
    Header header;
    header.add("SIMPLE", "T");
    header.add("BITPIX", (type.is_integer() ? "" : "-") + std::to_string(8 * type.bytes));
    header.add("NAXIS", std::to_string(sizes.size()));
    for (size_t axis = 0; axis < sizes.size(); ++axis)
    {
        header.add("NAXIS" + std::to_string(axis + 1), std::to_string(sizes[axis]));
    }
    if (changes_sign(type))
    {
        header.add("BSCALE", "1");
        header.add("BZERO", type.bytes == 1 ? "-128" : std::to_string(uint64_t{1} << (8 * type.bytes - 1)));
    }
    for (const std::string &card : layout.description.cards)
    {
        if (!describes_storage(card))
        {
            header.add(card);
        }
    }
    for (const std::string &line : layout.history)
    {
        header.add_history(line);
    }
    return header.finished();
}

/** One primary image, in which each channel is a plane. */
class FitsWriter final : public UnitWriter
{
public:
    FitsWriter(const std::string &path, const ArrayLayout &array)
        : UnitWriter(path, array, array.as_images().width * array.as_images().channels), _size(array.as_images()),
          _stored(stored_type(array.sample_type)), _plane_row(_size.width * _stored.bytes)
    {
        const std::string header = header_of(array);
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
            return "FITS has no channels, so each of the " + std::to_string(_size.channels) + " became a plane";
        }
        return _stored != layout().sample_type
                   ? std::optional<std::string>("FITS has no float16, so the values became float32")
                   : std::nullopt;
    }

    ImageLayout _size;
    SampleType _stored;
    std::vector<uint8_t> _plane_row;
    uint64_t _data{0};
    uint64_t _rows{0};
};
} // namespace

std::unique_ptr<ImageWriter> create_fits(const std::string &path, const ArrayLayout &layout)
{
    return std::make_unique<FitsWriter>(path, layout);
}
} // namespace clstat::io

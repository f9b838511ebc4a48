#include "utils/fits/Parts.h"

#include <numeric>
#include <utility>

namespace clstat::io::fits
{
void Parts::add(const Header &header, uint64_t values)
{
    Part part{start(size()) + values, {}};
    for (const Card &card : header.cards)
    {
        const auto [place, is_new] = _numbers.try_emplace(card.text(), static_cast<uint32_t>(_cards.size()));
        _cards.insert(_cards.end(), is_new ? 1 : 0, card);
        part.cards.push_back(place->second);
    }
    _parts.push_back(std::move(part));
    _grain = std::gcd(_grain, values);
}

Header Parts::header(size_t part) const
{
    Header header;
    for (const uint32_t number : _parts.at(part).cards)
    {
        header.cards.push_back(_cards[number]);
    }
    return header;
}

uint64_t Parts::start(size_t part) const
{
    return part == 0 ? 0 : _parts.at(part - 1).end;
}

size_t Parts::holding(uint64_t index) const
{
    const auto found =
        std::partition_point(_parts.begin(), _parts.end(), [index](const Part &part) { return part.end <= index; });
    return static_cast<size_t>(found - _parts.begin());
}
} // namespace clstat::io::fits

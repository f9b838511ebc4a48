#include "utils/fits/PixelPlaces.h"

#include "utils/Words.h"

#include <utility>

namespace clstat::io::fits
{
namespace
{
/** An axis keeps its physical coordinates even where it loses its world coordinates. */
size_t new_number(size_t axis, const AxisMoves &moves, const Numbering &numbers)
{
    return axis < numbers.size() && numbers[axis] != 0 ? numbers[axis] : moves[axis].number;
}

/** A pixel's number is LTV plus LTM times its physical coordinates. */
void spell_out_physical_defaults(Header &header, const AxisMoves &moves)
{
    for (const auto &[axis, move] : moves.axes)
    {
        const std::string index = std::to_string(axis);
        if (move.pixel(0) != 0 && !header.number("LTV" + index))
        {
            header.set(Card::of_real("LTV" + index, 0));
        }
        const bool has_row =
            std::any_of(header.cards.begin(), header.cards.end(),
                        [&](const Card &card) { return card.keyword().rfind("LTM" + index + "_", 0) == 0; });
        if (move.is_scaled() && !has_row)
        {
            header.set(Card::of_real("LTM" + index + "_" + index, 1));
        }
    }
}

std::optional<Card> moved_iraf_card(const Card &card, const AxisMoves &moves, const Numbering &numbers)
{
    const auto number = [&](size_t axis)
    {
        return new_number(axis, moves, numbers);
    };
    const std::string pattern = card.pattern();
    const std::vector<size_t> indices = card.indices();
    const std::optional<double> value = card.number();
    if (pattern == "LTV#" && value)
    {
        return number(indices[0]) == 0 ? std::nullopt
                                       : std::optional(card.with(moves[indices[0]].pixel(*value))
                                                           .renamed("LTV" + std::to_string(number(indices[0]))));
    }
    if (pattern == "LTM#_#" && value)
    {
        const std::string keyword =
            "LTM" + std::to_string(number(indices[0])) + "_" + std::to_string(number(indices[1]));
        return number(indices[0]) == 0 || number(indices[1]) == 0
                   ? std::nullopt
                   : std::optional(card.with(*value / moves[indices[0]].sampling.spacing).renamed(keyword));
    }
    if (pattern == "WAT#_#")
    {
        // The attributes of axis 0 name the whole system.
        const size_t axis = std::max<size_t>(indices[0], 1);
        const size_t target = axis < numbers.size() ? numbers[axis] : number(axis);
        const std::string rest = card.keyword().substr(card.keyword().find('_'));
        return target == 0 ? std::nullopt
                           : std::optional(card.renamed("WAT" + std::to_string(indices[0] == 0 ? 0 : target) + rest));
    }
    if (const uint64_t axis = to_integer<size_t>(card.value()).value_or(0); pattern == "DISPAXIS" && axis != 0)
    {
        const size_t target = moves[static_cast<size_t>(axis)].number;
        return target == 0 ? std::nullopt : std::optional(Card::of(pattern, std::to_string(target)));
    }
    return card;
}

void move_iraf_system(Header &header, const AxisMoves &moves, const Numbering &numbers)
{
    if (header.has_any({"LTV#", "LTM#_#"}))
    {
        spell_out_physical_defaults(header, moves);
    }
    std::vector<Card> cards;
    for (const Card &card : header.cards)
    {
        if (std::optional<Card> moved = moved_iraf_card(card, moves, numbers))
        {
            cards.push_back(std::move(*moved));
        }
    }
    header.cards = std::move(cards);
    if (header.find("WCSDIM") != nullptr)
    {
        const size_t count = std::max(moves.rank, *std::max_element(numbers.begin(), numbers.end()));
        header.set(Card::of("WCSDIM", std::to_string(count)));
    }
    header.erase({"WAXMAP#"});
}

/** What is left of a section "[x1:x2,y1:y2]" of an image of these @p sizes. Empty if nothing is. */
std::string cropped_section(const std::string &section, const AxisMoves &moves, const std::vector<uint64_t> &sizes)
{
    const std::vector<std::string> ranges = split(section.substr(1, section.find(']') - 1), ',');
    std::string result;
    for (size_t axis = 1; axis <= ranges.size(); ++axis)
    {
        const std::vector<std::string> ends = split(ranges[axis - 1], ':');
        const uint64_t first = to_integer<uint64_t>(ends.front()).value_or(0);
        const uint64_t last = to_integer<uint64_t>(ends.back()).value_or(0);
        if (ends.size() != 2 || axis > sizes.size() || !moves.keeps_grid(axis))
        {
            return "";
        }
        const auto before = static_cast<uint64_t>(moves[axis].sampling.start);
        const uint64_t low = std::max(std::min(first, last), before + 1);
        const uint64_t high = std::min(std::max(first, last), sizes[axis - 1] - moves[axis].cut_from_end);
        if (low > high)
        {
            return "";
        }
        result += (axis == 1 ? "[" : ",") + std::to_string((first <= last ? low : high) - before) + ":" +
                  std::to_string((first <= last ? high : low) - before);
    }
    return result + "]";
}

/** Sections of the detector, such as CCDSEC, say where the whole of DATASEC lay, so they go. */
void crop_sections(Header &header, const AxisMoves &moves)
{
    const std::vector<uint64_t> sizes = header.sizes();
    std::vector<Card> cards;
    for (const Card &card : header.cards)
    {
        const std::string name = card.keyword().substr(0, 7);
        if (card.keyword().find("SEC") == std::string::npos || card.value()[0] != '[')
        {
            cards.push_back(card);
        }
        else if (name == "DATASEC" || name == "TRIMSEC" || name == "BIASSEC")
        {
            const std::string section = cropped_section(card.value(), moves, sizes);
            cards.insert(cards.end(), section.empty() ? 0 : 1, card.with_text(section));
        }
    }
    header.cards = std::move(cards);
}
} // namespace

void move_pixel_places(Header &header, const AxisMoves &moves, const Numbering &numbers)
{
    move_iraf_system(header, moves, numbers);
    const AxisMove x = moves[1];
    const AxisMove y = moves[2];
    const bool keeps_grid = moves.keeps_grid(1) && moves.keeps_grid(2);
    if (!keeps_grid)
    {
        header.erase({"XBINNING", "YBINNING", "CCDSUM", "CCDBIN#", "BINAXIS#", "XPIXSZ", "YPIXSZ", "PIXSIZE#",
                      "PIXSCALE", "PIXSCAL#", "SECPIX", "SECPIX#", "IDCSCALE", "PLATESC", "PIXAR_SR", "PIXAR_A#"});
    }
    const auto left = static_cast<uint64_t>(x.sampling.start);
    const auto top = static_cast<uint64_t>(y.sampling.start);
    if (!keeps_grid || left != 0 || top != 0 || x.cut_from_end != 0 || y.cut_from_end != 0)
    {
        crop_sections(header, moves);
        header.erase({"XORGSUBF", "YORGSUBF", "IMAGEW", "IMAGEH"});
    }
    // Programs differ on whether the pattern starts at the first row or the last.
    if (!keeps_grid || left % 2 != 0 || top % 2 != 0 || y.cut_from_end % 2 != 0)
    {
        header.erase({"BAYERPAT", "XBAYROFF", "YBAYROFF"});
    }
}
} // namespace clstat::io::fits

#include "utils/fits/Distortions.h"

#include "utils/Words.h"

#include <cmath>

namespace clstat::io::fits
{
namespace
{
/** For the first axis A and its inverse AP, and for the second B and BP. */
const Patterns sip{"A_#_#",   "B_#_#",    "AP_#_#",   "BP_#_#", "A_ORDER",
                   "B_ORDER", "AP_ORDER", "BP_ORDER", "A_DMAX", "B_DMAX"};

/** A polynomial gives a shift in pixels along its axis, of the powers of both distances from the reference pixel. */
Card moved_sip_card(const Card &card, const AxisMoves &moves, bool swaps_axes)
{
    const bool is_of_first = card.keyword()[0] == 'A';
    const std::vector<size_t> powers = card.indices();
    double factor =
        card.keyword().find("ORDER") != std::string::npos ? 1 : 1 / moves[is_of_first ? 1 : 2].sampling.spacing;
    for (size_t axis = 1; axis <= powers.size(); ++axis)
    {
        factor *= std::pow(moves[axis].sampling.spacing, static_cast<double>(powers[axis - 1]));
    }
    Card scaled = card.number() ? card.with(*card.number() * factor) : card;
    if (!swaps_axes)
    {
        return scaled;
    }
    const std::string keyword = (is_of_first ? "B" : "A") + card.keyword().substr(1);
    return scaled.renamed(powers.empty() ? keyword
                                         : keyword.substr(0, keyword.find('_') + 1) + std::to_string(powers[1]) + "_" +
                                               std::to_string(powers[0]));
}

/** SIP knows only the first two axes. */
bool move_sip(Header &header, const AxisMoves &moves, const Numbering &numbers)
{
    const bool fits = numbers.size() > 2 && numbers[1] * numbers[2] == 2;
    const bool has_sip = header.has_any(sip);
    for (Card &card : header.cards)
    {
        if (fits && sip.count(card.pattern()) != 0)
        {
            card = moved_sip_card(card, moves, numbers[1] == 2);
        }
        else if (!fits && card.keyword().rfind("CTYPE", 0) == 0 && card.value().find("-SIP") == 8)
        {
            card = card.with_text(card.value().substr(0, 8));
        }
    }
    header.erase(fits ? Patterns() : sip);
    return fits || !has_sip;
}

/** The solution is of places on the plate: a pixel's size times its number, counted from a corner. */
bool move_plate_solution(Header &header, const AxisMoves &moves)
{
    if (!header.has_any({"AMDX#"}))
    {
        return true;
    }
    if (moves[1].number != 1 || moves[2].number != 2)
    {
        header.erase({"AMDX#", "AMDY#", "AMDREX#", "AMDREY#", "PPO#", "CNPIX#", "XPIXELSZ", "YPIXELSZ", "PLTRAH",
                      "PLTRAM", "PLTRAS", "PLTDECSN", "PLTDECD", "PLTDECM", "PLTDECS"});
        return false;
    }
    for (const size_t axis : {1U, 2U})
    {
        const auto [start, spacing] = moves[axis].sampling;
        const std::string corner = "CNPIX" + std::to_string(axis);
        const std::string size = axis == 1 ? "XPIXELSZ" : "YPIXELSZ";
        if (header.number(corner) && header.number(size))
        {
            header.set(header.find(corner)->with((*header.number(corner) + start + 0.5) / spacing - 0.5));
            header.set(header.find(size)->with(*header.number(size) * spacing));
        }
    }
    return true;
}

/** Those of the draft standard and of Hubble's pipeline. A lookup table lies in another extension. */
bool move_records(Header &header, const AxisMoves &moves)
{
    const auto is_record = [](const Card &card)
    {
        static const Patterns patterns{"CPDIS#",   "CQDIS#", "CPERR#",  "CQERR#",  "DP#",     "DQ#",     "D#IMDIS#",
                                       "D#IMERR#", "D#IM#",  "D#IMERR", "D#IMEXT", "NPOLEXT", "AXISCORR"};
        const std::string pattern = card.pattern();
        const size_t index = pattern.rfind('#');
        const bool has_letter = index != std::string::npos && index + 2 == pattern.size();
        return patterns.count(has_letter ? pattern.substr(0, index + 1) : pattern) != 0;
    };
    const bool has_distortion = header.has_any({"CPDIS#", "CQDIS#", "D#IMDIS#", "AXISCORR"});
    const bool has_table =
        header.has_any({"AXISCORR"}) ||
        std::any_of(header.cards.begin(), header.cards.end(),
                    [&](const Card &card) { return is_record(card) && lower_case(card.value()) == "lookup"; });
    // A sequent distortion counts from the reference pixel, and a prior one from the corner.
    const bool is_shifted = moves[1].sampling.start != 0 || moves[2].sampling.start != 0;
    if (!has_distortion ||
        (!has_table && moves.keeps_grid(1) && moves.keeps_grid(2) && !(is_shifted && header.has_any({"CPDIS#"}))))
    {
        return true;
    }
    header.erase_if(is_record);
    return false;
}
} // namespace

bool move_distortions(Header &header, const AxisMoves &moves, const Numbering &numbers)
{
    const bool has_sip = move_sip(header, moves, numbers);
    const bool has_plate = move_plate_solution(header, moves);
    const bool has_records = move_records(header, moves);
    return (has_sip && has_plate && has_records) || numbers.size() <= 2 || numbers[1] == 0 || numbers[2] == 0;
}
} // namespace clstat::io::fits

#include "utils/fits/WorldCoordinates.h"

#include "utils/fits/Distortions.h"
#include "utils/fits/PixelPlaces.h"
#include "utils/Words.h"

#include <map>
#include <numeric>
#include <utility>

namespace clstat::io::fits
{
namespace
{
using Fate = AxisMove::Fate;

/** A keyword of one axis, of an element of the matrix, or of a parameter of an axis. */
struct Key
{
    std::string stem;
    size_t axis{0};
    std::optional<size_t> second{};
    /** Empty for the primary system. */
    std::string letter{};

    bool is_matrix() const
    {
        return stem == "PC" || stem == "CD";
    }

    std::string keyword() const
    {
        return stem + std::to_string(axis) + (second ? "_" + std::to_string(*second) : "") + letter;
    }
};

std::optional<Key> key_of(const Card &card)
{
    static const Patterns patterns{"CTYPE#", "CUNIT#", "CRVAL#", "CDELT#", "CRPIX#", "CROTA#", "CNAME#", "CRDER#",
                                   "CSYER#", "CZPHS#", "CPERI#", "PC#_#",  "CD#_#",  "PV#_#",  "PS#_#"};
    std::string pattern = card.pattern();
    const std::string letter =
        !pattern.empty() && pattern.back() >= 'A' && pattern.back() <= 'Z' ? pattern.substr(pattern.size() - 1) : "";
    pattern.resize(pattern.size() - letter.size());
    // Early drafts of the standard had PC001002.
    const bool is_draft = (pattern == "PC#" || pattern == "CD#") && letter.empty() && card.keyword().size() == 8;
    if (!is_draft && patterns.count(pattern) == 0)
    {
        return std::nullopt;
    }
    const std::vector<size_t> indices = card.indices();
    Key key{pattern.substr(0, pattern.find('#')), is_draft ? indices[0] / 1000 : indices[0], {}, letter};
    if (is_draft || indices.size() > 1)
    {
        key.second = is_draft ? indices[0] % 1000 : indices[1];
    }
    const auto is_axis = [](size_t number)
    {
        return number >= 1 && number <= max_axes;
    };
    return is_axis(key.axis) && (!key.is_matrix() || is_axis(*key.second)) ? std::optional(key) : std::nullopt;
}

bool is_celestial(const std::string &type)
{
    const std::string name = (type + "----").substr(0, 4);
    return name == "RA--" || name == "DEC-" || name.substr(1) == "LON" || name.substr(1) == "LAT" ||
           name.substr(2) == "LN" || name.substr(2) == "LT";
}

/** The code that follows a type of four letters: TAN, LOG, TAB. */
std::string algorithm_of(const std::string &type)
{
    return type.size() >= 8 && type[4] == '-' && (type.size() == 8 || type[8] == '-') ? type.substr(5, 3) : "";
}

/** What a header says of one system. */
class System
{
public:
    System(const Header &header, std::string letter) : _letter(std::move(letter))
    {
        _size = static_cast<size_t>(std::min<uint64_t>(header.count("WCSAXES" + _letter).value_or(0), max_axes));
        std::vector<std::pair<size_t, size_t>> links;
        std::vector<size_t> pair;
        for (const Card &card : header.cards)
        {
            const std::optional<Key> key = key_of(card);
            if (!key || key->letter != _letter)
            {
                continue;
            }
            _cards.insert_or_assign(key->keyword(), card);
            _stems.insert(key->stem);
            _size = std::max({_size, key->axis, key->is_matrix() ? *key->second : 0});
            if (card.number().value_or(0) != 0 && (key->is_matrix() || key->stem == "CROTA"))
            {
                // Without a celestial pair, CROTA2 turns the first two axes.
                links.emplace_back(key->axis, key->second.value_or(key->axis == 2 ? 1 : key->axis));
            }
            if (key->stem == "CTYPE" && (is_celestial(card.value()) || card.value() == "MULTISPE"))
            {
                pair.push_back(key->axis);
            }
        }
        _groups.resize(_size + 1);
        std::iota(_groups.begin(), _groups.end(), 0);
        for (const size_t axis : pair)
        {
            links.emplace_back(pair[0], axis);
        }
        for (const auto &[one, other] : links)
        {
            std::replace(_groups.begin(), _groups.end(), size_t{_groups[one]}, size_t{_groups[other]});
        }
    }

    size_t size() const
    {
        return _size;
    }

    const Card *find(const std::string &stem, size_t axis, std::optional<size_t> second = {}) const
    {
        const auto found = _cards.find(Key{stem, axis, second, _letter}.keyword());
        return found == _cards.end() ? nullptr : &found->second;
    }

    std::optional<double> number(const std::string &stem, size_t axis, std::optional<size_t> second = {}) const
    {
        const Card *const card = find(stem, axis, second);
        return card == nullptr ? std::nullopt : card->number();
    }

    std::string text(const std::string &stem, size_t axis) const
    {
        const Card *const card = find(stem, axis);
        return card == nullptr ? "" : card->value();
    }

    /** PC and CDELT win over CD. */
    bool goes_by_cd() const
    {
        return _stems.count("CD") != 0 && _stems.count("PC") == 0;
    }

    /** The card that gives a step along an axis whose other cards say nothing of it. */
    Key step_key(size_t axis) const
    {
        return goes_by_cd() ? Key{"CD", axis, axis, _letter} : Key{"CDELT", axis, {}, _letter};
    }

    /** Those whose world coordinates cannot be told apart from this one's, and itself. */
    std::vector<size_t> group_of(size_t axis) const
    {
        std::vector<size_t> members;
        for (size_t other = 1; other <= _size; ++other)
        {
            members.insert(members.end(), _groups[other] == _groups[axis] ? 1 : 0, other);
        }
        return members;
    }

    bool has_cd_for(size_t axis) const
    {
        const std::vector<size_t> members = group_of(axis);
        return std::any_of(members.begin(), members.end(),
                           [&](size_t row) { return find("CD", row, axis) != nullptr; });
    }

    /** Whether a card says what or where the axis is. */
    bool describes(size_t axis) const
    {
        return axis <= _size && (find("CTYPE", axis) != nullptr || has_numbers_for(axis));
    }

    bool has_numbers_for(size_t axis) const
    {
        return axis <= _size &&
               (find("CRVAL", axis) != nullptr || find("CRPIX", axis) != nullptr || find("CDELT", axis) != nullptr ||
                find("PC", axis, axis) != nullptr || has_cd_for(axis));
    }

private:
    std::string _letter;
    size_t _size;
    std::map<std::string, Card> _cards;
    std::set<std::string> _stems;
    std::vector<size_t> _groups;
};

bool survives(const System &system, size_t axis, const AxisMoves &moves)
{
    std::set<Fate> fates;
    for (const size_t member : system.group_of(axis))
    {
        const std::string type = system.text("CTYPE", member);
        const AxisMove move = moves[member];
        // A table of coordinates lies in another extension, and each of IRAF's spectra has its own dispersion.
        const bool is_lost = algorithm_of(type) == "TAB" || (type == "MULTISPE" && member > 1 && move.is_scaled());
        fates.insert(is_lost ? Fate::Lost : move.fate);
    }
    return fates.count(Fate::Lost) == 0 && (fates.count(Fate::Kept) != 0 || fates.count(Fate::Reduced) == 0);
}

Numbering number_axes(const System &system, const AxisMoves &moves)
{
    Numbering numbers(system.size() + 1);
    size_t last = moves.rank;
    for (size_t axis = 1; axis <= system.size(); ++axis)
    {
        if (survives(system, axis, moves))
        {
            numbers[axis] = moves[axis].fate == Fate::Kept ? moves[axis].number : ++last;
        }
    }
    return numbers;
}

/** The cards whose default values will not do for the result. */
void spell_out_defaults(Header &header, const System &system, const std::string &letter, const AxisMoves &moves)
{
    for (size_t axis = 1; axis <= system.size(); ++axis)
    {
        const AxisMove move = moves[axis];
        if (system.describes(axis) && move.pixel(0) != 0 && !system.number("CRPIX", axis))
        {
            header.set(Card::of_real(Key{"CRPIX", axis, {}, letter}.keyword(), 0));
        }
        if (system.describes(axis) && move.is_scaled() && !system.number("CDELT", axis) &&
            !(system.goes_by_cd() && system.has_cd_for(axis)))
        {
            header.set(Card::of_real(system.step_key(axis).keyword(), 1));
        }
    }
}

Card moved(const Card &card, Key key, const AxisMoves &moves, const Numbering &numbers)
{
    const AxisMove own = moves[key.axis];
    const double spacing = own.sampling.spacing;
    const double of_column = key.is_matrix() ? moves[*key.second].sampling.spacing : 1;
    // CDELT takes a pixel's new width, which is right with CROTA too. PC makes up for CDELT scaling its rows.
    const std::map<std::string, double> factors{{"CDELT", spacing}, {"CD", of_column}, {"PC", of_column / spacing}};
    const auto factor = factors.find(key.stem);
    const std::optional<double> value = card.number();
    const Card changed = value && key.stem == "CRPIX"       ? card.with(own.pixel(*value))
                         : value && factor != factors.end() ? card.with(*value * factor->second)
                                                            : card;
    key.axis = numbers[key.axis];
    key.second = key.is_matrix() ? numbers[*key.second] : key.second;
    return changed.renamed(key.keyword());
}

/** The standard wants WCSAXES before the others. */
void count_axes(Header &header, const std::string &letter, size_t count)
{
    const std::string keyword = "WCSAXES" + letter;
    header.erase({keyword});
    header.cards.insert(std::find_if(header.cards.begin(), header.cards.end(), is_of_world_axis),
                        Card::of(keyword, std::to_string(count)));
}

/** The cards of a system that have no axis in their names. */
void update_shared_cards(Header &header, const System &system, const std::string &letter, const Numbering &numbers,
                         const AxisMoves &moves)
{
    for (size_t axis = 1; axis <= system.size(); ++axis)
    {
        const std::string type = system.text("CTYPE", axis);
        if (numbers[axis] == 0 && is_celestial(type))
        {
            header.erase({"LONPOLE" + letter, "LATPOLE" + letter, "PROJP#" + letter});
        }
        // AIPS has a second reference pixel on the spectral axis.
        if (letter.empty() && is_spectral(type) && numbers[axis] == 0)
        {
            header.erase({"ALTRPIX", "ALTRVAL"});
        }
        else if (letter.empty() && is_spectral(type) && header.number("ALTRPIX"))
        {
            header.set(header.find("ALTRPIX")->with(moves[axis].pixel(*header.number("ALTRPIX"))));
        }
    }
    const size_t count = *std::max_element(numbers.begin(), numbers.end());
    if (count == 0)
    {
        header.erase({"WCSAXES" + letter, "WCSNAME" + letter});
    }
    else if (count > moves.rank || header.find("WCSAXES" + letter) != nullptr)
    {
        count_axes(header, letter, count);
    }
    // What CD lacks is 0, so a new axis among the others would make it singular.
    const bool goes_by_cd = System(header, letter).goes_by_cd();
    for (size_t number = 1; goes_by_cd && number < count; ++number)
    {
        if (std::count(numbers.begin(), numbers.end(), number) == 0)
        {
            header.set(Card::of_real(Key{"CD", number, number, letter}.keyword(), 1));
        }
    }
}

Numbering move_system(Header &header, const std::string &letter, const AxisMoves &moves,
                      std::vector<std::string> &notices)
{
    const System system(header, letter);
    Numbering numbers = number_axes(system, moves);
    for (size_t axis = 1; axis <= system.size(); ++axis)
    {
        if (moves[axis].fate == Fate::Kept && algorithm_of(system.text("CTYPE", axis)) == "TAB")
        {
            notices.push_back("the coordinates " + system.text("CTYPE", axis) + " are left out with their table");
        }
    }
    spell_out_defaults(header, system, letter, moves);
    std::vector<Card> cards;
    for (const Card &card : header.cards)
    {
        const std::optional<Key> key = key_of(card);
        if (!key || key->letter != letter)
        {
            cards.push_back(card);
        }
        else if (numbers[key->axis] != 0 && (!key->is_matrix() || numbers[*key->second] != 0))
        {
            cards.push_back(moved(card, *key, moves, numbers));
        }
    }
    header.cards = std::move(cards);
    update_shared_cards(header, system, letter, numbers, moves);
    return numbers;
}

std::string default_unit(const std::string &type)
{
    static const std::map<std::string, std::string> units{
        {"FREQ", "Hz"}, {"WAVE", "m"}, {"AWAV", "m"}, {"VRAD", "m/s"}, {"VOPT", "m/s"}, {"VELO", "m/s"}, {"TIME", "s"}};
    const auto found = units.find(type);
    return found == units.end() ? "" : found->second;
}
} // namespace

std::vector<std::string> move_axes(Header &header, const AxisMoves &moves)
{
    std::set<std::string> alternates;
    for (const Card &card : header.cards)
    {
        if (const std::optional<Key> key = key_of(card); key && !key->letter.empty())
        {
            alternates.insert(key->letter);
        }
    }
    std::vector<std::string> notices;
    for (const std::string &letter : alternates)
    {
        move_system(header, letter, moves, notices);
    }
    const Numbering numbers = move_system(header, "", moves, notices);
    if (!move_distortions(header, moves, numbers))
    {
        notices.emplace_back("a distortion could not be carried over, so the world coordinates are without it");
    }
    move_pixel_places(header, moves, numbers);
    for (const std::string &notice : notices)
    {
        header.add_history(notice);
    }
    return notices;
}

bool is_of_world_axis(const Card &card)
{
    return key_of(card).has_value();
}

std::vector<std::optional<AxisScale>> linear_scales(const Header &header, size_t rank)
{
    const System system(header, "");
    std::vector<std::optional<AxisScale>> scales(rank);
    for (size_t axis = 1; axis <= std::min(rank, system.size()); ++axis)
    {
        const std::string type = system.text("CTYPE", axis);
        const bool is_logarithmic = axis == header.count("DISPAXIS").value_or(1) && header.number("DC-FLAG") > 0.0;
        const bool has_cd = system.goes_by_cd() && system.has_cd_for(axis);
        const std::optional<double> width = has_cd ? system.number("CD", axis, axis) : system.number("CDELT", axis);
        const double step = width.value_or(0) * system.number("PC", axis, axis).value_or(1);
        if (step != 0 && system.group_of(axis).size() == 1 && !is_celestial(type) && algorithm_of(type).empty() &&
            !is_logarithmic)
        {
            const std::string unit = system.text("CUNIT", axis);
            scales[axis - 1] = {system.number("CRVAL", axis).value_or(0) +
                                    step * (1 - system.number("CRPIX", axis).value_or(0)),
                                step, unit.empty() ? default_unit(type) : unit};
        }
    }
    return scales;
}

void describe_axis(Header &header, size_t number, const std::string &type, const std::optional<AxisScale> &scale)
{
    const System system(header, "");
    if (!system.text("CTYPE", number).empty() || number > max_axes)
    {
        return;
    }
    const std::string index = std::to_string(number);
    header.set(Card::of("CTYPE" + index, in_quotes(type)));
    if (scale && !system.has_numbers_for(number))
    {
        header.set(Card::of_real("CRPIX" + index, 1));
        header.set(Card::of_real("CRVAL" + index, scale->origin));
        header.set(Card::of_real(system.step_key(number).keyword(), scale->step));
        if (!scale->unit.empty())
        {
            header.set(Card::of("CUNIT" + index, in_quotes(scale->unit)));
        }
    }
    for (size_t axis = system.size() + 1; system.goes_by_cd() && axis <= number - (scale ? 1 : 0); ++axis)
    {
        header.set(Card::of_real(system.step_key(axis).keyword(), 1));
    }
    if (header.count("WCSAXES").value_or(number) < number)
    {
        count_axes(header, "", number);
    }
}

bool is_spectral(const std::string &type)
{
    static const std::set<std::string> names{"freq", "ener", "wavn", "vrad", "wave", "vopt",
                                             "zopt", "awav", "velo", "beta", "felo", "lamb"};
    return names.count(lower_case(type.substr(0, 4))) != 0;
}
} // namespace clstat::io::fits

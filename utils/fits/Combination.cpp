#include "utils/fits/Combination.h"

#include "utils/Bytes.h"
#include "utils/fits/WorldCoordinates.h"

#include <iterator>

namespace clstat::io::fits
{
namespace
{
/** Times that add up as the values do. */
const Patterns exposure_times{"EXPTIME",  "EXPOSURE", "XPOSURE",  "EXP_TIME", "ITIME",   "INTTIME", "TRUITIME",
                              "EFFEXPTM", "DARKTIME", "LIVETIME", "ONTIME",   "ELAPSED", "ELAPTIME"};
/** In a cube's header, these may be of all its frames together. */
const Patterns times_of_cubes{"XPOSURE", "EFFEXPTM", "LIVETIME", "ONTIME", "ELAPSED", "ELAPTIME"};
/** Of an earlier combination, which may be of more exposures than the header's own. */
const Patterns earlier_totals{"TEXPTIME", "TOTEXP", "TOTALEXP", "TELAPSE", "STACKCNT", "NSUMEXP", "SNAPSHOT", "IMCMB#"};

const Patterns starts{"DATE-OBS", "DATE_OBS", "TIME-OBS", "MJD-OBS", "DATE-BEG", "MJD-BEG", "EXPSTART",
                      "TSTART",   "UTSTART",  "UT",       "JD",      "JD-OBS",   "MJD",     "DATE-LOC"};
const Patterns ends{"DATE-END", "DATE_END", "TIME-END", "MJD-END", "EXPEND", "TSTOP", "UTEND"};
/** These go if the headers differ in them. Others, such as a temperature, stay those of the first. */
const Patterns identities{"BUNIT",    "OBJECT",   "IMAGETYP", "OBSTYPE", "FILTER",   "FILTER#", "WAVELNTH",
                          "INSTRUME", "TELESCOP", "EXTNAME",  "EXTVER",  "DATE-AVG", "MJD-AVG", "EXPMID",
                          "MJD-MID",  "MIDPOINT", "BMAJ",     "BMIN",    "BPA",      "BAYERPAT"};

/** Statistics of the input, and a viewer's stretch. */
const Patterns ranges{"DATAMIN",  "DATAMAX", "DATAMEAN", "DATAMEDN", "DATARMS", "DATASKEW", "DATAKURT", "DATAP#",
                      "DATAVALS", "TOTVALS", "MISSVALS", "GOODMIN",  "GOODMAX", "GOODMEAN", "NGOODPIX", "SNRMIN",
                      "SNRMAX",   "SNRMEAN", "IRAF-MIN", "IRAF-MAX", "IRAFMIN", "IRAFMAX",  "CBLACK",   "CWHITE",
                      "MIPS-LO",  "MIPS-HI", "MEAN",     "MEDIAN",   "STDDEV",  "CCDMEAN"};
/** Values of the input that mean something. */
const Patterns levels{"SATURATE", "SATLEVEL", "SATURLEV", "SATVAL", "MAXLIN",   "PEDESTAL",
                      "BLKLEVEL", "BIASLVL",  "SKYLEVEL", "SKYVAL", "MEANBLEV", "MEANDARK"};
/** From values to physical quantities. */
const Patterns conversions{"BUNIT", "BTYPE", "GAIN", "EGAIN", "PHOTFLAM", "PHOTFNU", "PHOTMJSR", "PHOTZPT"};
/** Conversions that hold for one time of exposure. */
const Patterns zero_points{"MAGZERO", "MAGZPT", "MAGZP", "ZEROPT", "PHOTZP", "FLUXMAG#"};
/** What the values are called. */
const Patterns roles{"EXTNAME", "EXTVER", "HDUNAME", "HDUCLAS#"};

bool is_in(const Card &card, std::initializer_list<const Patterns *> lists)
{
    const std::string pattern = card.pattern();
    return std::any_of(lists.begin(), lists.end(), [&](const Patterns *list) { return list->count(pattern) != 0; });
}

bool is_same(const Card &card, const Card *other)
{
    return other != nullptr && (card.number() ? card.number() == other->number() : card.value() == other->value());
}

Header only(const Header &header, const Patterns &patterns)
{
    Header some;
    std::copy_if(header.cards.begin(), header.cards.end(), std::back_inserter(some.cards),
                 [&](const Card &card) { return is_in(card, {&patterns}); });
    return some;
}

/** Puts @p others in the place of the cards of these @p patterns. */
void replace(Header &header, const Patterns &patterns, const Header &others)
{
    header.erase_if([&](const Card &card)
                    { return is_in(card, {&patterns}) && others.find(card.keyword()) == nullptr; });
    for (const Card &card : others.cards)
    {
        header.set(card);
    }
}
} // namespace

void Combination::add(const Header &header, uint64_t weight)
{
    const double day = header.number("MJD-OBS").value_or(header.number("EXPSTART").value_or(0));
    const Moment moment{day, header.value("DATE-OBS") + header.value("DATE-BEG") + header.value("TIME-OBS") +
                                 header.value("UT")};
    if (_weight == 0 || moment < _earliest.first)
    {
        _earliest = {moment, only(header, starts)};
    }
    if (_weight == 0 || moment >= _latest.first)
    {
        _latest = {moment, only(header, ends)};
    }
    if (_weight == 0)
    {
        _first = header;
    }
    else
    {
        compare_with_first(header);
    }
    for (const std::string &keyword : exposure_times)
    {
        const std::optional<double> time = header.number(keyword);
        if (time && (_weight == 0 || _totals.count(keyword) != 0))
        {
            _totals[keyword] += *time * static_cast<double>(weight);
        }
        else
        {
            _totals.erase(keyword);
        }
    }
    _combined += saturating_product({std::max<uint64_t>(header.count("NCOMBINE").value_or(1), 1), weight});
    _weight += weight;
    ++_headers;
}

void Combination::compare_with_first(const Header &header)
{
    std::map<std::string, const Card *> others;
    for (const Card &card : header.cards)
    {
        others[card.keyword()] = &card;
    }
    for (const Card &card : _first.cards)
    {
        const Card *const other = others[card.keyword()];
        if ((other == nullptr || other->text() != card.text()) && !is_same(card, other))
        {
            _differing.insert(card.keyword());
            if (is_of_world_axis(card))
            {
                _differing_axes.insert(card.indices()[0]);
            }
        }
    }
}

void Combination::set_exposure(Header &header, const Operation &operation, uint64_t exposures) const
{
    const bool is_sum = operation.quantity == Quantity::Sum;
    const bool is_mean = operation.quantity == Quantity::Mean && !operation.is_weighted;
    const auto for_result = [&](double total, uint64_t frames)
    {
        return frames == _weight ? total : total / static_cast<double>(_weight) * static_cast<double>(frames);
    };
    for (const std::string &keyword : exposure_times)
    {
        const auto total = _totals.find(keyword);
        if (_differing.count(keyword) == 0 && !(is_sum && exposures > 1))
        {
            continue;
        }
        if (total != _totals.end() && (is_sum || is_mean))
        {
            header.set(header.find(keyword)->with(for_result(total->second, is_sum ? exposures : 1)));
        }
        else
        {
            header.erase({keyword});
        }
    }
    if (exposures > 1)
    {
        header.erase(earlier_totals);
        header.erase(exposures > _headers ? times_of_cubes : Patterns());
        header.erase(is_sum ? zero_points : Patterns());
        const uint64_t count = exposures == _weight ? _combined : saturating_product({_combined, exposures}) / _weight;
        header.set(Card::of("NCOMBINE", std::to_string(count), "exposures that were combined"));
    }
    else if (_differing.count("NCOMBINE") != 0)
    {
        header.erase({"NCOMBINE"});
    }
}

Header Combination::result(const Operation &operation, uint64_t exposures) const
{
    Header header = _first;
    replace(header, starts, _earliest.second);
    replace(header, ends, _latest.second);
    set_exposure(header, operation, exposures);
    const Quantity quantity = operation.quantity;
    const bool is_among_values =
        quantity == Quantity::Values || quantity == Quantity::Mean || quantity == Quantity::Rank;
    const bool keeps_levels =
        is_among_values && !operation.is_offset && !operation.is_scaled && !operation.is_calibrated;
    header.erase_if(
        [&](const Card &card)
        {
            const bool differs = _differing.count(card.keyword()) != 0;
            return is_in(card, {&ranges}) || (!keeps_levels && is_in(card, {&levels})) ||
                   (!is_among_values && quantity != Quantity::Sum && is_in(card, {&roles})) ||
                   (!operation.keeps_unit() && is_in(card, {&conversions, &zero_points, &exposure_times})) ||
                   (differs && is_in(card, {&identities, &levels, &conversions, &zero_points, &earlier_totals}));
        });
    return header;
}
} // namespace clstat::io::fits

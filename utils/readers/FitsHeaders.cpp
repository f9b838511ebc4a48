#include "utils/readers/FitsHeaders.h"

#include "utils/fits/Header.h"
#include "utils/Words.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

namespace clstat::io
{
namespace
{
using fits::block_size;
using fits::card_size;

/** Nothing unless the card gives @p keyword a number that is whole and not negative. */
std::optional<uint64_t> count_in(const std::string &card, std::string keyword)
{
    keyword.resize(8, ' ');
    if (card.rfind(keyword + "=", 0) != 0)
    {
        return std::nullopt;
    }
    size_t first = std::min(card.find_first_not_of(' ', keyword.size() + 1), card.size() - 1);
    first += card[first] == '+' ? 1 : 0;
    const std::string digits = card.substr(first, card.find_first_of(" /", first) - first);
    const bool is_count =
        !digits.empty() && digits.size() <= 18 && digits.find_first_not_of("0123456789") == std::string::npos;
    return is_count ? std::optional<uint64_t>(std::stoull(digits)) : std::nullopt;
}

/** If one of a table's first cards is amiss, CFITSIO goes on with a number of columns that it never read. */
void check_table_start(const InputFile &file, uint64_t start)
{
    const std::string block = file.read_up_to(start, block_size);
    const std::string kind = block.substr(0, std::min(block.find('/'), card_size));
    const size_t table = kind.find("TABLE");
    if (block.size() < block_size || kind.rfind("XTENSION", 0) != 0 || table == std::string::npos)
    {
        return;
    }
    if (kind.find("' ") < table)
    {
        file.fail("the FITS file is damaged: a table has no valid XTENSION");
    }
    constexpr uint64_t any = UINT64_MAX;
    const std::vector<std::tuple<const char *, uint64_t, uint64_t>> ranges{
        {"BITPIX", 8, 8},   {"NAXIS", 2, 2},  {"NAXIS1", 0, any}, {"NAXIS2", 0, any},
        {"PCOUNT", 0, any}, {"GCOUNT", 1, 1}, {"TFIELDS", 0, 999}};
    size_t at = 0;
    for (const auto &[keyword, least, most] : ranges)
    {
        at += card_size;
        const std::optional<uint64_t> count = count_in(block.substr(at, card_size), keyword);
        if (!count || *count < least || *count > most)
        {
            file.fail(std::string("the FITS file is damaged: a table has no valid ") + keyword);
        }
    }
}

/** A slash starts a comment only outside quotes and brackets. */
std::string without_comment(const std::string &value)
{
    bool is_inside = false;
    for (size_t at = 0; at < value.size(); ++at)
    {
        is_inside = value[0] == '(' ? value.find(')') > at : is_inside != (value[at] == '\'');
        if (value[at] == '/' && !is_inside)
        {
            return trimmed(value.substr(0, at));
        }
    }
    return value;
}

/** CFITSIO finds a keyword in any case, and after HIERARCH too. */
struct Card
{
    explicit Card(const std::string &text)
    {
        const size_t equals = std::min(text.find('='), text.size());
        const std::string before = trimmed(text.substr(0, equals));
        const std::string own = lower_case(before).rfind("hierarch ", 0) == 0 ? trimmed(before.substr(9)) : before;
        keyword = own.substr(0, own.find(' '));
        name = lower_case(keyword);
        is_plain = text.rfind(keyword, 0) == 0 && text.find("= ") == 8;
        value = lower_case(without_comment(trimmed(text.substr(std::min(equals + 1, text.size())))));
    }

    /** NaN if the value is anything else. */
    double number() const
    {
        std::string digits = value;
        std::replace(digits.begin(), digits.end(), 'd', 'e');
        char *end = nullptr;
        const double parsed = std::strtod(digits.c_str(), &end);
        const bool is_decimal = digits.find_first_not_of("+-.0123456789e") == std::string::npos;
        return !digits.empty() && is_decimal && *end == '\0' ? parsed : std::nan("");
    }

    bool is_size() const
    {
        return number() >= 1 && number() <= INT32_MAX;
    }

    std::string keyword;
    /** In lower case, as the value is. */
    std::string name;
    std::string value;
    /** Laid out as the standard says. */
    bool is_plain;
};

/** CFITSIO overruns a buffer in complaining of a long value that is no integer. */
void check_integer(const InputFile &file, const Card &card)
{
    constexpr size_t longest_harmless = 27;
    if (card.value.size() > longest_harmless && !(std::fabs(card.number()) < 9e18))
    {
        file.fail("the FITS file is damaged: its " + card.keyword + " is not an integer");
    }
}

/** Without quotes, a card has room for a longer name than CFITSIO has. */
void check_column_name(const InputFile &file, const Card &card)
{
    constexpr size_t longest = 69;
    if (card.name.rfind("ttype", 0) == 0 && card.value.size() > longest && card.value[0] != '\'')
    {
        file.fail("the FITS file is damaged: its " + card.keyword + " is not a column's name");
    }
}

/** What CFITSIO reads of a compressed image as soon as it gets to its header. */
void check_compression(const InputFile &file, const std::vector<Card> &cards)
{
    const auto any = [&cards](const auto &is_meant)
    {
        return std::any_of(cards.begin(), cards.end(), is_meant);
    };
    if (!any([](const Card &card) { return card.name == "zimage"; }))
    {
        return;
    }
    const bool is_rice =
        any([](const Card &card) { return card.name == "zcmptype" && card.value.find("rice") != std::string::npos; });
    // Without ZTILE1, a tile is a row.
    const bool has_tile_width = any([](const Card &card) { return card.is_plain && card.name == "ztile1"; });
    const std::set<std::string> integers{"blank", "zbitpix", "zblank", "zdither", "znaxis", "ztile", "zval"};
    for (const Card &card : cards)
    {
        const std::string stem = card.name.substr(0, card.name.find_first_of("0123456789"));
        // It divides by these three.
        if (stem == "ztile" && !card.is_size())
        {
            file.fail("the FITS file is damaged: its ZTILE is not a tile's size");
        }
        if (card.name == "znaxis1" && !has_tile_width && !card.is_size())
        {
            file.fail("the FITS file is damaged: its ZNAXIS1 is not the length of a row");
        }
        if (card.name == "zval1" && is_rice && !card.is_size())
        {
            file.fail("the FITS file is damaged: its ZVAL1 is not the size of Rice's blocks");
        }
        if (integers.count(stem) != 0)
        {
            check_integer(file, card);
        }
    }
}
} // namespace

void check_fits_header(const InputFile &file, uint64_t start)
{
    check_table_start(file, start);
    std::vector<Card> cards;
    for (bool has_ended = false; !has_ended && start < file.size(); start += block_size)
    {
        const std::string block = file.read_up_to(start, block_size);
        for (size_t at = 0; !has_ended && at + card_size <= block.size(); at += card_size)
        {
            Card card(block.substr(at, card_size));
            check_column_name(file, card);
            has_ended = block.compare(at, 4, "END ") == 0 || block.compare(at, 4, "END=") == 0;
            if (card.name.rfind('z', 0) == 0 || card.name == "blank")
            {
                cards.push_back(std::move(card));
            }
        }
    }
    check_compression(file, cards);
}
} // namespace clstat::io

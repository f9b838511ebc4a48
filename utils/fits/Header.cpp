#include "utils/fits/Header.h"

#include "utils/Words.h"

#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <utility>

namespace clstat::io::fits
{
namespace
{
constexpr size_t keyword_size = 8;
constexpr size_t value_size = 20;
constexpr const char *digits = "0123456789";

std::string padded(std::string text, size_t size)
{
    text.resize(std::max(text.size(), size), ' ');
    return text;
}

std::optional<double> number_in(std::string text)
{
    text = lower_case(text);
    std::replace(text.begin(), text.end(), 'd', 'e');
    char *end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    const bool is_decimal = !text.empty() && text.find_first_not_of("+-.0123456789e") == std::string::npos;
    return is_decimal && *end == '\0' && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

/** The shortest that reads back the same. */
std::string real_text(double value)
{
    std::array<char, 32> room{};
    for (int precision = 15; precision <= 17 && number_in(room.data()) != value; ++precision)
    {
        std::snprintf(room.data(), room.size(), "%.*G", precision, value);
    }
    std::string text = room.data();
    return text.find('.') == std::string::npos ? text.insert(std::min(text.find('E'), text.size()), ".0") : text;
}

/** Of the quote that closes the one at the start, or the text's size if there is none. */
size_t closing_quote(const std::string &text)
{
    size_t at = text.find('\'', 1);
    while (at != std::string::npos && text[at + 1] == '\'')
    {
        at = text.find('\'', at + 2);
    }
    return std::min(at, text.size());
}

std::string upper_case(std::string text)
{
    std::transform(text.begin(), text.end(), text.begin(),
                   [](char letter)
                   { return letter >= 'a' && letter <= 'z' ? static_cast<char>(letter + 'A' - 'a') : letter; });
    return text;
}
} // namespace

Card::Card(std::string text) : _text(std::move(text))
{
    std::replace_if(
        _text.begin(), _text.end(), [](char letter) { return letter == '\0' || letter == '\t'; }, ' ');
    std::replace_if(
        _text.begin(), _text.end(), [](char letter) { return letter < ' ' || letter > '~'; }, '?');
    _text.resize(std::max<size_t>((_text.size() + card_size - 1) / card_size, 1) * card_size, ' ');
    const size_t equals = _text.find('=');
    const bool has_value = equals <= (_text.rfind("HIERARCH ", 0) == 0 ? card_size - 1 : keyword_size);
    _keyword = upper_case(trimmed(_text.substr(0, has_value ? equals : keyword_size)));
    _value_at = has_value && !_keyword.empty() && _keyword != "COMMENT" && _keyword != "HISTORY" ? equals + 1 : 0;
}

Card Card::of(const std::string &keyword, const std::string &value, const std::string &comment)
{
    const std::string spaces(value_size - std::min(value.size(), value_size), ' ');
    const std::string text =
        padded(keyword, keyword_size) + "= " + (value[0] == '\'' ? value + spaces : spaces + value);
    return Card((comment.empty() ? text : text + " / " + comment).substr(0, card_size));
}

Card Card::of_real(const std::string &keyword, double value)
{
    return of(keyword, real_text(value));
}

std::string Card::pattern() const
{
    std::string pattern;
    for (size_t at = 0; at < _keyword.size();)
    {
        const size_t end = std::min(_keyword.find_first_not_of(digits, at), _keyword.size());
        // A flawed keyword's own # must not pass for a number.
        pattern += end > at ? '#' : (_keyword[at] == '#' ? '?' : _keyword[at]);
        at = std::max(end, at + 1);
    }
    return pattern;
}

std::vector<size_t> Card::indices() const
{
    std::vector<size_t> indices;
    for (size_t at = _keyword.find_first_of(digits); at != std::string::npos;)
    {
        const size_t end = _keyword.find_first_not_of(digits, at);
        indices.push_back(to_integer<size_t>(_keyword.substr(at, end - at)).value_or(0));
        at = _keyword.find_first_of(digits, end);
    }
    return indices;
}

Card::Fields Card::fields() const
{
    const std::string rest = _value_at == 0 ? "" : trimmed(_text.substr(_value_at, card_size - _value_at));
    const size_t slash = std::min(rest.find('/', rest[0] == '\'' ? closing_quote(rest) : 0), rest.size());
    return {trimmed(rest.substr(0, slash)), trimmed(rest.substr(std::min(slash + 1, rest.size())))};
}

std::string Card::value() const
{
    std::string text = fields().value;
    if (text[0] != '\'')
    {
        return text;
    }
    std::string inside;
    for (size_t at = 1, end = closing_quote(text); at < end; at += text[at] == '\'' ? 2 : 1)
    {
        inside += text[at];
    }
    return trimmed(inside);
}

std::optional<double> Card::number() const
{
    return number_in(value());
}

Card Card::renamed(const std::string &keyword) const
{
    const bool is_laid_out = _value_at == 0 || _value_at == keyword_size + 1;
    return is_laid_out ? Card(padded(keyword, keyword_size) + _text.substr(keyword_size))
                       : of(keyword, fields().value, fields().comment);
}

Card Card::with(double value) const
{
    return number() == value ? *this : of(_keyword, real_text(value), fields().comment);
}

Card Card::with_text(const std::string &value) const
{
    return of(_keyword, in_quotes(value), fields().comment);
}

Card Card::mended() const
{
    if (_keyword.rfind("HIERARCH", 0) == 0)
    {
        // ESO's instruments have written exponents in lower case.
        const std::string value = fields().value;
        return number_in(value)
                   ? Card(std::string(_text).replace(_text.find(value, _value_at), value.size(), upper_case(value)))
                   : *this;
    }
    if (_keyword.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_") != std::string::npos)
    {
        return Card(("COMMENT " + _text).substr(0, card_size));
    }
    if (_value_at == 0)
    {
        return _text.rfind(_keyword, 0) == 0 ? *this : renamed(_keyword);
    }
    const auto [text, comment] = fields();
    const bool is_string = text[0] == '\'' && closing_quote(text) + 1 == text.size();
    const bool is_plain = text.empty() || text == "T" || text == "F" || text[0] == '(' || number_in(text);
    const std::string valid = is_string ? text : (is_plain ? upper_case(text) : in_quotes(value()));
    return valid == text && _text.rfind(padded(_keyword, keyword_size) + "= ", 0) == 0 ? *this
                                                                                       : of(_keyword, valid, comment);
}

std::string in_quotes(const std::string &text)
{
    std::string result = "'";
    for (size_t at = 0; at < text.size() && result.size() + 2 < card_size - keyword_size - 2; ++at)
    {
        result.append(text[at] == '\'' ? 2 : 1, text[at]);
    }
    return padded(result, keyword_size + 1) + "'";
}

Header::Header(const std::vector<std::string> &texts) : cards(texts.begin(), texts.end())
{
}

std::vector<std::string> Header::texts() const
{
    std::vector<std::string> all(cards.size());
    std::transform(cards.begin(), cards.end(), all.begin(), [](const Card &card) { return card.text(); });
    return all;
}

const Card *Header::find(const std::string &keyword) const
{
    const auto found =
        std::find_if(cards.rbegin(), cards.rend(), [&](const Card &card) { return card.keyword() == keyword; });
    return found == cards.rend() ? nullptr : &*found;
}

bool Header::has_any(const Patterns &patterns) const
{
    return std::any_of(cards.begin(), cards.end(),
                       [&](const Card &card) { return patterns.count(card.pattern()) != 0; });
}

std::optional<double> Header::number(const std::string &keyword) const
{
    const Card *const card = find(keyword);
    return card == nullptr ? std::nullopt : card->number();
}

std::optional<uint64_t> Header::count(const std::string &keyword) const
{
    const double value = number(keyword).value_or(-1);
    return value >= 0 && value < 0x1p63 && value == std::floor(value) ? std::optional(static_cast<uint64_t>(value))
                                                                      : std::nullopt;
}

std::string Header::value(const std::string &keyword) const
{
    const Card *const card = find(keyword);
    return card == nullptr ? "" : card->value();
}

void Header::set(const Card &card)
{
    const auto is_same = [&card](const Card &other)
    {
        return other.keyword() == card.keyword();
    };
    const auto place = std::find_if(cards.begin(), cards.end(), is_same) - cards.begin();
    erase_if(is_same);
    cards.insert(cards.begin() + place, card);
}

void Header::erase(const Patterns &patterns)
{
    erase_if([&](const Card &card) { return patterns.count(card.pattern()) != 0; });
}

void Header::add_history(std::string line)
{
    constexpr size_t room = card_size - keyword_size;
    while (!line.empty())
    {
        const size_t end = line.size() <= room ? line.size() : std::min(line.rfind(' ', room), room);
        cards.emplace_back("HISTORY " + line.substr(0, end));
        line = trimmed(line.substr(end));
    }
}

std::vector<uint64_t> Header::sizes() const
{
    std::vector<uint64_t> all;
    for (const uint64_t rank = count("NAXIS").value_or(0); all.size() < rank;)
    {
        const std::optional<uint64_t> size = count("NAXIS" + std::to_string(all.size() + 1));
        if (!size)
        {
            return {};
        }
        all.push_back(*size);
    }
    return all;
}

void Header::set_sizes(const std::vector<uint64_t> &sizes)
{
    erase({"NAXIS", "NAXIS#"});
    std::vector<Card> added{Card::of("NAXIS", std::to_string(sizes.size()))};
    for (const uint64_t size : sizes)
    {
        added.push_back(Card::of("NAXIS" + std::to_string(added.size()), std::to_string(size)));
    }
    cards.insert(cards.begin(), added.begin(), added.end());
}
} // namespace clstat::io::fits

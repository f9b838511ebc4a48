#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace clstat::io::fits
{
constexpr size_t card_size = 80;
constexpr size_t block_size = 2880;

/** One keyword with its value and comment, and with any CONTINUE cards. A flawed one is read as it was surely meant. */
class Card
{
public:
    explicit Card(std::string text);
    static Card of_real(const std::string &keyword, double value);
    /** @p value is as the card has it: 16, T or 'text'. */
    static Card of(const std::string &keyword, const std::string &value, const std::string &comment = {});

    /** In upper case. */
    const std::string &keyword() const
    {
        return _keyword;
    }
    /** Of a multiple of 80 characters. */
    const std::string &text() const
    {
        return _text;
    }

    /** The keyword with # for each number in it: PC#_#A for PC1_12A. */
    std::string pattern() const;
    /** Those numbers. */
    std::vector<size_t> indices() const;

    /** Without its comment and quotes. Of a long text, only what the first card has. */
    std::string value() const;
    /** If the value is a finite one, even in quotes. */
    std::optional<double> number() const;

    Card renamed(const std::string &keyword) const;
    /** These keep the comment. */
    Card with(double value) const;
    Card with_text(const std::string &value) const;

    /** The same, as the standard wants it written. */
    Card mended() const;

private:
    /** What follows the equals sign. */
    struct Fields
    {
        std::string value;
        std::string comment;
    };
    Fields fields() const;

    std::string _text;
    std::string _keyword;
    /** 0 if there is no value. */
    size_t _value_at{0};
};

/** As a card's value, cut to what one card holds. */
std::string in_quotes(const std::string &text);

/** Patterns of keywords, as Card::pattern() gives them. */
using Patterns = std::set<std::string>;

/** Where a keyword is there twice, the last counts, as for astropy and WCSLIB. */
struct Header
{
    std::vector<Card> cards;

    Header() = default;
    explicit Header(const std::vector<std::string> &texts);
    std::vector<std::string> texts() const;

    const Card *find(const std::string &keyword) const;
    bool has_any(const Patterns &patterns) const;
    std::optional<double> number(const std::string &keyword) const;
    /** If the value is a whole number from 0 up. */
    std::optional<uint64_t> count(const std::string &keyword) const;
    /** Empty if there is none. */
    std::string value(const std::string &keyword) const;

    /** In the place of the cards with its keyword, or else at the end. */
    void set(const Card &card);
    /** Breaks the line between words where it can. */
    void add_history(std::string line);
    void erase(const Patterns &patterns);

    template <typename Predicate>
    void erase_if(const Predicate &is_unwanted)
    {
        cards.erase(std::remove_if(cards.begin(), cards.end(), is_unwanted), cards.end());
    }

    /** From NAXIS and NAXISn, the fastest axis first. Empty if one of them is missing. */
    std::vector<uint64_t> sizes() const;
    void set_sizes(const std::vector<uint64_t> &sizes);
};
} // namespace clstat::io::fits

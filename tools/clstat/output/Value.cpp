#include "tools/clstat/output/Value.h"

#include "tools/clstat/output/Text.h"

#include <array>
#include <charconv>
#include <cmath>

namespace clstat::cli
{
Value::Value(std::string text, std::string json, bool is_words)
    : _text(std::move(text)), _json(std::move(json)), _is_words(is_words)
{
}

Value Value::integer(const arm_compute::WideInteger &number)
{
    const std::string digits = number.to_string();
    return {digits, digits};
}

Value Value::count(uint64_t number)
{
    const std::string digits = std::to_string(number);
    return {digits, digits};
}

Value Value::real(double number)
{
    if (!std::isfinite(number))
    {
        const char *const infinity = number < 0 ? "-inf" : "inf";
        const std::string word = std::isnan(number) ? "nan" : infinity;
        return {word, quote_json(word)};
    }
    const bool is_plain = number == 0 || (std::abs(number) >= 1e-4 && std::abs(number) < 1e16);
    std::array<char, 32> buffer{};
    const auto result = std::to_chars(buffer.data(), buffer.data() + buffer.size(), number,
                                      is_plain ? std::chars_format::fixed : std::chars_format::scientific);
    std::string digits(buffer.data(), result.ptr);
    // Without a point, readers would take it for an integer, and lose the sign of -0.
    if (is_plain && digits.find('.') == std::string::npos)
    {
        digits += ".0";
    }
    return {digits, digits};
}

Value Value::boolean(bool truth)
{
    return {truth ? "yes" : "no", truth ? "true" : "false", true};
}

Value Value::string(const std::string &text)
{
    return {text, quote_json(text), true};
}

Value Value::list(const std::vector<Value> &items)
{
    std::string text;
    std::string json;
    for (const Value &item : items)
    {
        const char *const separator = json.empty() ? "" : ", ";
        text += separator + item.text();
        json += separator + item.json();
    }
    return {"(" + text + ")", "[" + json + "]"};
}

Value Value::object(const Record &fields)
{
    std::string json;
    for (const auto &[name, value] : fields)
    {
        json += (json.empty() ? "" : ", ") + quote_json(name) + ": " + value.json();
    }
    return {"", "{" + json + "}"};
}

Record operator+(Record first, const Record &second)
{
    first.insert(first.end(), second.begin(), second.end());
    return first;
}
} // namespace clstat::cli

#include "tools/clstat/output/Value.h"

#include "tools/clstat/output/Text.h"

#include <algorithm>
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
    Value value(digits, digits);
    value._real = number;
    value._digits = 7;
    return value;
}

Value Value::real_on_scale(double number, double step)
{
    Value value = real(number);
    for (double scale = step * 1e4; value._digits > 0 && value._digits < 17 && scale < std::abs(number); scale *= 10)
    {
        ++value._digits;
    }
    return value;
}

std::string Value::brief() const
{
    if (_digits == 0)
    {
        return _text;
    }
    const auto whole_digits = static_cast<int>(std::abs(_real) < 1e16 ? _text.find('.') - (_real < 0 ? 1 : 0) : 0);
    std::array<char, 32> buffer{};
    const auto result = std::to_chars(buffer.data(), buffer.data() + buffer.size(), _real, std::chars_format::general,
                                      std::max(_digits, whole_digits));
    const std::string digits(buffer.data(), result.ptr);
    return digits.size() + 2 < _text.size() ? digits : _text;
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

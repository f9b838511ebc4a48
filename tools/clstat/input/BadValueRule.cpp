#include "tools/clstat/input/BadValueRule.h"

#include "tools/clstat/output/Value.h"

#include <algorithm>
#include <cmath>

namespace clstat::cli
{
using namespace arm_compute;

namespace
{
bool is_same(double a, double b)
{
    return a == b || (std::isnan(a) && std::isnan(b));
}

std::optional<ValueRange> range_of(const io::BadValues &bad)
{
    return bad.lowest_good || bad.highest_good
               ? std::optional(ValueRange{bad.lowest_good.value_or(-HUGE_VAL), bad.highest_good.value_or(HUGE_VAL)})
               : std::nullopt;
}

std::string number_text(double value)
{
    const bool is_whole = value == std::trunc(value) && std::abs(value) < 0x1p53;
    return (is_whole ? Value::integer(static_cast<int64_t>(value)) : Value::real(value)).text();
}
} // namespace

BadValueRule::BadValueRule(const io::BadValues &bad, DataType type)
    : _type(io::SampleType::of(type)), _values(bad.values), _range(range_of(bad))
{
    for (double &value : _values)
    {
        value = round_to_type(value, type);
    }
    if (_range)
    {
        _range = {round_to_type(_range->lower, type), round_to_type(_range->upper, type)};
    }
}

bool BadValueRule::is_bad(double value) const
{
    return (_range && !(value >= _range->lower && value <= _range->upper)) ||
           std::any_of(_values.begin(), _values.end(), [value](double bad) { return is_same(value, bad); });
}

void BadValueRule::judge(const uint8_t *values, size_t count, uint8_t *good) const
{
    for (size_t i = 0; (_range || !_values.empty()) && i < count; ++i)
    {
        good[i] = is_bad(_type.value_at(values, i)) ? 0 : good[i];
    }
}

void select_whole_pixels(const uint8_t *values, uint8_t *flags, size_t count, const io::ImageLayout &layout,
                         const Selection &selection)
{
    const io::SampleType type = io::SampleType::of(layout.data_type);
    for (size_t first = 0; first < count; first += layout.channels)
    {
        bool is_kept = true;
        for (size_t i = first; is_kept && i < first + layout.channels; ++i)
        {
            is_kept = flags[i] != 0 && is_selected(type.value_at(values, i), layout.data_type, selection);
        }
        std::fill_n(flags + first, layout.channels, is_kept ? 1 : 0);
    }
}

bool has_any(const io::BadValues &bad)
{
    return bad.has_flags || !bad.values.empty() || range_of(bad);
}

bool are_same(const io::BadValues &a, const io::BadValues &b)
{
    return std::equal(a.values.begin(), a.values.end(), b.values.begin(), b.values.end(), is_same) &&
           a.lowest_good == b.lowest_good && a.highest_good == b.highest_good && a.has_flags == b.has_flags;
}

std::optional<Selection> merged(Selection selection, const io::BadValues &bad)
{
    for (const double value : bad.values)
    {
        if (!is_same(selection.ignored_value.value_or(value), value))
        {
            return std::nullopt;
        }
        selection.ignored_value = value;
    }
    if (const std::optional<ValueRange> own = range_of(bad))
    {
        const ValueRange given = selection.valid_range.value_or(*own);
        selection.valid_range = {std::max(own->lower, given.lower), std::min(own->upper, given.upper)};
    }
    const bool has_room = !selection.valid_range || selection.valid_range->lower <= selection.valid_range->upper;
    return has_room && !bad.has_flags ? std::optional(selection) : std::nullopt;
}

std::string bad_values_text(const io::BadValues &bad)
{
    std::string text;
    const auto add = [&text](const std::string &part)
    {
        text += (text.empty() ? "" : " and ") + part;
    };
    for (const double value : bad.values)
    {
        add(number_text(value));
    }
    bad.lowest_good ? add("values below " + number_text(*bad.lowest_good)) : void();
    bad.highest_good ? add("values above " + number_text(*bad.highest_good)) : void();
    bad.has_flags ? add("flagged values") : void();
    return text;
}
} // namespace clstat::cli

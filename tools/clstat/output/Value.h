#pragma once

#include "arm_compute/core/WideInteger.h"

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace clstat::cli
{
class Value;

/** Named values, in the order that they print in. */
using Record = std::vector<std::pair<std::string, Value>>;

/** One printed value, spelt both for people and in JSON. */
class Value
{
public:
    /** No value: blank, or null. */
    Value() = default;

    static Value integer(const arm_compute::WideInteger &number);
    static Value count(uint64_t number);
    /** The shortest digits that read back the same, as Python's repr() gives; in JSON, non-finite ones are strings. */
    static Value real(double number);
    /** A real that even a terminal's table must tell from one that lies @p step away. */
    static Value real_on_scale(double number, double step);
    static Value boolean(bool truth);
    static Value string(const std::string &text);
    static Value list(const std::vector<Value> &items);
    /** For JSON alone. */
    static Value object(const Record &fields);

    const std::string &text() const
    {
        return _text;
    }
    /** The text, but with a real's fraction cut to seven digits in all. */
    std::string brief() const;
    const std::string &json() const
    {
        return _json;
    }
    /** Tables align words to the left, and all else to the right. */
    bool is_words() const
    {
        return _is_words;
    }

private:
    Value(std::string text, std::string json, bool is_words = false);

    std::string _text;
    std::string _json{"null"};
    bool _is_words{false};
    double _real{0};
    /** For brief(); 0 unless the value is a finite real. */
    int _digits{0};
};

/** The fields of @p first, then those of @p second. */
Record operator+(Record first, const Record &second);
} // namespace clstat::cli

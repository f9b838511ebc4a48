#pragma once

#include <iomanip>
#include <limits>
#include <sstream>
#include <string>
#include <type_traits>
#include <vector>

namespace arm_compute::test
{
/** A JSON object, written member by member. */
class JsonObject
{
public:
    /** @p value is a bool, a finite number, printable text, an object, or a vector of one of these. */
    template <typename T>
    JsonObject &add(const std::string &key, const T &value)
    {
        _members += (_members.empty() ? "" : ", ") + encode(key) + ": " + encode(value);
        return *this;
    }

    std::string text() const
    {
        return "{" + _members + "}";
    }

private:
    template <typename T>
    static std::string encode(const T &value)
    {
        std::ostringstream out;
        if constexpr (std::is_same_v<T, JsonObject>)
        {
            out << value.text();
        }
        else if constexpr (std::is_arithmetic_v<T>)
        {
            out << std::boolalpha << std::setprecision(std::numeric_limits<double>::max_digits10) << value;
        }
        else
        {
            out << std::quoted(value);
        }
        return out.str();
    }

    template <typename T>
    static std::string encode(const std::vector<T> &values)
    {
        std::string items;
        for (const T &value : values)
        {
            items += (items.empty() ? "" : ", ") + encode(value);
        }
        return "[" + items + "]";
    }

    std::string _members;
};
} // namespace arm_compute::test

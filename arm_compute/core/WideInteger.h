#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>

namespace arm_compute
{
inline namespace clstat_v1
{
/** A signed 128-bit integer: wide enough for any sum, or sum of squares, of an integer tensor. */
class WideInteger
{
public:
    constexpr WideInteger(int64_t value = 0) : _high(value < 0 ? -1 : 0), _low(static_cast<uint64_t>(value))
    {
    }

    /** The value `high * 2^64 + low`. */
    constexpr WideInteger(int64_t high, uint64_t low) : _high(high), _low(low)
    {
    }

    constexpr int64_t high() const
    {
        return _high;
    }

    constexpr uint64_t low() const
    {
        return _low;
    }

    /** The value; throws if it needs more than 64 bits. */
    int64_t to_int64() const;

    /** The nearest double. */
    double to_double() const;

    /** All decimal digits. */
    std::string to_string() const;

    friend constexpr bool operator==(const WideInteger &a, const WideInteger &b)
    {
        return a._high == b._high && a._low == b._low;
    }

    friend constexpr bool operator!=(const WideInteger &a, const WideInteger &b)
    {
        return !(a == b);
    }

    friend constexpr bool operator<(const WideInteger &a, const WideInteger &b)
    {
        return a._high != b._high ? a._high < b._high : a._low < b._low;
    }

private:
    int64_t _high;
    uint64_t _low;
};

std::ostream &operator<<(std::ostream &stream, const WideInteger &value);
} // namespace clstat_v1
} // namespace arm_compute

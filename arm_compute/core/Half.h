#pragma once

#include <cstdint>

namespace arm_compute
{
inline namespace clstat_v1
{
/** An element of an F16 tensor on the host. Arithmetic on it is done in floats. */
class half // NOLINT(readability-identifier-naming): the Arm Compute Library's name
{
public:
    half() = default;
    /** Rounds to the nearest, and ties to even. */
    explicit half(double value);
    operator float() const;

    half &operator=(double value)
    {
        _bits = half(value)._bits;
        return *this;
    }
    half &operator+=(float other)
    {
        return *this = *this + other;
    }
    half &operator-=(float other)
    {
        return *this = *this - other;
    }
    half &operator*=(float other)
    {
        return *this = *this * other;
    }
    half &operator/=(float other)
    {
        return *this = *this / other;
    }

private:
    uint16_t _bits{0};
};
} // namespace clstat_v1
} // namespace arm_compute

#pragma once

#include "arm_compute/core/WideInteger.h"
#include "src/core/Limbs.h"

#include <cstddef>
#include <cstdint>
#include <string>

namespace arm_compute
{
inline namespace clstat_v1
{
/** An integer of any length times a power of two. Sums and products of such numbers are exact. */
class ExactNumber
{
public:
    ExactNumber() = default;
    explicit ExactNumber(uint64_t value);
    explicit ExactNumber(const WideInteger &value);

    /** The sum of `words[i] * 2^(32 i + exponent)`. */
    static ExactNumber from_words(const int64_t *words, size_t count, int exponent);

    /** A finite @p value times 2^@p exponent. */
    static ExactNumber from_double(double value, int exponent = 0);

    bool is_zero() const
    {
        return _limbs.empty();
    }

    // The number is `(is_negative() ? -1 : 1) * limbs() * 2^exponent()`.
    bool is_negative() const
    {
        return _negative;
    }
    const Limbs &limbs() const
    {
        return _limbs;
    }
    int exponent() const
    {
        return _exponent;
    }

    /** The least exponent whose power of two exceeds the magnitude, which must not be 0. */
    int exponent_above() const;

    /** Without the bits that weigh less than 2^@p exponent. */
    ExactNumber truncated(int exponent) const;

    ExactNumber operator-() const;
    ExactNumber operator+(const ExactNumber &other) const;
    ExactNumber operator*(const ExactNumber &other) const;

    /** The nearest double; ties go to even. */
    double to_double() const;

    /** As ChannelStatistics::exact_sum() describes it. */
    std::string to_hexadecimal() const;

    /** The value, which must be a whole number. Throws if it needs more than 128 bits. */
    WideInteger to_integer() const;

    /** The double nearest to this number over @p divisor, which must not be zero. */
    double divided_by(const ExactNumber &divisor) const;

    /** The square root of that quotient, within 1 ulp, even where the quotient itself is beyond a double's range. */
    double root_of_quotient(const ExactNumber &divisor) const;

private:
    /** At least the leading 62 bits of a quotient; the lowest is also set if any later bit is. */
    struct Quotient
    {
        uint64_t bits;
        int exponent;
    };

    ExactNumber(bool negative, Limbs limbs, int exponent);
    Quotient quotient(const ExactNumber &divisor) const;

    bool _negative{false};
    Limbs _limbs; // lowest first, with no zero at either end
    int _exponent{0};
};
} // namespace clstat_v1
} // namespace arm_compute

#include "src/core/ExactNumber.h"

#include "arm_compute/core/Error.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iomanip>
#include <limits>
#include <sstream>
#include <utility>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr int limb_bits = Limbs::bits;
constexpr int64_t limb_base = int64_t{1} << limb_bits;

/** Takes the low limb off a signed value, and leaves the rest in it. */
uint32_t take_limb(int64_t &value)
{
    const auto limb = static_cast<uint32_t>(value);
    value = (value - limb) / limb_base;
    return limb;
}

void negate(Limbs &limbs)
{
    int64_t carry = 0;
    for (uint32_t &limb : limbs)
    {
        carry -= limb;
        limb = take_limb(carry);
    }
}

/** `limbs * 2^bits`, in @p size limbs, which must hold it. */
Limbs shifted_left(const Limbs &limbs, int bits, size_t size)
{
    Limbs result(size);
    size_t to = static_cast<size_t>(bits / limb_bits);
    uint64_t pending = 0;
    for (const uint32_t limb : limbs)
    {
        pending |= uint64_t{limb} << (bits % limb_bits);
        result[to++] = static_cast<uint32_t>(pending);
        pending >>= limb_bits;
    }
    if (pending != 0)
    {
        result[to] = static_cast<uint32_t>(pending);
    }
    return result;
}

/** One step of long division: reduces the `divisor.size() + 1` limbs at @p rest below the divisor, whose top bit is
 *  set, and returns the quotient's limb.
 */
uint32_t divide_step(uint32_t *rest, const Limbs &divisor)
{
    const size_t size = divisor.size();
    // Never too small, and at most 2 too large.
    const uint64_t leading = uint64_t{rest[size]} << limb_bits | rest[size - 1];
    auto guess = static_cast<uint32_t>(std::min<uint64_t>(leading / divisor.back(), UINT32_MAX));

    int64_t carry = 0;
    for (size_t i = 0; i < size; ++i)
    {
        const uint64_t product = uint64_t{guess} * divisor[i];
        carry += int64_t{rest[i]} - static_cast<uint32_t>(product);
        rest[i] = take_limb(carry);
        carry -= static_cast<int64_t>(product >> limb_bits);
    }
    for (int64_t top = carry + rest[size]; top < 0; top += carry, --guess)
    {
        carry = 0;
        for (size_t i = 0; i < size; ++i)
        {
            carry += int64_t{rest[i]} + divisor[i];
            rest[i] = take_limb(carry);
        }
    }
    rest[size] = 0;
    return guess;
}

/** `bits * 2^exponent` to the nearest double, in integers, whatever the host's rounding mode. @p bits has 62 or 63. */
double round_to_double(uint64_t bits, int exponent)
{
    constexpr int digits = std::numeric_limits<double>::digits;
    constexpr int lowest_exponent = std::numeric_limits<double>::min_exponent - digits;

    const int dropped = std::max(bit_length(bits) - digits, lowest_exponent - exponent);
    if (dropped > 63)
    {
        return 0;
    }
    const uint64_t half = uint64_t{1} << (dropped - 1);
    const uint64_t kept = bits >> dropped;
    const uint64_t rest = bits & (2 * half - 1);
    return std::ldexp(static_cast<double>(kept + (rest + kept % 2 > half ? 1 : 0)), exponent + dropped);
}
} // namespace

ExactNumber::ExactNumber(bool negative, Limbs limbs, int exponent) : _limbs(std::move(limbs))
{
    const size_t dropped = _limbs.trim();
    if (!_limbs.empty())
    {
        _negative = negative;
        _exponent = exponent + static_cast<int>(dropped) * limb_bits;
    }
}

ExactNumber::ExactNumber(uint64_t value) : _limbs(2)
{
    _limbs[0] = static_cast<uint32_t>(value);
    _limbs[1] = static_cast<uint32_t>(value >> limb_bits);
    _exponent = static_cast<int>(_limbs.trim()) * limb_bits;
}

ExactNumber::ExactNumber(const WideInteger &value)
{
    const std::array<int64_t, 3> words{static_cast<int64_t>(value.low() & UINT32_MAX),
                                       static_cast<int64_t>(value.low() >> limb_bits), value.high()};
    *this = from_words(words.data(), words.size(), 0);
}

ExactNumber ExactNumber::from_words(const int64_t *words, size_t count, int exponent)
{
    // Most of a float sum's words are zero.
    while (count > 0 && words[count - 1] == 0)
    {
        --count;
    }
    for (; count > 0 && *words == 0; --count)
    {
        ++words;
        exponent += limb_bits;
    }

    Limbs limbs(count + 2);
    int64_t carry = 0;
    for (size_t i = 0; i < limbs.size(); ++i)
    {
        int64_t word = i < count ? words[i] : 0;
        carry += take_limb(word);
        limbs[i] = take_limb(carry);
        carry += word;
    }
    if (carry < 0)
    {
        negate(limbs);
    }
    return {carry < 0, std::move(limbs), exponent};
}

ExactNumber ExactNumber::from_double(double value, int exponent)
{
    constexpr int digits = std::numeric_limits<double>::digits;
    int own_exponent = 0;
    const auto word = static_cast<int64_t>(std::ldexp(std::frexp(value, &own_exponent), digits));
    return from_words(&word, 1, own_exponent - digits + exponent);
}

int ExactNumber::exponent_above() const
{
    return _exponent + bit_length(_limbs);
}

ExactNumber ExactNumber::truncated(int exponent) const
{
    Limbs kept = _limbs;
    int dropped = exponent - _exponent;
    for (uint32_t &limb : kept)
    {
        limb &= static_cast<uint32_t>(~uint64_t{0} << std::clamp(dropped, 0, limb_bits));
        dropped -= limb_bits;
    }
    return {_negative, std::move(kept), _exponent};
}

ExactNumber ExactNumber::operator-() const
{
    return {!_negative, _limbs, _exponent};
}

ExactNumber ExactNumber::operator+(const ExactNumber &other) const
{
    if (is_zero() || other.is_zero())
    {
        return is_zero() ? other : *this;
    }
    const int exponent = std::min(_exponent, other._exponent);
    const int top = std::max(_exponent + bit_length(_limbs), other._exponent + bit_length(other._limbs));
    const size_t size = static_cast<size_t>((top - exponent) / limb_bits) + 2;
    Limbs sum = shifted_left(_limbs, _exponent - exponent, size);
    const Limbs term = shifted_left(other._limbs, other._exponent - exponent, size);

    const int64_t sign = _negative == other._negative ? 1 : -1;
    int64_t carry = 0;
    for (size_t i = 0; i < size; ++i)
    {
        carry += sum[i] + sign * term[i];
        sum[i] = take_limb(carry);
    }
    if (carry < 0)
    {
        negate(sum);
    }
    return {_negative != (carry < 0), std::move(sum), exponent};
}

ExactNumber ExactNumber::operator*(const ExactNumber &other) const
{
    Limbs product(_limbs.size() + other._limbs.size());
    for (size_t i = 0; i < _limbs.size(); ++i)
    {
        uint64_t carry = 0;
        for (size_t j = 0; j < other._limbs.size(); ++j)
        {
            carry += product[i + j] + uint64_t{_limbs[i]} * other._limbs[j];
            product[i + j] = static_cast<uint32_t>(carry);
            carry >>= limb_bits;
        }
        product[i + other._limbs.size()] = static_cast<uint32_t>(carry);
    }
    return {_negative != other._negative, std::move(product), _exponent + other._exponent};
}

ExactNumber::Quotient ExactNumber::quotient(const ExactNumber &divisor) const
{
    // The divisor fills its limbs, and the dividend gets 62 bits more, so the quotient has 62 or 63.
    const size_t size = std::max(_limbs.size(), divisor._limbs.size());
    const int divisor_shift = static_cast<int>(size) * limb_bits - bit_length(divisor._limbs);
    const int shift = static_cast<int>(size) * limb_bits + 62 - bit_length(_limbs);
    const Limbs denominator = shifted_left(divisor._limbs, divisor_shift, size);
    Limbs rest = shifted_left(_limbs, shift, size + 2);

    const uint64_t high = divide_step(&rest[1], denominator);
    const uint64_t low = divide_step(rest.begin(), denominator);
    const bool inexact = std::any_of(rest.begin(), rest.end(), [](uint32_t limb) { return limb != 0; });
    return {high << limb_bits | low | (inexact ? 1U : 0U), _exponent - shift - divisor._exponent + divisor_shift};
}

double ExactNumber::to_double() const
{
    return divided_by(ExactNumber(uint64_t{1}));
}

std::string ExactNumber::to_hexadecimal() const
{
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text << (_negative ? "-0x" : "0x") << std::hex << std::setfill('0') << (is_zero() ? 0 : _limbs.back());
    for (size_t i = _limbs.size(); i > 1; --i)
    {
        text << std::setw(limb_bits / 4) << _limbs[i - 2];
    }
    text << 'p' << std::dec << _exponent;
    return text.str();
}

WideInteger ExactNumber::to_integer() const
{
    if (is_zero())
    {
        return {};
    }
    ARM_COMPUTE_ERROR_ON_MSG(_exponent + bit_length(_limbs) > 127, "the sum does not fit a 128-bit integer");
    Limbs limbs = shifted_left(_limbs, _exponent, 4);
    if (_negative)
    {
        negate(limbs);
    }
    return {static_cast<int64_t>(uint64_t{limbs[3]} << limb_bits | limbs[2]),
            uint64_t{limbs[1]} << limb_bits | limbs[0]};
}

double ExactNumber::divided_by(const ExactNumber &divisor) const
{
    if (is_zero())
    {
        return 0;
    }
    const Quotient ratio = quotient(divisor);
    const double magnitude = round_to_double(ratio.bits, ratio.exponent);
    return _negative != divisor._negative ? -magnitude : magnitude;
}

double ExactNumber::root_of_quotient(const ExactNumber &divisor) const
{
    if (is_zero())
    {
        return 0;
    }
    // The root halves the quotient's rounding error, and adds half an ulp of its own.
    const Quotient ratio = quotient(divisor);
    const int odd = ratio.exponent % 2;
    return std::ldexp(std::sqrt(round_to_double(ratio.bits, odd)), (ratio.exponent - odd) / 2);
}
} // namespace clstat_v1
} // namespace arm_compute

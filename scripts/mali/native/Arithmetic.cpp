/* The 32-bit operations of NIR, Mesa's intermediate language. nir.py builds other widths from them. */
#include "Program.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <map>
#include <stdexcept>

namespace mali
{
namespace
{
template <typename To, typename From>
To same_bits(From value)
{
    To result;
    std::memcpy(&result, &value, sizeof result);
    return result;
}

template <typename T>
uint32_t word_of(T value)
{
    return same_bits<uint32_t>(value);
}

uint32_t word_of(bool value)
{
    return value ? ~0U : 0U;
}

template <typename To, typename From>
To saturated(From value)
{
    using Limits = std::numeric_limits<To>;
    return value >= static_cast<From>(Limits::max())  ? Limits::max()
           : value > static_cast<From>(Limits::min()) ? static_cast<To>(value)
           : std::isnan(value)                        ? 0
                                                      : Limits::min();
}

template <typename Byte>
int32_t dot(uint32_t a, uint32_t b)
{
    const auto product = [=](int shift)
    {
        return static_cast<Byte>(a >> shift) * static_cast<Byte>(b >> shift);
    };
    return product(0) + product(8) + product(16) + product(24);
}

uint32_t reversed(uint32_t value)
{
    value = (value & 0x55555555U) << 1 | (value >> 1 & 0x55555555U);
    value = (value & 0x33333333U) << 2 | (value >> 2 & 0x33333333U);
    return __builtin_bswap32((value & 0x0F0F0F0FU) << 4 | (value >> 4 & 0x0F0F0F0FU));
}

int exponent_of(float value)
{
    return std::isnormal(value) ? std::ilogb(value) + 1 : 0;
}

uint32_t half_towards_zero(float value)
{
    const auto nearest = static_cast<_Float16>(value);
    return same_bits<uint16_t>(nearest) - (std::abs(static_cast<float>(nearest)) > std::abs(value) ? 1 : 0);
}
} // namespace

// The loop is inside, so that the compiler vectorises it.
#define OPERATION(name, Type, expression)                                                                              \
    {                                                                                                                  \
#name, [](uint32_t *__restrict result, const std::array <const uint32_t *, 4> &sources, size_t count) {        \
            const auto [first, second, third, fourth] = sources;                                                       \
            for (size_t i = 0; i < count / 16 * 16; ++i)                                                               \
            {                                                                                                          \
                [[maybe_unused]] const Type a = same_bits<Type>(first[i]), b = same_bits<Type>(second[i]),             \
                                            c = same_bits<Type>(third[i]), d = same_bits<Type>(fourth[i]);             \
                result[i] = word_of(expression);                                                                       \
            }                                                                                                          \
        }                                                                                                              \
    }

Arithmetic arithmetic_named(const std::string &name)
{
    static const std::map<std::string, Arithmetic> operations{
        OPERATION(iadd, uint32_t, a + b),
        OPERATION(iadd_with_carry, uint32_t, a + b + (c + d < c ? 1 : 0)),
        OPERATION(isub, uint32_t, a - b),
        OPERATION(isub_with_borrow, uint32_t, a - b - (c < d ? 1 : 0)),
        OPERATION(imul, uint32_t, (a * b)),
        OPERATION(ineg, uint32_t, 0 - a),
        OPERATION(iabs, uint32_t, a >> 31 != 0 ? 0 - a : a),
        OPERATION(iand, uint32_t, (a & b)),
        OPERATION(ior, uint32_t, a | b),
        OPERATION(ixor, uint32_t, a ^ b),
        OPERATION(inot, uint32_t, ~a),
        OPERATION(ishl, uint32_t, a << (b & 31)),
        OPERATION(ushr, uint32_t, a >> (b & 31)),
        OPERATION(ishr, int32_t, a >> (b & 31)),
        OPERATION(unsigned_field, uint32_t, a << b >> c),
        OPERATION(signed_field, uint32_t, static_cast<int32_t>(a << b) >> c),
        OPERATION(join, uint32_t, a | b << c),
        OPERATION(bitfield_select, uint32_t, (a & b) | (~a & c)),
        OPERATION(select, uint32_t, a != 0 ? b : c),
        OPERATION(imin, int32_t, a < b ? a : b),
        OPERATION(imax, int32_t, a < b ? b : a),
        OPERATION(umin, uint32_t, a < b ? a : b),
        OPERATION(umax, uint32_t, a < b ? b : a),
        OPERATION(ieq, uint32_t, a == b),
        OPERATION(ine, uint32_t, a != b),
        OPERATION(ilt, int32_t, a < b),
        OPERATION(ige, int32_t, a >= b),
        OPERATION(ult, uint32_t, a < b),
        OPERATION(uge, uint32_t, a >= b),
        OPERATION(umul_high, uint32_t, static_cast<uint32_t>(uint64_t{a} * b >> 32)),
        OPERATION(imul_high, int32_t, static_cast<int32_t>(int64_t{a} * b >> 32)),
        OPERATION(uadd_sat, uint32_t, a + b < a ? ~0U : a + b),
        OPERATION(usub_sat, uint32_t, a < b ? 0 : a - b),
        OPERATION(iadd_sat, int32_t, saturated<int32_t>(int64_t{a} + b)),
        OPERATION(isub_sat, int32_t, saturated<int32_t>(int64_t{a} - b)),
        OPERATION(uhadd, uint32_t, (a & b) + ((a ^ b) >> 1)),
        OPERATION(ihadd, int32_t, (a & b) + ((a ^ b) >> 1)),
        OPERATION(urhadd, uint32_t, (a | b) - ((a ^ b) >> 1)),
        OPERATION(irhadd, int32_t, (a | b) - ((a ^ b) >> 1)),
        OPERATION(uclz, uint32_t, a == 0 ? 32 : __builtin_clz(a)),
        OPERATION(ufind_msb, uint32_t, a == 0 ? -1 : 31 - __builtin_clz(a)),
        OPERATION(bit_count, uint32_t, __builtin_popcount(a)),
        OPERATION(bitfield_reverse, uint32_t, reversed(a)),
        OPERATION(udot_4x8_uadd, uint32_t, dot<uint8_t>(a, b) + c),
        OPERATION(sdot_4x8_iadd, uint32_t, dot<int8_t>(a, b) + c),
        OPERATION(udot_4x8_uadd_sat, uint32_t, saturated<uint32_t>(int64_t{c} + dot<uint8_t>(a, b))),
        OPERATION(sdot_4x8_iadd_sat, int32_t, saturated<int32_t>(int64_t{c} + dot<int8_t>(a, b))),
        OPERATION(fadd, float, a + b),
        OPERATION(fmul, float, (a * b)),
        OPERATION(ffma, float, std::fma(a, b, c)),
        OPERATION(fneg, float, -a),
        OPERATION(fabs, float, std::abs(a)),
        OPERATION(fmin, float, b < a || a != a ? b : a),
        OPERATION(fmax, float, b > a || a != a ? b : a),
        OPERATION(fsat, float, a > 0 ? std::min(a, 1.F) : 0.F),
        OPERATION(fsat_signed, float, a > -1 ? std::min(a, 1.F) : -1.F),
        OPERATION(fclamp_pos, float, a > 0 ? a : 0.F),
        OPERATION(feq, float, a == b),
        OPERATION(fneu, float, a != b),
        OPERATION(flt, float, a < b),
        OPERATION(fge, float, a >= b),
        OPERATION(frcp, float, 1 / a),
        OPERATION(frsq, float, 1 / std::sqrt(a)),
        OPERATION(fsqrt, float, std::sqrt(a)),
        OPERATION(fexp2, float, std::exp2(a)),
        OPERATION(flog2, float, std::log2(a)),
        OPERATION(fpow, float, std::pow(a, b)),
        OPERATION(fsin, float, std::sin(a)),
        OPERATION(fcos, float, std::cos(a)),
        OPERATION(ffloor, float, std::floor(a)),
        OPERATION(fceil, float, std::ceil(a)),
        OPERATION(ftrunc, float, std::trunc(a)),
        OPERATION(fround_even, float, std::nearbyint(a)),
        OPERATION(ldexp, float, std::ldexp(a, same_bits<int32_t>(b))),
        OPERATION(frexp_exp, float, exponent_of(a)),
        OPERATION(frexp_sig, float, std::ldexp(a, -exponent_of(a))),
        OPERATION(i2f, int32_t, static_cast<float>(a)),
        OPERATION(u2f, uint32_t, static_cast<float>(a)),
        OPERATION(f2i, float, saturated<int32_t>(a)),
        OPERATION(f2u, float, saturated<uint32_t>(a)),
        OPERATION(from_half, uint32_t, static_cast<float>(same_bits<_Float16>(static_cast<uint16_t>(a)))),
        OPERATION(to_half, float, uint32_t{same_bits<uint16_t>(static_cast<_Float16>(a))}),
        OPERATION(to_half_rtz, float, half_towards_zero(a)),
    };
    const auto found = operations.find(name);
    if (found == operations.end())
    {
        throw std::runtime_error("the simulator lacks the operation " + name + "; add it to Arithmetic.cpp");
    }
    return found->second;
}
} // namespace mali

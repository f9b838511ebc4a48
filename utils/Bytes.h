#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <limits>

namespace clstat::io
{
constexpr bool host_is_little_endian = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;

/** Value number @p index of an array that need not be aligned. */
template <typename T>
T load(const uint8_t *values, size_t index)
{
    T value{};
    std::memcpy(&value, values + index * sizeof(T), sizeof(T));
    return value;
}

template <typename T>
void store(uint8_t *values, size_t index, T value)
{
    std::memcpy(values + index * sizeof(T), &value, sizeof(T));
}

/** Reverses the bytes of each of @p count values. */
inline void swap_byte_order(uint8_t *values, size_t count, size_t value_size)
{
    for (size_t i = 0; value_size > 1 && i < count; ++i)
    {
        std::reverse(values + i * value_size, values + (i + 1) * value_size);
    }
}

/** The product of sizes that a header claims, or the greatest uint64_t in place of one that would wrap. */
inline uint64_t saturating_product(std::initializer_list<uint64_t> factors)
{
    constexpr uint64_t most = std::numeric_limits<uint64_t>::max();
    uint64_t product = 1;
    for (const uint64_t factor : factors)
    {
        product = factor != 0 && product > most / factor ? most : product * factor;
    }
    return product;
}
} // namespace clstat::io

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** The 32-bit digits of a long integer, lowest first. The usual few need no allocation, which would otherwise be most
 *  of the time that rounding a result takes.
 */
class Limbs
{
public:
    static constexpr int bits = 32;

    Limbs() = default;

    /** This many zeros. */
    explicit Limbs(size_t size) : _size(size), _many(size > max_few ? size : 0)
    {
    }

    size_t size() const
    {
        return _size;
    }
    bool empty() const
    {
        return _size == 0;
    }

    const uint32_t *begin() const
    {
        return (_many.empty() ? _few.data() : _many.data()) + _first;
    }
    uint32_t *begin()
    {
        return (_many.empty() ? _few.data() : _many.data()) + _first;
    }
    const uint32_t *end() const
    {
        return begin() + _size;
    }
    uint32_t *end()
    {
        return begin() + _size;
    }
    uint32_t operator[](size_t index) const
    {
        return begin()[index];
    }
    uint32_t &operator[](size_t index)
    {
        return begin()[index];
    }
    uint32_t back() const
    {
        return begin()[_size - 1];
    }

    /** Drops the zeros at both ends, and returns how many were at the low one. */
    size_t trim()
    {
        const size_t first = _first;
        while (!empty() && back() == 0)
        {
            --_size;
        }
        for (; !empty() && *begin() == 0; --_size)
        {
            ++_first;
        }
        return _first - first;
    }

private:
    static constexpr size_t max_few = 12;

    size_t _first{0};
    size_t _size{0};
    std::array<uint32_t, max_few> _few{};
    std::vector<uint32_t> _many;
};

inline int bit_length(uint64_t value)
{
    return value == 0 ? 0 : 64 - __builtin_clzll(value);
}

inline int bit_length(const Limbs &limbs)
{
    return static_cast<int>(limbs.size() - 1) * Limbs::bits + bit_length(limbs.back());
}
} // namespace clstat_v1
} // namespace arm_compute

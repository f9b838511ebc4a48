#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace clstat::cli
{
/** Copies @p count elements of @p size bytes. Each step is the bytes from one element to the next. */
inline void copy_strided(const uint8_t *source, ptrdiff_t source_step, uint8_t *destination, ptrdiff_t destination_step,
                         size_t count, size_t size)
{
    // A copy of a constant size is a move or two, and any other a call.
    const auto copy = [&](auto bytes)
    {
        for (ptrdiff_t i = 0; i < static_cast<ptrdiff_t>(count); ++i)
        {
            std::memcpy(destination + i * destination_step, source + i * source_step, bytes);
        }
    };
    switch (size)
    {
        case 1:
            return copy(std::integral_constant<size_t, 1>());
        case 2:
            return copy(std::integral_constant<size_t, 2>());
        case 3:
            return copy(std::integral_constant<size_t, 3>());
        case 4:
            return copy(std::integral_constant<size_t, 4>());
        case 8:
            return copy(std::integral_constant<size_t, 8>());
        default:
            return copy(size);
    }
}

/** From dense elements to every @p every-th place. */
inline void scatter(const uint8_t *source, uint8_t *destination, size_t every, size_t count, size_t size)
{
    copy_strided(source, static_cast<ptrdiff_t>(size), destination, static_cast<ptrdiff_t>(every * size), count, size);
}

/** The reverse. */
inline void gather(const uint8_t *source, size_t every, uint8_t *destination, size_t count, size_t size)
{
    copy_strided(source, static_cast<ptrdiff_t>(every * size), destination, static_cast<ptrdiff_t>(size), count, size);
}
} // namespace clstat::cli

#pragma once

#include "arm_compute/core/Error.h"

#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** The first two words of something's bytes. */
struct BytesHeader
{
    /** The class whose to_bytes() writes them. */
    const char *name;
    uint32_t signature;
    uint32_t version;
};

/** Writes integers and doubles, little-endian. */
class BytesWriter
{
public:
    explicit BytesWriter(const BytesHeader &header)
    {
        put(header.signature);
        put(header.version);
    }

    template <typename Number>
    void put(Number value)
    {
        uint64_t bits = 0;
        if constexpr (std::is_same_v<Number, double>)
        {
            std::memcpy(&bits, &value, sizeof(bits));
        }
        else
        {
            bits = static_cast<uint64_t>(value);
        }
        for (size_t i = 0; i < sizeof(value); ++i)
        {
            bytes.push_back(static_cast<uint8_t>(bits >> (8 * i)));
        }
    }

    /** Their number, and then each. */
    template <typename Number>
    void put_all(const std::vector<Number> &values)
    {
        put<uint64_t>(values.size());
        for (const Number value : values)
        {
            put(value);
        }
    }

    std::vector<uint8_t> bytes;
};

/** Reads what a BytesWriter wrote, and throws where the bytes cannot be that. */
class BytesReader
{
public:
    BytesReader(const BytesHeader &header, const std::vector<uint8_t> &bytes) : _name(header.name), _bytes(bytes)
    {
        require(take<uint32_t>() == header.signature, "do not come from to_bytes()");
        const auto found = take<uint32_t>();
        require(found == header.version, "are of format version " + std::to_string(found) +
                                             ", but this library reads version " + std::to_string(header.version));
    }

    template <typename Fault>
    void require(bool condition, const Fault &fault) const
    {
        ARM_COMPUTE_ERROR_ON_MSG(!condition, std::string(_name) + ": the bytes " + fault);
    }

    template <typename Number>
    Number take()
    {
        require(left() >= sizeof(Number), "are cut short");
        uint64_t bits = 0;
        for (size_t i = 0; i < sizeof(Number); ++i)
        {
            bits |= uint64_t{_bytes[_next++]} << (8 * i);
        }
        auto value = static_cast<Number>(bits);
        if constexpr (std::is_same_v<Number, double>)
        {
            std::memcpy(&value, &bits, sizeof(value));
        }
        return value;
    }

    /** The number of items that follow, each of at least @p item_bytes. */
    size_t take_size(size_t item_bytes)
    {
        const auto size = take<uint64_t>();
        require(size <= left() / item_bytes, "are cut short");
        return static_cast<size_t>(size);
    }

    template <typename Number>
    std::vector<Number> take_all()
    {
        std::vector<Number> values(take_size(sizeof(Number)));
        for (Number &value : values)
        {
            value = take<Number>();
        }
        return values;
    }

    size_t left() const
    {
        return _bytes.size() - _next;
    }

private:
    const char *_name;
    const std::vector<uint8_t> &_bytes;
    size_t _next{0};
};
} // namespace clstat_v1
} // namespace arm_compute

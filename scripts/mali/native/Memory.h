#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <vector>

namespace mali
{
constexpr size_t line_bytes = 64;

/** Global memory. The upper half of an address picks the buffer, so that a stray access is always noticed. */
class Buffer
{
public:
    /** When a cache line was last used, counted in the lines that had been fetched by then. */
    struct Line
    {
        uint64_t used{0};
        bool is_dirty{false};
        bool is_stored{false};
    };

    explicit Buffer(size_t size) : _num_lines((size + line_bytes - 1) / line_bytes)
    {
        all().push_back(this);
    }

    Buffer(const Buffer &) = delete;
    Buffer &operator=(const Buffer &) = delete;

    ~Buffer()
    {
        all()[_number] = nullptr;
    }

    static Buffer &numbered(uint32_t number)
    {
        if (number >= all().size() || all()[number] == nullptr)
        {
            throw std::runtime_error("a kernel used an address that is in no buffer");
        }
        return *all()[number];
    }

    uint64_t address() const
    {
        return uint64_t{_number} << 32;
    }

    uint8_t *data() const
    {
        return _bytes.get();
    }

    /** In whole lines. */
    size_t size() const
    {
        return _num_lines * line_bytes;
    }

    Line &line(uint32_t offset) const
    {
        return _lines.get()[offset / line_bytes];
    }

private:
    template <typename T>
    using Zeros = std::unique_ptr<T, decltype(&std::free)>;

    /** Pages that are never used then cost nothing. */
    template <typename T>
    static Zeros<T> zeros(size_t count)
    {
        return {static_cast<T *>(std::calloc(count, sizeof(T))), std::free};
    }

    static std::vector<Buffer *> &all()
    {
        static auto *const buffers = new std::vector<Buffer *>(1);
        return *buffers;
    }

    size_t _num_lines;
    Zeros<uint8_t> _bytes{zeros<uint8_t>(size())};
    Zeros<Line> _lines{zeros<Line>(_num_lines)};
    size_t _number{all().size()};
};

enum class Access
{
    Load,
    Store,
    Atomic
};

/** Tells which accesses of one launch reach main memory. It starts empty.
 *
 * The simulator runs one work-group at a time, whereas on a GPU many share the cache. So a line that a work-group has
 * stored to, which is its own, lasts only as long as that group's part of the cache would keep it.
 */
class Cache
{
public:
    Cache(size_t bytes, size_t bytes_per_group) : _lines(bytes / line_bytes), _own_lines(bytes_per_group / line_bytes)
    {
        _clock += _lines + _own_lines + 1;
    }

    /** The bytes that move to or from main memory because of this access. */
    size_t touch(Buffer::Line &line, Access access) const
    {
        size_t bytes = 0;
        if (_clock - line.used > (line.is_stored ? _own_lines : _lines))
        {
            ++_clock;
            line = {};
            bytes += access == Access::Store ? 0 : line_bytes;
        }
        bytes += access != Access::Load && !line.is_dirty ? line_bytes : 0;
        line = {_clock, line.is_dirty || access != Access::Load, line.is_stored || access == Access::Store};
        return bytes;
    }

private:
    static inline uint64_t _clock{0};
    size_t _lines;
    size_t _own_lines;
};
} // namespace mali

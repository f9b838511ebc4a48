/* Runs a whole work-group in lockstep, with a mask of its active work-items. Barriers then need nothing. */
#include "Simulator.h"

#include "Memory.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace mali
{
namespace
{
using Kind = Instruction::Kind;

/** Arithmetic takes this many work-items at a time, and so does a word of a mask. */
constexpr size_t chunk = 16;
using Mask = std::array<uint16_t, 1024 / chunk>;

uint64_t atomic_result(const std::string &operation, uint64_t old, uint64_t value, uint64_t other, size_t bytes)
{
    if (operation == "iadd")
    {
        return old + value;
    }
    const uint64_t sign = operation[0] == 'i' ? uint64_t{1} << (8 * bytes - 1) : 0;
    const bool is_less = (value ^ sign) < (old ^ sign);
    return operation == "umin" || operation == "imin"   ? (is_less ? value : old)
           : operation == "umax" || operation == "imax" ? (is_less ? old : value)
           : operation == "iand"                        ? old & value
           : operation == "ior"                         ? old | value
           : operation == "ixor"                        ? old ^ value
           : operation == "xchg"                        ? value
           : operation == "cmpxchg"                     ? (old == value ? other : old)
                                    : throw std::runtime_error("the simulator lacks the atomic " + operation);
}

/** A constant size lets the compiler make one move of it. */
void move_bytes(void *to, const void *from, size_t bytes)
{
    bytes == 4 ? std::memcpy(to, from, 4) : bytes == 2 ? std::memcpy(to, from, 2) : std::memcpy(to, from, 1);
}

class WorkGroup
{
public:
    WorkGroup(const Program &program, Launch &launch)
        : _program(program), _launch(launch),
          _items(launch.group_size[0] * launch.group_size[1] * launch.group_size[2]),
          _chunks((_items + chunk - 1) / chunk), _slots(program.slots * _chunks), _local(launch.local_bytes + 16),
          _private(program.private_bytes * _items),
          _cache(program.cache_bytes, program.cache_bytes_per_item * _chunks * chunk)
    {
        counts.warps.resize(program.blocks);
        counts.extra_clocks.resize(program.blocks);
        const auto &size = launch.group_size;
        for (size_t item = 0; item < _items; ++item)
        {
            _everyone.at(item / chunk) |= 1U << item % chunk;
            slot(0)[item] = item % size[0];
            slot(1)[item] = item / size[0] % size[1];
            slot(2)[item] = item / size[0] / size[1];
            slot(9)[item] = item % program.warp;
        }
        _end = _chunks;
        run_for_everyone(program.prologue);
    }

    void run_group(const std::array<size_t, 3> &group)
    {
        for (uint32_t axis = 0; axis < 3; ++axis)
        {
            const size_t start = group[axis] * _launch.group_size[axis];
            std::fill_n(slot(3 + axis), _items, group[axis]);
            std::transform(slot(axis), slot(axis) + _items, slot(6 + axis), [=](uint32_t id) { return start + id; });
        }
        run_for_everyone(_program.body);
    }

    Counts counts;

private:
    struct alignas(64) Chunk
    {
        uint32_t lanes[chunk];
    };

    /** The work-items that have left a loop, and those that wait for its next trip. */
    struct Exits
    {
        Mask broken{};
        Mask continued{};
    };

    uint32_t *slot(uint32_t number)
    {
        return reinterpret_cast<uint32_t *>(_slots.data() + number * _chunks);
    }

    bool any(const Mask &mask) const
    {
        return std::any_of(mask.begin(), mask.begin() + _chunks, [](uint16_t word) { return word != 0; });
    }

    static void move_into(Mask &to, Mask &from)
    {
        std::transform(to.begin(), to.end(), from.begin(), to.begin(), std::bit_or<>());
        from = {};
    }

    /** Calls @p visit with the first work-item and the active lanes of each warp that has some. */
    template <typename Visit>
    void for_each_warp(const Mask &active, const Visit &visit) const
    {
        for (size_t first = _begin * chunk; first < _end * chunk; first += _program.warp)
        {
            if (const uint32_t lanes = active[first / chunk] >> first % chunk & ((1U << _program.warp) - 1))
            {
                visit(first, lanes);
            }
        }
    }

    void run_for_everyone(const std::vector<Instruction> &instructions)
    {
        Mask active = _everyone;
        Exits exits;
        run(instructions, active, exits);
    }

    void run(const std::vector<Instruction> &instructions, Mask &active, Exits &exits)
    {
        for (const Instruction &instruction : instructions)
        {
            switch (instruction.kind)
            {
                case Kind::Block:
                    if (!any(active))
                    {
                        return;
                    }
                    enter(instruction.number, active);
                    break;
                case Kind::Compute:
                    compute(instruction);
                    break;
                case Kind::Constant:
                    std::fill_n(slot(instruction.results[0]), _chunks * chunk, instruction.number);
                    break;
                case Kind::Copy:
                    copy(slot(instruction.results[0]), slot(instruction.sources[0]), active);
                    break;
                case Kind::Load:
                    access<Access::Load>(instruction, active);
                    break;
                case Kind::Store:
                    access<Access::Store>(instruction, active);
                    break;
                case Kind::Atomic:
                    access<Access::Atomic>(instruction, active);
                    break;
                case Kind::Ballot:
                case Kind::Shuffle:
                    exchange(instruction, active);
                    break;
                case Kind::If:
                    branch(instruction, active, exits);
                    break;
                case Kind::Loop:
                    loop(instruction, active);
                    break;
                case Kind::Break:
                    return move_into(exits.broken, active);
                case Kind::Continue:
                    return move_into(exits.continued, active);
            }
        }
    }

    void enter(uint32_t block, const Mask &active)
    {
        _block = block;
        for (_begin = 0; active[_begin] == 0; ++_begin)
        {
        }
        for (_end = _chunks; active[_end - 1] == 0; --_end)
        {
        }
        for_each_warp(active, [&](size_t, uint32_t) { ++counts.warps[block]; });
    }

    /** Idle work-items compute too. Where that would spoil a value that they still need, nir.py adds a copy. */
    void compute(const Instruction &instruction)
    {
        std::array<const uint32_t *, 4> sources{};
        for (size_t i = 0; i < sources.size(); ++i)
        {
            sources[i] = slot(instruction.sources[i < instruction.sources.size() ? i : 0]) + _begin * chunk;
        }
        instruction.arithmetic(slot(instruction.results[0]) + _begin * chunk, sources, (_end - _begin) * chunk);
    }

    void copy(uint32_t *__restrict to, const uint32_t *__restrict from, const Mask &active) const
    {
        for (size_t word = _begin; word < _end; ++word)
        {
            const uint32_t lanes = active[word];
            for (uint32_t lane = 0; lane < chunk; ++lane)
            {
                const uint32_t taken = 0 - (lanes >> lane & 1);
                to[word * chunk + lane] = (from[word * chunk + lane] & taken) | (to[word * chunk + lane] & ~taken);
            }
        }
    }

    void exchange(const Instruction &instruction, const Mask &active)
    {
        const uint32_t *values = slot(instruction.sources.front());
        const uint32_t *wanted = slot(instruction.sources.back());
        uint32_t *results = slot(instruction.results[0]);
        for_each_warp(active,
                      [&](size_t first, uint32_t lanes)
                      {
                          uint32_t votes = 0;
                          for (size_t lane = 0; lane < _program.warp; ++lane)
                          {
                              votes |= static_cast<uint32_t>(values[first + lane] != 0) << lane;
                              results[first + lane] = values[first + wanted[first + lane] % _program.warp];
                          }
                          if (instruction.kind == Kind::Ballot)
                          {
                              std::fill_n(results + first, _program.warp, votes & lanes);
                          }
                      });
    }

    void branch(const Instruction &instruction, Mask &active, Exits &exits)
    {
        const uint32_t *condition = slot(instruction.sources[0]);
        Mask taken{};
        for (size_t word = _begin; word < _end; ++word)
        {
            uint32_t lanes = 0;
            for (uint32_t lane = 0; lane < chunk; ++lane)
            {
                lanes |= static_cast<uint32_t>(condition[word * chunk + lane] != 0) << lane;
            }
            taken[word] = active[word] & lanes;
            active[word] &= ~lanes;
        }
        run(instruction.body, taken, exits);
        run(instruction.otherwise, active, exits);
        move_into(active, taken);
    }

    void loop(const Instruction &instruction, Mask &active)
    {
        Exits exits;
        while (any(active))
        {
            run(instruction.body, active, exits);
            move_into(active, exits.continued);
        }
        active = exits.broken;
    }

    uint8_t *locate(Space space, uint32_t buffer, size_t offset, size_t bytes, size_t item)
    {
        const auto within = [=](uint8_t *start, size_t size)
        {
            return offset + bytes <= size ? start + offset
                                          : throw std::runtime_error("a kernel went beyond its memory");
        };
        switch (space)
        {
            case Space::Global:
                return within(Buffer::numbered(buffer).data(), Buffer::numbered(buffer).size());
            case Space::Local:
                return within(_local.data(), _local.size());
            case Space::Private:
                return within(_private.data() + item * _program.private_bytes, _program.private_bytes);
            default:
                return within(_launch.arguments.data(), _launch.arguments.size());
        }
    }

    template <Access Kind>
    void transfer(const Instruction &instruction, uint8_t *place, size_t item)
    {
        const size_t width = instruction.number;
        if constexpr (Kind == Access::Atomic)
        {
            const size_t words = instruction.results.size();
            std::array<uint64_t, 2> operands{};
            for (size_t i = 0; i + 2 < instruction.sources.size(); ++i)
            {
                operands[i / words] |= uint64_t{slot(instruction.sources[i + 2])[item]} << 32 * (i % words);
            }
            uint64_t old = 0;
            transfer<Access::Load>(instruction, place, item);
            std::memcpy(&old, place, 4 * words);
            const uint64_t result = atomic_result(instruction.operation, old, operands[0], operands[1], 4 * words);
            std::memcpy(place, &result, 4 * words);
        }
        else if constexpr (Kind == Access::Load)
        {
            for (size_t i = 0; i < instruction.results.size(); ++i)
            {
                uint32_t &value = slot(instruction.results[i])[item] = 0;
                move_bytes(&value, place + i * width, width);
            }
        }
        else
        {
            for (size_t i = 2; i < instruction.sources.size(); ++i)
            {
                move_bytes(place + (i - 2) * width, slot(instruction.sources[i]) + item, width);
            }
        }
    }

    template <Access Kind>
    void access(const Instruction &instruction, const Mask &active)
    {
        const size_t bytes =
            instruction.number * (Kind == Access::Store ? instruction.sources.size() - 2 : instruction.results.size());
        const uint32_t *offsets = slot(instruction.sources[0]);
        const uint32_t *buffers = slot(instruction.sources[1]);
        const bool is_counted = instruction.space == Space::Global || instruction.space == Space::Local;
        for_each_warp(active,
                      [&](size_t first, uint32_t lanes)
                      {
                          _num_lines = 0;
                          for (uint32_t left = lanes; left != 0; left &= left - 1)
                          {
                              const size_t item = first + __builtin_ctz(left);
                              uint8_t *place = locate(instruction.space, buffers[item], offsets[item], bytes, item);
                              if (is_counted)
                              {
                                  note_lines(uint64_t{buffers[item]} << 32 | offsets[item], bytes);
                              }
                              transfer<Kind>(instruction, place, item);
                          }
                          if (is_counted)
                          {
                              charge(instruction.space, Kind, __builtin_popcount(lanes), bytes);
                          }
                      });
    }

    void note_lines(uint64_t address, size_t bytes)
    {
        for (uint64_t line = address / line_bytes; line <= (address + bytes - 1) / line_bytes; ++line)
        {
            size_t after = _num_lines;
            while (after > 0 && _lines[after - 1] != line)
            {
                --after;
            }
            if (after == 0)
            {
                _lines[_num_lines++] = line;
            }
        }
    }

    /** The load/store unit takes a clock for each line of a warp's access, or for each lane of an atomic. */
    void charge(Space space, Access access, size_t lanes, size_t bytes)
    {
        counts.extra_clocks[_block] += (access == Access::Atomic ? lanes : _num_lines) - 1;
        if (space == Space::Local)
        {
            counts.local_bytes += _num_lines * line_bytes;
            return;
        }
        size_t moved = 0;
        for (size_t i = 0; i < _num_lines; ++i)
        {
            const uint64_t address = _lines[i] * line_bytes;
            moved += _cache.touch(Buffer::numbered(address >> 32).line(address), access);
        }
        counts.memory_bytes += moved;
        counts.scattered_bytes += _num_lines > 2 && 2 * lanes * bytes <= _num_lines * line_bytes ? moved : 0;
    }

    const Program &_program;
    Launch &_launch;
    size_t _items;
    size_t _chunks;
    std::vector<Chunk> _slots;
    std::vector<uint8_t> _local;
    std::vector<uint8_t> _private;
    Cache _cache;
    Mask _everyone{};
    uint32_t _block{0};
    /** The chunks from the first active work-item to the last. */
    size_t _begin{0};
    size_t _end{0};
    /** The distinct lines of one warp's access. */
    std::array<uint64_t, 4 * chunk> _lines{};
    size_t _num_lines{0};
};
} // namespace

Counts simulate(const Program &program, Launch &launch)
{
    WorkGroup group(program, launch);
    const auto [across, down, deep] = launch.groups;
    for (size_t index = 0; index < across * down * deep; ++index)
    {
        group.run_group({index % across, index / across % down, index / across / down});
    }
    return group.counts;
}
} // namespace mali

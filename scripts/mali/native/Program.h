#pragma once

#include <array>
#include <cstdint>
#include <istream>
#include <string>
#include <vector>

namespace mali
{
/** Computes @p count lanes of a result from those of up to four sources. */
using Arithmetic = void (*)(uint32_t *result, const std::array<const uint32_t *, 4> &sources, size_t count);

/** Throws if there is no such operation. */
Arithmetic arithmetic_named(const std::string &name);

enum class Space
{
    Global,
    Local,
    Private,
    Arguments
};

/** One line of what nir.py writes. Results and sources are slots, each of which holds 32 bits for every work-item. */
struct Instruction
{
    enum class Kind
    {
        Compute,
        Copy,
        Constant,
        Load,
        Store,
        Atomic,
        Ballot,
        Shuffle,
        Block,
        If,
        Loop,
        Break,
        Continue
    };

    Kind kind{};
    Arithmetic arithmetic{};
    std::string operation;
    Space space{};
    /** A constant's value, a block's number, or the bytes that each slot of a memory access holds. */
    uint32_t number{};
    std::vector<uint32_t> results;
    /** For a memory access, the two halves of the address come first. */
    std::vector<uint32_t> sources;
    std::vector<Instruction> body;
    std::vector<Instruction> otherwise;
};

/** Where a kernel expects one of its arguments, or a value that the driver adds, such as "global_size". */
struct Argument
{
    std::string name;
    size_t offset{};
    size_t size{};
};

/** A compiled kernel. Its first nine slots are the local, group and global ids, and the tenth is the lane. */
struct Program
{
    explicit Program(std::istream &text);

    size_t slots{};
    size_t blocks{};
    size_t warp{};
    size_t local_bytes{};
    size_t private_bytes{};
    /** Where the work-group's size follows the arguments. */
    size_t group_size_offset{};
    /** What the cache holds in all, and for each work-item that is under way. */
    size_t cache_bytes{};
    size_t cache_bytes_per_item{};
    std::vector<Argument> arguments;
    std::vector<uint8_t> constants;
    /** What is the same for all work-items, and so runs once. */
    std::vector<Instruction> prologue;
    std::vector<Instruction> body;
};
} // namespace mali

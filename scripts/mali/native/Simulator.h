#pragma once

#include "Program.h"

#include <array>
#include <cstdint>
#include <vector>

namespace mali
{
struct Launch
{
    std::array<size_t, 3> groups{1, 1, 1};
    std::array<size_t, 3> group_size{1, 1, 1};
    std::array<size_t, 3> offset{};
    std::vector<uint8_t> arguments;
    size_t local_bytes{0};
};

/** What a launch did. model.py turns it into a time. */
struct Counts
{
    /** For each block, how often a warp ran it. */
    std::vector<uint64_t> warps;
    /** For each block, the load/store unit's clocks for global and local memory, beyond one for each instruction. */
    std::vector<uint64_t> extra_clocks;
    /** To and from main memory, for buffers. */
    uint64_t memory_bytes{0};
    /** Those of them that a warp moved while using at most half of each line. */
    uint64_t scattered_bytes{0};
    /** In the lines of local memory that were touched. */
    uint64_t local_bytes{0};
};

/** Runs a launch to its end. Throws if it leaves its memory. */
Counts simulate(const Program &program, Launch &launch);
} // namespace mali

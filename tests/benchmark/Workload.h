#pragma once

#include "tests/benchmark/Json.h"
#include "tests/benchmark/Timing.h"

#include <cstdint>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace arm_compute::test
{
/** Which workloads run, and at what size. */
enum class Suite
{
    GPU,
    CPU,
    Mobile, /**< Sized for a board, and for scripts/mali.sh. Together they use every kernel that a Mali does. */
    Smoke   /**< A few tiny ones, which only show that the benchmark works. */
};

/** The rows of an image of the mobile suite that is 4096 pixels wide. At 32 MiB, a launch is 3% of a board's time. */
constexpr size_t mobile_rows(size_t bytes_per_pixel)
{
    return 8192 / bytes_per_pixel;
}

/** The target of being no more than 3% behind a peer. */
constexpr double near_peer = 0.97;

using Jobs = std::map<std::string, Job>;

/** What a workload times, with its data on the device and its kernels built. The jobs own what they use. */
struct PreparedWork
{
    Job ours;
    /** The bytes that one run has to move. */
    uint64_t bytes{0};
    /** The input values that one run takes; for a search, its pixel differences. */
    uint64_t values{0};
    /** Optional: prepares the references that this program runs itself, such as "limit". */
    std::function<Jobs()> references{};
    /** Optional: says more about our runs, once they have been timed. */
    std::function<std::string()> remark{};
};

/** One row of the report. A new family of workloads is a function that returns some, called from main.cpp. */
struct Workload
{
    std::string name;
    /** All that a peer's script needs in order to do the same work. Its "family" says what the other members mean. */
    JsonObject definition;
    /** For each reference, a job of this program or a peer's script, the least that its time over ours should be. */
    std::map<std::string, double> targets;
    /** Throws Unsupported if the device cannot run the workload, and any other error if an answer is implausible. */
    std::function<PreparedWork()> prepare;
};

/** The device cannot run a workload, which is no failure. */
class Unsupported : public std::runtime_error
{
public:
    using std::runtime_error::runtime_error;
};
} // namespace arm_compute::test

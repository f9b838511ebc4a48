#pragma once

#include "tools/clstat/input/Stack.h"

#include <exception>
#include <optional>
#include <string>
#include <vector>

namespace clstat::cli
{
/** One file for `stats`, which measures each on its own, so that a bad one stops no other. */
struct StatsInput
{
    std::string path;
    /** Of its own frames. */
    FrameSlice frames{};
    /** In the folder or the numbered sequence that it belongs to. */
    std::optional<SequencePlace> place{};
    /** If it is already known to be bad. */
    std::exception_ptr failure{};
};

/** At least one. --frames selects from each name on the command line, and so counts through a folder. */
std::vector<StatsInput> list_inputs(const StatsOptions &options);
} // namespace clstat::cli

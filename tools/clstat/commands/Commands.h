#pragma once

#include "tools/clstat/Options.h"

#include <stdexcept>

namespace clstat::cli
{
enum class ExitStatus
{
    Success = 0,
    Failure = 1,
    WrongUsage = 2
};

/** Options that are each right, but not together. */
class UsageError : public std::runtime_error
{
public:
    using std::runtime_error::runtime_error;
};

// One for each subcommand. Any other exception is a failure, whose message main() prints.
ExitStatus run_background(const BackgroundOptions &options);
ExitStatus run_clip(const ClipOptions &options);
ExitStatus run_combine(const CombineOptions &options);
ExitStatus run_compare(const CompareOptions &options);
ExitStatus run_demo(const CommonOptions &options);
ExitStatus run_denoise(const DenoiseOptions &options);
ExitStatus run_devices(const CommonOptions &options);
ExitStatus run_hist(const HistOptions &options);
ExitStatus run_match(const MatchOptions &options);
ExitStatus run_reduce(const ReduceOptions &options);
ExitStatus run_stats(const StatsOptions &options);
} // namespace clstat::cli

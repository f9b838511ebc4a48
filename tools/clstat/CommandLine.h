#pragma once

#include "tools/clstat/commands/Commands.h"

namespace clstat::cli
{
/** Parses the arguments and runs the subcommand that they name. Throws what that throws. */
ExitStatus run_command_line(int argc, const char *const *argv);
} // namespace clstat::cli

#include "tools/clstat/output/Console.h"

#include <cerrno>
#include <cstdio>
#include <iostream>
#include <system_error>

namespace clstat::cli
{
void print(std::string_view text)
{
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
    {
        throw OutputError("cannot write to standard output: " + std::generic_category().message(errno));
    }
}

void report(std::string_view message)
{
    std::cerr << "clstat: " << message << '\n';
}
} // namespace clstat::cli

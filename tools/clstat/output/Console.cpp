#include "tools/clstat/output/Console.h"

#include "utils/OutputFile.h"

#include <cerrno>
#include <cstdio>
#include <iostream>
#include <mutex>
#include <set>
#include <sys/ioctl.h>
#include <system_error>
#include <unistd.h>

namespace clstat::cli
{
namespace
{
std::mutex console_mutex;
bool has_status = false;

void replace_status(std::string_view status)
{
    if (has_status || !status.empty())
    {
        std::cerr << "\r" + std::string(status) + "\x1b[K";
    }
    has_status = !status.empty();
}
} // namespace

void print(std::string_view text)
{
    const std::lock_guard lock(console_mutex);
    if (has_status && isatty(STDOUT_FILENO) != 0)
    {
        replace_status("");
    }
    const bool is_written = std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
    // A reader such as head may have seen enough, while the files are still to be written.
    if (!is_written && !(errno == EPIPE && io::OutputFile::is_any_wanted()))
    {
        throw OutputError("cannot write to standard output: " + std::generic_category().message(errno));
    }
}

void report(std::string_view message)
{
    const std::lock_guard lock(console_mutex);
    replace_status("");
    // The library's advice knows nothing of the command's options.
    const bool advises_f32 = message.find("convert the input to F32") != std::string_view::npos;
    std::cerr << "clstat: " << message << (advises_f32 ? " with --as f32\n" : "\n");
}

void report_once(const std::string &name, const std::string &notice)
{
    // Notices that hold a number may differ for each of thousands of files.
    constexpr size_t most = 20;
    static std::set<std::string> said;
    std::unique_lock lock(console_mutex);
    if (said.size() > most || !said.insert(notice).second)
    {
        return;
    }
    const bool is_too_many = said.size() > most;
    lock.unlock();
    report(is_too_many ? "there are more notices like these, from " + name + " on" : name + ": " + notice);
}

void show_status(std::string_view status)
{
    const std::lock_guard lock(console_mutex);
    replace_status(status);
}

size_t terminal_width()
{
    winsize size{};
    if (isatty(STDOUT_FILENO) == 0)
    {
        return 0;
    }
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}
} // namespace clstat::cli

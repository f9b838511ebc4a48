#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace clstat::cli
{
/** Standard output takes no more. Unlike a bad file, this ends the command. */
class OutputError : public std::runtime_error
{
public:
    using std::runtime_error::runtime_error;
};

/** Writes results to standard output, at once. Throws an OutputError. */
void print(std::string_view text);

/** Writes "clstat: MESSAGE" to standard error. */
void report(std::string_view message);

/** Reports "NAME: NOTICE", unless the same has been said of another file. */
void report_once(const std::string &name, const std::string &notice);

/** Puts @p status on the terminal's last line, until anything else is written. An empty one clears it. */
void show_status(std::string_view status);

/** In characters; 0 unless standard output is a terminal. */
size_t terminal_width();
} // namespace clstat::cli

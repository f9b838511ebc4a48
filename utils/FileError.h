#pragma once

#include <cerrno>
#include <stdexcept>
#include <string>
#include <system_error>

namespace clstat::io
{
/** A file that cannot be used. The message is "NAME: CAUSE". */
class FileError : public std::runtime_error
{
public:
    FileError(const std::string &name, const std::string &cause) : std::runtime_error(name + ": " + cause)
    {
    }
};

/** Why the last system call failed, in words. */
inline std::string last_error()
{
    return std::generic_category().message(errno);
}
} // namespace clstat::io

#pragma once

#include "utils/FileError.h"

#include <cstddef>
#include <cstdio>
#include <string>

namespace clstat::io
{
/** A file that appears whole or not at all: it is written under a temporary name, which commit() changes.
 *
 * Until then an earlier file of that name is untouched. Every failure is a FileError.
 */
class OutputFile
{
public:
    /** A symbolic link is followed, and a file that is replaced passes on its permissions. */
    explicit OutputFile(std::string path);
    OutputFile(const OutputFile &) = delete;
    OutputFile &operator=(const OutputFile &) = delete;
    /** Removes what was not committed. */
    ~OutputFile();

    const std::string &name() const;

    /** The absolute path, free of links, of the file that writing to @p path would make. */
    static std::string destination_of(const std::string &path);

    void write(const void *bytes, size_t count);
    void commit();

    [[noreturn]] void fail(const std::string &cause) const;

private:
    void open_temporary();

    std::string _name;
    std::string _destination;
    /** Empty once committed. */
    std::string _temporary;
    std::FILE *_stream{nullptr};
};
} // namespace clstat::io

#pragma once

#include "utils/Descriptor.h"
#include "utils/FileError.h"

#include <cstddef>
#include <cstdint>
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

    /** Makes the signals that end the process remove the temporary files first, and the limit on a file's size an
     *  error like any other.
     */
    static void clean_up_on_signals();

    /** Whether the process has made one, if only to try its name. From then on a closed pipe does not end it. */
    static bool is_any_wanted();

    /** Appends to what write() has written. */
    void write(const void *bytes, size_t count);
    void write_at(uint64_t offset, const void *bytes, size_t count);
    /** For a library that writes the file itself. */
    const Descriptor &descriptor() const;

    /** Brings the contents to the disk, after which only the rename is left to fail. */
    void close();
    void commit();

    [[noreturn]] void fail(const std::string &cause) const;

private:
    void open_temporary();
    void forget_temporary();

    std::string _name;
    std::string _destination;
    /** Empty once committed. */
    std::string _temporary;
    Descriptor _file;
    uint64_t _appended{0};
};

/** Writes a whole OutputFile at once. */
void write_text_file(const std::string &path, const std::string &text);
} // namespace clstat::io

#pragma once

#include "utils/FileError.h"

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>

namespace clstat::io
{
/** Bytes of a known size, to be read in any order. Every failure is a FileError. */
class InputFile
{
public:
    /** Opens a file, or drains a pipe. */
    explicit InputFile(std::string path);
    /** Stands for a file of this name and these contents. */
    InputFile(std::string name, std::string contents);

    const std::string &name() const;
    uint64_t size() const;

    /** Reads exactly @p count bytes. */
    void read(uint64_t offset, void *destination, size_t count) const;
    /** Reads @p count bytes, or as many as there are. */
    std::string read_up_to(uint64_t offset, uint64_t count) const;

    /** Refuses a header whose data, of @p count bytes from @p offset, would end after the file does. */
    void require(uint64_t offset, uint64_t count) const;

    [[noreturn]] void fail(const std::string &cause) const;

private:
    struct Closer
    {
        void operator()(std::FILE *stream) const;
    };

    void drain();

    std::string _name;
    /** Null when the bytes are in _contents. */
    std::unique_ptr<std::FILE, Closer> _stream;
    std::string _contents;
    uint64_t _size{0};
};
} // namespace clstat::io

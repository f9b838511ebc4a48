#pragma once

#include "utils/FileError.h"
#include "utils/ScratchFile.h"

#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace clstat::io
{
/** Bytes of a known size, to be read in any order. Copies share them. Every failure is a FileError. */
class InputFile
{
public:
    /** Opens a file, or drains a pipe. "-" is standard input. Messages call it @p name, or by its path. */
    explicit InputFile(const std::string &path, const std::optional<std::string> &name = std::nullopt);
    /** Stands for a file of this name and these contents. */
    InputFile(const std::string &name, ScratchFile contents);
    static InputFile holding(const std::string &name, std::string_view contents);

    const std::string &name() const;
    uint64_t size() const;

    /** Where it was opened. Nothing for standard input, a pipe or a working copy. */
    const std::optional<std::string> &path() const;

    /** A name for these very bytes, with nothing in it that a library could take for a URL or an instruction. */
    std::string plain_path() const;

    /** Reads exactly @p count bytes. */
    void read(uint64_t offset, void *destination, size_t count) const;
    /** Reads @p count bytes, or as many as there are. */
    std::string read_up_to(uint64_t offset, uint64_t count) const;

    /** Refuses a header whose data, of @p count bytes from @p offset, would end after the file does. */
    void require(uint64_t offset, uint64_t count) const;

    [[noreturn]] void fail(const std::string &cause) const;

private:
    void drain();

    std::string _name;
    std::optional<std::string> _path;
    uint64_t _size{0};
    std::shared_ptr<const Descriptor> _file;
};

/** An InputFile as the stream that C libraries ask for. It throws nothing, since they could not pass it on. */
class InputCursor
{
public:
    explicit InputCursor(const InputFile &file) : _file(file)
    {
    }

    /** Returns the number of bytes read, which falls short at the end of the file, or -1. */
    int64_t read(void *destination, size_t count) noexcept;
    /** As lseek(). */
    int64_t seek(int64_t offset, int whence) noexcept;

    uint64_t size() const
    {
        return _file.size();
    }

    /** Whether a read has fallen short. */
    bool has_run_out() const
    {
        return _has_run_out;
    }

private:
    const InputFile &_file;
    uint64_t _position{0};
    bool _has_run_out{false};
};
} // namespace clstat::io

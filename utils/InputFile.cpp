#include "utils/InputFile.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <sys/stat.h>
#include <utility>

namespace clstat::io
{
void InputFile::Closer::operator()(std::FILE *stream) const
{
    // Nothing was written, so a failure to close loses nothing.
    static_cast<void>(std::fclose(stream));
}

InputFile::InputFile(std::string path) : _name(std::move(path)), _stream(std::fopen(_name.c_str(), "rb"))
{
    struct stat status = {};
    if (!_stream || fstat(fileno(_stream.get()), &status) != 0)
    {
        fail("cannot open the file: " + last_error());
    }
    if (S_ISREG(status.st_mode))
    {
        _size = static_cast<uint64_t>(status.st_size);
    }
    else if (S_ISFIFO(status.st_mode))
    {
        drain();
    }
    else
    {
        fail(std::string("this is a ") + (S_ISDIR(status.st_mode) ? "directory" : "device") + "; a file is needed");
    }
}

InputFile::InputFile(std::string name, std::string contents)
    : _name(std::move(name)), _contents(std::move(contents)), _size(_contents.size())
{
}

void InputFile::drain()
{
    std::array<char, 65536> block{};
    while (const size_t count = std::fread(block.data(), 1, block.size(), _stream.get()))
    {
        _contents.append(block.data(), count);
    }
    if (std::ferror(_stream.get()) != 0)
    {
        fail("cannot read the pipe: " + last_error());
    }
    _stream.reset();
    _size = _contents.size();
}

const std::string &InputFile::name() const
{
    return _name;
}

uint64_t InputFile::size() const
{
    return _size;
}

void InputFile::read(uint64_t offset, void *destination, size_t count) const
{
    require(offset, count);
    if (!_stream)
    {
        std::memcpy(destination, _contents.data() + offset, count);
    }
    else if (fseeko(_stream.get(), static_cast<off_t>(offset), SEEK_SET) != 0 ||
             std::fread(destination, 1, count, _stream.get()) != count)
    {
        fail(std::feof(_stream.get()) != 0 ? "the file shrank while it was being read"
                                           : "cannot read the file: " + last_error());
    }
}

std::string InputFile::read_up_to(uint64_t offset, uint64_t count) const
{
    offset = std::min(offset, _size);
    std::string bytes(static_cast<size_t>(std::min(count, _size - offset)), '\0');
    read(offset, bytes.data(), bytes.size());
    return bytes;
}

void InputFile::require(uint64_t offset, uint64_t count) const
{
    if (offset > _size || count > _size - offset)
    {
        const bool overflows = count > std::numeric_limits<uint64_t>::max() - offset;
        fail("the file is truncated: it has " + std::to_string(_size) + " bytes but its header calls for " +
             (overflows ? "2^64 or more" : std::to_string(offset + count)));
    }
}

void InputFile::fail(const std::string &cause) const
{
    throw FileError(_name, cause);
}
} // namespace clstat::io

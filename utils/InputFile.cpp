#include "utils/InputFile.h"

#include <algorithm>
#include <fcntl.h>
#include <limits>
#include <sys/stat.h>
#include <utility>
#include <vector>

namespace clstat::io
{
InputFile::InputFile(const std::string &path, const std::optional<std::string> &name)
    : _name(name.value_or(path)),
      _file(std::make_shared<Descriptor>(path == "-" ? dup(STDIN_FILENO) : open64(path.c_str(), O_RDONLY | O_NOCTTY)))
{
    struct stat64 status = {};
    if (!_file->is_open() || fstat64(_file->number(), &status) != 0)
    {
        const std::string cause = last_error();
        fail(path.find("://") != std::string::npos ? "this is a URL, and only local files are read"
                                                   : "cannot open the file: " + cause);
    }
    if (S_ISREG(status.st_mode))
    {
        _size = static_cast<uint64_t>(status.st_size);
        _path = path == "-" || status.st_nlink == 0 ? std::nullopt : std::optional(path);
    }
    else if (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode))
    {
        drain();
    }
    else
    {
        fail(std::string("this is a ") + (S_ISDIR(status.st_mode) ? "directory" : "device") + "; a file is needed");
    }
}

InputFile::InputFile(const std::string &name, ScratchFile contents)
    : _name(name), _size(contents.size()), _file(std::make_shared<Descriptor>(std::move(contents).release()))
{
}

InputFile InputFile::holding(const std::string &name, std::string_view contents)
{
    ScratchFile copy(name);
    copy.write(0, contents.data(), contents.size());
    return {name, std::move(copy)};
}

void InputFile::drain()
{
    ScratchFile copy(_name);
    std::vector<char> block(65536);
    while (const ssize_t count = ::read(_file->number(), block.data(), block.size()))
    {
        if (count < 0 && errno != EINTR)
        {
            fail("cannot read the pipe: " + last_error());
        }
        copy.write(copy.size(), block.data(), static_cast<size_t>(std::max<ssize_t>(count, 0)));
    }
    *this = InputFile(_name, std::move(copy));
}

const std::string &InputFile::name() const
{
    return _name;
}

uint64_t InputFile::size() const
{
    return _size;
}

const std::optional<std::string> &InputFile::path() const
{
    return _path;
}

std::string InputFile::plain_path() const
{
    return "/proc/self/fd/" + std::to_string(_file->number());
}

void InputFile::read(uint64_t offset, void *destination, size_t count) const
{
    require(offset, count);
    if (!_file->read(offset, destination, count))
    {
        fail(errno == 0 ? "the file shrank while it was being read" : "cannot read the file: " + last_error());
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

int64_t InputCursor::read(void *destination, size_t count) noexcept
{
    const uint64_t start = std::min(_position, size());
    const auto available = static_cast<size_t>(std::min<uint64_t>(count, size() - start));
    _has_run_out = _has_run_out || available < count;
    try
    {
        _file.read(start, destination, available);
    }
    catch (const std::exception &)
    {
        return -1;
    }
    _position += available;
    return static_cast<int64_t>(available);
}

int64_t InputCursor::seek(int64_t offset, int whence) noexcept
{
    const uint64_t from = whence == SEEK_SET ? 0 : (whence == SEEK_CUR ? _position : size());
    const auto target = static_cast<int64_t>(from + static_cast<uint64_t>(offset));
    if (target < 0)
    {
        return -1;
    }
    _position = static_cast<uint64_t>(target);
    return target;
}
} // namespace clstat::io

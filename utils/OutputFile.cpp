#include "utils/OutputFile.h"

#include <filesystem>
#include <sys/stat.h>
#include <unistd.h>
#include <utility>

namespace clstat::io
{
namespace fs = std::filesystem;

OutputFile::OutputFile(std::string path) : _name(std::move(path)), _destination(destination_of(_name))
{
    struct stat earlier = {};
    const bool replaces = stat(_destination.c_str(), &earlier) == 0;
    if (replaces && !S_ISREG(earlier.st_mode))
    {
        fail(std::string("this is a ") + (S_ISDIR(earlier.st_mode) ? "directory" : "pipe or device") +
             "; the name of a file is needed");
    }
    // Renaming asks only the folder's permission, and would replace a file that its owner has protected.
    if (replaces ? access(_destination.c_str(), W_OK) != 0 : errno != ENOENT)
    {
        fail("cannot write the file: " + last_error());
    }
    open_temporary();
    if (replaces)
    {
        // Some file systems have no permissions to set.
        static_cast<void>(fchmod(fileno(_stream), earlier.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO)));
    }
}

OutputFile::~OutputFile()
{
    if (_stream != nullptr)
    {
        static_cast<void>(std::fclose(_stream));
    }
    if (!_temporary.empty())
    {
        static_cast<void>(std::remove(_temporary.c_str()));
    }
}

std::string OutputFile::destination_of(const std::string &path)
{
    // weakly_canonical() alone stops at a link to a file that does not exist yet.
    constexpr int max_links = 40;
    std::error_code error;
    fs::path target = fs::absolute(path, error);
    for (int links = 0; links < max_links && fs::is_symlink(target, error); ++links)
    {
        target = target.parent_path() / fs::read_symlink(target, error);
    }
    target = fs::weakly_canonical(target, error);
    if (error)
    {
        throw FileError(path, "cannot write the file: " + error.message());
    }
    return target.string();
}

void OutputFile::open_temporary()
{
    // Beside the destination, since a rename cannot leave its file system.
    const fs::path folder = fs::path(_destination).parent_path();
    for (unsigned attempt = 0; _stream == nullptr; ++attempt)
    {
        _temporary = folder / (".clstat-" + std::to_string(getpid()) + "-" + std::to_string(attempt) + ".tmp");
        _stream = std::fopen(_temporary.c_str(), "wbx");
        if (_stream == nullptr && errno != EEXIST)
        {
            const std::string cause = errno == ENOENT ? "there is no such folder" : last_error();
            fail("cannot create a file in " + folder.string() + ": " + cause);
        }
    }
}

const std::string &OutputFile::name() const
{
    return _name;
}

void OutputFile::write(const void *bytes, size_t count)
{
    if (count != 0 && std::fwrite(bytes, 1, count, _stream) != count)
    {
        fail("cannot write the file: " + last_error());
    }
}

void OutputFile::commit()
{
    // Without the sync, a power cut could leave the new name on a file whose data never reached the disk.
    if (std::fflush(_stream) != 0 || (fsync(fileno(_stream)) != 0 && errno != EINVAL) ||
        std::fclose(std::exchange(_stream, nullptr)) != 0 || std::rename(_temporary.c_str(), _destination.c_str()) != 0)
    {
        fail("cannot write the file: " + last_error());
    }
    _temporary.clear();
}

void OutputFile::fail(const std::string &cause) const
{
    throw FileError(_name, cause);
}
} // namespace clstat::io

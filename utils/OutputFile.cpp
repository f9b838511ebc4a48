#include "utils/OutputFile.h"

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <filesystem>
#include <sys/stat.h>
#include <unistd.h>
#include <utility>

namespace clstat::io
{
namespace
{
namespace fs = std::filesystem;

/** The temporary files, where a signal handler can reach them. No command has nearly so many at once. */
std::array<std::atomic<const char *>, 64> temporaries{};
std::atomic<bool> has_any{false};

void replace_entry(const char *from, const char *to)
{
    for (std::atomic<const char *> &entry : temporaries)
    {
        if (const char *expected = from; entry.compare_exchange_strong(expected, to))
        {
            return;
        }
    }
}

void remove_temporaries()
{
    for (const std::atomic<const char *> &entry : temporaries)
    {
        if (const char *const path = entry.load())
        {
            unlink(path);
        }
    }
}

void on_signal(int signal)
{
    if (signal == SIGPIPE && has_any)
    {
        return;
    }
    remove_temporaries();
    static_cast<void>(std::signal(signal, SIG_DFL));
    static_cast<void>(std::raise(signal));
}
} // namespace

void OutputFile::clean_up_on_signals()
{
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE})
    {
        // What nohup has switched off stays off.
        if (std::signal(signal, on_signal) == SIG_IGN)
        {
            static_cast<void>(std::signal(signal, SIG_IGN));
        }
    }
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
    // A driver's compiler calls exit() if the disk is full.
    static_cast<void>(std::atexit(remove_temporaries));
}

bool OutputFile::is_any_wanted()
{
    return has_any;
}

OutputFile::OutputFile(std::string path) : _name(std::move(path)), _destination(destination_of(_name))
{
    has_any = true;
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
        static_cast<void>(fchmod(_file.number(), earlier.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO)));
    }
}

OutputFile::~OutputFile()
{
    if (!_temporary.empty())
    {
        static_cast<void>(std::remove(_temporary.c_str()));
        forget_temporary();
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
    for (unsigned attempt = 0; !_file.is_open(); ++attempt)
    {
        _temporary = folder / (".clstat-" + std::to_string(getpid()) + "-" + std::to_string(attempt) + ".tmp");
        _file = Descriptor(open64(_temporary.c_str(), O_RDWR | O_CREAT | O_EXCL, 0666));
        if (!_file.is_open() && errno != EEXIST)
        {
            const std::string cause = errno == ENOENT ? "there is no such folder" : last_error();
            fail("cannot create a file in " + folder.string() + ": " + cause);
        }
    }
    replace_entry(nullptr, _temporary.c_str());
}

void OutputFile::forget_temporary()
{
    replace_entry(_temporary.c_str(), nullptr);
    _temporary.clear();
}

const std::string &OutputFile::name() const
{
    return _name;
}

void OutputFile::write(const void *bytes, size_t count)
{
    write_at(_appended, bytes, count);
    _appended += count;
}

void OutputFile::write_at(uint64_t offset, const void *bytes, size_t count)
{
    if (!_file.write(offset, bytes, count))
    {
        fail("cannot write the file: " + last_error());
    }
}

const Descriptor &OutputFile::descriptor() const
{
    return _file;
}

void OutputFile::close()
{
    // Without the sync, a power cut could leave the new name on a file whose data never reached the disk.
    if (_file.is_open() && ((fsync(_file.number()) != 0 && errno != EINVAL) || !_file.close()))
    {
        fail("cannot write the file: " + last_error());
    }
}

void OutputFile::commit()
{
    close();
    if (std::rename(_temporary.c_str(), _destination.c_str()) != 0)
    {
        fail("cannot write the file: " + last_error());
    }
    forget_temporary();
}

void OutputFile::fail(const std::string &cause) const
{
    throw FileError(_name, cause);
}

void write_text_file(const std::string &path, const std::string &text)
{
    OutputFile file(path);
    file.write(text.data(), text.size());
    file.commit();
}
} // namespace clstat::io

#include "utils/readers/Unpacker.h"

#include "utils/readers/Parts.h"
#include "utils/SharedLibrary.h"

#include <archive.h>
#include <archive_entry.h>
#include <zlib.h>

#include <clocale>
#include <utility>

#define ARCHIVE(function) CLSTAT_SYMBOL(libarchive(), function)

namespace clstat::io
{
namespace
{
const SharedLibrary &libarchive()
{
    static const SharedLibrary library(CLSTAT_ARCHIVE_SONAME);
    return library;
}

/** libarchive converts names to the thread's character set, and ASCII would lose some. */
int read_header_in_utf8(archive *source, archive_entry **entry)
{
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    const locale_t before = uselocale(utf8);
    const int status = ARCHIVE(archive_read_next_header)(source, entry);
    uselocale(before);
    return status;
}
} // namespace

Unpacker::Unpacker(const InputFile &file) : _file(file)
{
    const std::string start = file.read_up_to(0, 2);
    const bool is_zip = start == "PK";
    const char first = start[0];
    if (first == '\x1f')
    {
        _format = "gzip";
        _gzip = {gzopen(file.plain_path().c_str(), "rb"), gzclose};
        if (!_gzip)
        {
            fail(last_error());
        }
        return;
    }
    try
    {
        _archive = {ARCHIVE(archive_read_new)(), ARCHIVE(archive_read_free)};
    }
    catch (const SharedLibrary::Error &error)
    {
        file.fail(error.what());
    }
    _format = is_zip ? "ZIP" : (first == 'B' ? "bzip2" : (first == '\xfd' ? "xz" : "Zstandard"));
    const auto support = is_zip            ? ARCHIVE(archive_read_support_format_zip_seekable)
                         : first == 'B'    ? ARCHIVE(archive_read_support_filter_bzip2)
                         : first == '\xfd' ? ARCHIVE(archive_read_support_filter_xz)
                                           : ARCHIVE(archive_read_support_filter_zstd);
    // Anything short of ARCHIVE_OK would have another program run.
    if (support(_archive.get()) != ARCHIVE_OK ||
        (!is_zip && ARCHIVE(archive_read_support_format_raw)(_archive.get()) != ARCHIVE_OK) ||
        ARCHIVE(archive_read_open_filename)(_archive.get(), file.plain_path().c_str(), block_bytes) != ARCHIVE_OK)
    {
        fail_in_libarchive();
    }
    // The other filter is the one that reads the file.
    if (!is_zip && ARCHIVE(archive_filter_count)(_archive.get()) < 2)
    {
        fail("it is truncated or damaged");
    }
}

std::optional<std::string> Unpacker::next_member()
{
    if (_gzip)
    {
        return std::exchange(_has_begun, true) ? std::nullopt : std::optional<std::string>("");
    }
    archive_entry *entry = nullptr;
    const int status = read_header_in_utf8(_archive.get(), &entry);
    if (status == ARCHIVE_EOF)
    {
        return std::nullopt;
    }
    if (status < ARCHIVE_WARN)
    {
        fail_in_libarchive();
    }
    const char *const name = ARCHIVE(archive_entry_pathname)(entry);
    return name != nullptr ? name : "";
}

std::string Unpacker::read_block()
{
    std::string block(block_bytes, '\0');
    const int64_t count = _gzip ? gzread(_gzip.get(), block.data(), block_bytes)
                                : ARCHIVE(archive_read_data)(_archive.get(), block.data(), block_bytes);
    int code = Z_OK;
    // What comes before a cut is enough to tell a log from an image.
    if (_gzip && count <= 0)
    {
        gzerror(_gzip.get(), &code);
    }
    if (code != Z_OK)
    {
        fail(code == Z_BUF_ERROR ? "it is truncated" : "it is damaged");
    }
    if (count < 0)
    {
        fail_in_libarchive();
    }
    block.resize(static_cast<size_t>(count));
    return block;
}

void Unpacker::fail(const std::string &cause) const
{
    _file.fail("cannot unpack the " + _format + " file: " + cause);
}

void Unpacker::fail_in_libarchive() const
{
    const char *const text = ARCHIVE(archive_error_string)(_archive.get());
    const std::string detail = text != nullptr ? text : "";
    fail("it is truncated or damaged" +
         (detail.empty() ? "" : " (" + without_controls(detail.substr(0, detail.find('\n'))) + ")"));
}
} // namespace clstat::io

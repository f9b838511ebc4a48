#pragma once

#include "utils/InputFile.h"

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

struct archive;
struct gzFile_s;

namespace clstat::io
{
/** Goes forwards through the members of a ZIP file, or the one of a file in gzip, bzip2, xz or Zstandard.
 *
 * The checksums are verified at each member's end. Every failure is a FileError.
 */
class Unpacker
{
public:
    /** Enough for any signature, and for the header of any array of numbers. */
    static constexpr size_t block_bytes = size_t{1} << 17U;

    explicit Unpacker(const InputFile &file);

    /** Moves on to the next member and gives its name, or nothing after the last. */
    std::optional<std::string> next_member();

    /** The member's next block_bytes, or the rest. Empty at its end. */
    std::string read_block();

private:
    [[noreturn]] void fail(const std::string &cause) const;
    [[noreturn]] void fail_in_libarchive() const;

    InputFile _file;
    std::string _format;
    std::unique_ptr<archive, int (*)(archive *)> _archive{nullptr, nullptr};
    /** libarchive ignores gzip's checksum, so zlib reads that format. */
    std::unique_ptr<gzFile_s, int (*)(gzFile_s *)> _gzip{nullptr, nullptr};
    bool _has_begun{false};
};
} // namespace clstat::io

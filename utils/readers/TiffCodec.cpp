#include "utils/readers/TiffCodec.h"

#include "utils/Words.h"

#include <algorithm>
#include <array>
#include <cstdarg>
#include <cstdio>
#include <string_view>
#include <utility>
#include <vector>

namespace clstat::io::tiff
{
namespace
{
/** libtiff's handlers serve the whole process, so each thread keeps its own first complaint. */
thread_local std::array<char, 256> complaint{};

__attribute__((format(printf, 2, 0))) void on_error(const char * /*module*/, const char *format, va_list arguments)
{
    if (complaint[0] == '\0')
    {
        static_cast<void>(std::vsnprintf(complaint.data(), complaint.size(), format, arguments));
    }
}

/** After most warnings, such as "Premature EOL" or any of libjpeg's, pixels are made up. These leave them whole. */
__attribute__((format(printf, 2, 0))) void on_warning(const char *module, const char *format, va_list arguments)
{
    static constexpr std::array harmless{"Sum of Photometric",
                                         "calculating from imagelength",
                                         "assum",
                                         "applying correct",
                                         "tag trimmed",
                                         "Invalid data type for tag",
                                         "Unknown field with tag",
                                         "Old-style LZW",
                                         "old-style JPEG",
                                         "subsampling values",
                                         "Subsampling",
                                         "JPEG strip size exceeds",
                                         "progressive mode",
                                         "Unexpected version number"};
    if (std::none_of(harmless.begin(), harmless.end(),
                     [format](const char *words) { return std::strstr(format, words) != nullptr; }))
    {
        on_error(module, format, arguments);
    }
}

std::string take_complaint()
{
    [[maybe_unused]] static const bool is_installed = []
    {
        TIFFSetErrorHandler(on_error);
        TIFFSetWarningHandler(on_warning);
        return true;
    }();
    const std::string text = std::exchange(complaint, {}).data();
    return trimmed(text.substr(std::min(text.find_first_not_of(": "), text.size())));
}

std::vector<uint16_t> tags_about_pixels(const Directory &directory)
{
    std::vector<uint16_t> tags{TIFFTAG_IMAGEWIDTH,     TIFFTAG_IMAGELENGTH,    TIFFTAG_IMAGEDEPTH,
                               TIFFTAG_BITSPERSAMPLE,  TIFFTAG_COMPRESSION,    TIFFTAG_SAMPLESPERPIXEL,
                               TIFFTAG_STRIPOFFSETS,   TIFFTAG_TILEOFFSETS,    TIFFTAG_STRIPBYTECOUNTS,
                               TIFFTAG_TILEBYTECOUNTS, TIFFTAG_TILEWIDTH,      TIFFTAG_TILELENGTH,
                               TIFFTAG_TILEDEPTH,      TIFFTAG_GROUP3OPTIONS,  TIFFTAG_GROUP4OPTIONS,
                               TIFFTAG_JPEGTABLES,     TIFFTAG_LERC_PARAMETERS};
    const auto add_if = [&tags](bool is_needed, std::initializer_list<uint16_t> more)
    {
        tags.insert(tags.end(), more.begin(), is_needed ? more.end() : more.begin());
    };
    // Some writers leave 0 in a tag for its default.
    for (const uint16_t tag : {TIFFTAG_FILLORDER, TIFFTAG_PLANARCONFIG, TIFFTAG_PREDICTOR, TIFFTAG_SAMPLEFORMAT})
    {
        add_if(directory.integer(tag, 1) != 0, {tag});
    }
    add_if(directory.integer(TIFFTAG_ROWSPERSTRIP, 1) != 0 || directory.count(TIFFTAG_STRIPOFFSETS) > 1,
           {TIFFTAG_ROWSPERSTRIP});

    const uint32_t colours = directory.integer(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_PALETTE);
    const uint32_t compression = directory.integer(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    add_if(colours != PHOTOMETRIC_PALETTE, {TIFFTAG_PHOTOMETRIC});
    add_if(colours == PHOTOMETRIC_YCBCR || compression == COMPRESSION_OJPEG, {TIFFTAG_YCBCRSUBSAMPLING});
    add_if(colours == PHOTOMETRIC_YCBCR && compression != COMPRESSION_JPEG,
           {TIFFTAG_YCBCRCOEFFICIENTS, TIFFTAG_REFERENCEBLACKWHITE});
    add_if(compression == COMPRESSION_LERC, {TIFFTAG_EXTRASAMPLES});
    add_if(compression == COMPRESSION_OJPEG,
           {TIFFTAG_JPEGPROC, TIFFTAG_JPEGIFOFFSET, TIFFTAG_JPEGIFBYTECOUNT, TIFFTAG_JPEGRESTARTINTERVAL,
            TIFFTAG_JPEGQTABLES, TIFFTAG_JPEGDCTABLES, TIFFTAG_JPEGACTABLES});
    return tags;
}
} // namespace

Codec::Codec(const Directory &directory)
    : _file(directory.file()), _cursor(_file), _header(_file.bytes_at(0, _file.offset_bytes()) +
                                                       _file.encode_unsigned(directory.offset(), _file.offset_bytes())),
      _directory(directory.with_only(tags_about_pixels(directory))), _offset(directory.offset())
{
    take_complaint();
    // "m" and "c": neither map the file, nor cut large strips up.
    _tiff.reset(TIFFClientOpen(
        "", "rmc", this,
        [](thandle_t self, void *destination, tmsize_t count)
        { return static_cast<Codec *>(self)->read(destination, static_cast<size_t>(count)); },
        [](thandle_t, void *, tmsize_t) { return tmsize_t{-1}; },
        [](thandle_t self, toff_t offset, int whence)
        { return static_cast<toff_t>(static_cast<Codec *>(self)->_cursor.seek(static_cast<int64_t>(offset), whence)); },
        [](thandle_t) { return 0; }, [](thandle_t self) { return toff_t{static_cast<Codec *>(self)->_file.size()}; },
        nullptr, nullptr));
    check(_tiff != nullptr);
}

TIFF *Codec::get() const
{
    return _tiff.get();
}

void Codec::check(bool has_succeeded) const
{
    const std::string cause = take_complaint();
    if (_cursor.has_run_out())
    {
        _file.damaged("the file is truncated");
    }
    if (!has_succeeded || !cause.empty())
    {
        _file.damaged(cause.empty() ? "it is damaged" : cause);
    }
}

tmsize_t Codec::read(void *destination, size_t count) noexcept
{
    const auto position = static_cast<uint64_t>(_cursor.seek(0, SEEK_CUR));
    const int64_t result = _cursor.read(destination, count);
    for (const auto &[start, bytes] : {std::pair(uint64_t{0}, &_header), std::pair(_offset, &_directory)})
    {
        if (position >= start && position - start < bytes->size())
        {
            bytes->copy(static_cast<char *>(destination), count, static_cast<size_t>(position - start));
        }
    }
    return static_cast<tmsize_t>(result);
}
} // namespace clstat::io::tiff

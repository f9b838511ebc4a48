#pragma once

#include "utils/readers/TiffFile.h"

#include <tiffio.h>

#include <memory>
#include <string>

namespace clstat::io::tiff
{
/** libtiff, open on one page. It sees no other page and only the tags about pixels, so any complaint is about those. */
class Codec
{
public:
    explicit Codec(const Directory &directory);
    Codec(const Codec &) = delete;
    Codec &operator=(const Codec &) = delete;

    TIFF *get() const;

    template <typename T>
    T field(uint32_t tag) const
    {
        T value{};
        TIFFGetFieldDefaulted(get(), tag, &value);
        return value;
    }

    /** libtiff makes up what is missing, so its complaints count even after a call that succeeds. */
    void check(bool has_succeeded) const;

private:
    tmsize_t read(void *destination, size_t count) noexcept;

    File _file;
    InputCursor _cursor;
    /** What libtiff reads in place of the file's header, and of the page's directory. */
    std::string _header;
    std::string _directory;
    uint64_t _offset;
    std::unique_ptr<TIFF, void (*)(TIFF *)> _tiff{nullptr, TIFFClose};
};
} // namespace clstat::io::tiff

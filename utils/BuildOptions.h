#pragma once

#include <string>

// Each of these gives its argument if the build has that library, and otherwise null.
#ifdef CLSTAT_HAVE_PNG
#define CLSTAT_IF_PNG(function) function
#else
#define CLSTAT_IF_PNG(function) nullptr
#endif

#ifdef CLSTAT_HAVE_JPEG
#define CLSTAT_IF_JPEG(function) function
#else
#define CLSTAT_IF_JPEG(function) nullptr
#endif

#ifdef CLSTAT_HAVE_WEBP
#define CLSTAT_IF_WEBP(function) function
#else
#define CLSTAT_IF_WEBP(function) nullptr
#endif

#ifdef CLSTAT_HAVE_TIFF
#define CLSTAT_IF_TIFF(function) function
#else
#define CLSTAT_IF_TIFF(function) nullptr
#endif

#ifdef CLSTAT_HAVE_FITS
#define CLSTAT_IF_FITS(function) function
#else
#define CLSTAT_IF_FITS(function) nullptr
#endif

#ifdef CLSTAT_HAVE_HDF5
#define CLSTAT_IF_HDF5(function) function
#else
#define CLSTAT_IF_HDF5(function) nullptr
#endif

#ifdef CLSTAT_HAVE_CBF
#define CLSTAT_IF_CBF(function) function
#else
#define CLSTAT_IF_CBF(function) nullptr
#endif

#ifdef CLSTAT_HAVE_ARCHIVE
#define CLSTAT_IF_ARCHIVE(function) function
#else
#define CLSTAT_IF_ARCHIVE(function) nullptr
#endif

#ifdef CLSTAT_HAVE_VIDEO
#define CLSTAT_IF_VIDEO(function) function
#else
#define CLSTAT_IF_VIDEO(function) nullptr
#endif

namespace clstat::io
{
/** An option of SCons that adds some formats. */
struct BuildOption
{
    const char *name;
    const char *library;

    /** What to tell someone whose build lacks @p format. */
    std::string advice(const std::string &format) const
    {
        return "clstat was built without " + format + " support; rebuild with " + name + "=1, which needs " + library;
    }
};

constexpr BuildOption png_option{"png", "libpng"};
constexpr BuildOption jpeg_option{"jpeg", "libjpeg-turbo"};
constexpr BuildOption webp_option{"webp", "libwebp"};
constexpr BuildOption tiff_option{"tiff", "libtiff, pugixml and json-c"};
constexpr BuildOption fits_option{"fits", "CFITSIO"};
constexpr BuildOption hdf5_option{"hdf5", "libhdf5"};
constexpr BuildOption cbf_option{"cbf", "CBFlib"};
constexpr BuildOption archive_option{"archive", "libarchive and zlib"};
constexpr BuildOption video_option{"video", "FFmpeg's libavformat, libavcodec and libswscale"};
} // namespace clstat::io

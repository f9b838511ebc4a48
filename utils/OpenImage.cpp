#include "utils/OpenImage.h"

#include "utils/readers/Readers.h"

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

namespace clstat::io
{
namespace
{
using namespace std::string_view_literals;

using Opener = std::unique_ptr<ImageReader> (*)(InputFile, const ReadOptions &);

#ifdef CLSTAT_HAVE_PNG
constexpr Opener png_opener = open_png;
#else
constexpr Opener png_opener = nullptr;
#endif

#ifdef CLSTAT_HAVE_JPEG
constexpr Opener jpeg_opener = open_jpeg;
#else
constexpr Opener jpeg_opener = nullptr;
#endif

struct Format
{
    std::string name;
    /** How its files begin; '?' stands for any byte. */
    std::vector<std::string_view> signatures;
    /** Null for a format that is only recognised, so that the error can name it. */
    Opener open{nullptr};
    /** The SCons option that adds the reader, if one does. */
    std::string build_option{};
};

const std::vector<Format> &formats()
{
    static const std::vector<Format> all{
        {"PNG", {"\x89PNG"sv}, png_opener, "png"},
        {"JPEG", {"\xff\xd8\xff"sv}, jpeg_opener, "jpeg"},
        {"PGM/PPM", {"P2"sv, "P3"sv, "P5"sv, "P6"sv}, open_pnm},
        {"NumPy .npy", {"\x93NUMPY"sv}, open_npy},
        {"TIFF", {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}},
        {"FITS", {"SIMPLE  ="sv}},
        {"HEIF or AVIF", {"????ftyphei"sv, "????ftypmif1"sv, "????ftypavif"sv}},
        {"video", {"????ftyp"sv, "\x1a\x45\xdf\xa3"sv, "RIFF????AVI "sv, "YUV4MPEG2"sv}},
        {"WebP", {"RIFF????WEBP"sv}},
        {"GIF", {"GIF87a"sv, "GIF89a"sv}},
        {"BMP", {"BM????\0\0\0\0"sv}},
        {"PBM", {"P1\n"sv, "P4\n"sv}},
        {"HDF5", {"\x89HDF"sv}},
        {"ZIP or .npz", {"PK\3\4"sv}},
        {"gzip", {"\x1f\x8b"sv}},
    };
    return all;
}

bool begins_with(std::string_view head, std::string_view signature)
{
    return head.size() >= signature.size() &&
           std::equal(signature.begin(), signature.end(), head.begin(),
                      [](char wanted, char found) { return wanted == '?' || wanted == found; });
}

const Format *identify(const InputFile &file)
{
    constexpr size_t longest_signature = 16;
    const std::string head = file.read_up_to(0, longest_signature);
    for (const Format &format : formats())
    {
        for (const std::string_view signature : format.signatures)
        {
            if (begins_with(head, signature))
            {
                return &format;
            }
        }
    }
    return nullptr;
}
} // namespace

std::unique_ptr<ImageReader> open_image(InputFile file, const ReadOptions &options)
{
    if (file.size() == 0)
    {
        file.fail("the file is empty");
    }
    const Format *const format = identify(file);
    if (format == nullptr)
    {
        file.fail("this is not an image in a known format; this build reads " + readable_formats());
    }
    if (format->open != nullptr)
    {
        return format->open(std::move(file), options);
    }
    if (!format->build_option.empty())
    {
        file.fail("this is a " + format->name + " file, but clstat was built without " + format->name +
                  " support; rebuild with " + format->build_option + "=1");
    }
    file.fail("this is a " + format->name + " file, which this build does not read; it reads " + readable_formats());
}

std::string readable_formats()
{
    std::string names;
    for (const Format &format : formats())
    {
        if (format.open != nullptr)
        {
            names += (names.empty() ? "" : ", ") + format.name;
        }
    }
    return names;
}
} // namespace clstat::io

#include "utils/OpenImage.h"

#include "utils/BuildOptions.h"
#include "utils/FileNames.h"
#include "utils/readers/PictureSigns.h"
#include "utils/readers/Readers.h"

#include <algorithm>
#include <filesystem>
#include <string_view>
#include <unistd.h>
#include <utility>
#include <vector>

namespace clstat::io
{
namespace
{
using namespace std::string_view_literals;

constexpr std::string_view zip_signature = "PK\3\4";
constexpr std::string_view hdf5_signature = "\x89HDF\r\n\x1a\n";

struct Format
{
    std::string name;
    /** How its files begin; '?' stands for any byte. */
    std::vector<std::string_view> signatures;
    /** Null for a format that is only recognised, so that the error can name it. */
    std::unique_ptr<ImageReader> (*open)(InputFile, const ReadOptions &){nullptr};
    const BuildOption *option{nullptr};
    /** Its reader heeds ReadOptions::part. */
    bool has_parts{false};
    /** Where a signature is not enough. */
    bool (*confirms)(std::string_view head){nullptr};

    bool is_image() const
    {
        return open != nullptr || option != nullptr;
    }
};

/** Three packets of an MPEG transport stream, each after so many other bytes. */
std::string transport_packets(size_t prefix)
{
    const std::string packet = std::string(prefix, '?') + 'G' + std::string(187, '?');
    return packet + packet + packet;
}

const std::vector<Format> &formats()
{
    static const std::string broadcast = transport_packets(0);
    static const std::string camcorder = transport_packets(4);
    static const std::vector<Format> all{
        {"PNG", {"\x89PNG"sv}, CLSTAT_IF_PNG(open_png), &png_option},
        {"JPEG", {"\xff\xd8\xff"sv}, CLSTAT_IF_JPEG(open_jpeg), &jpeg_option, true},
        {"TIFF", {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, CLSTAT_IF_TIFF(open_tiff), &tiff_option, true},
        {"FITS", {"SIMPLE  ="sv}, CLSTAT_IF_FITS(open_fits), &fits_option, true},
        {"PBM/PGM/PPM", {"P1"sv, "P2"sv, "P3"sv, "P4"sv, "P5"sv, "P6"sv}, open_pnm, nullptr, false, looks_like_pnm},
        {"PAM/PFM", {"P7"sv, "PF"sv, "Pf"sv, "PH\n"sv, "Ph\n"sv}, open_pnm, nullptr, false, looks_like_pnm},
        {"NumPy .npy", {"\x93NUMPY"sv}, open_npy},
        {"NumPy .npz", {zip_signature}, CLSTAT_IF_ARCHIVE(open_npz), &archive_option, true},
        {"HDF5", {hdf5_signature}, CLSTAT_IF_HDF5(open_hdf5), &hdf5_option, true},
        {"CBF", {"###CBF"sv, "###_CRYSTALLOGRAPHIC_BINARY_FILE"sv}, CLSTAT_IF_CBF(open_cbf), &cbf_option},
        {"HEIF or AVIF", {"????ftyphei"sv, "????ftypmif1"sv, "????ftypavif"sv}},
        {"GIF", {"GIF87a"sv, "GIF89a"sv}, CLSTAT_IF_VIDEO(open_gif), &video_option},
        {"BMP", {"BM????\0\0\0\0"sv}, CLSTAT_IF_VIDEO(open_video), &video_option},
        {"WebP", {"RIFF????WEBP"sv}, CLSTAT_IF_WEBP(open_webp), &webp_option},
        {"JPEG 2000", {"\0\0\0\x0cjP  "sv, "\xff\x4f\xff\x51"sv}, CLSTAT_IF_VIDEO(open_video), &video_option},
        {"OpenEXR", {"v/1\1"sv}, CLSTAT_IF_VIDEO(open_video), &video_option},
        {"DPX", {"SDPX\0"sv, "XPDS???\0"sv}, CLSTAT_IF_VIDEO(open_video), &video_option},
        {"SGI", {"\1\xda??\0?"sv}, CLSTAT_IF_VIDEO(open_video), &video_option},
        {"QOI", {"qoif\0"sv}, CLSTAT_IF_VIDEO(open_video), &video_option},
        {"Photoshop", {"8BPS\0\1"sv}, CLSTAT_IF_VIDEO(open_video), &video_option},
        {"PCX", {"\n\5\1\x08"sv, "\n\5\1\1"sv, "\n\2\1\1"sv}, CLSTAT_IF_VIDEO(open_video), &video_option},
        {"Sun raster", {"\x59\xa6\x6a\x95"sv}, CLSTAT_IF_VIDEO(open_video), &video_option},
        {"DDS", {"DDS |\0\0\0"sv}, CLSTAT_IF_VIDEO(open_video), &video_option},
        {"XWD", {"\0\0??\0\0\0\7\0\0\0\2"sv}, CLSTAT_IF_VIDEO(open_video), &video_option},
        {"JPEG XL", {"\0\0\0\x0cJXL "sv, "\xff\x0a"sv}},
        // clang-format off
        {"video",
         {"????ftyp"sv, "????moov"sv, "????mdat"sv, "????wide"sv, "\x1a\x45\xdf\xa3"sv, "RIFF????AVI "sv, "YUV4MPEG2"sv,
          "FLV\1"sv, "OggS"sv, "DKIF"sv, "nut/multimedia"sv, "\x30\x26\xb2\x75"sv, "\x06\x0e\x2b\x34"sv, "\0\0\1\xba"sv,
          "\0\0\1\xb3"sv, "\0\0\1\xb0"sv, "\0\0\0\1"sv, "\x1f\7\0"sv, "LUCAM-RECORDER"sv, broadcast, camcorder},
         CLSTAT_IF_VIDEO(open_video), &video_option, true},
        // clang-format on
        {"gzip", {"\x1f\x8b"sv}, CLSTAT_IF_ARCHIVE(open_compressed), &archive_option, true},
        {"bzip2", {"BZh?1AY&SY"sv}, CLSTAT_IF_ARCHIVE(open_compressed), &archive_option, true},
        {"xz", {"\3757zXZ\0"sv}, CLSTAT_IF_ARCHIVE(open_compressed), &archive_option, true},
        {"Zstandard", {"\x28\xb5\x2f\xfd"sv, "P*M\x18"sv}, CLSTAT_IF_ARCHIVE(open_compressed), &archive_option, true},
        {"TGA", {"?\0"sv, "?\1"sv}, CLSTAT_IF_VIDEO(open_tga), &video_option, false, looks_like_tga},
        {"playlist", {"#EXTM3U"sv, "ffconcat"sv}},
    };
    return all;
}

bool begins_with(std::string_view head, std::string_view signature)
{
    return head.size() >= signature.size() &&
           std::equal(signature.begin(), signature.end(), head.begin(),
                      [](char wanted, char found) { return wanted == '?' || wanted == found; });
}

/** An HDF5 file may start with a user block of 512, 1024, 2048... bytes, as MATLAB's do. */
bool has_user_block(const InputFile &file)
{
    for (uint64_t offset = 512; offset < file.size(); offset *= 2)
    {
        if (file.read_up_to(offset, hdf5_signature.size()) == hdf5_signature)
        {
            return true;
        }
    }
    return false;
}

/** Documents and backups are ZIP files too. The first member's name follows a header of 30 bytes. */
bool starts_with_array(const InputFile &zip)
{
    const std::string header = zip.read_up_to(0, 30);
    const auto byte = [&header](size_t index)
    {
        return index < header.size() ? static_cast<uint8_t>(header[index]) : 0U;
    };
    return extension_of(zip.read_up_to(30, byte(26) + 256 * byte(27))) == ".npy";
}

const Format *format_of(std::string_view head)
{
    for (const Format &format : formats())
    {
        for (const std::string_view signature : format.signatures)
        {
            if (begins_with(head, signature) && (format.confirms == nullptr || format.confirms(head)))
            {
                return &format;
            }
        }
    }
    return nullptr;
}

const Format *identify(const InputFile &file)
{
    constexpr size_t longest_signature = 576;
    const Format *const format = format_of(file.read_up_to(0, longest_signature));
    return format == nullptr && has_user_block(file) ? format_of(hdf5_signature) : format;
}
} // namespace

std::unique_ptr<ImageReader> open_image(InputFile file, const ReadOptions &options)
{
    if (file.size() == 0)
    {
        file.fail("the file is empty");
    }
    // A dump may begin like anything, so there its size decides.
    const Format *const format = options.raw && options.raw->frames_in(file.size()) > 0 ? nullptr : identify(file);
    if (options.part && (format == nullptr || !format->has_parts))
    {
        file.fail("brackets after a name choose among the images of a FITS, TIFF, HDF5, .npz, JPEG or video file, "
                  "which this is not");
    }
    if (format == nullptr && options.raw)
    {
        return open_raw(std::move(file), options);
    }
    if (format == nullptr)
    {
        file.fail("this is not an image in a known format; this build reads " + readable_formats() +
                  ", and headerless dumps with --raw");
    }
    if (format->open != nullptr)
    {
        return format->open(std::move(file), options);
    }
    if (format->option != nullptr)
    {
        file.fail("this is a " + format->name + " file, but " + format->option->advice(format->name));
    }
    file.fail("this is a " + format->name + " file, which this build does not read; it reads " + readable_formats());
}

std::unique_ptr<ImageReader> open_image(const std::string &name, ReadOptions options)
{
    const PartName whole(name);
    options.part = whole.part;
    return open_image(InputFile(whole.path, name), options);
}

bool is_image(const InputFile &file)
{
    const Format *const format = identify(file);
    if (format == nullptr || (format->option != &hdf5_option && format->option != &archive_option))
    {
        return format != nullptr && format->is_image();
    }
    // These hold logs and tables as well.
    using Test = bool (*)(const InputFile &);
    const Test holds_image = format == format_of(zip_signature) ? starts_with_array
                             : format->option == &hdf5_option   ? Test{CLSTAT_IF_HDF5(hdf5_holds_image)}
                                                                : Test{CLSTAT_IF_ARCHIVE(compressed_holds_image)};
    return holds_image != nullptr && holds_image(file);
}

bool is_compressed(const InputFile &file)
{
    const Format *const format = identify(file);
    return format != nullptr && format->option == &archive_option && format != format_of(zip_signature);
}

LinkedFiles linked_files(const std::string &name, ReadOptions options)
{
    const PartName whole(name);
    std::error_code ignored;
    // A pipe could not be read again.
    if (!std::filesystem::is_regular_file(whole.path, ignored) || access(whole.path.c_str(), R_OK) != 0)
    {
        return {};
    }
    const InputFile file(whole.path, name);
    [[maybe_unused]] const Format *const format = identify(file);
    options.part = whole.part;
#ifdef CLSTAT_HAVE_HDF5
    if (format == format_of(hdf5_signature))
    {
        return files_linked_from_hdf5(file, options.part);
    }
#endif
#ifdef CLSTAT_HAVE_TIFF
    if (format != nullptr && format->option == &tiff_option)
    {
        return files_linked_from_tiff(file, options);
    }
#endif
    return {};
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

#include "utils/CreateImage.h"

#include "utils/BuildOptions.h"
#include "utils/FileNames.h"
#include "utils/OpenImage.h"
#include "utils/writers/Writers.h"

#include <algorithm>
#include <map>
#include <set>
#include <sys/stat.h>

namespace clstat::io
{
namespace
{
struct Format
{
    /** Lists name only the first. */
    std::vector<std::string> extensions;
    /** Null if this build lacks the writer. */
    std::unique_ptr<ImageWriter> (*create)(const std::string &, const ArrayLayout &);
    const BuildOption *option{nullptr};
    bool holds_only_levels{false};
};

const std::vector<Format> &formats()
{
    static const std::vector<Format> all{{{".npy"}, create_npy},
                                         {{".tif", ".tiff"}, CLSTAT_IF_TIFF(create_tiff), &tiff_option},
                                         {{".fits", ".fit", ".fts"}, create_fits},
                                         {{".h5", ".hdf5", ".nxs"}, CLSTAT_IF_HDF5(create_hdf5), &hdf5_option},
                                         {{".png"}, CLSTAT_IF_PNG(create_png), &png_option, true},
                                         {{".mkv"}, CLSTAT_IF_VIDEO(create_video), &video_option, true},
                                         {{".avi"}, CLSTAT_IF_VIDEO(create_video), &video_option, true},
                                         {{".mp4", ".mov"}, CLSTAT_IF_VIDEO(create_video), &video_option, true}};
    return all;
}

const Format &format_of(const std::string &path)
{
    const std::string extension = extension_of(path);
    for (const Format &format : formats())
    {
        if (std::count(format.extensions.begin(), format.extensions.end(), extension) != 0)
        {
            return format.create != nullptr ? format : throw FileError(path, format.option->advice(extension));
        }
    }
    throw FileError(path, "the extension chooses the format, and must be " + writable_formats());
}

/** The files behind some names, whatever links lead to them. */
class Originals
{
public:
    explicit Originals(const std::vector<std::string> &names)
    {
        for (const std::string &name : names)
        {
            add(PartName(name).path, name);
            auto [others, describing] = linked_files(name, {});
            others.insert(others.end(), describing.begin(), describing.end());
            for (const std::string &linked : others)
            {
                add(linked, linked + ", which " + name + " links to");
            }
        }
    }

    void protect_from(const std::string &output) const
    {
        struct stat64 status = {};
        const auto found =
            stat64(output.c_str(), &status) == 0 ? _names.find({status.st_dev, status.st_ino}) : _names.end();
        if (found != _names.end())
        {
            throw FileError(output,
                            "writing this would overwrite the input " + found->second + "; choose another name");
        }
    }

private:
    void add(const std::string &path, const std::string &name)
    {
        if (struct stat64 status = {};
            path == "-" ? fstat64(STDIN_FILENO, &status) == 0 : stat64(path.c_str(), &status) == 0)
        {
            _names.emplace(std::pair(status.st_dev, status.st_ino), name);
        }
    }

    std::map<std::pair<uint64_t, uint64_t>, std::string> _names;
};
} // namespace

std::unique_ptr<ImageWriter> create_image(const std::string &path, const ArrayLayout &layout)
{
    return format_of(path).create(path, layout);
}

bool holds_only_levels(const std::string &path)
{
    return format_of(path).holds_only_levels;
}

bool holds_extensions(const std::string &path)
{
    return format_of(path).create == create_fits;
}

void check_destination(const std::string &output, const std::vector<std::string> &inputs)
{
    Originals(inputs).protect_from(output);
    const OutputFile trial(output);
}

void check_outputs(const std::vector<std::string> &outputs, const std::vector<std::string> &inputs)
{
    const Originals originals(inputs);
    std::set<std::string> destinations;
    for (const std::string &output : outputs)
    {
        originals.protect_from(output);
        const OutputFile trial(output);
        format_of(output);
        if (!destinations.insert(OutputFile::destination_of(output)).second)
        {
            throw FileError(output, "two results would go to this file; each needs its own");
        }
    }
}

std::string writable_formats()
{
    std::string names;
    for (const Format &format : formats())
    {
        if (format.create != nullptr)
        {
            names += (names.empty() ? "" : ", ") + format.extensions[0];
        }
    }
    return names.replace(names.rfind(','), 1, " or");
}
} // namespace clstat::io

#include "utils/CreateImage.h"

#include "utils/writers/Writers.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>
#include <set>

namespace clstat::io
{
namespace
{
using Creator = std::unique_ptr<ImageWriter> (*)(const std::string &, const ArrayLayout &);

#ifdef CLSTAT_HAVE_PNG
constexpr Creator png_creator = create_png;
#else
constexpr Creator png_creator = nullptr;
#endif

struct Format
{
    const char *extension;
    /** Null if this build lacks the writer. */
    Creator create;
    /** The SCons option that adds it. */
    const char *build_option;
};

constexpr std::array<Format, 2> formats{{{".npy", create_npy, ""}, {".png", png_creator, "png"}}};

Creator creator_for(const std::string &path)
{
    const std::string extension = extension_of(path);
    const auto *const format = std::find_if(formats.begin(), formats.end(),
                                            [&extension](const Format &known) { return extension == known.extension; });
    if (format == formats.end())
    {
        throw FileError(path, "the extension chooses the format, and must be " + writable_formats());
    }
    if (format->create == nullptr)
    {
        throw FileError(path, "clstat was built without support for " + extension + " files; rebuild with " +
                                  format->build_option + "=1");
    }
    return format->create;
}
} // namespace

std::unique_ptr<ImageWriter> create_image(const std::string &path, const ArrayLayout &layout)
{
    return creator_for(path)(path, layout);
}

std::string extension_of(const std::string &path)
{
    std::string extension = std::filesystem::path(path).extension().string();
    std::transform(extension.begin(), extension.end(), extension.begin(),
                   [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
    return extension;
}

void check_destination(const std::string &output, const std::vector<std::string> &inputs)
{
    std::error_code ignored;
    // Most outputs are new, and a sequence may have thousands of each.
    for (size_t i = 0; i < inputs.size() && std::filesystem::exists(output, ignored); ++i)
    {
        if (std::filesystem::equivalent(output, inputs[i], ignored))
        {
            throw FileError(output, "writing this would overwrite the input " + inputs[i] + "; choose another name");
        }
    }
    const OutputFile trial(output);
}

void check_outputs(const std::vector<std::string> &outputs, const std::vector<std::string> &inputs)
{
    std::set<std::string> destinations;
    for (const std::string &output : outputs)
    {
        check_destination(output, inputs);
        creator_for(output);
        if (!destinations.insert(OutputFile::destination_of(output)).second)
        {
            throw FileError(output, "two results would go to this file; each needs its own");
        }
    }
}

std::string writable_formats()
{
    std::string names;
    for (const Format &format : formats)
    {
        if (format.create != nullptr)
        {
            names += (names.empty() ? "" : " or ") + std::string(format.extension);
        }
    }
    return names;
}
} // namespace clstat::io

#include "utils/FileNames.h"

#include "utils/OpenImage.h"
#include "utils/Words.h"

#include <filesystem>
#include <set>

namespace clstat::io
{
namespace
{
namespace fs = std::filesystem;

constexpr const char *digits = "0123456789";

bool exists(const std::string &path)
{
    std::error_code ignored;
    return fs::exists(path, ignored);
}

/** Each run of digits gets its length in front, so that plain comparison orders them by value. */
std::string sort_key(const std::string &name)
{
    std::string key;
    for (size_t at = 0; at < name.size();)
    {
        const size_t start = std::min(name.find_first_of(digits, at), name.size());
        const size_t end = std::min(name.find_first_not_of(digits, start), name.size());
        const size_t first = std::min(name.find_first_not_of('0', start), end);
        key += lower_case(name.substr(at, start - at));
        key += start == end ? "" : std::string{'0', static_cast<char>(end - first)} + name.substr(first, end - first);
        at = end;
    }
    return key;
}

/** All but its folders and hidden files, in natural order. @p folder is empty or ends with a slash. */
std::vector<std::string> files_in(const std::string &folder, const std::string &name)
{
    std::vector<std::pair<std::string, std::string>> entries;
    std::error_code error;
    std::error_code ignored;
    for (fs::directory_iterator entry(folder.empty() ? "." : folder, error);
         !error && entry != fs::directory_iterator(); entry.increment(error))
    {
        const std::string file = entry->path().filename().string();
        // A broken link stays, so that a frame does not go missing without a word.
        if (file[0] != '.' && (entry->is_regular_file(ignored) || !entry->exists(ignored)))
        {
            entries.emplace_back(sort_key(file), folder + file);
        }
    }
    if (error)
    {
        throw FileError(name, "cannot list the folder: " + error.message());
    }
    std::sort(entries.begin(), entries.end());
    std::vector<std::string> files(entries.size());
    std::transform(entries.begin(), entries.end(), files.begin(), [](const auto &entry) { return entry.second; });
    return files;
}

/** The name counts too, or a damaged frame would be passed over. */
bool is_meant_as_image(const std::string &path, const ReadOptions &options)
{
    static const std::set<std::string> images{
        ".png", ".jpg", ".jpeg", ".pbm", ".pgm", ".ppm", ".pnm", ".npy", ".tif", ".tiff", ".fit", ".fits", ".fts",
        ".fz",  ".bmp", ".webp", ".mp4", ".mkv", ".mov", ".avi", ".raw", ".yuv", ".nv12", ".cbf", ".npz"};
    static const std::set<std::string> compressed{".gz", ".bz2", ".xz", ".zst"};
    const std::string extension = extension_of(path);
    if (images.count(compressed.count(extension) != 0 ? extension_of(fs::path(path).stem()) : extension) != 0)
    {
        return true;
    }
    try
    {
        const InputFile file(path);
        return is_image(file) || (options.raw && options.raw->frames_in(file.size()) > 0);
    }
    catch (const FileError &)
    {
        return true;
    }
}

std::vector<std::string> files_named(const NumberedName &pattern, const std::string &name)
{
    std::vector<std::string> files;
    for (const std::string &file : files_in(pattern.prefix.substr(0, pattern.prefix.rfind('/') + 1), name))
    {
        const size_t fixed = pattern.prefix.size() + pattern.suffix.size();
        const auto number = file.size() > fixed
                                ? to_integer<size_t>(file.substr(pattern.prefix.size(), file.size() - fixed))
                                : std::nullopt;
        if (number && pattern.with(*number) == file)
        {
            files.push_back(file);
        }
    }
    return files;
}
} // namespace

std::string extension_of(const std::string &path)
{
    return lower_case(fs::path(path).extension().string());
}

bool is_naturally_before(const std::string &first, const std::string &second)
{
    return std::make_pair(sort_key(first), first) < std::make_pair(sort_key(second), second);
}

std::optional<NumberedName> NumberedName::parse(const std::string &name)
{
    for (size_t at = name.find('%'); at != std::string::npos; at = name.find('%', at + 1))
    {
        const std::string rest = name.substr(at + 1, 3);
        const bool is_padded = rest.size() == 3 && rest[0] == '0' && rest[1] > '0' && rest[1] <= '9' && rest[2] == 'd';
        if (is_padded || rest[0] == 'd')
        {
            return NumberedName{name.substr(0, at), is_padded ? static_cast<size_t>(rest[1] - '0') : 0,
                                name.substr(at + (is_padded ? 4 : 2))};
        }
    }
    return std::nullopt;
}

std::string NumberedName::with(size_t number) const
{
    const std::string text = std::to_string(number);
    return prefix + std::string(width - std::min(width, text.size()), '0') + text + suffix;
}

PartName::PartName(const std::string &name) : path(name)
{
    const size_t open = name.rfind('[');
    if (open != std::string::npos && open > 0 && name.back() == ']' && !exists(name))
    {
        path = name.substr(0, open);
        part = name.substr(open + 1, name.size() - open - 2);
    }
}

FileList list_files(const std::string &name, const ReadOptions &options)
{
    const PartName whole(name);
    const std::optional<NumberedName> pattern = NumberedName::parse(whole.path);
    std::error_code ignored;
    FileList list;
    if (fs::is_directory(whole.path, ignored) && whole.path != "-")
    {
        for (const std::string &file : files_in(whole.path + (whole.path.back() == '/' ? "" : "/"), name))
        {
            (is_meant_as_image(file, options) ? list.files : list.passed_over).push_back(file);
        }
    }
    else if (pattern && !exists(whole.path) && name.find("://") == std::string::npos)
    {
        list.files = files_named(*pattern, name);
    }
    else
    {
        return {{name}};
    }
    if (list.files.empty())
    {
        throw FileError(name, exists(whole.path) ? "the folder holds no image" : "no file has a name of this form");
    }
    for (std::string &file : list.files)
    {
        file += name.substr(whole.path.size());
    }
    list.files = without_linked(list.files, options);
    return list;
}

std::vector<std::string> without_linked(std::vector<std::string> names, const ReadOptions &options)
{
    std::error_code ignored;
    std::set<fs::path> linked;
    const auto is_linked = [&](const std::string &name)
    {
        return !linked.empty() && linked.count(fs::canonical(PartName(name).path, ignored)) != 0;
    };
    for (const std::string &name : names)
    {
        // Of two files that link to each other, the first stays.
        if (is_linked(name))
        {
            continue;
        }
        for (const std::string &other : linked_files(name, options).with_values)
        {
            if (!fs::equivalent(PartName(name).path, other, ignored))
            {
                linked.insert(fs::canonical(other, ignored));
            }
        }
    }
    names.erase(std::remove_if(names.begin(), names.end(), is_linked), names.end());
    return names;
}
} // namespace clstat::io

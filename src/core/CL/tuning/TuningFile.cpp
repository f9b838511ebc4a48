#include "src/core/CL/tuning/TuningFile.h"

#include "arm_compute/core/Error.h"
#include "src/core/UserFiles.h"

#include <algorithm>
#include <cstdlib>
#include <sstream>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr std::string_view format_name = "clstat tuning ";
constexpr uint32_t format_version = 1;
constexpr uint64_t max_file_bytes = 1U << 20U;
constexpr const char *remedy = "; run 'clstat tune' again, or delete it";

/** Editors add and strip blanks, and change line ends. */
std::string trimmed(const std::string &text)
{
    const size_t first = text.find_first_not_of(" \t\r");
    return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(" \t\r") + 1 - first);
}

std::string line_of(const std::string &key, const std::string &value)
{
    return key + (value.empty() ? ":" : ": ") + value + "\n";
}

bool parse_settings(Family family, const std::string &text, Settings &settings)
{
    std::istringstream words(text);
    for (std::string word; words >> word;)
    {
        const size_t sign = word.find('=');
        const std::string name = word.substr(0, sign);
        const std::optional<uint32_t> value = whole_number(word.substr(sign + 1));
        if (!value || !is_setting(family, name, *value) || !settings.emplace(name, *value).second)
        {
            return false;
        }
    }
    return true;
}

bool parse_kernel(const std::string &text, std::map<std::string, GroupSize> &kernels)
{
    std::istringstream words(text);
    GroupSize size{};
    for (unsigned &extent : size)
    {
        std::string word;
        words >> word;
        const std::optional<uint32_t> value = whole_number(word);
        if (!value)
        {
            return false;
        }
        extent = *value;
    }
    std::string id;
    return std::getline(words >> std::ws, id) && kernels.emplace(id, size).second;
}

/** False for a line that no file of this version holds. */
bool parse_line(const std::string &line, TuningFile &file, std::map<std::string, std::string> &identity)
{
    const size_t colon = line.find(':');
    if (colon == std::string::npos)
    {
        return false;
    }
    const std::string key = line.substr(0, colon);
    const std::string value = trimmed(line.substr(colon + 1));
    for (const Family family : all_families)
    {
        if (key == name_of(family))
        {
            return file.families.count(family) == 0 && parse_settings(family, value, file.families[family]);
        }
    }
    if (std::find(TunedDevice::names.begin(), TunedDevice::names.end(), key) != TunedDevice::names.end())
    {
        return identity.emplace(key, value).second;
    }
    return key == "kernel" && parse_kernel(value, file.kernels);
}

void check_version(const std::string &first_line, const std::string &path)
{
    const uint32_t version =
        (first_line.rfind(format_name, 0) == 0 ? whole_number(first_line.substr(format_name.size())) : std::nullopt)
            .value_or(0);
    ARM_COMPUTE_ERROR_ON_MSG(version == 0, path + " is not a CLStat tuning file, which begins \"" +
                                               std::string(format_name) + "1\"" + remedy);
    ARM_COMPUTE_ERROR_ON_MSG(version > format_version,
                             "the tuning file " + path + " has version " + std::to_string(version) +
                                 ", but this CLStat reads up to version " + std::to_string(format_version) + remedy);
}
} // namespace

TunedDevice::TunedDevice(const CLDeviceDescription &device)
    : values{device.platform_name, device.name, device.profile, device.driver_version, device.opencl_version}
{
    for (std::string &value : values)
    {
        std::replace(value.begin(), value.end(), '\n', ' ');
        value = trimmed(value);
    }
}

TuningFile TuningFile::read(const std::string &path)
{
    std::string text;
    const std::error_code error = read_file(path, max_file_bytes, text);
    ARM_COMPUTE_ERROR_ON_MSG(error, "the tuning file " + path + " cannot be read: " + error.message());

    std::istringstream lines(text);
    std::string line;
    std::getline(lines, line);
    check_version(trimmed(line), path);

    const std::string damaged = "the tuning file " + path + " is damaged: ";
    TuningFile file;
    file.origin = path;
    std::map<std::string, std::string> identity;
    bool has_ended = false;
    for (size_t number = 2; std::getline(lines, line); ++number)
    {
        line = trimmed(line);
        const bool is_known = line.empty() || (!has_ended && (line == "end" || parse_line(line, file, identity)));
        ARM_COMPUTE_ERROR_ON_MSG(!is_known, damaged + "line " + std::to_string(number) +
                                                " has an unknown or repeated name or value" + remedy);
        has_ended = has_ended || line == "end";
    }
    ARM_COMPUTE_ERROR_ON_MSG(!has_ended, damaged + "it stops before the line \"end\"" + remedy);

    if (!identity.empty() || !file.families.empty() || !file.kernels.empty())
    {
        file.device.emplace();
        for (size_t i = 0; i < TunedDevice::names.size(); ++i)
        {
            const auto found = identity.find(TunedDevice::names[i]);
            ARM_COMPUTE_ERROR_ON_MSG(found == identity.end(),
                                     damaged + "it has no line \"" + TunedDevice::names[i] + ":\"" + remedy);
            file.device->values[i] = found->second;
        }
    }
    return file;
}

void TuningFile::write(const std::string &path) const
{
    std::string text = std::string(format_name) + std::to_string(format_version) + "\n";
    for (size_t i = 0; device && i < TunedDevice::names.size(); ++i)
    {
        text += line_of(TunedDevice::names[i], device->values[i]);
    }
    for (const auto &[family, settings] : families)
    {
        text += line_of(name_of(family), to_text(settings));
    }
    for (const auto &[id, size] : kernels)
    {
        text += line_of("kernel", std::to_string(size[0]) + " " + std::to_string(size[1]) + " " +
                                      std::to_string(size[2]) + " " + id);
    }
    const std::error_code error = replace_file(path, text + "end\n");
    ARM_COMPUTE_ERROR_ON_MSG(error, "the tuning file " + path + " cannot be written: " + error.message());
}

void TuningFile::check_device(const TunedDevice &actual) const
{
    for (size_t i = 0; device && i < TunedDevice::names.size(); ++i)
    {
        ARM_COMPUTE_ERROR_ON_MSG(device->values[i] != actual.values[i],
                                 (origin.empty() ? "this CLTuner" : "the tuning file " + origin) + " is for " +
                                     TunedDevice::names[i] + " \"" + device->values[i] + "\", not \"" +
                                     actual.values[i] + "\"" +
                                     (origin.empty() ? "; each device needs its own" : remedy));
    }
}

std::string default_tuning_path(const CLDeviceDescription &device)
{
    if (const char *path = std::getenv("CLSTAT_TUNING_FILE"); path != nullptr)
    {
        return path;
    }
    // The driver's version is no part of the name, so that its change is noticed.
    const std::string folder = user_folder("XDG_CONFIG_HOME", ".config");
    const std::string digest = digest_of(device.platform_name + "\n" + device.name + "\n" + device.profile);
    return folder.empty() ? "" : folder + "/tuning-" + digest + ".txt";
}
} // namespace clstat_v1
} // namespace arm_compute

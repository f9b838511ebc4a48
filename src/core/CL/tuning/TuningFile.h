#pragma once

#include "src/core/CL/tuning/Knobs.h"

#include <optional>

namespace arm_compute
{
inline namespace clstat_v1
{
/** What timings hold for. */
struct TunedDevice
{
    static constexpr std::array<const char *, 5> names{"platform", "device", "profile", "driver", "opencl"};

    TunedDevice() = default;
    explicit TunedDevice(const CLDeviceDescription &device);

    /** In the order of the names. */
    std::array<std::string, names.size()> values;
};

/** A work-group's size in x, y and z; all 0 leaves it to the driver. */
using GroupSize = std::array<unsigned, 3>;

/** The contents of a tuning file, which docs/internals/devices.md describes. */
struct TuningFile
{
    /** Throws if it cannot be read, is damaged, or has a later version. */
    static TuningFile read(const std::string &path);
    /** Throws if it cannot be written, and then leaves an earlier file as it was. */
    void write(const std::string &path) const;

    /** Throws if it was made on another device, driver or profile. */
    void check_device(const TunedDevice &actual) const;

    /** Where it was read from, for messages. */
    std::string origin;
    /** Absent only while there are no values. */
    std::optional<TunedDevice> device;
    /** The families that have been searched. */
    std::map<Family, Settings> families;
    /** The user's own kernels, by their config_id(). */
    std::map<std::string, GroupSize> kernels;
};

/** CLSTAT_TUNING_FILE if that is set; else a file for @p device among the user's settings. Empty means none. */
std::string default_tuning_path(const CLDeviceDescription &device);
} // namespace clstat_v1
} // namespace arm_compute

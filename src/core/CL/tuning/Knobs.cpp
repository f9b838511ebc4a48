#include "src/core/CL/tuning/Knobs.h"

#include "src/core/CL/kernels/axis/LineTuning.h"
#include "src/core/CL/kernels/order/CountingTuning.h"
#include "src/core/CL/kernels/video/PatchSearchTuning.h"
#include "src/core/CL/tuning/TunedValues.h"

#include <algorithm>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
// Bounds on loops, launches and memory are no knobs: they keep drivers alive, and speed does not show that.
struct Field
{
    const char *name;
    unsigned *place;
    std::vector<unsigned> values;

    Knob knob() const
    {
        return {name, *place, values};
    }
};

std::vector<Field> fields_of(StatisticsTuning &row)
{
    if (!row.gpu_shape)
    {
        return {{"groups_per_unit", &row.groups_per_unit, {1, 2, 4, 8, 16, 32}},
                {"min_blocks_per_item", &row.min_blocks_per_item, {4, 16, 64}},
                {"block_bytes", &row.block_bytes, {1024, 2048, 4096, 8192}}};
    }
    return {{"groups_per_unit", &row.groups_per_unit, {2, 4, 8, 12, 16, 32, 64}},
            {"group_size", &row.group_size, {32, 64, 128, 256, 512}},
            {"min_blocks_per_item", &row.min_blocks_per_item, {1, 2, 4, 8, 16, 32}},
            {"block_bytes", &row.block_bytes, {16, 24, 32, 48, 64, 80}}};
}

std::vector<Field> fields_of(CountingTuning &row)
{
    std::vector<Field> fields = fields_of(row.walk);
    if (row.walk.gpu_shape)
    {
        fields.insert(fields.begin(), {"copies", &row.max_copies, {1, 2, 4, 8, 16, 32}});
    }
    return fields;
}

std::vector<Field> fields_of(LineTuning &row)
{
    return {{"items_per_unit", &row.items_per_unit, {256, 1024, 4096, 16384}},
            {"adjacent_lines", &row.adjacent_lines, {16, 32, 64, 128}},
            {"group_size", &row.group_size, {32, 64, 128, 256}},
            {"resident_group", &row.resident_group, {32, 64, 128}}};
}

std::vector<Field> fields_of(PatchSearchTuning &row)
{
    if (row.tiles.narrow_group != 0)
    {
        return {{"tile_height", &row.tiles.height, {16, 32}},
                {"tile_group", &row.tiles.narrow_group, {64, 128, 256}},
                {"batch", &row.tiles.batch, {32, 64, 128}}};
    }
    if (row.lanes.queries == 0)
    {
        return {{"group_size", &row.lanes.group, {16, 32, 64, 128}}};
    }
    return {{"lanes", &row.lanes.count, {4, 8}}, {"tile_pixels", &row.lanes.pixels, {8, 16, 32, 64}}};
}

template <typename Row>
std::vector<Knob> knobs_in(Row row)
{
    std::vector<Knob> knobs;
    for (const Field &field : fields_of(row))
    {
        knobs.push_back(field.knob());
    }
    return knobs;
}

template <typename Row>
Row with_settings(Row row, Family family, const CLDeviceDescription &device)
{
    const Settings settings = device.tuning ? device.tuning->of(family) : Settings();
    if (settings.empty())
    {
        return row;
    }
    for (const Field &field : fields_of(row))
    {
        if (const auto found = settings.find(field.name); found != settings.end() && field.knob().takes(found->second))
        {
            *field.place = found->second;
        }
    }
    return row;
}
} // namespace

const char *name_of(Family family)
{
    constexpr std::array<const char *, 4> names{"statistics", "counting", "lines", "patch-search"};
    return names.at(static_cast<size_t>(family));
}

std::string to_text(const Settings &settings)
{
    std::string text;
    for (const auto &[name, value] : settings)
    {
        text += (text.empty() ? "" : " ") + name + "=" + std::to_string(value);
    }
    return text;
}

bool Knob::takes(unsigned value) const
{
    return std::find(values.begin(), values.end(), value) != values.end();
}

std::vector<Knob> knobs_of(Family family, CLDeviceDescription device)
{
    device.tuning = nullptr;
    switch (family)
    {
        case Family::Statistics:
            return knobs_in(default_statistics_tuning(device));
        case Family::Counting:
            return knobs_in(default_counting_tuning(device));
        case Family::Lines:
            return knobs_in(default_line_tuning(device));
        default:
            return knobs_in(default_patch_search_tuning(device));
    }
}

bool is_setting(Family family, const std::string &name, unsigned value)
{
    CLDeviceDescription device;
    for (const CLDeviceClass device_class : {CLDeviceClass::CPU, CLDeviceClass::DesktopGPU, CLDeviceClass::MobileGPU})
    {
        device.device_class = device_class;
        for (const Knob &knob : knobs_of(family, device))
        {
            if (knob.name == name && knob.takes(value))
            {
                return true;
            }
        }
    }
    return false;
}

StatisticsTuning tuned(StatisticsTuning row, const CLDeviceDescription &device)
{
    return with_settings(row, Family::Statistics, device);
}

CountingTuning tuned(CountingTuning row, const CLDeviceDescription &device)
{
    return with_settings(row, Family::Counting, device);
}

LineTuning tuned(LineTuning row, const CLDeviceDescription &device)
{
    return with_settings(row, Family::Lines, device);
}

PatchSearchTuning tuned(PatchSearchTuning row, const CLDeviceDescription &device)
{
    return with_settings(row, Family::PatchSearch, device);
}
} // namespace clstat_v1
} // namespace arm_compute

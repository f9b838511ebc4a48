#include "utils/readers/Hdf5Meaning.h"

#include "utils/readers/Hdf5Choice.h"
#include "utils/readers/Hdf5Storage.h"
#include "utils/Words.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

namespace clstat::io::hdf5
{
namespace
{
std::string parent_path(const Object &object)
{
    return object.path().substr(0, object.path().rfind('/'));
}

AxisName axis_called(const std::string &label)
{
    static const std::map<std::string, AxisName> names{{"t", AxisName::Time},           {"time", AxisName::Time},
                                                       {"z", AxisName::Depth},          {"depth", AxisName::Depth},
                                                       {"c", AxisName::Channel},        {"channel", AxisName::Channel},
                                                       {"channels", AxisName::Channel}, {"band", AxisName::Channel},
                                                       {"rgb", AxisName::Channel},      {"y", AxisName::Row},
                                                       {"x", AxisName::Column}};
    const auto found = names.find(lower_case(label));
    return found != names.end() ? found->second : AxisName::None;
}

/** The values of a member that has @p count of them. Empty if it is missing or flawed: the pixels do not depend on it.
 */
std::vector<double> values_of(const Object &group, const std::string &name, uint64_t count)
try
{
    const std::optional<Dataset> dataset = Dataset::of(group.find(name));
    constexpr uint64_t most = uint64_t{1} << 22U;
    if (!dataset || count_values(dataset->shape()) != count || count > most || Storage(*dataset).has_gaps())
    {
        return {};
    }
    std::vector<double> values(static_cast<size_t>(count));
    std::vector<uint8_t> bytes(values.size() * dataset->type().bytes);
    dataset->read(dataset->whole(), bytes.data());
    for (size_t i = 0; i < values.size(); ++i)
    {
        values[i] = dataset->type().value_at(bytes.data(), i);
    }
    return values;
}
catch (const Error &)
{
    return {};
}

/** Of a member with a coordinate for each element, if those are evenly spaced. */
std::optional<AxisScale> scale_of(const Object &group, const std::string &name, uint64_t size)
{
    const std::vector<double> values = values_of(group, name, size);
    if (values.size() < 2)
    {
        return std::nullopt;
    }
    const double step = (values.back() - values[0]) / static_cast<double>(size - 1);
    bool is_even = std::isnormal(step);
    for (size_t i = 0; is_even && i < values.size(); ++i)
    {
        is_even = std::abs(values[i] - values[0] - static_cast<double>(i) * step) <= std::abs(step) / 100;
    }
    return is_even ? std::optional(AxisScale{values[0], step, group.find(name)->text("units")}) : std::nullopt;
}

/** NeXus lists the members that have the coordinates, with "." for an axis without any. */
std::vector<std::string> nexus_axes(const Object &group, const Object &dataset)
{
    std::vector<std::string> names = dataset.texts("axes");
    if (names.empty() && signal_of(group) == std::vector{dataset.name()})
    {
        names = group.texts("axes");
    }
    if (names.size() == 1)
    {
        std::replace(names[0].begin(), names[0].end(), ',', ':');
        return split(names[0], ':');
    }
    return names;
}

std::vector<ArrayAxis> axes_of(const Object &group, const Dataset &dataset)
{
    const Object &object = dataset.object();
    const size_t rank = dataset.shape().size();
    const std::vector<std::string> labels = object.texts("DIMENSION_LABELS");
    const std::vector<std::string> members = nexus_axes(group, object);
    const std::vector<std::optional<Object>> scales = object.dimension_scales();
    std::vector<ArrayAxis> axes(rank);
    for (size_t i = 0; i < rank; ++i)
    {
        ArrayAxis &axis = axes[i];
        axis.size = dataset.shape()[i];
        if (members.size() == rank && members[i] != ".")
        {
            axis = {axis_called(members[i]), axis.size, scale_of(group, members[i], axis.size)};
        }
        else if (scales.size() == rank && scales[i])
        {
            axis = {axis_called(scales[i]->name()), axis.size, scale_of(*scales[i], ".", axis.size)};
        }
        if (labels.size() == rank && axis_called(labels[i]) != AxisName::None)
        {
            axis.name = axis_called(labels[i]);
        }
    }
    // These are of NeXus, and of HDF5's own specification for images.
    const std::string interpretation = object.text("interpretation");
    if (rank >= 3 && (interpretation == "rgb-image" || interpretation == "rgba-image"))
    {
        axes.back().name = AxisName::Channel;
    }
    else if (rank >= 2 && interpretation == "image")
    {
        axes.back().name = axes.back().name == AxisName::None ? AxisName::Column : axes.back().name;
    }
    else if (rank == 3 && object.text("INTERLACE_MODE") == "INTERLACE_PLANE")
    {
        axes[0].name = AxisName::Channel;
        axes[2].name = AxisName::Column;
    }
    return axes;
}

/** By the conventions of netCDF. */
void read_attributes(const Object &dataset, Description &description)
{
    BadValues &bad = description.bad;
    for (const char *const name : {"_FillValue", "missing_value"})
    {
        if (const std::vector<double> values = dataset.numbers(name); !values.empty())
        {
            bad.values.insert(bad.values.end(), values.begin(), values.end());
            add_source(bad, name);
        }
    }
    for (const std::string name : {"valid_min", "valid_max", "valid_range"})
    {
        if (const std::vector<double> values = dataset.numbers(name.c_str());
            values.size() == (name == "valid_range" ? 2 : 1))
        {
            bad.lowest_good = name != "valid_max" ? values.front() : bad.lowest_good;
            bad.highest_good = name != "valid_min" ? values.back() : bad.highest_good;
            add_source(bad, name);
        }
    }
    const auto differs = [&](const char *name, double neutral)
    {
        const std::vector<double> values = dataset.numbers(name);
        return !values.empty() && values[0] != neutral;
    };
    if (differs("scale_factor", 1) || differs("add_offset", 0))
    {
        description.notices.emplace_back("the values are the stored ones, without scale_factor and add_offset");
    }
    else
    {
        description.unit = dataset.text("units");
    }
}

std::vector<Object> members_of_class(const Object &group, const std::string &name)
{
    std::vector<Object> members = group.members();
    const auto is_other = [&](const Object &member)
    {
        return !member.is_group() || (member.text("NX_class") != "NX" + name && member.name() != name);
    };
    members.erase(std::remove_if(members.begin(), members.end(), is_other), members.end());
    return members;
}

std::optional<Dataset> mask_of(const Object &detector, const Sizes &shape)
{
    for (const char *const name : {"pixel_mask", "detectorSpecific/pixel_mask"})
    {
        std::optional<Dataset> mask = Dataset::of(detector.find(name));
        if (mask && mask->shape().size() >= 2 && mask->type().is_integer() &&
            std::equal(shape.end() - 2, shape.end(), mask->shape().end() - 2))
        {
            return mask;
        }
    }
    return std::nullopt;
}

/** The detector whose frames @p dataset has: the one that links to it, or the only one of the entry. */
std::optional<Object> detector_of(const Object &root, const Object &group, const Dataset &dataset)
{
    const std::string name = dataset.object().name();
    if (name == "data" && group.text("NX_class") == "NXdetector")
    {
        return group;
    }
    const std::vector<std::string> signal = signal_of(group);
    const bool is_signal = std::find(signal.begin(), signal.end(), name) != signal.end();
    if (signal.empty() || !(is_signal || name.rfind("data", 0) == 0))
    {
        return std::nullopt;
    }
    std::vector<Object> detectors;
    for (const Object &instrument : members_of_class(*root.find(parent_path(group)), "instrument"))
    {
        for (const Object &detector : members_of_class(instrument, "detector"))
        {
            const std::vector<Object> members = detector.members();
            const auto own =
                std::find_if(members.begin(), members.end(), [](const Object &one) { return one.name() == "data"; });
            if (own != members.end() && own->identity() == dataset.object().identity())
            {
                return detector;
            }
            detectors.push_back(detector);
        }
    }
    return detectors.size() == 1 ? std::optional(detectors[0]) : std::nullopt;
}

void read_detector(const Object &detector, const Dataset &dataset, Meaning &meaning)
{
    BadValues &bad = meaning.description.bad;
    meaning.pixel_mask = mask_of(detector, dataset.shape());
    if (meaning.pixel_mask)
    {
        bad.has_flags = true;
        add_source(bad, "pixel_mask");
    }
    for (const auto &[name, limit] :
         {std::pair("underload_value", &bad.lowest_good), std::pair("saturation_value", &bad.highest_good)})
    {
        // Writers that do not know the value leave a 0.
        if (const std::vector<double> value = values_of(detector, name, 1);
            !value.empty() && (value[0] > 0 || limit == &bad.lowest_good))
        {
            *limit = value[0];
            add_source(bad, name);
        }
    }
    auto axis = meaning.description.axes.rbegin();
    for (const char *const name : {"x_pixel_size", "y_pixel_size"})
    {
        if (const std::vector<double> size = values_of(detector, name, 1);
            !axis->scale && !size.empty() && std::isnormal(size[0]))
        {
            axis->scale = {0, size[0], detector.find(name)->text("units")};
        }
        ++axis;
    }
}

/** Dectris's detectors give a pixel that measured nothing the type's highest value, or if it is signed, a negative one.
 */
void add_dectris_marks(const SampleType &type, BadValues &bad)
{
    if (type.kind == SampleType::Kind::Unsigned)
    {
        bad.highest_good = std::min(bad.highest_good.value_or(type.highest()), type.highest() - 1);
        add_source(bad, "the detector's mark " + std::to_string(~uint64_t{0} >> (64 - 8 * type.bytes)));
    }
    else if (type.kind == SampleType::Kind::Signed)
    {
        bad.lowest_good = std::max(bad.lowest_good.value_or(0), 0.0);
        add_source(bad, "the detector's negative marks");
    }
}

bool are_alike(const BadValues &a, const BadValues &b)
{
    return a.has_flags == b.has_flags && a.lowest_good == b.lowest_good && a.highest_good == b.highest_good &&
           std::equal(a.values.begin(), a.values.end(), b.values.begin(), b.values.end(),
                      [](double x, double y) { return x == y || (std::isnan(x) && std::isnan(y)); });
}
} // namespace

void add_source(BadValues &bad, const std::string &source)
{
    bad.source += (bad.source.empty() ? "" : " and ") + source;
}

Meaning meaning_of(const Object &root, const Dataset &dataset)
{
    const Object &object = dataset.object();
    const Object group = *root.find(parent_path(object));
    Meaning meaning;
    meaning.description.axes = axes_of(group, dataset);
    read_attributes(object, meaning.description);
    const std::optional<Object> detector =
        dataset.shape().size() >= 2 ? detector_of(root, group, dataset) : std::nullopt;
    if (detector)
    {
        read_detector(*detector, dataset, meaning);
    }
    // The attribute is in an Eiger's data files, and the group in its master file.
    const std::vector<std::string> links = detector ? detector->links() : std::vector<std::string>();
    if (!object.numbers("image_nr_low").empty() || std::count(links.begin(), links.end(), "detectorSpecific") != 0)
    {
        add_dectris_marks(dataset.type(), meaning.description.bad);
    }
    return meaning;
}

bool have_same_bad_values(const Object &root, const Dataset &first, const Dataset &second)
{
    // Datasets of one group share their detector, and finding it takes a look at all of them.
    const bool are_neighbours = parent_path(first.object()) == parent_path(second.object());
    const auto find = [&](const Dataset &dataset)
    {
        Meaning own;
        read_attributes(dataset.object(), own.description);
        return are_neighbours ? own : meaning_of(root, dataset);
    };
    const Meaning a = find(first);
    const Meaning b = find(second);
    return are_alike(a.description.bad, b.description.bad) &&
           (!a.pixel_mask || a.pixel_mask->object().identity() == b.pixel_mask->object().identity());
}
} // namespace clstat::io::hdf5

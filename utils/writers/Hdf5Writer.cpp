#include "utils/Hdf5.h"
#include "utils/writers/Writers.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace clstat::io
{
namespace
{
using namespace hdf5;

/** The types are those that h5py reads as NumPy's. */
Id type_of(const SampleType &type)
{
    using Kind = SampleType::Kind;
    if (type.kind == Kind::Bool)
    {
        Id names(H5_CALL(H5Tenum_create, H5_PREDEFINED(H5T_NATIVE_INT8_g)));
        const std::array<int8_t, 2> values{0, 1};
        H5_CALL(H5Tenum_insert, names, "FALSE", &values[0]);
        H5_CALL(H5Tenum_insert, names, "TRUE", &values[1]);
        return names;
    }
    if (type.is_integer())
    {
        Id integer(H5_CALL(H5Tcopy, H5_PREDEFINED(H5T_NATIVE_INT64_g)));
        H5_CALL(H5Tset_size, integer, type.bytes);
        H5_CALL(H5Tset_sign, integer, type.kind == Kind::Signed ? H5T_SGN_2 : H5T_SGN_NONE);
        return integer;
    }
    Id real(H5_CALL(H5Tcopy, type.bytes == 8 ? H5_PREDEFINED(H5T_NATIVE_DOUBLE_g) : H5_PREDEFINED(H5T_NATIVE_FLOAT_g)));
    if (type.bytes == 2)
    {
        // The sign's place, then the place and size of the exponent and of the fraction.
        H5_CALL(H5Tset_fields, real, 15U, 10U, 5U, 0U, 10U);
        H5_CALL(H5Tset_size, real, type.bytes);
        H5_CALL(H5Tset_ebias, real, 15U);
    }
    return real;
}

void set_attribute(const Id &object, const std::string &name, const Id &type, const Sizes &shape, const void *values)
{
    const Id attribute(H5_CALL(H5Acreate2, object, name.c_str(), type, make_space(shape), H5P_DEFAULT, H5P_DEFAULT));
    H5_CALL(H5Awrite, attribute, type, values);
}

void set_text(const Id &object, const std::string &name, const std::string &text)
{
    if (const char *const value = text.c_str(); !text.empty())
    {
        set_attribute(object, name, text_type(), {}, &value);
    }
}

void set_texts(const Id &object, const std::string &name, const std::vector<std::string> &texts)
{
    std::vector<const char *> values(texts.size());
    std::transform(texts.begin(), texts.end(), values.begin(), [](const std::string &text) { return text.c_str(); });
    if (!values.empty())
    {
        set_attribute(object, name, text_type(), {values.size()}, values.data());
    }
}

/** It is the one that NeXus's viewers open by default. */
Id add_group(const Id &parent, const char *name, const char *nexus_class)
{
    Id group(H5_CALL(H5Gcreate2, parent, name, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    set_text(group, "NX_class", nexus_class);
    set_text(parent, "default", name);
    return group;
}

void add_coordinates(const Id &group, const std::string &name, const ArrayAxis &axis, int32_t index)
{
    std::vector<double> values(static_cast<size_t>(axis.size));
    for (size_t i = 0; i < values.size(); ++i)
    {
        values[i] = axis.scale->origin + static_cast<double>(i) * axis.scale->step;
    }
    const hid_t type = H5_PREDEFINED(H5T_NATIVE_DOUBLE_g);
    const Id coordinates(
        H5_CALL(H5Dcreate2, group, name.c_str(), type, make_space({axis.size}), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    H5_CALL(H5Dwrite, coordinates, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data());
    set_text(coordinates, "units", axis.scale->unit);
    set_attribute(group, name + "_indices", type_of({SampleType::Kind::Signed, sizeof(index)}), {}, &index);
}

void describe_axes(const Id &group, const Id &dataset, const ArrayLayout &layout)
{
    std::vector<ArrayAxis> axes = layout.description.axes;
    if (io::shape_of(axes) != layout.shape)
    {
        axes.assign(layout.shape.size(), {});
    }
    if (layout.has_channels)
    {
        axes.back().name = AxisName::Channel;
    }
    // In the order of AxisName.
    const std::array<const char *, 6> letters{"", "t", "z", "c", "y", "x"};
    std::vector<std::string> labels;
    std::vector<std::string> members;
    for (const ArrayAxis &axis : axes)
    {
        const auto index = static_cast<int32_t>(labels.size());
        const std::string label = letters.at(static_cast<size_t>(axis.name));
        const bool is_own = !label.empty() && std::find(labels.begin(), labels.end(), label) == labels.end();
        labels.push_back(label);
        members.push_back(!axis.scale ? "." : (is_own ? label : "axis" + std::to_string(index)));
        if (axis.scale)
        {
            add_coordinates(group, members.back(), axis, index);
        }
    }
    set_texts(dataset, "DIMENSION_LABELS", labels);
    set_texts(group, "axes", members);
}

/** Writes all but the values, and returns where those belong. */
uint64_t write_structure(const Id &file, const ArrayLayout &layout)
{
    const Id root(H5_CALL(H5Oopen, file, "/", H5P_DEFAULT));
    set_texts(root, "history", layout.history);
    const Id group = add_group(add_group(root, "entry", "NXentry"), "data", "NXdata");
    set_text(group, "signal", "data");
    const Id creation(H5_CALL(H5Pcreate, H5_PREDEFINED(H5P_CLS_DATASET_CREATE_ID_g)));
    H5_CALL(H5Pset_alloc_time, creation, H5D_ALLOC_TIME_EARLY);
    H5_CALL(H5Pset_fill_time, creation, H5D_FILL_TIME_NEVER);
    const Id dataset(H5_CALL(H5Dcreate2, group, "data", type_of(layout.sample_type),
                             make_space(Sizes(layout.shape.begin(), layout.shape.end())), H5P_DEFAULT, creation,
                             H5P_DEFAULT));
    set_text(dataset, "units", layout.description.unit);
    for (const double value : layout.description.bad.values)
    {
        std::array<uint8_t, sizeof(double)> bytes{};
        layout.sample_type.store_at(bytes.data(), 0, value);
        set_attribute(dataset, "_FillValue", type_of(layout.sample_type), {}, bytes.data());
    }
    describe_axes(group, dataset, layout);
    return H5_CALL(H5Dget_offset, dataset);
}

/** A NeXus file, whose values are one contiguous dataset. They go to their place without the library. */
class Hdf5Writer final : public ImageWriter
{
public:
    Hdf5Writer(const std::string &path, const ArrayLayout &array) : ImageWriter(path, array)
    {
        try
        {
            const std::string plain_path = "/proc/self/fd/" + std::to_string(file().descriptor().number());
            const Id created(H5_CALL(H5Fcreate, plain_path.c_str(), create_anew, H5P_DEFAULT, H5P_DEFAULT));
            _offset = write_structure(created, array);
            // Closing would hide a failure.
            H5_CALL(H5Fflush, created, H5F_SCOPE_LOCAL);
        }
        catch (const Error &error)
        {
            file().fail(std::string("cannot write the HDF5 file: ") + error.what());
        }
    }

private:
    void encode(const uint8_t *values, size_t count) override
    {
        const size_t bytes = count * layout().sample_type.bytes;
        file().write_at(_offset, values, bytes);
        _offset += bytes;
    }

    std::optional<std::string> end() override
    {
        return std::nullopt;
    }

    uint64_t _offset{0};
};
} // namespace

std::unique_ptr<ImageWriter> create_hdf5(const std::string &path, const ArrayLayout &layout)
{
    return std::make_unique<Hdf5Writer>(path, layout);
}
} // namespace clstat::io

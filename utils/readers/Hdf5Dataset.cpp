#include "utils/readers/Hdf5Dataset.h"

#include "utils/Bytes.h"
#include "utils/Shape.h"

#include <algorithm>
#include <utility>

namespace clstat::io::hdf5
{
Dataset::Dataset(Object object, Id type_in_memory, SampleType type)
    : _object(std::move(object)), _type_in_memory(std::move(type_in_memory)), _type(type),
      _space(H5_CALL(H5Dget_space, _object.id())), _shape(shape_of(_space))
{
}

std::optional<Dataset> Dataset::of(const std::optional<Object> &object)
{
    if (!object || !object->is_dataset())
    {
        return std::nullopt;
    }
    const Id stored(H5_CALL(H5Dget_type, object->id()));
    const H5T_class_t kind = H5_CALL(H5Tget_class, stored);
    if (kind != H5T_INTEGER && kind != H5T_FLOAT && kind != H5T_ENUM)
    {
        return std::nullopt;
    }
    // The library has no native float16, and would widen it.
    constexpr size_t half_bias = 15;
    const bool is_half =
        kind == H5T_FLOAT && H5_CALL(H5Tget_size, stored) == 2 && H5_CALL(H5Tget_ebias, stored) == half_bias;
    const Id in_memory(is_half ? H5_CALL(H5Tcopy, stored) : H5_CALL(H5Tget_native_type, stored, H5T_DIR_ASCEND));
    if (is_half)
    {
        H5_CALL(H5Tset_order, in_memory, host_is_little_endian ? H5T_ORDER_LE : H5T_ORDER_BE);
    }
    using Kind = SampleType::Kind;
    SampleType type{Kind::Float, H5_CALL(H5Tget_size, in_memory)};
    if (kind != H5T_FLOAT)
    {
        type.kind = H5_CALL(H5Tget_sign, in_memory) == H5T_SGN_2 ? Kind::Signed : Kind::Unsigned;
    }
    if (kind == H5T_ENUM && type.bytes == 1 && H5_CALL(H5Tget_nmembers, in_memory) == 2)
    {
        // h5py stores a bool as one of the names FALSE and TRUE.
        const auto lock = enter();
        const auto index_of = CLSTAT_SYMBOL(library(), H5Tget_member_index);
        type.kind = index_of(in_memory, "FALSE") >= 0 && index_of(in_memory, "TRUE") >= 0 ? Kind::Bool : type.kind;
    }
    if (type.data_type() == arm_compute::DataType::UNKNOWN)
    {
        return std::nullopt;
    }
    return Dataset(*object, in_memory, type);
}

const Object &Dataset::object() const
{
    return _object;
}

const Sizes &Dataset::shape() const
{
    return _shape;
}

const SampleType &Dataset::type() const
{
    return _type;
}

Box Dataset::whole() const
{
    return {Sizes(_shape.size(), 0), _shape};
}

std::string Dataset::describe() const
{
    return _object.path() + " " + shape_text({_shape.begin(), _shape.end()}) + " " + _type.name();
}

void Dataset::reopen(const Object &root)
{
    const std::string path = std::exchange(_object, root).path();
    _object = root.find(path).value_or(root);
}

void Dataset::read(const Box &box, uint8_t *destination) const
{
    try
    {
        // The library is much slower if the shape in memory differs from the box's.
        H5_CALL(H5Dread, _object.id(), _type_in_memory, make_space(box.count), select(_space, box), H5P_DEFAULT,
                destination);
    }
    catch (const Error &error)
    {
        throw Error("cannot decode " + _object.path() + ", which may be damaged; " + error.what());
    }
    if (_type.kind == SampleType::Kind::Bool)
    {
        std::transform(destination, destination + count_values(box.count), destination,
                       [](uint8_t byte) { return byte != 0; });
    }
}
} // namespace clstat::io::hdf5

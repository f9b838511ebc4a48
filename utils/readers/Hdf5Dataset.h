#pragma once

#include "utils/readers/Hdf5Object.h"
#include "utils/SampleType.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace clstat::io::hdf5
{
/** A dataset of numbers. Every failure is an Error. */
class Dataset
{
public:
    /** Nothing for a group, or for a dataset of text, records or the like. */
    static std::optional<Dataset> of(const std::optional<Object> &object);

    const Object &object() const;
    const Sizes &shape() const;
    const SampleType &type() const;
    Box whole() const;

    /** "/entry/data/data (10, 512, 512) uint16" */
    std::string describe() const;

    /** Writes dense values in the host's byte order. */
    void read(const Box &box, uint8_t *destination) const;

    /** Closes it, if it has no copies, and opens it again. */
    void reopen(const Object &root);

private:
    Dataset(Object object, Id type_in_memory, SampleType type);

    Object _object;
    Id _type_in_memory;
    SampleType _type;
    Id _space;
    Sizes _shape;
};
} // namespace clstat::io::hdf5

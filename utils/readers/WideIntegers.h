#pragma once

#include "arm_compute/core/Types.h"
#include "utils/InputFile.h"
#include "utils/SampleType.h"

#include <cstddef>
#include <cstdint>

namespace clstat::io
{
/** Finds a type that the library takes and that holds all the 64-bit integers of a file exactly. */
class WideIntegerNarrower
{
public:
    WideIntegerNarrower(const InputFile &file, SampleType type);

    /** Throws a FileError on a value that not even F64 holds. */
    void examine(const uint8_t *values, size_t count);

    /** S32, else U32, else F64. */
    arm_compute::DataType narrowest_type() const;

private:
    const InputFile &_file;
    SampleType _type;
    bool _fits_s32{true};
    bool _fits_u32{true};
};

/** Converts 64-bit integers to the S32, U32 or F64 that holds them. */
void narrow(const uint8_t *values, SampleType type, size_t count, uint8_t *destination, arm_compute::DataType target);
} // namespace clstat::io

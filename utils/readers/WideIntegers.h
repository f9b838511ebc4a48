#pragma once

#include "arm_compute/core/Types.h"
#include "utils/ImageReader.h"
#include "utils/InputFile.h"
#include "utils/SampleType.h"

#include <cstddef>
#include <cstdint>

namespace clstat::io
{
/** Finds a type that the library takes for the 64-bit integers of a file. */
class WideIntegerNarrower
{
public:
    explicit WideIntegerNarrower(SampleType type);

    void examine(const uint8_t *values, size_t count);

    /** S32, else U32, else F64. */
    arm_compute::DataType narrowest_type() const;

private:
    SampleType _type;
    bool _fits_s32{true};
    bool _fits_u32{true};
};

/** Throws a FileError on a value that not even F64 holds, unless it @p may_round. */
void check_exact(const InputFile &file, const uint8_t *values, SampleType type, size_t count,
                 const MayRound &may_round);

/** Converts 64-bit integers to the S32, U32 or F64 that holds them. */
void narrow(const uint8_t *values, SampleType type, size_t count, uint8_t *destination, arm_compute::DataType target);
} // namespace clstat::io

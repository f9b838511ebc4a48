#pragma once

#include "utils/ImageReader.h"
#include "utils/InputFile.h"
#include "utils/SampleType.h"

#include <cstdint>
#include <memory>
#include <vector>

namespace clstat::io
{
/** What a .npy file says about its array. */
struct NpyHeader
{
    SampleType sample_type{};
    /** The byte order is not the host's. */
    bool swapped{false};
    bool fortran_order{false};
    std::vector<uint64_t> shape;
    uint64_t data_offset{0};
};

/** Reads a header of version 1, 2 or 3, and refuses types other than bool, integers and floats. */
NpyHeader read_npy_header(const InputFile &file);

/** The values that @p header describes, wherever that came from. */
std::unique_ptr<ImageReader> open_array(InputFile file, const NpyHeader &header, const ReadOptions &options);
} // namespace clstat::io

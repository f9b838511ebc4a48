#pragma once

#include "arm_compute/runtime/CL/CLTensor.h"
#include "tools/clstat/input/Stack.h"
#include "tools/clstat/output/VideoOutput.h"

#include <cstdint>
#include <optional>
#include <string>

namespace clstat::cli
{
/** The mask of the values that clipping rejects from a Stack, and the file or files of --rejected. */
class RejectedValues
{
public:
    /** Throws a FileError if @p path could not be written. */
    RejectedValues(arm_compute::CLRuntimeContext &context, const Stack &stack, const std::optional<std::string> &path);

    /** For configure() to describe, and to be allocated after that. */
    arm_compute::CLTensor &tensor();

    /** Waits for the mask, and writes it if there is a path: as bool in an array, and as white in a picture. */
    void write();

    /** Waits for the mask. */
    uint64_t count();

private:
    arm_compute::CLTensor _tensor;
    size_t _frame_values;
    uint8_t _mark{1};
    std::optional<VideoOutput> _output;
};
} // namespace clstat::cli

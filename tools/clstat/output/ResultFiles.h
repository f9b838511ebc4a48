#pragma once

#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/CLTensor.h"
#include "utils/ImageWriter.h"

#include <list>
#include <memory>
#include <optional>
#include <string>

namespace clstat::cli
{
/** Completes a file, and tells the user if its format changed the values. */
void finish_file(io::ImageWriter &writer);

/** The output tensors of a function, and the files that they go to. */
class ResultFiles
{
public:
    /** Every result has the shape of @p array. */
    ResultFiles(arm_compute::CLRuntimeContext &context, io::ArrayLayout array);

    /** A tensor for configure() to describe. Without a @p path it is not written. @p scale_of is ArrayLayout's. */
    arm_compute::CLTensor *add(const std::optional<std::string> &path, std::optional<io::SampleType> scale_of = {});

    /** After configure(): allocates the tensors and starts the files. Throws if a format cannot hold the shape. */
    void prepare();

    /** Waits for the results. No file appears until all have taken their values. */
    void write();

private:
    struct Result
    {
        arm_compute::CLTensor tensor;
        std::optional<std::string> path;
        std::optional<io::SampleType> scale_of;
        std::unique_ptr<io::ImageWriter> writer;
    };

    arm_compute::CLRuntimeContext &_context;
    io::ArrayLayout _array;
    std::list<Result> _results;
};
} // namespace clstat::cli

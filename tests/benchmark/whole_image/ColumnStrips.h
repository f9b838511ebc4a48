#pragma once

#include "arm_compute/core/CL/ICLTensor.h"
#include "tests/benchmark/Launch.h"
#include "tests/benchmark/whole_image/ImageCase.h"

#include <array>
#include <cmath>

namespace arm_compute::test
{
/** Mean and deviation in the launch shape of the Arm Compute Library's CLMeanStdDev, as a peer. */
class ColumnStrips
{
public:
    static bool offers(const ImageCase &image_case)
    {
        return image_case.operation == Operation::MeanStdDev && image_case.type == DataType::U8 &&
               image_case.channels == 1 && image_case.images == 1 && !image_case.masked && !image_case.region &&
               image_case.stride == image_case.width && image_case.width % strip_width == 0 &&
               CLScheduler::get().compile_context().description().int64_atomics;
    }

    explicit ColumnStrips(const ICLTensor &image)
        : _queue(CLScheduler::get().queue()), _image(image.cl_buffer()), _totals(create_buffer(sizeof(Totals))),
          _kernel(build_kernel("column_strips", source)), _width(image.info()->tensor_shape()[0]),
          _height(image.info()->tensor_shape()[1])
    {
        set_arguments(_kernel, _image, static_cast<cl_uint>(_width), static_cast<cl_uint>(_height), _totals);
    }

    Answer run() const
    {
        check_cl(_queue.enqueueFillBuffer(_totals, cl_ulong{0}, 0, sizeof(Totals)), "clear the totals");
        launch(_queue, _kernel, _width / strip_width, cl::NullRange);
        Totals totals{};
        check_cl(_queue.enqueueReadBuffer(_totals, CL_TRUE, 0, sizeof(Totals), totals.data()), "read the totals");

        const auto count = static_cast<double>(_width * _height);
        const double mean = static_cast<double>(totals[0]) / count;
        const double stddev = std::sqrt(static_cast<double>(totals[1]) / count - mean * mean);
        return {{"count", count}, {"mean", mean}, {"stddev", stddev}};
    }

private:
    using Totals = std::array<cl_ulong, 2>;
    static constexpr size_t strip_width = 8;
    static constexpr const char *source =
#include "tests/benchmark/cl_kernels/column_strips.clembed"
        ;

    cl::CommandQueue _queue;
    cl::Buffer _image;
    cl::Buffer _totals;
    cl::Kernel _kernel;
    size_t _width;
    size_t _height;
};
} // namespace arm_compute::test

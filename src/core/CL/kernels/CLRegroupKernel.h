#pragma once

#include "src/core/CheckedSize.h"
#include "src/core/CL/kernels/ConfiguredTensor.h"
#include "src/core/CL/kernels/GroupedKernel.h"
#include "src/core/CL/kernels/KernelFilter.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** Copies pixels between images and a dense tensor that has each of them as one row, in the order of a Grouping. */
class CLRegroupKernel
{
public:
    enum class Direction
    {
        Gather,
        Scatter /**< Pixels that are in no region become 0. */
    };

    void configure(const CLCompileContext &compile_context, Direction direction, const ICLTensor *images,
                   const ICLTensor *grouped, const cl::Buffer &pixels, size_t labelled)
    {
        const ITensorInfo &info = *images->info();
        CLBuildOptions options;
        options.add_option(define("ELEMENT_BITS", 8 * data_size_from_type(info.data_type())));
        options.add_option(define("CHANNELS", info.num_channels()));
        options.add_option(define("TURNS", turns));
        const bool gathers = direction == Direction::Gather;
        _kernel =
            GroupedKernel(compile_context, gathers ? kernels::gather_pixels : kernels::scatter_pixels, options, group);
        _images = images;
        _grouped = grouped;
        _pixels = pixels;
        _labelled = labelled;
        _count = gathers ? labelled : info.tensor_shape().total_size_lower(2);
    }

    void enqueue(cl::CommandQueue &queue)
    {
        const ITensorInfo &info = *_images->info();
        if (_count != 0)
        {
            _kernel.enqueue(queue, {divide_up(_count, turns), info.dimension(2), info.dimension(3)}, layout_of(_images),
                            _images->cl_buffer(), layout_of(_grouped), _grouped->cl_buffer(), _pixels,
                            static_cast<cl_uint>(info.dimension(0)), static_cast<cl_uint>(_count),
                            static_cast<cl_uint>(_labelled));
        }
    }

private:
    static constexpr size_t turns = 4;
    static constexpr size_t group = 256;

    GroupedKernel _kernel;
    const ICLTensor *_images{nullptr};
    const ICLTensor *_grouped{nullptr};
    cl::Buffer _pixels;
    size_t _labelled{0};
    size_t _count{0};
};
} // namespace clstat_v1
} // namespace arm_compute

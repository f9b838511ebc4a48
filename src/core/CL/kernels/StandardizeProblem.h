#pragma once

#include "arm_compute/core/StandardizeInfo.h"
#include "arm_compute/core/TensorInfo.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** A tensor that is marked as NHWC needs no input_layout. */
inline StandardizeInfo with_layout_of(const ITensorInfo &input, StandardizeInfo info)
{
    if (!info.input_layout && input.data_layout() == DataLayout::NHWC && input.num_channels() == 1)
    {
        info.input_layout = FeatureLayout::NHWC;
    }
    return info;
}

/** How the tensors of a CLStandardize hold their pixels. */
struct StandardizeProblem
{
    StandardizeProblem(const ITensorInfo &input, const StandardizeInfo &request)
        : info(with_layout_of(input, request)), is_planar(info.input_layout == FeatureLayout::NCHW),
          has_channels_first(info.input_layout == FeatureLayout::NHWC),
          channels(info.input_layout ? input.dimension(is_planar ? 2 : 0) : input.num_channels()),
          images(input.tensor_shape().total_size_upper(info.input_layout ? 3 : 2)),
          crop(info.crop.value_or(ImageRegion{0, 0, input.dimension(has_channels_first ? 1 : 0),
                                              input.dimension(has_channels_first ? 2 : 1)}))
    {
    }

    /** The input as images with interleaved channels. Planes count as images of one channel. */
    TensorInfo images_in(const ITensorInfo &input) const
    {
        TensorInfo view(input);
        if (has_channels_first)
        {
            const Strides &strides = input.strides_in_bytes();
            view.init(TensorShape(input.dimension(1), input.dimension(2), input.dimension(3)), channels,
                      input.data_type(), Strides(strides[1], strides[2], strides[3]),
                      input.offset_first_element_in_bytes(), input.total_size());
        }
        return view;
    }

    /** The output's shape with the channels as a dimension. */
    TensorShape shape_in(FeatureLayout layout) const
    {
        return layout == FeatureLayout::NCHW ? TensorShape(crop.width, crop.height, channels, images)
                                             : TensorShape(channels, crop.width, crop.height, images);
    }

    /** Whether an output in NHWC has that shape. */
    bool is_network_shaped(const ITensorInfo &output) const
    {
        return info.layout == FeatureLayout::NHWC &&
               (info.input_layout || (output.num_channels() == 1 && output.tensor_shape() == shape_in(info.layout)));
    }

    StandardizeInfo info;
    bool is_planar;
    /** The input has the shape (channels, width, height, images). */
    bool has_channels_first;
    size_t channels;
    size_t images;
    ImageRegion crop;
};
} // namespace clstat_v1
} // namespace arm_compute

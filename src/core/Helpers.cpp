#include "arm_compute/core/Helpers.h"

#include "arm_compute/core/Utils.h"
#include "src/core/CheckedSize.h"

namespace arm_compute
{
inline namespace clstat_v1
{
Window calculate_max_window(const TensorShape &shape, const Steps &steps, bool skip_border, BorderSize border)
{
    if (!skip_border)
    {
        border = BorderSize();
    }
    const std::array<uint64_t, MAX_DIMS> before{border.left, border.top};
    const std::array<uint64_t, MAX_DIMS> after{border.right, border.bottom};

    Window window;
    for (size_t d = 0; d < MAX_DIMS; ++d)
    {
        ARM_COMPUTE_ERROR_ON_MSG(steps[d] == 0, "calculate_max_window: the step of dimension " + std::to_string(d) +
                                                    " is 0; it must be positive");
        const uint64_t size = checked_coordinate(shape[d]);
        const uint64_t inner = size - std::min(size, before[d] + after[d]);
        window.set(d, Window::Dimension(checked_coordinate(before[d]),
                                        checked_coordinate(before[d] + ceil_to_multiple(inner, steps[d])),
                                        checked_coordinate(steps[d])));
    }
    return window;
}

Window calculate_max_window(const ITensorInfo &info, const Steps &steps, bool skip_border, BorderSize border)
{
    return calculate_max_window(info.tensor_shape(), steps, skip_border, border);
}

Window calculate_max_window(const ValidRegion &region, const Steps &steps, bool skip_border, BorderSize border)
{
    Window window = calculate_max_window(region.shape, steps, skip_border, border);
    for (size_t d = 0; d < MAX_DIMS; ++d)
    {
        window.set(d, Window::Dimension(window[d].start() + region.anchor[d], window[d].end() + region.anchor[d],
                                        window[d].step()));
    }
    return window;
}

Coordinates index2coords(const TensorShape &shape, size_t index)
{
    ARM_COMPUTE_ERROR_ON_MSG(index >= shape.total_size(), "index2coords: there is no element " + std::to_string(index) +
                                                              " among " + std::to_string(shape.total_size()));
    Coordinates position;
    for (size_t d = 0; d < shape.num_dimensions(); ++d)
    {
        position.set(d, static_cast<int>(index % shape[d]));
        index /= shape[d];
    }
    return position;
}

size_t coords2index(const TensorShape &shape, const Coordinates &position)
{
    size_t index = 0;
    for (size_t d = shape.num_dimensions(); d-- > 0;)
    {
        index = index * shape[d] + static_cast<size_t>(position[d]);
    }
    return index;
}

bool auto_init_if_empty(ITensorInfo &info, const TensorShape &shape, size_t num_channels, DataType data_type,
                        const QuantizationInfo &quantization_info)
{
    if (info.num_dimensions() != 0)
    {
        return false;
    }
    info.set_data_type(data_type).set_num_channels(static_cast<int>(num_channels)).set_tensor_shape(shape);
    info.set_quantization_info(quantization_info);
    return true;
}
} // namespace clstat_v1
} // namespace arm_compute

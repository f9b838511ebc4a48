#include "src/core/video/TensorChecks.h"

#include "arm_compute/core/Utils.h"
#include "src/core/statistics/ElementOrder.h"

#include <algorithm>

namespace arm_compute
{
inline namespace clstat_v1
{
using std::to_string;

std::string describe_tensor(const ITensorInfo &info)
{
    const size_t channels = info.num_channels();
    return to_string(info.tensor_shape()) + " of " + string_from_data_type(info.data_type()) + " with " +
           to_string(channels) + (channels == 1 ? " channel" : " channels");
}

Status validate_video(const ITensorInfo *video)
{
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(video == nullptr, "the video is null");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(video->data_type() == DataType::UNKNOWN || video->num_dimensions() == 0,
                                    "the video has no shape or type yet; initialise it before configuring");
    const std::string what = "the video is " + describe_tensor(*video);
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(!is_element_type(video->data_type()), what + "; that type holds no pixels");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(video->tensor_shape().total_size_upper(3) != 1,
                                    what + "; it may have at most 3 dimensions: x, y and frames");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(video->tensor_shape().total_size() == 0 || video->num_channels() == 0,
                                    what + "; it must not be empty");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(std::max(video->dimension(0), video->dimension(1)) > max_frame_side ||
                                        video->dimension(2) > INT32_MAX,
                                    what + "; it may have at most 2^24 pixels a side, and fewer than 2^31 frames");
    return {};
}

bool has_sizes(const ITensorInfo &info, const TensorShape &shape)
{
    for (size_t d = 0; d < MAX_DIMS; ++d)
    {
        if (info.dimension(d) != shape[d])
        {
            return false;
        }
    }
    return true;
}

Status validate_output(const ITensorInfo *tensor, const ITensorInfo &expected, const std::string &name)
{
    if (tensor == nullptr || tensor->num_dimensions() == 0)
    {
        return {};
    }
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(
        !has_sizes(*tensor, expected.tensor_shape()) || tensor->data_type() != expected.data_type() ||
            tensor->num_channels() != expected.num_channels(),
        name + " is " + describe_tensor(*tensor) + " but must be " + describe_tensor(expected));
    return {};
}
} // namespace clstat_v1
} // namespace arm_compute

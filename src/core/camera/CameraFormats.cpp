#include "arm_compute/core/CameraFormats.h"

#include "src/core/camera/CameraProblem.h"
#include "src/core/CheckedSize.h"
#include "src/core/NamedStatus.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
void check_size(const std::string &prefix, size_t width, size_t height, size_t across, size_t down)
{
    ARM_COMPUTE_ERROR_ON_MSG(width == 0 || height == 0 || width % across != 0 || height % down != 0,
                             prefix + "the frame is " + std::to_string(width) + "x" + std::to_string(height) +
                                 "; in this format it must be a multiple of " + std::to_string(across) + "x" +
                                 std::to_string(down));
}

size_t checked_stride(const std::string &prefix, size_t stride, size_t row_bytes)
{
    ARM_COMPUTE_ERROR_ON_MSG(stride != 0 && stride < row_bytes, prefix + "the stride is " + std::to_string(stride) +
                                                                    " bytes, but a row takes " +
                                                                    std::to_string(row_bytes));
    return stride != 0 ? stride : row_bytes;
}

/** The buffer may end with the last pixel. */
TensorInfo plane(size_t width, size_t height, DataType type, size_t step, size_t stride, size_t offset)
{
    const size_t row = checked_sum(checked_product(width - 1, step), type == DataType::U8 ? 1 : 2);
    TensorInfo info;
    info.init(TensorShape(width, height), 1, type, Strides(step, stride), offset,
              checked_sum(offset, checked_sum(checked_product(height - 1, stride), row)));
    return info;
}
} // namespace

TensorInfo bayer_frame(const BayerFormat &format, size_t width, size_t height, size_t stride)
{
    const std::string prefix = "bayer_frame: ";
    ARM_COMPUTE_ERROR_THROW_ON(named("bayer_frame", validate_format(format)));
    check_size(prefix, width, height, format.packed && format.bits == 10 ? 4 : 2, 2);
    const size_t step = format.packed || format.bits == 8 ? 1 : 2;
    const size_t elements = format.packed ? checked_product(width, format.bits) / 8 : width;
    return plane(elements, height, step == 1 ? DataType::U8 : DataType::U16, step,
                 checked_stride(prefix, stride, checked_product(elements, step)), 0);
}

TensorInfo yuv_view(YuvFormat format, YuvPart part, size_t width, size_t height, size_t stride, size_t chroma_offset)
{
    const std::string prefix = "yuv_view: ";
    const bool is_nv12 = format == YuvFormat::NV12;
    check_size(prefix, width, height, 2, is_nv12 ? 2 : 1);
    stride = checked_stride(prefix, stride, checked_product(width, is_nv12 ? 1 : 2));
    const size_t luma_bytes = checked_product(stride, height);
    ARM_COMPUTE_ERROR_ON_MSG(chroma_offset != 0 && (!is_nv12 || chroma_offset < luma_bytes),
                             prefix + "the chroma offset is " + std::to_string(chroma_offset) +
                                 "; only NV12 has one, and it must not be below " + std::to_string(luma_bytes));
    if (part == YuvPart::Y)
    {
        return plane(width, height, DataType::U8, is_nv12 ? 1 : 2, stride, 0);
    }
    const size_t v = part == YuvPart::V ? 1 : 0;
    return is_nv12 ? plane(width / 2, height / 2, DataType::U8, 2, stride, std::max(chroma_offset, luma_bytes) + v)
                   : plane(width / 2, height, DataType::U8, 4, stride, 1 + 2 * v);
}
} // namespace clstat_v1
} // namespace arm_compute

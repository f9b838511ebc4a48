#include "src/core/camera/CameraProblem.h"

#include "arm_compute/core/Utils.h"
#include "src/core/CL/cl_kernels/shared/camera.h"
#include "src/core/statistics/StatisticsRequest.h"

#include <cmath>
#include <numeric>
#include <sstream>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
using std::to_string;
using Weights = std::array<double, 4>;

constexpr size_t max_side = 65535;
constexpr size_t max_zones = size_t{1} << 20U;
constexpr double unit_weight = 1U << device::WEIGHT_BITS;

size_t channels_of(const ITensorInfo &input, const CameraStatisticsInfo &info)
{
    return info.bayer ? 4 : input.num_channels();
}

unsigned int bits_of(const ITensorInfo &input, const CameraStatisticsInfo &info)
{
    return info.bayer ? info.bayer->bits : info.bits.value_or(input.data_type() == DataType::U8 ? 8 : 16);
}

Weights weights_of(const ITensorInfo &input, const CameraStatisticsInfo &info)
{
    const Weights colours = info.bayer ? Weights{0.299, 0.2935, 0.2935, 0.114} : Weights{0.299, 0.587, 0.114, 0};
    return info.weights.value_or(channels_of(input, info) >= 3 ? colours : Weights{1, 0, 0, 0});
}

/** Each is rounded down or up, so that a grey pixel has exactly its own level where they add up to 1. */
std::array<uint32_t, 4> fixed_point(const Weights &weights)
{
    std::array<uint32_t, 4> fixed{};
    double sum = 0;
    uint32_t before = 0;
    for (size_t i = 0; i < fixed.size(); ++i)
    {
        sum += weights.at(i);
        const auto rounded = static_cast<uint32_t>(std::lround(sum * unit_weight));
        fixed.at(i) = rounded - std::exchange(before, rounded);
    }
    return fixed;
}

Status validate_bayer(const ITensorInfo &input, const BayerFormat &format)
{
    ARM_COMPUTE_RETURN_ON_ERROR(validate_format(format));
    const DataType type = format.packed || format.bits == 8 ? DataType::U8 : DataType::U16;
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(input.data_type() != type || input.num_channels() != 1,
                                    "the input is " + string_from_data_type(input.data_type()) + " with " +
                                        to_string(input.num_channels()) + " channel(s), but this Bayer format takes " +
                                        string_from_data_type(type) + " with 1; describe it with bayer_frame()");
    const size_t across = format.packed ? (format.bits == 10 ? 5 : 3) : 2;
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(input.dimension(0) % across != 0 || input.dimension(1) % 2 != 0,
                                    "the input is " + to_string(input.tensor_shape()) +
                                        "; in this Bayer format it must be a multiple of " + to_string(across) + "x2");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(format.packed && input.strides_in_bytes()[0] != 1,
                                    "the bytes of a packed row must be adjacent");
    return {};
}

Status validate_frame(const ITensorInfo *input, const CameraStatisticsInfo &info)
{
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(input == nullptr, "the input is null");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(input->num_dimensions() == 0 || input->tensor_shape().total_size() == 0 ||
                                        input->tensor_shape().total_size_upper(2) != 1,
                                    "the input is " + to_string(input->tensor_shape()) +
                                        "; it must be one image, with pixels");
    if (info.bayer)
    {
        ARM_COMPUTE_RETURN_ERROR_ON_MSG(info.bits.has_value(), "a Bayer frame's bits are those of its format alone");
        return validate_bayer(*input, *info.bayer);
    }
    const DataType type = input->data_type();
    ARM_COMPUTE_RETURN_ERROR_ON_MSG((type != DataType::U8 && type != DataType::U16) || input->num_channels() > 4,
                                    "the input is " + string_from_data_type(type) + " with " +
                                        to_string(input->num_channels()) +
                                        " channel(s); it must be U8 or U16 with 1 to 4");
    const unsigned int bits = bits_of(*input, info);
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(bits == 0 || bits > 8 * data_size_from_type(type),
                                    "a sample of " + string_from_data_type(type) + " cannot have " + to_string(bits) +
                                        " bits");
    return {};
}

Status validate_weights(const Weights &weights, size_t channels, unsigned int bits)
{
    const double most = std::ldexp(1, 16 - static_cast<int>(bits));
    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    const bool are_used = std::all_of(weights.begin() + channels, weights.end(), [](double one) { return one == 0; });
    if (are_used && *std::min_element(weights.begin(), weights.end()) >= 0 &&
        sum * unit_weight < most * unit_weight + 0.5)
    {
        return {};
    }
    std::ostringstream cause;
    cause << "the weights are " << weights[0] << ", " << weights[1] << ", " << weights[2] << " and " << weights[3]
          << "; none may be negative, only the first " << channels << " may be above 0, and for " << bits
          << " bits their sum must be at most " << most;
    return Status(ErrorCode::RUNTIME_ERROR, cause.str());
}

Status validate_sizes(const ITensorInfo &input, const CameraStatisticsInfo &info)
{
    const TensorShape shape = pixels_of(input, info, DataType::U8).tensor_shape();
    const std::string frame = "the frame has " + to_string(shape) + " pixels; ";
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(std::max(shape[0], shape[1]) > max_side, frame + "each side must be below 65536");
    // The type's highest value counts, since nothing checks that samples keep to their bits.
    const double highest = input.data_type() == DataType::U16
                               ? 65535
                               : std::ldexp(1, static_cast<int>(std::max(bits_of(input, info), 8U)));
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(info.with_row_sums &&
                                        highest * static_cast<double>(shape[0] * channels_of(input, info)) >= 0x1p32,
                                    frame + "a row's sum might not fit 32 bits");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(info.sharpness_channel &&
                                        32 * highest * highest * static_cast<double>(shape.total_size()) >= 0x1p64,
                                    frame + "its squared gradients might not fit 64 bits");
    return {};
}

Status validate_luma(const TensorInfo &pixels, const ITensorInfo &luma)
{
    const DataType type = luma.data_type();
    const bool is_left_open = luma.num_dimensions() == 0;
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(type != DataType::U8 && type != DataType::U16 && type != DataType::U32 &&
                                        !(is_left_open && type == DataType::UNKNOWN),
                                    "the luma is " + string_from_data_type(type) + "; it must be U8, U16 or U32");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(
        !is_left_open && (luma.tensor_shape() != pixels.tensor_shape() || luma.num_channels() != 1),
        "the luma is " + to_string(luma.tensor_shape()) + " with " + to_string(luma.num_channels()) +
            " channel(s); it must be " + to_string(pixels.tensor_shape()) + " with 1");
    return {};
}

size_t most_zones(size_t width, size_t height, const CameraStatisticsInfo &info)
{
    return Tiles({0, 0, width, height}, info.grid, info.tile_size).count();
}
} // namespace

Status validate_format(const BayerFormat &format)
{
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(
        format.bits < 8 || format.bits > 16 || (format.packed && format.bits != 10 && format.bits != 12),
        "the Bayer format has " + to_string(format.bits) + " bits; it must have 8 to 16, and if it is packed 10 or 12");
    return {};
}

TensorInfo pixels_of(const ITensorInfo &input, const CameraStatisticsInfo &info, DataType type)
{
    if (!info.bayer)
    {
        return {TensorShape(input.dimension(0), input.dimension(1)), 1, type};
    }
    const size_t samples = info.bayer->packed ? input.dimension(0) * 8 / info.bayer->bits : input.dimension(0);
    return {TensorShape(samples / 2, input.dimension(1) / 2), 1, type};
}

Status validate_camera(const ITensorInfo *input, const ITensorInfo *luma, const CameraStatisticsInfo &info)
{
    ARM_COMPUTE_RETURN_ON_ERROR(validate_frame(input, info));
    ARM_COMPUTE_RETURN_ON_ERROR(validate_sizes(*input, info));
    const TensorInfo pixels = pixels_of(*input, info, DataType::U8);
    TiledScope scope;
    scope.selection.valid_range = info.valid_range;
    scope.region = info.region;
    scope.grid = info.grid;
    scope.tile_size = info.tile_size;
    ARM_COMPUTE_RETURN_ON_ERROR(validate_tiled_scope(pixels, scope));
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(info.region && info.region->width * info.region->height == 0,
                                    "the region must have pixels");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(most_zones(pixels.dimension(0), pixels.dimension(1), info) > max_zones,
                                    "the frame may have at most " + to_string(max_zones) + " zones");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(info.bins > CameraStatisticsInfo::max_bins,
                                    "there are " + to_string(info.bins) + " bins; there may be at most " +
                                        to_string(CameraStatisticsInfo::max_bins));
    const size_t channels = channels_of(*input, info);
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(info.sharpness_channel.value_or(0) >= channels,
                                    "sharpness is wanted of channel " + to_string(*info.sharpness_channel) +
                                        ", but the frame has " + to_string(channels));
    ARM_COMPUTE_RETURN_ON_ERROR(validate_weights(weights_of(*input, info), channels, bits_of(*input, info)));
    return luma != nullptr ? validate_luma(pixels, *luma) : Status();
}

CameraResult::Format::Format(const ITensorInfo &input, const CameraStatisticsInfo &request)
    : info(request), width(pixels_of(input, info, DataType::U8).dimension(0)),
      height(pixels_of(input, info, DataType::U8).dimension(1)), channels(channels_of(input, info)),
      bits(bits_of(input, info)),
      tiles(info.region.value_or(ImageRegion{0, 0, width, height}), info.grid, info.tile_size),
      histogram_at(2 * most_zones(width, height, info) * device::ZONE_WORDS), rows_at(histogram_at + info.bins),
      words(divide_up(rows_at + (info.with_row_sums ? height : 0), 2U))
{
    const std::array<uint32_t, 4> fixed = fixed_point(weights_of(input, info));
    for (size_t channel = 0; channel < fixed.size(); ++channel)
    {
        weights.at(stored_channel(channel)) = fixed.at(channel);
    }
}

size_t CameraResult::Format::stored_channel(size_t channel) const
{
    return info.bayer ? channel ^ place_of_red(info.bayer->order) : channel;
}
} // namespace clstat_v1
} // namespace arm_compute

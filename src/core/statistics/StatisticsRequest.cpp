#include "src/core/statistics/StatisticsRequest.h"

#include "arm_compute/core/Utils.h"
#include "src/core/NamedStatus.h"
#include "src/core/statistics/ElementOrder.h"
#include "src/core/statistics/Levels.h"
#include "src/core/statistics/Tiles.h"

#include <algorithm>
#include <sstream>
#include <string>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr size_t max_dimensions = 4;

std::string describe_type(const ITensorInfo &info)
{
    const size_t channels = info.num_channels();
    return string_from_data_type(info.data_type()) + " with " + std::to_string(channels) +
           (channels == 1 ? " channel" : " channels");
}

bool same_sizes(const ITensorInfo &a, const ITensorInfo &b, size_t dimensions = MAX_DIMS)
{
    for (size_t i = 0; i < dimensions; ++i)
    {
        if (a.dimension(i) != b.dimension(i))
        {
            return false;
        }
    }
    return true;
}

Status validate_input(const ITensorInfo *input, bool takes_levels = false)
{
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(input == nullptr, "the input is null");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(input->data_type() == DataType::UNKNOWN || input->num_dimensions() == 0,
                                    "the input has no shape or type yet; initialise it before configuring");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(
        !is_element_type(takes_levels ? stored_type(input->data_type()) : input->data_type()),
        "the input is " + string_from_data_type(input->data_type()) +
            "; it must be U8, S8, U16, S16, U32, S32, F16, F32 or F64");
    ARM_COMPUTE_RETURN_ON_ERROR(validate_levels(*input));
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(input->num_channels() < 1 || input->num_channels() > max_channels,
                                    "the input has " + std::to_string(input->num_channels()) +
                                        " channels; it must have 1 to 4");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(input->tensor_shape().total_size_upper(max_dimensions) != 1,
                                    "the input is " + to_string(input->tensor_shape()) +
                                        "; it may have at most 4 dimensions");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(uint64_t{input->tensor_shape().total_size_upper(2)} > INT32_MAX,
                                    "the input is " + to_string(input->tensor_shape()) +
                                        "; a batch must have fewer than 2^31 images");
    return {};
}

Status validate_second(const ITensorInfo &input, const ITensorInfo &second)
{
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(!same_sizes(input, second),
                                    "the second image is " + to_string(second.tensor_shape()) + " but the input is " +
                                        to_string(input.tensor_shape()) + "; they must have the same size");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(second.data_type() != input.data_type() ||
                                        second.num_channels() != input.num_channels(),
                                    "the second image is " + describe_type(second) + " but the input is " +
                                        describe_type(input) + "; they must have the same type and channels");
    return {};
}

Status validate_mask(const ITensorInfo &input, const ITensorInfo &mask)
{
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(mask.data_type() != DataType::U8 || mask.num_channels() != 1,
                                    "the mask is " + describe_type(mask) + "; it must be U8 with 1 channel");
    const bool shared = mask.tensor_shape().total_size_upper(2) == 1;
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(!same_sizes(input, mask, shared ? 2 : MAX_DIMS),
                                    "the mask is " + to_string(mask.tensor_shape()) + " but the input is " +
                                        to_string(input.tensor_shape()) + "; they must have the same size" +
                                        (input.num_dimensions() > 2 ? ", or the mask that of one image" : ""));
    return {};
}

Status validate_scope(const ITensorInfo &input, const ReductionScope &scope)
{
    if (const auto &region = scope.region)
    {
        const size_t width = input.dimension(0);
        const size_t height = input.dimension(1);
        ARM_COMPUTE_RETURN_ERROR_ON_MSG(region->x > width || region->width > width - region->x || region->y > height ||
                                            region->height > height - region->y,
                                        "the region of " + std::to_string(region->width) + "x" +
                                            std::to_string(region->height) + " at (" + std::to_string(region->x) +
                                            ", " + std::to_string(region->y) + ") reaches outside the " +
                                            std::to_string(width) + "x" + std::to_string(height) + " image");
    }
    return validate_selection(scope.selection);
}

Status validate_grid(const ITensorInfo &input, const TiledScope &scope)
{
    if (const auto &size = scope.tile_size)
    {
        ARM_COMPUTE_RETURN_ERROR_ON_MSG(size->width == 0 || size->height == 0,
                                        "a tile is " + std::to_string(size->width) + "x" +
                                            std::to_string(size->height) + "; it must have pixels");
        ARM_COMPUTE_RETURN_ERROR_ON_MSG(scope.grid.columns != 1 || scope.grid.rows != 1,
                                        "there is both a grid and a size of tiles; give one of them");
    }
    const Tiles tiles(scope.region.value_or(ImageRegion{0, 0, input.dimension(0), input.dimension(1)}), scope.grid,
                      scope.tile_size);
    const auto [columns, rows] = tiles.grid;
    if (columns == 1 && rows == 1)
    {
        return {};
    }
    const ImageRegion &covered = tiles.covered;
    const std::string grid = "the grid has " + std::to_string(columns) + "x" + std::to_string(rows) + " tiles";
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(columns == 0 || rows == 0, grid + "; it needs at least one each way");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(columns > covered.width || rows > covered.height,
                                    grid + " but the " + (scope.region ? "region" : "image") + " only " +
                                        std::to_string(covered.width) + "x" + std::to_string(covered.height) +
                                        " pixels; it must not be finer");
    const uint64_t images = std::max<uint64_t>(input.tensor_shape().total_size_upper(2), 1);
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(uint64_t{columns} * rows > INT32_MAX / images ||
                                        uint64_t{std::max(covered.width, covered.height)} > UINT32_MAX,
                                    grid + "; all images together must have fewer than 2^31, and sides below 2^32");
    return {};
}

Status validate_all(const StatisticsInputInfos &infos, const StatisticsRequest &request)
{
    ARM_COMPUTE_RETURN_ON_ERROR(validate_input(infos.input, request.takes_levels && infos.second == nullptr));
    if (infos.second != nullptr)
    {
        ARM_COMPUTE_RETURN_ON_ERROR(validate_second(*infos.input, *infos.second));
    }
    if (infos.mask != nullptr)
    {
        ARM_COMPUTE_RETURN_ON_ERROR(validate_mask(*infos.input, *infos.mask));
    }
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(!has_any(request.info.statistics, Statistic::All),
                                    "nothing is asked for; choose at least one result");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(request.with_reference && infos.second == nullptr,
                                    "a relative norm needs a second image");
    return validate_tiled_scope(*infos.input, request.info);
}

Status validate_plain(const ITensorInfo *input)
{
    ARM_COMPUTE_RETURN_ON_ERROR(validate_input(input));
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(input->num_channels() != 1,
                                    "the input is " + describe_type(*input) +
                                        "; it must have 1 channel (CLStatistics takes more)");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(input->tensor_shape().total_size_upper(2) != 1,
                                    "the input is " + to_string(input->tensor_shape()) +
                                        "; it must be one image, of 2 dimensions (CLStatistics takes batches)");
    return {};
}
} // namespace

StatisticsRequest make_request(Statistic statistics, const ReductionScope &scope)
{
    StatisticsRequest request;
    static_cast<ReductionScope &>(request.info) = scope;
    request.info.statistics = statistics;
    return request;
}

StatisticsRequest make_request(Statistic statistics, const TiledScope &scope)
{
    StatisticsRequest request = make_request(statistics, static_cast<const ReductionScope &>(scope));
    request.info.grid = scope.grid;
    request.info.tile_size = scope.tile_size;
    return request;
}

StatisticsRequest with_levels(StatisticsRequest request)
{
    request.takes_levels = true;
    return request;
}

Status validate_selection(const Selection &selection)
{
    if (const auto &range = selection.valid_range; range && !(range->lower <= range->upper))
    {
        std::ostringstream message;
        message << "the valid range is " << range->lower << " to " << range->upper
                << "; its bounds must be numbers, the lower one first";
        return Status(ErrorCode::RUNTIME_ERROR, message.str());
    }
    return {};
}

Status validate_tiled_scope(const ITensorInfo &input, const TiledScope &scope)
{
    ARM_COMPUTE_RETURN_ON_ERROR(validate_scope(input, scope));
    return validate_grid(input, scope);
}

Status validate_statistics(const char *function_name, const StatisticsInputInfos &infos,
                           const StatisticsRequest &request)
{
    return named(function_name, validate_all(infos, request));
}

Status validate_plain_image(const char *function_name, const ITensorInfo *input)
{
    return named(function_name, validate_plain(input));
}
} // namespace clstat_v1
} // namespace arm_compute

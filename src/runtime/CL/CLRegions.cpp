#include "arm_compute/runtime/CL/CLRegions.h"

#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/CLTransfers.h"
#include "src/runtime/CL/ConstantBuffer.h"
#include "src/runtime/CL/regions/GroupedInputs.h"
#include "src/runtime/CL/video/FrameCopier.h"

#include <algorithm>
#include <cmath>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
using std::to_string;

void check_size(const std::string &name, uint64_t width, uint64_t height)
{
    ARM_COMPUTE_ERROR_ON_MSG(width == 0 || height == 0 || width > INT32_MAX / height,
                             name + ": the labels are " + to_string(width) + "x" + to_string(height) +
                                 "; they must have from 1 to 2^31 - 1 pixels");
}

void check_count(const std::string &name, uint64_t count)
{
    ARM_COMPUTE_ERROR_ON_MSG(count == 0 || count > CLRegions::max_regions, name + ": that makes " + to_string(count) +
                                                                               " regions; there must be 1 to " +
                                                                               to_string(CLRegions::max_regions));
}

template <typename Label>
std::vector<int32_t> read_dense(const CLTensor &labels)
{
    std::vector<Label> values(labels.info()->tensor_shape().total_size());
    copy_to_host(values.data(), labels.cl_buffer(), 0, values.size() * sizeof(Label), labels.context());
    return {values.begin(), values.end()};
}

std::vector<int32_t> read_labels(const ICLTensor *labels, CLRuntimeContext *context)
{
    CLScheduler &scheduler = scheduler_of(context);
    ARM_COMPUTE_ERROR_ON_MSG(labels == nullptr, "CLRegions: the labels are null");
    const ITensorInfo &info = *labels->info();
    const DataType type = info.data_type();
    ARM_COMPUTE_ERROR_ON_MSG((type != DataType::U8 && type != DataType::U16 && type != DataType::S32) ||
                                 info.num_channels() != 1 || info.tensor_shape().total_size_upper(2) != 1,
                             "CLRegions: the labels are " + to_string(info.tensor_shape()) + " " +
                                 string_from_data_type(type) + " with " + to_string(info.num_channels()) +
                                 " channel(s); they must be one U8, U16 or S32 image with 1 channel");
    check_size("CLRegions", info.dimension(0), info.dimension(1));
    ConfiguredTensor(labels, "CLRegions: the label image", scheduler.context()).check_ready();

    CLTensor dense(context);
    dense.allocator()->init(TensorInfo(info.tensor_shape(), 1, type));
    dense.allocator()->allocate();
    FrameCopier(scheduler, &dense).copy(labels, 0);
    if (type == DataType::S32)
    {
        return read_dense<int32_t>(dense);
    }
    return type == DataType::U8 ? read_dense<uint8_t>(dense) : read_dense<uint16_t>(dense);
}

std::vector<int32_t> ring_labels(const std::string &name, size_t width, size_t height, const Rings &rings)
{
    check_size(name, width, height);
    check_count(name, rings.count);
    const auto distance_of = [&rings](size_t x, size_t y)
    {
        return std::hypot(static_cast<double>(x) - rings.x, static_cast<double>(y) - rings.y);
    };
    const double farthest = std::max(
        {distance_of(0, 0), distance_of(width - 1, 0), distance_of(0, height - 1), distance_of(width - 1, height - 1)});
    const auto count = static_cast<double>(rings.count);
    ARM_COMPUTE_ERROR_ON_MSG(!std::isfinite(farthest * count), name + ": the centre must be finite");
    ARM_COMPUTE_ERROR_ON_MSG(rings.radius && !(*rings.radius > 0 && std::isfinite(*rings.radius)),
                             name + ": the radius must be above 0, and finite");

    const double radius = rings.radius.value_or(farthest > 0 ? farthest : 1);
    std::vector<int32_t> values(width * height);
    for (size_t i = 0; i < values.size(); ++i)
    {
        const double distance = distance_of(i % width, i / width);
        values[i] = distance > radius ? -1 : static_cast<int32_t>(std::min(distance * count / radius, count - 1));
    }
    return values;
}

std::vector<int32_t> tile_labels(const char *name, size_t width, size_t height, const TileGrid &grid)
{
    check_size(name, width, height);
    const TensorInfo image(TensorShape(width, height), 1, DataType::S32);
    StatisticsRequest tiled;
    tiled.info.grid = grid;
    ARM_COMPUTE_ERROR_THROW_ON(validate_statistics(name, {&image}, tiled));
    std::vector<int32_t> values(width * height);
    for (size_t index = 0; index < grid.columns * grid.rows; ++index)
    {
        const ImageRegion tile = tile_of({0, 0, width, height}, grid, index);
        for (size_t y = tile.y; y < tile.y + tile.height; ++y)
        {
            std::fill_n(&values[y * width + tile.x], tile.width, static_cast<int32_t>(index));
        }
    }
    return values;
}

void upload(const std::string &name, CLTensor *labels, size_t width, size_t height, const std::vector<int32_t> &values)
{
    ARM_COMPUTE_ERROR_ON_MSG(labels == nullptr, name + ": the labels are null");
    labels->allocator()->free();
    labels->allocator()->init(TensorInfo(TensorShape(width, height), 1, DataType::S32));
    labels->allocator()->allocate();
    copy_to_device(labels->cl_buffer(), 0, values.data(), values.size() * sizeof(int32_t), labels->context());
}

std::shared_ptr<const PreparedRegions> prepare(const std::vector<int32_t> &labels, size_t width, size_t height,
                                               size_t count, CLRuntimeContext *context)
{
    check_count("CLRegions", count);
    const auto grouping = std::make_shared<const Grouping>(labels, width, height, count);
    return make_exit_safe<PreparedRegions>(
        PreparedRegions{grouping, constant_buffer(scheduler_of(context).compile_context(), grouping->pixels)});
}
} // namespace

CLRegions::CLRegions(const ICLTensor *labels, std::optional<size_t> count, CLRuntimeContext *context)
{
    const std::vector<int32_t> values = read_labels(labels, context);
    const int64_t highest = *std::max_element(values.begin(), values.end());
    const size_t regions = count.value_or(static_cast<size_t>(std::max<int64_t>(highest, 0) + 1));
    ARM_COMPUTE_ERROR_ON_MSG(highest >= 0 && static_cast<size_t>(highest) >= regions,
                             "CLRegions: a label is " + to_string(highest) + " but there are only " +
                                 to_string(regions) + " regions, numbered from 0");
    _prepared = prepare(values, labels->info()->dimension(0), labels->info()->dimension(1), regions, context);
}

CLRegions CLRegions::rings(size_t width, size_t height, const Rings &rings, CLRuntimeContext *context)
{
    CLRegions regions;
    regions._prepared =
        prepare(ring_labels("CLRegions::rings", width, height, rings), width, height, rings.count, context);
    return regions;
}

CLRegions CLRegions::tiles(size_t width, size_t height, const TileGrid &grid, CLRuntimeContext *context)
{
    CLRegions regions;
    regions._prepared =
        prepare(tile_labels("CLRegions::tiles", width, height, grid), width, height, grid.columns * grid.rows, context);
    return regions;
}

size_t CLRegions::num_regions() const
{
    return _prepared->grouping->regions();
}

size_t CLRegions::width() const
{
    return _prepared->grouping->width;
}

size_t CLRegions::height() const
{
    return _prepared->grouping->height;
}

size_t CLRegions::area(size_t region) const
{
    ARM_COMPUTE_ERROR_ON_MSG(region >= num_regions(), "CLRegions: there is no region " + to_string(region) + " among " +
                                                          to_string(num_regions()));
    return _prepared->grouping->starts[region + 1] - _prepared->grouping->starts[region];
}

void make_ring_labels(CLTensor *labels, size_t width, size_t height, const Rings &rings)
{
    const char *name = "make_ring_labels";
    upload(name, labels, width, height, ring_labels(name, width, height, rings));
}

void make_tile_labels(CLTensor *labels, size_t width, size_t height, const TileGrid &grid)
{
    const char *name = "make_tile_labels";
    upload(name, labels, width, height, tile_labels(name, width, height, grid));
}
} // namespace clstat_v1
} // namespace arm_compute

#include "tools/clstat/commands/Sharpness.h"

#include "arm_compute/runtime/CL/functions/CLCameraStatistics.h"
#include "utils/FileError.h"

namespace clstat::cli
{
using namespace arm_compute;

void check_sharpness(const StatsOptions &options, const Stack &stack, bool fits)
{
    const auto require = [&](bool holds, const std::string &cause)
    {
        if (!holds)
        {
            throw io::FileError(stack.name(), "--sharpness " + cause);
        }
    };
    const io::ImageLayout &layout = stack.layout();
    require(layout.data_type == DataType::U8 || layout.data_type == DataType::U16,
            "is exact, so it takes uint8 or uint16, and not " + layout.sample_type.name());
    require(!stack.has_mask() && !stack.flags_bad_values() && !stack.selection().valid_range &&
                !stack.selection().ignored_value,
            "needs every pixel's neighbours, so it takes no mask and leaves out no values; use --roi, or --keep-bad");
    require(!options.regions.labels && !options.regions.rings, "takes a --grid, but neither --labels nor --rings");
    require(fits, "needs a whole frame on the device; raise --memory-limit, or use --roi");
}

std::vector<std::vector<Record>> sharpness_of(CLRuntimeContext &context, const Piece &piece, const TileGrid &grid)
{
    const ITensorInfo &all = *piece.values()->info();
    const size_t tiles = grid.columns * grid.rows;
    std::vector<std::vector<Record>> records(piece.box.frames.count * tiles);
    CameraStatisticsInfo info;
    info.grid = grid;
    info.bins = 0;
    for (size_t i = 0; i < piece.box.frames.count * all.num_channels(); ++i)
    {
        const size_t frame = i / all.num_channels();
        TensorInfo layout;
        layout.init(TensorShape(all.dimension(0), all.dimension(1)), all.num_channels(), all.data_type(),
                    all.strides_in_bytes(), all.offset_first_element_in_bytes() + frame * all.strides_in_bytes()[2],
                    all.total_size());
        CLTensor image(&context);
        image.allocator()->init(layout);
        image.allocator()->import_memory(piece.values()->cl_buffer()).throw_if_error();
        info.sharpness_channel = i % all.num_channels();
        CLCameraStatistics function(&context);
        function.configure(&image, info);
        const CameraResult result = function.run_async().result();
        for (size_t tile = 0; tile < tiles; ++tile)
        {
            const ZoneSharpness found = result.sharpness(tile);
            records[frame * tiles + tile].push_back({{"laplacian_variance", Value::real(found.laplacian_variance())},
                                                     {"sobel_energy", Value::real(found.sobel_energy())}});
        }
    }
    return records;
}
} // namespace clstat::cli

#include "arm_compute/runtime/CL/functions/CLClahe.h"

#include "arm_compute/runtime/CL/CLMemory.h"
#include "src/runtime/CL/functions/Windows.h"

#include <cmath>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr size_t levels = 256;
constexpr size_t max_tiles = 256;

struct ClaheWork
{
    static constexpr const char *name = "CLClahe";

    CLRuntimeContext *context;
    const ICLTensor *input;
    const ICLTensor *output;
    ClaheInfo info;
};

/** As in OpenCV, if the grid fails to divide one side, the tiles grow along both. */
TileSize tile_size_for(const TensorShape &shape, const TileGrid &grid)
{
    const size_t extra = shape[0] % grid.columns != 0 || shape[1] % grid.rows != 0 ? 1 : 0;
    return {shape[0] / grid.columns + extra, shape[1] / grid.rows + extra};
}

class ClaheKernel : public IPixelKernel
{
public:
    ClaheKernel(const CLCompileContext &compile_context, const ClaheWork &work)
        : _work(work), _tables(CLMemory(work.context, work.info.grid.columns * work.info.grid.rows, levels).cl_buffer())
    {
        const std::string prefix = ClaheWork::name + std::string(": the ");
        _tensors = {{work.input, prefix + "input", compile_context.context()},
                    {work.output, prefix + "output", compile_context.context(), Use::Written}};
        const bool is_alone = is_cpu(compile_context);
        CLBuildOptions options;
        options.add_option_if(is_alone, "-DCPU");
        _count = GroupedKernel(compile_context, kernels::clahe_counts, options, is_alone ? 1 : 32, is_alone ? 1 : 8);
        _table = GroupedKernel(compile_context, kernels::clahe_tables, options, is_alone ? 1 : 128);
        const size_t tiles = work.info.grid.columns * work.info.grid.rows;
        const size_t rows = tile_size_for(work.input->info()->tensor_shape(), work.info.grid).height;
        const size_t groups = size_t{compile_context.description().compute_units} * (is_alone ? 1 : 16);
        _parts = std::min(divide_up(groups, tiles), divide_up<size_t>(rows, device::CLAHE_ROWS));
        _counts = CLMemory(work.context, tiles * _parts, levels * sizeof(cl_uint)).cl_buffer();
        _blend = GroupedKernel(compile_context, kernels::clahe_blend, options, is_alone ? 1 : 32, is_alone ? 1 : 8);
    }

    void enqueue(cl::CommandQueue &queue) override
    {
        check_ready_and_apart(_tensors);
        const TensorShape &shape = _work.input->info()->tensor_shape();
        const auto [columns, rows] = _work.info.grid;
        const TileSize tile = tile_size_for(shape, _work.info.grid);
        const auto area = static_cast<double>(tile.width * tile.height);
        const double limit = _work.info.clip_limit == 0 ? area : _work.info.clip_limit * area / levels;
        const device::ClaheJob job{layout_of(_work.input),
                                   layout_of(_work.output),
                                   static_cast<uint32_t>(shape[0]),
                                   static_cast<uint32_t>(shape[1]),
                                   static_cast<uint32_t>(columns),
                                   static_cast<uint32_t>(rows),
                                   static_cast<uint32_t>(tile.width),
                                   static_cast<uint32_t>(tile.height),
                                   static_cast<uint32_t>(_parts),
                                   0,
                                   static_cast<uint32_t>(std::clamp(limit, 1.0, area)),
                                   static_cast<float>((levels - 1) / area)};
        _count.enqueue(queue, {columns * rows * _count.across(), 1, _parts}, job, _work.input->cl_buffer(), _counts);
        _table.enqueue(queue, {columns * rows * _table.across(), 1, 1}, job, _counts, _tables);
        _blend.enqueue(
            queue,
            {(columns + 1) * (rows + 1) * _blend.across(), 1, divide_up<size_t>(tile.height, device::CLAHE_ROWS)}, job,
            _work.input->cl_buffer(), _tables, _work.output->cl_buffer());
    }

private:
    ClaheWork _work;
    cl::Buffer _tables;
    std::vector<ConfiguredTensor> _tensors;
    size_t _parts{1};
    cl::Buffer _counts;
    GroupedKernel _count;
    GroupedKernel _table;
    GroupedKernel _blend;
};
} // namespace

void CLClahe::configure(const ICLTensor *input, ICLTensor *output, const ClaheInfo &info)
{
    configure(impl().default_compile_context(), input, output, info);
}

void CLClahe::configure(const CLCompileContext &compile_context, const ICLTensor *input, ICLTensor *output,
                        const ClaheInfo &info)
{
    ARM_COMPUTE_ERROR_THROW_ON(validate(info_of(input), info_of(output), info));
    auto_init_if_empty(*output->info(), input->info()->tensor_shape(), 1, DataType::U8);
    impl().configure<ClaheKernel>(compile_context, ClaheWork{impl().context, input, output, info});
}

Status CLClahe::validate(const ITensorInfo *input, const ITensorInfo *output, const ClaheInfo &info)
{
    const std::string name = ClaheWork::name;
    ARM_COMPUTE_RETURN_ON_ERROR(validate_windowed(ClaheWork::name, input, nullptr, 1));
    const TensorShape &shape = input->tensor_shape();
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(input->data_type() != DataType::U8 || input->num_channels() != 1 || shape[2] != 1 ||
                                        shape.total_size() > size_t{1} << 30,
                                    name + ": the input is " + to_string(shape) + " of " +
                                        string_from_data_type(input->data_type()) + " with " +
                                        std::to_string(input->num_channels()) +
                                        " channel(s); it must be one U8 image with 1, of at most 2^30 pixels");
    const auto [columns, rows] = info.grid;
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(std::min(columns, rows) == 0 || std::max(columns, rows) > max_tiles,
                                    name + ": the grid has " + std::to_string(columns) + " columns and " +
                                        std::to_string(rows) + " rows; each must be from 1 to " +
                                        std::to_string(max_tiles));
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(!(info.clip_limit >= 0), name + ": the clip limit is " +
                                                                 std::to_string(info.clip_limit) +
                                                                 "; it must be positive, or 0 for none");
    return named(ClaheWork::name, validate_output("output", output, shape, DataType::U8, 1));
}
} // namespace clstat_v1
} // namespace arm_compute

#include "arm_compute/runtime/CL/functions/CLBackground.h"
#include "src/core/background/Meshes.h"
#include "src/runtime/CL/functions/Windows.h"
#include "src/runtime/CL/RealBuffers.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
struct MapWork
{
    static constexpr const char *name = "CLBackgroundMap";

    Mesh mesh;
    const ICLTensor *output;
    size_t first_row;
};

class MapKernel : public IPixelKernel
{
public:
    MapKernel(const CLCompileContext &compile_context, const MapWork &work)
        : _output(work.output, MapWork::name + std::string(": the output"), compile_context.context(), Use::Written),
          _is_cpu(is_cpu(compile_context)),
          _kernel(compile_context, kernels::zoom_mesh,
                  real_options(MapWork::name, compile_context, *work.output->info()), _is_cpu ? 8 : 128)
    {
        const Mesh &mesh = work.mesh;
        const auto [least, greatest] = std::minmax_element(mesh.values.begin(), mesh.values.end());
        std::vector<double> table = spline_coefficients(mesh, *least);
        table.insert(table.begin(), {*least, *greatest - *least});
        _table = real_buffer(compile_context, table, work.output->info()->data_type());
        _job = {{},
                static_cast<uint32_t>(work.output->info()->dimension(0)),
                static_cast<uint32_t>(work.first_row),
                static_cast<uint32_t>(mesh.box.width),
                static_cast<uint32_t>(mesh.box.height),
                static_cast<uint32_t>(mesh.columns),
                0};
    }

    void enqueue(cl::CommandQueue &queue) override
    {
        _output.check_ready();
        _job.output = layout_of(_output.get());
        _kernel.enqueue(queue, {_is_cpu ? _job.columns + 1 : _job.width, _output.get()->info()->dimension(1), 1}, _job,
                        _table, _output.get()->cl_buffer());
    }

private:
    ConfiguredTensor _output;
    bool _is_cpu;
    GroupedKernel _kernel;
    cl::Buffer _table;
    device::ZoomJob _job{};
};
} // namespace

void CLBackgroundMap::configure(const Mesh &mesh, ICLTensor *output, size_t first_row)
{
    ARM_COMPUTE_ERROR_THROW_ON(validate(mesh, info_of(output), first_row));
    impl().configure<MapKernel>(impl().default_compile_context(), MapWork{mesh, output, first_row});
}

Status CLBackgroundMap::validate(const Mesh &mesh, const ITensorInfo *output, size_t first_row)
{
    const std::string prefix = MapWork::name + std::string(": the ");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(output == nullptr, prefix + "output is null");
    constexpr size_t most = size_t{1} << 28;
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(mesh.values.empty() || mesh.values.size() != mesh.columns * mesh.rows ||
                                        std::max({mesh.box.width, mesh.box.height, first_row}) > most,
                                    prefix + "mesh must have a value for each of its boxes, and sides of at most 2^28");
    const TensorShape &shape = output->tensor_shape();
    const bool is_real = output->data_type() == DataType::F32 || output->data_type() == DataType::F64;
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(
        !is_real || output->num_channels() != 1 || shape.total_size() == 0 || shape.total_size_upper(2) != 1 ||
            shape[0] > std::min(mesh.columns * mesh.box.width, most) ||
            first_row + shape[1] > std::min(mesh.rows * mesh.box.height, most),
        prefix + "output is " + to_string(shape) + " of " + string_from_data_type(output->data_type()) +
            "; it must be one F32 or F64 image with 1 channel, within the mesh's boxes");
    return {};
}
} // namespace clstat_v1
} // namespace arm_compute

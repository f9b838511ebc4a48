#include "arm_compute/runtime/CL/functions/CLSsim.h"

#include "arm_compute/runtime/CL/CLTensor.h"
#include "src/runtime/CL/functions/Windows.h"

#include <cmath>
#include <sstream>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
struct SsimWork
{
    static constexpr const char *name = "CLSsim";

    const ICLTensor *first;
    const ICLTensor *second;
    const ICLTensor *map;
    double range;
};

TensorShape map_shape(const ITensorInfo &input)
{
    TensorShape shape = input.tensor_shape();
    shape.set(0, input.dimension(0) + 1 - device::SSIM_WINDOW);
    shape.set(1, input.dimension(1) + 1 - device::SSIM_WINDOW);
    return shape;
}

class SsimKernel : public IPixelKernel
{
public:
    SsimKernel(const CLCompileContext &compile_context, const SsimWork &work)
        : _work(work), _strip(is_cpu(compile_context)
                                  ? size_t{device::CPU_STRIP}
                                  : device::GPU_STRIP - (device::SSIM_WINDOW - 1) * work.first->info()->num_channels()),
          _rows(is_cpu(compile_context) ? 1 : device::SSIM_ROWS),
          _kernel(compile_context, kernels::ssim, real_options(SsimWork::name, compile_context, *work.first->info()),
                  is_cpu(compile_context) ? 1 : 128)
    {
        const std::string prefix = SsimWork::name + std::string(": the ");
        const cl::Context &context = compile_context.context();
        _tensors = {{work.first, prefix + "input", context},
                    {work.second, prefix + "second image", context},
                    {work.map, prefix + "map", context, Use::Written}};
    }

    void enqueue(cl::CommandQueue &queue) override
    {
        check_ready_and_apart(_tensors);
        const ITensorInfo &map = *_work.map->info();
        const size_t values = map.dimension(0) * map.num_channels();
        const int exponent = -std::ilogb(_work.range);
        const auto floor_for = [range = std::ldexp(_work.range, exponent)](double share)
        {
            return static_cast<float>(2 * share * share * range * range);
        };
        const device::SsimJob job{layout_of(_work.first),
                                  layout_of(_work.second),
                                  layout_of(_work.map),
                                  static_cast<uint32_t>(values),
                                  static_cast<uint32_t>(map.dimension(1)),
                                  exponent,
                                  floor_for(0.01),
                                  floor_for(0.03),
                                  0};
        _kernel.enqueue(
            queue, {divide_up(values, _strip) * _kernel.across(), divide_up(map.dimension(1), _rows), map.dimension(2)},
            job, _work.first->cl_buffer(), _work.second->cl_buffer(), _work.map->cl_buffer());
    }

private:
    SsimWork _work;
    size_t _strip;
    size_t _rows;
    GroupedKernel _kernel;
    std::vector<ConfiguredTensor> _tensors;
};
} // namespace

void CLSsim::configure(const ICLTensor *first, const ICLTensor *second, ICLTensor *map,
                       std::optional<double> data_range)
{
    configure(impl().default_compile_context(), first, second, map, data_range);
}

void CLSsim::configure(const CLCompileContext &compile_context, const ICLTensor *first, const ICLTensor *second,
                       ICLTensor *map, std::optional<double> data_range)
{
    ARM_COMPUTE_ERROR_THROW_ON(validate(info_of(first), info_of(second), info_of(map), data_range));
    const ITensorInfo &input = *first->info();
    const auto own_map = map == nullptr ? std::make_shared<CLTensor>(impl().context) : nullptr;
    map = own_map != nullptr ? own_map.get() : map;
    auto_init_if_empty(*map->info(), map_shape(input), input.num_channels(), real_type_for(input.data_type()));
    // Allocated now, it gets no padding, which would be loaded but never written.
    if (own_map != nullptr)
    {
        own_map->allocator()->allocate();
    }
    auto mean = std::make_unique<CLStatistics>(impl().context);
    mean->configure(compile_context, map, nullptr, nullptr, StatisticsInfo(Statistic::Mean));
    const double range = data_range.value_or(data_size_from_type(input.data_type()) == 1 ? UINT8_MAX : UINT16_MAX);
    impl().configure<SsimKernel>(compile_context, SsimWork{first, second, map, range});
    _mean = std::move(mean);
    _own_map = own_map;
    _has_run = false;
}

Status CLSsim::validate(const ITensorInfo *first, const ITensorInfo *second, const ITensorInfo *map,
                        std::optional<double> data_range)
{
    const char *const name = SsimWork::name;
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(second == nullptr, name + std::string(": the second image is null"));
    ARM_COMPUTE_RETURN_ON_ERROR(validate_windowed(name, first, second, device::SSIM_WINDOW));
    const DataType type = first->data_type();
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(!data_range && (is_data_type_float(type) || data_size_from_type(type) > 2),
                                    name + (": " + string_from_data_type(type)) +
                                        " does not say where black and white are; give a data_range");
    const double range = data_range.value_or(1);
    const double most = real_type_for(type) == DataType::F64 ? 1e300 : 1e37;
    std::ostringstream cause;
    cause << name << ": the data_range is " << range << "; it must be from " << 1 / most << " to " << most;
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(!(range >= 1 / most && range <= most), cause.str());
    return map == nullptr ? Status()
                          : named(name, validate_output("map", map, map_shape(*first), real_type_for(type),
                                                        first->num_channels()));
}

void CLSsim::run()
{
    _has_run = false;
    CLPixelFunction::run();
    _mean->run();
    _has_run = true;
}

StatisticsResult CLSsim::result() const
{
    ARM_COMPUTE_ERROR_ON_MSG(!_has_run,
                             "CLSsim: there is no result; call run() before result(), and again if it throws");
    return _mean->result();
}
} // namespace clstat_v1
} // namespace arm_compute

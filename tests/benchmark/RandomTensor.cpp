#include "tests/benchmark/RandomTensor.h"

#include "tests/benchmark/Launch.h"
#include "tests/benchmark/Workload.h"

#include <algorithm>
#include <string>

namespace arm_compute::test
{
namespace
{
constexpr const char *source =
#include "tests/benchmark/cl_kernels/generate.clembed"
    ;

void require_at_most(uint64_t needed, uint64_t available, const std::string &what)
{
    if (needed > available)
    {
        throw Unsupported("needs " + std::to_string(needed >> 20U) + " MiB " + what + "; the device allows " +
                          std::to_string(available >> 20U));
    }
}
} // namespace

void require_memory_for(const std::vector<TensorInfo> &infos)
{
    const CLDeviceDescription &device = CLScheduler::get().compile_context().description();
    uint64_t total = 0;
    for (const TensorInfo &info : infos)
    {
        require_at_most(info.total_size(), device.max_allocation_size, "in one buffer");
        total += info.total_size();
    }
    require_at_most(total, device.global_memory_size, "in all");
}

std::shared_ptr<CLTensor> random_tensor(const TensorInfo &info, Distribution distribution, uint32_t seed)
{
    auto tensor = std::make_shared<CLTensor>();
    tensor->allocator()->init(info);
    tensor->allocator()->allocate();

    CLScheduler &scheduler = CLScheduler::get();
    cl::Kernel kernel = build_kernel("generate", source);
    const size_t value_size = data_size_from_type(info.data_type());
    const size_t count = info.total_size() / value_size;
    const size_t group = std::min<size_t>(256, scheduler.compile_context().max_local_workgroup_size(kernel));
    set_arguments(kernel, tensor->cl_buffer(), cl_ulong{count}, static_cast<cl_uint>(value_size),
                  static_cast<cl_uint>(distribution), cl_uint{seed});
    launch(scheduler.queue(), kernel, ceil_to_multiple(count, group), cl::NDRange(group));
    scheduler.sync();
    return tensor;
}
} // namespace arm_compute::test

#include "arm_compute/core/CL/ICLKernel.h"

#include "src/core/CL/KernelLaunch.h"
#include "src/core/CL/ProcessExit.h"
#include "src/core/CL/Query.h"
#include "src/core/Extent.h"

#include <algorithm>
#include <limits>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
void check_usable_by(const cl::Kernel &kernel, const ICLTensor *tensor)
{
    const char *action = "query a kernel's tensor";
    ARM_COMPUTE_ERROR_ON_MSG(kernel() == nullptr, "the kernel is not configured; call configure() before run()");
    ARM_COMPUTE_ERROR_ON_MSG(tensor == nullptr, "a kernel's tensor is null");
    const cl::Buffer &buffer = tensor->cl_buffer();
    ARM_COMPUTE_ERROR_ON_MSG(buffer() == nullptr,
                             "a kernel's tensor is not allocated; call allocate() or import_memory() before run()");
    ARM_COMPUTE_ERROR_ON_MSG(query<CL_MEM_CONTEXT>(buffer, action)() != query<CL_KERNEL_CONTEXT>(kernel, action)(),
                             "a kernel and its tensor belong to different OpenCL contexts; they must share one");

    const uint64_t needed = tensor->info()->total_size();
    const size_t held = query<CL_MEM_SIZE>(buffer, action);
    ARM_COMPUTE_ERROR_ON_MSG(needed > held, "a kernel's tensor needs " + std::to_string(needed) +
                                                " bytes but its buffer has " + std::to_string(held) +
                                                "; allocate it again after changing its info");
    ARM_COMPUTE_ERROR_ON_MSG(needed > std::numeric_limits<cl_uint>::max(),
                             "a kernel's tensor has " + std::to_string(needed) +
                                 " bytes; tensor arguments are 32-bit, so it must have less than 4 GiB");
    ARM_COMPUTE_ERROR_ON_MSG(bytes_before_first(*tensor->info()) != 0,
                             "a kernel's tensor has a negative stride; tensor arguments are unsigned, so pass its "
                             "layout through add_argument()");
}

void add_tensor_argument(ICLKernel &kernel, unsigned int &idx, const ICLTensor *tensor, const Window &window,
                         size_t num_dimensions)
{
    check_usable_by(kernel.kernel(), tensor);
    const ITensorInfo &info = *tensor->info();
    Coordinates start;
    for (size_t d = 0; d < MAX_DIMS; ++d)
    {
        start.set(d, window[d].start());
    }

    kernel.add_argument(idx, tensor->cl_buffer());
    for (size_t d = 0; d < num_dimensions; ++d)
    {
        const size_t stride = info.strides_in_bytes()[d];
        kernel.add_argument(idx, static_cast<cl_uint>(stride));
        kernel.add_argument(idx, static_cast<cl_uint>(stride * window[d].step()));
    }
    kernel.add_argument(idx, static_cast<cl_uint>(info.offset_element_in_bytes(start)));
}

/** @p hint in three dimensions, or cl::NullRange if the launch could not use it. */
cl::NDRange usable_local_size(const cl::NDRange &hint, const cl::NDRange &global, const cl::Kernel &kernel,
                              const cl::CommandQueue &queue)
{
    if (hint.dimensions() == 0)
    {
        return cl::NullRange;
    }
    const char *action = "query a kernel's work-group limit";
    const cl::Device device = query<CL_QUEUE_DEVICE>(queue, action);
    const std::vector<size_t> limits = query<CL_DEVICE_MAX_WORK_ITEM_SIZES>(device, action);
    size_t room = 0;
    check_cl(kernel.getWorkGroupInfo(device, CL_KERNEL_WORK_GROUP_SIZE, &room), action);

    std::array<size_t, 3> local{1, 1, 1};
    for (size_t d = 0; d < hint.dimensions(); ++d)
    {
        local[d] = hint.get()[d];
        if (local[d] == 0 || local[d] > std::min(room, limits.at(d)) || global.get()[d] % local[d] != 0)
        {
            return cl::NullRange;
        }
        room /= local[d];
    }
    return {local[0], local[1], local[2]};
}

/** Makes a group that the driver has refused smaller, unless it is one work-item. It still divides @p global. */
bool shrink(cl::NDRange &local, const cl::NDRange &global)
{
    // What the driver has chosen is unknown, so the search starts from a size that is usual.
    constexpr size_t usual = 64;
    std::array<size_t, 3> sizes{2 * usual, 1, 1};
    std::copy_n(local.get(), local.dimensions(), sizes.begin());
    const auto largest = static_cast<size_t>(std::max_element(sizes.begin(), sizes.end()) - sizes.begin());
    if (sizes[largest] == 1)
    {
        return false;
    }
    for (sizes[largest] /= 2; global.get()[largest] % sizes[largest] != 0;)
    {
        --sizes[largest];
    }
    local = {sizes[0], sizes[1], sizes[2]};
    return true;
}
} // namespace

ICLKernel::~ICLKernel()
{
    abandon_if_exiting(_kernel);
}

BorderSize ICLKernel::border_size() const
{
    return {};
}

const Window &ICLKernel::window() const
{
    return _window;
}

bool ICLKernel::is_window_configured() const
{
    return _is_window_configured;
}

cl::Kernel &ICLKernel::kernel()
{
    return _kernel;
}

cl::NDRange ICLKernel::lws_hint() const
{
    return _lws_hint;
}

void ICLKernel::set_lws_hint(const cl::NDRange &lws_hint)
{
    _lws_hint = lws_hint;
}

const std::string &ICLKernel::config_id() const
{
    return _config_id;
}

void ICLKernel::add_1D_tensor_argument(unsigned int &idx, const ICLTensor *tensor, const Window &window)
{
    add_tensor_argument(*this, idx, tensor, window, 1);
}

void ICLKernel::add_2D_tensor_argument(unsigned int &idx, const ICLTensor *tensor, const Window &window)
{
    add_tensor_argument(*this, idx, tensor, window, 2);
}

void ICLKernel::add_3D_tensor_argument(unsigned int &idx, const ICLTensor *tensor, const Window &window)
{
    add_tensor_argument(*this, idx, tensor, window, 3);
}

void ICLKernel::add_4D_tensor_argument(unsigned int &idx, const ICLTensor *tensor, const Window &window)
{
    add_tensor_argument(*this, idx, tensor, window, 4);
}

void ICLKernel::configure_internal(const Window &window, const cl::NDRange &lws_hint)
{
    _window = window;
    _lws_hint = lws_hint;
    _is_window_configured = true;
}

void enqueue(cl::CommandQueue &queue, ICLKernel &kernel, const Window &window, const cl::NDRange &lws_hint)
{
    const cl::Kernel &code = kernel.kernel();
    ARM_COMPUTE_ERROR_ON_MSG(code() == nullptr, "the kernel is not configured; call configure() before run()");
    if (window.num_iterations_total() == 0)
    {
        return;
    }
    const cl::NDRange global(window.num_iterations(Window::DimX), window.num_iterations(Window::DimY),
                             window.num_iterations(Window::DimZ));
    cl::NDRange local = usable_local_size(lws_hint, global, code, queue);
    cl_int error = queue.enqueueNDRangeKernel(code, cl::NullRange, global, local);
    while (is_refusal(error) && shrink(local, global))
    {
        error = queue.enqueueNDRangeKernel(code, cl::NullRange, global, local);
    }
    if (error != CL_SUCCESS)
    {
        throw CLError(error, "enqueue " + code.getInfo<CL_KERNEL_FUNCTION_NAME>());
    }
}
} // namespace clstat_v1
} // namespace arm_compute

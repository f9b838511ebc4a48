#include "src/core/CL/kernels/ConfiguredTensor.h"

#include "arm_compute/core/Utils.h"
#include "src/core/CL/kernels/Overlap.h"
#include "src/core/CL/Query.h"

#include <utility>

namespace arm_compute
{
inline namespace clstat_v1
{
ConfiguredTensor::ConfiguredTensor(const ICLTensor *tensor, std::string name, cl::Context context, Use use)
    : _tensor(tensor), _name(std::move(name)), _context(std::move(context)), _use(use)
{
    if (tensor != nullptr)
    {
        const ITensorInfo &info = *tensor->info();
        _shape = info.tensor_shape();
        _data_type = info.data_type();
        _channels = info.num_channels();
        _pixel_stride = info.strides_in_bytes()[0];
    }
}

void ConfiguredTensor::check_unchanged() const
{
    const ITensorInfo &info = *_tensor->info();
    ARM_COMPUTE_ERROR_ON_MSG(info.tensor_shape() != _shape, _name + " is now " + to_string(info.tensor_shape()) +
                                                                " but was " + to_string(_shape) +
                                                                " at configure(); configure again");
    ARM_COMPUTE_ERROR_ON_MSG(info.data_type() != _data_type || info.num_channels() != _channels ||
                                 info.strides_in_bytes()[0] != _pixel_stride,
                             _name +
                                 " has changed its type, channels or pixel stride since configure(); configure again");
}

void ConfiguredTensor::check_ready() const
{
    if (_tensor == nullptr)
    {
        return;
    }
    check_unchanged();
    if (_shape.total_size() != 0)
    {
        check_buffer(_tensor->cl_buffer(), _tensor->info()->total_size(), _context, _name);
        ARM_COMPUTE_ERROR_ON_MSG(_tensor->buffer() != nullptr, _name + " is still mapped; call unmap() before run()");
        ARM_COMPUTE_ERROR_ON_MSG(
            _use == Use::Written &&
                (query<CL_MEM_FLAGS>(_tensor->cl_buffer(), "query a buffer's flags") & CL_MEM_READ_ONLY) != 0,
            _name + " is in read-only memory; kernels must be able to write to it");
    }
}

void ConfiguredTensor::check_apart_from(const ICLTensor *other, Use use_of_other) const
{
    ARM_COMPUTE_ERROR_ON_MSG(overlap(_tensor, other), _name + " shares its memory with " +
                                                          (use_of_other == Use::Read ? "an input" : "another output") +
                                                          "; it needs its own");
}

void check_ready_and_apart(const std::vector<ConfiguredTensor> &tensors)
{
    for (auto tensor = tensors.begin(); tensor != tensors.end(); ++tensor)
    {
        tensor->check_ready();
        for (auto other = tensors.begin(); tensor->use() == Use::Written && other != tensor; ++other)
        {
            tensor->check_apart_from(other->get(), other->use());
        }
    }
}

void check_buffer(const cl::Buffer &buffer, size_t bytes, const cl::Context &context, const std::string &name)
{
    ARM_COMPUTE_ERROR_ON_MSG(buffer() == nullptr,
                             name + " is not allocated; allocate or import its memory before run()");
    ARM_COMPUTE_ERROR_ON_MSG(query<CL_MEM_CONTEXT>(buffer, "query a buffer's context")() != context(),
                             name + " belongs to another OpenCL context than the function");
    const size_t size = query<CL_MEM_SIZE>(buffer, "query a buffer's size");
    ARM_COMPUTE_ERROR_ON_MSG(size < bytes, name + " has a buffer of " + std::to_string(size) + " bytes but needs " +
                                               std::to_string(bytes));
}
} // namespace clstat_v1
} // namespace arm_compute

#include "arm_compute/runtime/CL/CLTensorAllocator.h"

#include "arm_compute/runtime/CL/CLExternalMemory.h"
#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "src/core/CL/Query.h"
#include "src/runtime/CL/ExternalMemory.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
Status validate_initialised(const TensorInfo &info)
{
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(
        info.num_dimensions() == 0 || info.element_size() == 0,
        "CLTensor: the tensor has no shape or no type; call init() before giving it memory");
    return {};
}
} // namespace

CLTensorAllocator::CLTensorAllocator(CLRuntimeContext *context) : _context(context)
{
}

void CLTensorAllocator::init(const TensorInfo &info)
{
    _info = info;
    free();
    if (_info.is_resizable())
    {
        // A layout that is handed over is the caller's, even if it was copied from a tensor that a kernel had padded.
        _info.extend_padding(_info.padding());
    }
}

TensorInfo &CLTensorAllocator::info()
{
    return _info;
}

const TensorInfo &CLTensorAllocator::info() const
{
    return _info;
}

void CLTensorAllocator::allocate()
{
    ARM_COMPUTE_ERROR_THROW_ON(validate_initialised(_info));
    _memory = CLMemory(_context, _info.total_size(), 1);
    _info.set_is_resizable(false);
}

void CLTensorAllocator::free()
{
    _memory = CLMemory();
    _info.set_is_resizable(true);
}

Status CLTensorAllocator::import_memory(cl::Buffer buffer)
{
    return adopt(std::move(buffer), nullptr);
}

Status CLTensorAllocator::import_memory(const CLExternalMemory &memory)
{
    return adopt(memory.cl_buffer(), memory._memory);
}

Status CLTensorAllocator::adopt(cl::Buffer buffer, std::shared_ptr<const ExternalMemory> external)
{
    const char *action = "query the imported buffer";
    ARM_COMPUTE_RETURN_ON_ERROR(validate_initialised(_info));
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(buffer() == nullptr, "CLTensor: the imported buffer is null");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(query<CL_MEM_CONTEXT>(buffer, action)() != scheduler_of(_context).context()(),
                                    "CLTensor: the imported buffer belongs to another OpenCL context; it must belong "
                                    "to the tensor's");

    TensorInfo layout = _info;
    layout.drop_requested_padding();
    const size_t size = query<CL_MEM_SIZE>(buffer, action);
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(size < layout.total_size(),
                                    "CLTensor: the imported buffer has " + std::to_string(size) + " bytes but the " +
                                        to_string(layout.tensor_shape()) + " tensor needs " +
                                        std::to_string(layout.total_size()));

    CLMemory memory(std::move(buffer), layout.total_size());
    if (external != nullptr)
    {
        external->complete(memory._place);
        external->hand_to_device(scheduler_of(_context).queue(), layout.total_size());
    }
    memory._external = std::move(external);
    _memory = std::move(memory);
    _info = std::move(layout);
    _info.set_is_resizable(false);
    return {};
}
} // namespace clstat_v1
} // namespace arm_compute

// CUDA tensors, in and out by DLPack.
#include "arm_compute/core/Utils.h"
#include "arm_compute/runtime/CL/CLDevices.h"
#include "python/binding/Cuda.h"
#include "python/binding/Memory.h"

#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <map>

namespace arm_compute::python
{
namespace
{
using Code = nb::dlpack::dtype_code;

const std::map<Code, std::string> &kinds()
{
    static const std::map<Code, std::string> names{{Code::Int, "int"},         {Code::UInt, "uint"},
                                                   {Code::Float, "float"},     {Code::Bfloat, "bfloat"},
                                                   {Code::Complex, "complex"}, {Code::Bool, "bool"}};
    return names;
}

/** NumPy's, or one like it. */
std::string type_name(const nb::dlpack::dtype &type)
{
    const auto kind = kinds().find(static_cast<Code>(type.code));
    if (kind == kinds().end() || type.lanes != 1)
    {
        return "DLPack's type " + std::to_string(type.code) + " of " + std::to_string(type.bits) + " bits";
    }
    return kind->first == Code::Bool ? "bool" : kind->second + std::to_string(type.bits);
}

nb::dlpack::dtype type_for(const std::string &name)
{
    if (name == "bool")
    {
        return nb::dtype<bool>();
    }
    const Code code = name[0] == 'f' ? Code::Float : (name[0] == 'u' ? Code::UInt : Code::Int);
    return {static_cast<uint8_t>(code), static_cast<uint8_t>(8 * data_size_from_type(type_named(name))), 1};
}

std::optional<size_t> index_of_cuda_device(int ordinal)
{
    std::optional<size_t> index;
    without_gil(
        [&]
        {
            const std::vector<CLDeviceEntry> entries = list_devices();
            for (size_t i = 0; i < entries.size() && !index; ++i)
            {
                index = Cuda::ordinal_of(entries[i].device) == ordinal ? std::optional(i) : std::nullopt;
            }
        });
    return index;
}

/** The device's ordinal and the stream for copies; or None, unless CUDA can share its memory. */
nb::object open_cuda(Context &context)
{
    std::optional<int> ordinal;
    std::shared_ptr<Cuda> cuda = context.cuda;
    without_gil(
        [&]
        {
            ordinal = Cuda::ordinal_of(context.runtime->compile_context().get_device());
            cuda = ordinal && cuda == nullptr ? own(new Cuda(context, *ordinal)) : cuda;
        });
    if (!ordinal)
    {
        return nb::none();
    }
    context.cuda = context.cuda != nullptr ? context.cuda : cuda;
    return nb::make_tuple(*ordinal, reinterpret_cast<uintptr_t>(context.cuda->stream()));
}

std::shared_ptr<Cuda> cuda_of(const Context &context)
{
    ARM_COMPUTE_ERROR_ON_MSG(context.cuda == nullptr, "open_cuda() must come first");
    return context.cuda;
}

/** A copy of the bytes that the tensor spans, with its type, its shape, and its strides and offset in bytes. */
nb::tuple from_cuda(const Context &context, const nb::ndarray<nb::ro> &tensor)
{
    const auto item = static_cast<int64_t>(tensor.itemsize());
    nb::list shape;
    nb::list strides;
    int64_t before = 0;
    int64_t span = tensor.size() != 0 ? item : 0;
    for (size_t axis = 0; axis < tensor.ndim(); ++axis)
    {
        const int64_t stride = tensor.stride(axis) * item;
        const int64_t reach = tensor.size() != 0 ? static_cast<int64_t>(tensor.shape(axis) - 1) * stride : 0;
        before -= std::min<int64_t>(reach, 0);
        span += std::abs(reach);
        shape.append(tensor.shape(axis));
        strides.append(stride);
    }
    const std::shared_ptr<Cuda> cuda = cuda_of(context);
    std::shared_ptr<CLBlock> block;
    without_gil([&] { block = cuda->copy_in(reinterpret_cast<uintptr_t>(tensor.data()) - before, span); });
    return nb::make_tuple(Buffer(block), type_name(tensor.dtype()), nb::tuple(shape), nb::tuple(strides), before);
}

/** Something with a __dlpack__(). Strides are in elements, and not negative. */
nb::ndarray<nb::array_api> to_cuda(const Context &context, int ordinal, const Buffer &buffer, const std::string &type,
                                   const std::vector<size_t> &shape, const std::vector<int64_t> &strides, size_t offset,
                                   size_t span)
{
    const std::shared_ptr<Cuda> cuda = cuda_of(context);
    const auto loan = own(new Cuda::Loan{});
    without_gil([&] { *loan = cuda->lend(buffer.block(), offset, span); });
    return {reinterpret_cast<void *>(loan->address),
            shape.size(),
            shape.data(),
            keeper_of(loan),
            strides.data(),
            type_for(type),
            nb::device::cuda::value,
            ordinal};
}
} // namespace

void bind_tensors(nb::module_ &module, nb::class_<Context> &context)
{
    module.def("index_of_cuda_device", index_of_cuda_device);
    context.def("open_cuda", open_cuda).def("from_cuda", from_cuda).def("to_cuda", to_cuda);
}
} // namespace arm_compute::python

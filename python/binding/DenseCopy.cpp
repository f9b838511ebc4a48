#include "python/binding/DenseCopy.h"

#include "arm_compute/core/Utils.h"

#include <array>
#include <map>
#include <numeric>

namespace arm_compute::python
{
namespace
{
constexpr size_t max_rank = 8;

struct Axes
{
    std::array<cl_ulong, max_rank> sizes;
    std::array<cl_long, max_rank> strides;
};

constexpr const char *source = R"(
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

typedef struct
{
    ulong sizes[8];
    long strides[8];
} Axes;

kernel void dense_copy(global const uchar *from, long offset, Axes axes, global TO *to, ulong count)
{
    ulong rest = get_global_id(0);
    if (rest >= count)
    {
        return;
    }
#pragma unroll
    for (int axis = RANK - 1; axis > 0; --axis)
    {
        const ulong outer = rest / axes.sizes[axis];
        offset += (long)(rest - outer * axes.sizes[axis]) * axes.strides[axis];
        rest = outer;
    }
    const FROM value = *(global const FROM *)(from + offset + (long)rest * axes.strides[0]);
#if defined(BFLOAT16)
    to[get_global_id(0)] = as_float((uint)value << 16);
#elif defined(SQUARES)
    to[get_global_id(0)] = value * value;
#else
    to[get_global_id(0)] = (TO)value;
#endif
}
)";

/** Floats that are only moved go as integers, which every device has. */
std::string opencl_name(const std::string &type, bool is_only_moved)
{
    static const std::map<std::string, std::string> names{
        {"uint8", "uchar"},   {"int8", "char"},      {"uint16", "ushort"},  {"int16", "short"},
        {"uint32", "uint"},   {"int32", "int"},      {"uint64", "ulong"},   {"int64", "long"},
        {"float32", "float"}, {"float64", "double"}, {"bfloat16", "ushort"}};
    return names.at(is_only_moved ? "uint" + type.substr(type.find('t') + 1) : type);
}
} // namespace

Buffer dense_copy(const Context &context, const Buffer &from, const std::string &from_type,
                  const std::vector<uint64_t> &shape, const std::vector<int64_t> &strides, int64_t offset,
                  const std::string &to_type, bool squares)
{
    Axes axes{};
    for (size_t axis = 0; axis < shape.size(); ++axis)
    {
        axes.sizes.at(axis) = shape[axis];
        axes.strides.at(axis) = strides.at(axis);
    }
    const uint64_t count = std::accumulate(shape.begin(), shape.end(), uint64_t{1}, std::multiplies<>());
    const bool is_only_moved = from_type == to_type && !squares;
    CLBuildOptions options;
    options.add_option("-DFROM=" + opencl_name(from_type, is_only_moved));
    options.add_option("-DTO=" + opencl_name(to_type, is_only_moved));
    options.add_option("-DRANK=" + std::to_string(shape.size()));
    options.add_option_if(from_type == "bfloat16", "-DBFLOAT16");
    options.add_option_if(squares, "-DSQUARES");

    Buffer to = result_memory(context, count * data_size_from_type(type_named(to_type)));
    const auto copy = [&]
    {
        const char *action = "copy an array on the device";
        const CLCompileContext &compiler = context.runtime->compile_context();
        cl::Kernel kernel = compiler.create_kernel("dense_copy", "dense_copy", source, options.options());
        check_cl(kernel.setArg(0, from.for_opencl()), action);
        check_cl(kernel.setArg(1, cl_long{offset}), action);
        check_cl(kernel.setArg(2, axes), action);
        check_cl(kernel.setArg(3, to.for_opencl()), action);
        check_cl(kernel.setArg(4, cl_ulong{count}), action);
        const size_t group = std::min<size_t>(256, compiler.max_local_workgroup_size(kernel));
        check_cl(context.queue().enqueueNDRangeKernel(kernel, cl::NullRange, ceil_to_multiple(count, group), group),
                 action);
        check_cl(context.queue().finish(), action);
    };
    if (count != 0)
    {
        without_gil(copy);
    }
    return to;
}
} // namespace arm_compute::python

/* A libOpenCL.so.1 that has Mesa compile its kernels and the simulator run them, each command at once.
 *
 * It talks to session.py, which started the program: a request or a report is a line of JSON on standard output, and
 * the reply to a request comes on standard input.
 */
#define CL_TARGET_OPENCL_VERSION 120

#include "Memory.h"
#include "Simulator.h"

#include <CL/cl.h>

#include <algorithm>
#include <cstring>
#include <iostream>
#include <map>
#include <memory>
#include <mutex>
#include <sstream>

using Bytes = std::vector<uint8_t>;

struct Counted
{
    cl_uint references{1};
};

struct _cl_mem : Counted
{
    _cl_mem(size_t bytes, cl_mem_flags given_flags) : size(bytes), flags(given_flags), buffer(bytes)
    {
    }

    size_t size;
    cl_mem_flags flags;
    mali::Buffer buffer;
};

struct _cl_program : Counted
{
    std::string source;
    std::string options;
};

struct _cl_kernel : Counted
{
    struct Argument
    {
        Bytes value;
        size_t local_bytes{0};
    };

    std::string name;
    /** session.py's number for it. */
    size_t number{0};
    size_t largest_group{0};
    cl_ulong local_bytes{0};
    cl_ulong private_bytes{0};
    std::map<std::string, Argument> arguments;
};

namespace
{
/** The platform, the device, the context, the queue and every event: none has any state. */
template <typename Handle>
Handle only()
{
    static int object = 0;
    return reinterpret_cast<Handle>(&object);
}

std::map<const void *, cl_mem> &live_buffers()
{
    static auto *const buffers = new std::map<const void *, cl_mem>();
    return *buffers;
}

std::string hexadecimal(const std::string &text)
{
    std::string digits;
    for (const unsigned char letter : text)
    {
        digits += {"0123456789abcdef"[letter >> 4], "0123456789abcdef"[letter & 15]};
    }
    return '"' + digits + '"';
}

std::string list(const std::vector<uint64_t> &numbers)
{
    std::string text;
    for (const uint64_t number : numbers)
    {
        text += (text.empty() ? "" : ",") + std::to_string(number);
    }
    return "[" + text + "]";
}

/** Programs are built on several threads, which take turns to talk. */
std::recursive_mutex conversation;

template <typename... Parts>
void report(const char *event, const Parts &...parts)
{
    const std::lock_guard lock(conversation);
    ((std::cout << R"({"event":")" << event << '"') << ... << parts) << '}' << std::endl;
}

/** The reply's bytes, which follow their number. */
template <typename... Parts>
std::string request(const char *event, const Parts &...parts)
{
    const std::lock_guard lock(conversation);
    report(event, parts...);
    size_t size = 0;
    (std::cin >> size).get();
    std::string reply(size, '\0');
    std::cin.read(reply.data(), static_cast<std::streamsize>(size));
    return reply;
}

/** Where the answer to a query goes. */
struct Answer
{
    size_t capacity;
    void *place;
    size_t *size;

    cl_int bytes(const void *value, size_t count) const
    {
        if (place != nullptr && capacity < count)
        {
            return CL_INVALID_VALUE;
        }
        if (place != nullptr)
        {
            std::memcpy(place, value, count);
        }
        if (size != nullptr)
        {
            *size = count;
        }
        return CL_SUCCESS;
    }

    template <typename T>
    cl_int operator()(const T &value) const
    {
        return bytes(&value, sizeof value);
    }

    cl_int operator()(const std::string &text) const
    {
        return bytes(text.c_str(), text.size() + 1);
    }
};

template <typename T>
void give(T *place, T value)
{
    if (place != nullptr)
    {
        *place = value;
    }
}

cl_int finished(cl_event *event)
{
    give(event, only<cl_event>());
    return CL_SUCCESS;
}

template <typename T>
Bytes bytes_of(const T &value)
{
    return {reinterpret_cast<const uint8_t *>(&value), reinterpret_cast<const uint8_t *>(&value + 1)};
}

/** Three numbers as a vector of four, of @p size bytes in all. */
Bytes vector_of(const std::array<size_t, 3> &numbers, size_t size)
{
    Bytes bytes(size);
    for (size_t i = 0; i < numbers.size(); ++i)
    {
        std::memcpy(bytes.data() + i * size / 4, &numbers[i], size / 4);
    }
    return bytes;
}

void place_arguments(const mali::Program &program, const _cl_kernel &kernel, uint64_t constants, mali::Launch &launch)
{
    const auto &[x, y, z] = launch.group_size;
    const std::array<size_t, 3> global_size{launch.groups[0] * x, launch.groups[1] * y, launch.groups[2] * z};
    launch.local_bytes = program.local_bytes;
    launch.arguments.resize(program.group_size_offset);
    for (const auto &[name, offset, size] : program.arguments)
    {
        Bytes value = name == "constant_buffer_addr"        ? bytes_of(constants)
                      : name == "global_size"               ? vector_of(global_size, size)
                      : name == "num_workgroups"            ? vector_of(launch.groups, size)
                      : name == "base_global_invocation_id" ? vector_of(launch.offset, size)
                      : name == "base_workgroup_id"         ? Bytes(size)
                      : kernel.arguments.count(name) != 0   ? kernel.arguments.at(name).value
                                                            : throw std::runtime_error("no value for argument " + name);
        if (value.empty())
        {
            launch.local_bytes = (launch.local_bytes + 127) / 128 * 128;
            value = bytes_of(launch.local_bytes);
            launch.local_bytes += kernel.arguments.at(name).local_bytes;
        }
        launch.arguments.resize(std::max(launch.arguments.size(), offset + value.size()));
        std::copy(value.begin(), value.end(), launch.arguments.data() + offset);
    }
    launch.arguments.resize(program.group_size_offset + 16);
    std::copy_n(vector_of(launch.group_size, 16).data(), 16, launch.arguments.data() + program.group_size_offset);
}

/** Without a program, which session.py may withhold, the launch is only counted. */
void run(const _cl_kernel &kernel, mali::Launch &launch)
{
    static std::map<std::pair<size_t, bool>, std::unique_ptr<mali::Program>> programs;
    const bool has_offset = launch.offset != std::array<size_t, 3>{};
    const auto [entry, is_new] = programs.try_emplace({kernel.number, has_offset});
    if (is_new)
    {
        std::istringstream text(request("program", R"(,"kernel":)", kernel.number, R"(,"has_offset":)", has_offset));
        entry->second = text.peek() == EOF ? nullptr : std::make_unique<mali::Program>(text);
    }
    mali::Counts counts;
    if (const mali::Program *program = entry->second.get())
    {
        mali::Buffer constants(program->constants.size());
        std::copy(program->constants.begin(), program->constants.end(), constants.data());
        place_arguments(*program, kernel, constants.address(), launch);
        counts = simulate(*program, launch);
    }
    const auto product = [](const std::array<size_t, 3> &sizes)
    {
        return sizes[0] * sizes[1] * sizes[2];
    };
    report("launch", R"(,"kernel":)", kernel.number, R"(,"has_offset":)", has_offset, R"(,"groups":)",
           product(launch.groups), R"(,"group_size":)", product(launch.group_size), R"(,"local_size":)",
           launch.local_bytes, R"(,"warps":)", list(counts.warps), R"(,"extra_clocks":)", list(counts.extra_clocks),
           R"(,"memory_bytes":)", counts.memory_bytes, R"(,"scattered_bytes":)", counts.scattered_bytes,
           R"(,"local_bytes":)", counts.local_bytes);
}
} // namespace

#define QUERY cl_uint query, size_t capacity, void *place, size_t *size
#define ANSWER (Answer{capacity, place, size})
#define EVENTS cl_uint, const cl_event *, cl_event *event

// clang-format off
cl_int clRetainDevice(cl_device_id) { return CL_SUCCESS; }
cl_int clReleaseDevice(cl_device_id) { return CL_SUCCESS; }
cl_int clRetainContext(cl_context) { return CL_SUCCESS; }
cl_int clReleaseContext(cl_context) { return CL_SUCCESS; }
cl_int clRetainCommandQueue(cl_command_queue) { return CL_SUCCESS; }
cl_int clReleaseCommandQueue(cl_command_queue) { return CL_SUCCESS; }
cl_int clRetainEvent(cl_event) { return CL_SUCCESS; }
cl_int clReleaseEvent(cl_event) { return CL_SUCCESS; }
cl_int clRetainProgram(cl_program) { return CL_SUCCESS; }
cl_int clReleaseProgram(cl_program) { return CL_SUCCESS; }
cl_int clRetainKernel(cl_kernel) { return CL_SUCCESS; }
cl_int clReleaseKernel(cl_kernel) { return CL_SUCCESS; }
cl_int clFlush(cl_command_queue) { return CL_SUCCESS; }
cl_int clFinish(cl_command_queue) { return CL_SUCCESS; }
cl_int clWaitForEvents(cl_uint, const cl_event *) { return CL_SUCCESS; }
cl_int clEnqueueMarkerWithWaitList(cl_command_queue, EVENTS) { return finished(event); }
cl_int clEnqueueUnmapMemObject(cl_command_queue, cl_mem, void *, EVENTS) { return finished(event); }
cl_int clGetProgramInfo(cl_program, cl_uint, size_t, void *, size_t *) { return CL_INVALID_VALUE; }
void *clGetExtensionFunctionAddressForPlatform(cl_platform_id, const char *) { return nullptr; }
// clang-format on

cl_int clGetPlatformIDs(cl_uint, cl_platform_id *platforms, cl_uint *count)
{
    give(platforms, only<cl_platform_id>());
    give(count, 1U);
    return CL_SUCCESS;
}

cl_int clGetDeviceIDs(cl_platform_id, cl_device_type, cl_uint, cl_device_id *devices, cl_uint *count)
{
    give(devices, only<cl_device_id>());
    give(count, 1U);
    return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id, QUERY)
{
    return query == CL_PLATFORM_VERSION ? ANSWER(std::string("OpenCL 3.0 "))
                                        : clGetDeviceInfo(nullptr, query, capacity, place, size);
}

cl_int clGetDeviceInfo(cl_device_id, QUERY)
{
    if (query == CL_DEVICE_PLATFORM)
    {
        return ANSWER(only<cl_platform_id>());
    }
    const std::string value = request("device", R"(,"query":)", query);
    return value.empty() ? CL_INVALID_VALUE : ANSWER.bytes(value.data(), value.size());
}

cl_context clCreateContext(const cl_context_properties *, cl_uint, const cl_device_id *,
                           void (*)(const char *, const void *, size_t, void *), void *, cl_int *status)
{
    give(status, CL_SUCCESS);
    return only<cl_context>();
}

cl_command_queue clCreateCommandQueue(cl_context, cl_device_id, cl_command_queue_properties, cl_int *status)
{
    give(status, CL_SUCCESS);
    return only<cl_command_queue>();
}

cl_int clGetCommandQueueInfo(cl_command_queue, QUERY)
{
    return query == CL_QUEUE_PROPERTIES ? ANSWER(cl_command_queue_properties{0})
           : query == CL_QUEUE_DEVICE   ? ANSWER(only<cl_device_id>())
                                        : ANSWER(only<cl_context>());
}

cl_int clGetEventInfo(cl_event, QUERY)
{
    return query == CL_EVENT_COMMAND_EXECUTION_STATUS ? ANSWER(cl_int{CL_COMPLETE}) : CL_INVALID_VALUE;
}

cl_mem clCreateBuffer(cl_context, cl_mem_flags flags, size_t size, void *host, cl_int *status)
{
    const bool is_possible = (flags & CL_MEM_USE_HOST_PTR) == 0 && size >> 32 == 0;
    give(status, is_possible ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE);
    if (!is_possible)
    {
        return nullptr;
    }
    auto *memory = new _cl_mem(size, flags);
    if (host != nullptr)
    {
        std::memcpy(memory->buffer.data(), host, size);
    }
    return live_buffers()[memory] = memory;
}

cl_int clRetainMemObject(cl_mem memory)
{
    ++memory->references;
    return CL_SUCCESS;
}

cl_int clReleaseMemObject(cl_mem memory)
{
    if (--memory->references == 0)
    {
        live_buffers().erase(memory);
        delete memory;
    }
    return CL_SUCCESS;
}

cl_int clGetMemObjectInfo(cl_mem memory, QUERY)
{
    switch (query)
    {
        case CL_MEM_TYPE:
            return ANSWER(cl_mem_object_type{CL_MEM_OBJECT_BUFFER});
        case CL_MEM_FLAGS:
            return ANSWER(memory->flags);
        case CL_MEM_SIZE:
            return ANSWER(memory->size);
        case CL_MEM_REFERENCE_COUNT:
            return ANSWER(memory->references);
        case CL_MEM_CONTEXT:
            return ANSWER(only<cl_context>());
        default:
            return ANSWER(size_t{0});
    }
}

cl_program clCreateProgramWithSource(cl_context, cl_uint count, const char **texts, const size_t *sizes, cl_int *status)
{
    auto *program = new _cl_program();
    for (cl_uint i = 0; i < count; ++i)
    {
        program->source.append(texts[i], sizes != nullptr && sizes[i] != 0 ? sizes[i] : std::strlen(texts[i]));
    }
    give(status, CL_SUCCESS);
    return program;
}

cl_program clCreateProgramWithBinary(cl_context, cl_uint, const cl_device_id *, const size_t *, const unsigned char **,
                                     cl_int *, cl_int *status)
{
    give(status, CL_INVALID_BINARY);
    return nullptr;
}

cl_int clBuildProgram(cl_program program, cl_uint, const cl_device_id *, const char *options,
                      void (*)(cl_program, void *), void *)
{
    program->options = options != nullptr ? options : "";
    return CL_SUCCESS;
}

cl_int clGetProgramBuildInfo(cl_program, cl_device_id, cl_uint, size_t capacity, void *place, size_t *size)
{
    return ANSWER(std::string());
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *status)
{
    auto *kernel = new _cl_kernel();
    kernel->name = name;
    std::istringstream(request("kernel", R"(,"name":")", name, R"(","source":)", hexadecimal(program->source),
                               R"(,"options":)", hexadecimal(program->options))) >>
        kernel->number >> kernel->largest_group >> kernel->local_bytes >> kernel->private_bytes;
    give(status, CL_SUCCESS);
    return kernel;
}

cl_int clGetKernelInfo(cl_kernel kernel, QUERY)
{
    return query == CL_KERNEL_FUNCTION_NAME ? ANSWER(kernel->name) : CL_INVALID_VALUE;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id, QUERY)
{
    switch (query)
    {
        case CL_KERNEL_WORK_GROUP_SIZE:
            return ANSWER(kernel->largest_group);
        case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
            return ANSWER(std::array<size_t, 3>{});
        case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
            return ANSWER(size_t{16});
        default:
            return ANSWER(query == CL_KERNEL_LOCAL_MEM_SIZE ? kernel->local_bytes : kernel->private_bytes);
    }
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    _cl_kernel::Argument &argument = kernel->arguments[std::to_string(index)] = {{}, size};
    if (value != nullptr)
    {
        argument.value.assign(static_cast<const uint8_t *>(value), static_cast<const uint8_t *>(value) + size);
    }
    const void *handle = nullptr;
    if (value != nullptr && size == sizeof handle)
    {
        std::memcpy(&handle, value, size);
    }
    if (const auto found = live_buffers().find(handle); found != live_buffers().end())
    {
        argument.value = bytes_of(found->second->buffer.address());
    }
    return CL_SUCCESS;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                              const size_t *global, const size_t *local, EVENTS)
{
    mali::Launch launch;
    size_t room = local != nullptr ? kernel->largest_group : std::min<size_t>(kernel->largest_group, 256);
    for (cl_uint axis = 0; axis < dimensions; ++axis)
    {
        size_t &size = launch.group_size.at(axis) = local != nullptr ? local[axis] : room;
        while (local == nullptr && global[axis] % size != 0)
        {
            --size;
        }
        if (size == 0 || size > room || global[axis] % size != 0)
        {
            return CL_INVALID_WORK_GROUP_SIZE;
        }
        room /= size;
        launch.groups[axis] = global[axis] / size;
        launch.offset[axis] = offset != nullptr ? offset[axis] : 0;
    }
    try
    {
        run(*kernel, launch);
    }
    catch (const std::exception &error)
    {
        report("fault", R"(,"text":)", hexadecimal(kernel->name + ": " + error.what()));
        return CL_INVALID_OPERATION;
    }
    return finished(event);
}

cl_int clEnqueueReadBuffer(cl_command_queue, cl_mem memory, cl_bool, size_t offset, size_t size, void *host, EVENTS)
{
    std::memmove(host, memory->buffer.data() + offset, size);
    report("copy", R"(,"bytes":)", size);
    return finished(event);
}

cl_int clEnqueueWriteBuffer(cl_command_queue, cl_mem memory, cl_bool, size_t offset, size_t size, const void *host,
                            EVENTS)
{
    std::memmove(memory->buffer.data() + offset, host, size);
    report("copy", R"(,"bytes":)", size);
    return finished(event);
}

cl_int clEnqueueFillBuffer(cl_command_queue, cl_mem memory, const void *pattern, size_t pattern_size, size_t offset,
                           size_t size, EVENTS)
{
    for (size_t done = 0; done < size; done += pattern_size)
    {
        std::memcpy(memory->buffer.data() + offset + done, pattern, pattern_size);
    }
    report("fill", R"(,"bytes":)", size);
    return finished(event);
}

void *clEnqueueMapBuffer(cl_command_queue, cl_mem memory, cl_bool, cl_map_flags, size_t offset, size_t, EVENTS,
                         cl_int *status)
{
    give(status, finished(event));
    return memory->buffer.data() + offset;
}

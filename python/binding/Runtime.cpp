// The module, and what functions work on: devices, rings and regions.
#include "python/binding/Runtime.h"

#include "arm_compute/runtime/CL/CLDevices.h"
#include "arm_compute/runtime/CL/CLTensor.h"
#include "python/binding/Memory.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <pthread.h>
#include <string>
#include <thread>
#include <unistd.h>

namespace arm_compute::python
{
namespace
{
std::atomic<bool> has_used_opencl{false};
std::atomic<bool> has_forked{false};
std::atomic<size_t> calls_without_gil{0};

constexpr std::array<std::pair<DataType, const char *>, 11> type_names{{{DataType::U8, "uint8"},
                                                                        {DataType::S8, "int8"},
                                                                        {DataType::U16, "uint16"},
                                                                        {DataType::S16, "int16"},
                                                                        {DataType::U32, "uint32"},
                                                                        {DataType::S32, "int32"},
                                                                        {DataType::U64, "uint64"},
                                                                        {DataType::S64, "int64"},
                                                                        {DataType::F16, "float16"},
                                                                        {DataType::F32, "float32"},
                                                                        {DataType::F64, "float64"}}};

/** Python ends a thread that wants the GIL during its exit by unwinding its stack, which would abort C++. */
void take_gil_or_hang(PyThreadState *state)
{
    struct Hang
    {
        ~Hang()
        {
            while (!has_gil)
            {
                pause();
            }
        }

        bool has_gil{false};
    } hang;
    PyEval_RestoreThread(state);
    hang.has_gil = true;
}

/** Skips the rest of exit(), if a call is still going on. */
[[maybe_unused]] void end_process_if_busy(int status, void * /*argument*/)
{
    if (calls_without_gil != 0)
    {
        static_cast<void>(std::fflush(nullptr));
        _exit(status);
    }
}

/** Python has ended, so no call can begin, but daemon threads may be inside one. A driver that is torn down under them
 *  crashes. So exit() waits for them, and does without any teardown if they take long.
 */
void guard_exit()
{
    // exit() destroys its thread's objects before it calls any handler, even one that a compiler has yet to register.
    struct Guard
    {
        ~Guard()
        {
            const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(5);
            while (calls_without_gil != 0 && std::chrono::steady_clock::now() < deadline)
            {
                std::this_thread::sleep_for(std::chrono::milliseconds(1));
            }
#ifdef __GLIBC__
            on_exit(end_process_if_busy, nullptr);
#endif
        }
    };
    if (calls_without_gil != 0 && !is_forked())
    {
        thread_local const Guard guard;
    }
}

nb::dict describe(const CLDeviceDescription &device)
{
    nb::dict facts;
    facts["name"] = device.name;
    facts["platform"] = device.platform_name;
    facts["is_gpu"] = device.is_gpu;
    facts["compute_units"] = device.compute_units;
    facts["memory"] = device.global_memory_size;
    facts["max_array_bytes"] = device.max_allocation_size;
    facts["has_float64"] = device.fp64;
    return facts;
}

nb::list describe_devices()
{
    std::vector<CLDeviceEntry> entries;
    without_gil([&] { entries = list_devices(); });
    nb::list devices;
    for (const CLDeviceEntry &entry : entries)
    {
        devices.append(describe(entry.description));
    }
    return devices;
}

/** Its device's place among all. A part of a device, which PyOpenCL can make, has none. */
std::optional<size_t> device_index(const Context &context)
{
    std::vector<CLDeviceEntry> entries;
    without_gil([&] { entries = list_devices(); });
    for (size_t i = 0; i < entries.size(); ++i)
    {
        if (entries[i].device() == context.runtime->compile_context().get_device()())
        {
            return i;
        }
    }
    return std::nullopt;
}

/** With a queue of its own, since the other library's may run commands out of order. */
Context adopt_context(uintptr_t context_handle, uintptr_t device_handle)
{
    before_opencl();
    const cl::Context context(reinterpret_cast<cl_context>(context_handle), true);
    cl_int error = CL_SUCCESS;
    const cl::CommandQueue queue(context, cl::Device(reinterpret_cast<cl_device_id>(device_handle), true), 0, &error);
    check_cl(error, "create a queue in PyOpenCL's context");
    return Context(new CLRuntimeContext(context, queue));
}

Context open_context(const std::string &choice)
{
    std::optional<Context> context;
    without_gil([&] { context.emplace(new CLRuntimeContext(select_device(choice))); });
    return context.value();
}

/** The same device, described as smaller or as having memory of its own. */
Context restricted(const Context &context, uint64_t max_array_bytes, bool shares_memory)
{
    before_opencl();
    CLDeviceEntry entry{};
    entry.device = context.runtime->compile_context().get_device();
    entry.description = context.description();
    entry.description.max_allocation_size = std::min(entry.description.max_allocation_size, max_array_bytes);
    entry.description.unified_memory = entry.description.unified_memory && shares_memory;
    return Context(new CLRuntimeContext(entry));
}

Regions group_labels(const Context &context, const Buffer &labels, nb::handle layout, std::optional<size_t> count)
{
    const TensorInfo info = info_of(layout);
    Regions regions{context, nullptr};
    without_gil(
        [&]
        {
            CLTensor tensor(context.runtime.get());
            tensor.allocator()->init(info);
            tensor.allocator()->import_memory(labels.for_opencl()).throw_if_error();
            regions.object = own(new CLRegions(&tensor, count, context.runtime.get()));
        });
    return regions;
}

Buffer labels_from(const Context &context, const std::function<void(CLTensor *)> &make)
{
    CLTensor labels(context.runtime.get());
    without_gil([&] { make(&labels); });
    return Buffer(labels.cl_buffer());
}

size_t push_frame(const Ring &ring, nb::handle frame, nb::handle layout)
{
    const TensorInfo info = info_of(layout);
    size_t number = 0;
    if (const Buffer *buffer = nullptr; nb::try_cast(frame, buffer))
    {
        without_gil(
            [&]
            {
                CLTensor tensor(ring.context.runtime.get());
                tensor.allocator()->init(info);
                tensor.allocator()->import_memory(buffer->for_opencl()).throw_if_error();
                number = ring.object->push(&tensor);
                // The caller may refill the frame from another queue.
                ring.context.runtime->scheduler().sync();
            });
        return number;
    }
    const HostBytes bytes(frame, false);
    without_gil([&] { number = ring.object->push(bytes.start(ring.context), info); });
    return number;
}

/** The library refuses arguments with a plain std::runtime_error. */
void translate_error(const std::exception_ptr &thrown, void * /*payload*/)
{
    try
    {
        std::rethrow_exception(thrown);
    }
    catch (const CLError &error)
    {
        const bool is_memory =
            error.code() == CL_MEM_OBJECT_ALLOCATION_FAILURE || error.code() == CL_OUT_OF_HOST_MEMORY;
        PyErr_SetString(is_memory ? PyExc_MemoryError : PyExc_RuntimeError, error.what());
    }
    catch (const std::runtime_error &error)
    {
        PyErr_SetString(PyExc_ValueError, error.what());
    }
}

void bind_context(nb::module_ &module)
{
    nb::class_<Context> contexts(module, "Context");
    bind_memory(module, contexts);
    bind_tensors(module, contexts);
    contexts.def_static("open", open_context)
        .def_static("adopt", adopt_context)
        .def("restricted", restricted)
        .def("describe", [](const Context &context) { return describe(context.description()); })
        .def("device_index", device_index)
        .def("group_labels", group_labels, nb::arg(), nb::arg(), nb::arg().none())
        .def(
            "ring_labels",
            [](const Context &context, size_t width, size_t height, double x, double y, size_t count,
               std::optional<double> radius)
            {
                const Rings rings{x, y, count, radius};
                return labels_from(context, [&](CLTensor *labels) { make_ring_labels(labels, width, height, rings); });
            },
            nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none())
        .def("tile_labels",
             [](const Context &context, size_t width, size_t height, size_t columns, size_t rows)
             {
                 const TileGrid grid{columns, rows};
                 return labels_from(context, [&](CLTensor *labels) { make_tile_labels(labels, width, height, grid); });
             })
        .def("make_ring",
             [](const Context &context, nb::handle frame, size_t capacity)
             {
                 before_opencl();
                 return Ring{context, own(new CLFrameRing(info_of(frame), capacity, context.runtime.get()))};
             });
}
} // namespace

bool is_forked()
{
    return has_forked;
}

void before_opencl()
{
    if (is_forked())
    {
        PyErr_SetString(PyExc_RuntimeError,
                        "this process was forked from one that had already used OpenCL, and no driver survives that; "
                        "start workers with multiprocessing's \"spawn\" or \"forkserver\" method, or fork before the "
                        "first call to clstat");
        throw nb::python_error();
    }
    has_used_opencl = true;
}

void without_gil(const std::function<void()> &work)
{
    before_opencl();
    ++calls_without_gil;
    PyThreadState *const state = PyEval_SaveThread();
    std::exception_ptr error;
    try
    {
        work();
    }
    catch (...)
    {
        error = std::current_exception();
    }
    --calls_without_gil;
    take_gil_or_hang(state);
    if (error)
    {
        std::rethrow_exception(error);
    }
}

Context::Context(CLRuntimeContext *opened) : runtime(own(opened)), transfers(own(new CLTransfers(opened)))
{
}

const CLDeviceDescription &Context::description() const
{
    return runtime->compile_context().description();
}

cl::CommandQueue &Context::queue() const
{
    return runtime->scheduler().queue();
}

DataType type_named(const std::string &name)
{
    const auto *const type =
        std::find_if(type_names.begin(), type_names.end(), [&](const auto &entry) { return name == entry.second; });
    ARM_COMPUTE_ERROR_ON_MSG(type == type_names.end(), "the device has no type " + name);
    return type->first;
}

TensorInfo info_of(nb::handle layout)
{
    const DataType type = type_named(nb::cast<std::string>(layout[0]));
    const auto channels = nb::cast<size_t>(layout[1]);
    const auto offset = nb::cast<size_t>(layout[4]);

    TensorShape shape(1);
    Strides strides;
    const size_t dimensions = nb::len(nb::object(layout[2]));
    size_t end = offset + TensorInfo(shape, channels, type).element_size();
    for (size_t i = 0; i < dimensions; ++i)
    {
        shape.set(i, nb::cast<size_t>(layout[2][dimensions - 1 - i]));
        strides.set(i, nb::cast<std::ptrdiff_t>(layout[3][dimensions - 1 - i]));
        end += strides.step(i) > 0 ? (shape[i] - 1) * strides[i] : 0;
    }
    const bool is_empty = shape.total_size() == 0;
    TensorInfo info;
    info.init(shape, channels, type, strides, is_empty ? 0 : offset, is_empty ? 0 : end);
    return info;
}

const char *name_of(DataType type)
{
    return std::find_if(type_names.begin(), type_names.end(), [&](const auto &entry) { return entry.first == type; })
        ->second;
}

void bind_runtime(nb::module_ &module)
{
    pthread_atfork(nullptr, nullptr, [] { has_forked = has_used_opencl.load(); });
    Py_AtExit(guard_exit);
    // Work that Ctrl-C left behind may hold objects until the process ends.
    nb::set_leak_warnings(false);
    nb::register_exception_translator(translate_error);

    module.attr("version") = CLSTAT_PYTHON_VERSION;
    module.def("devices", describe_devices);
    bind_context(module);
    nb::class_<Ring>(module, "Ring").def("push", push_frame);
    nb::class_<Regions>(module, "Regions")
        .def_prop_ro("count", [](const Regions &regions) { return regions.object->num_regions(); });
}
} // namespace arm_compute::python

NB_MODULE(_native, module)
{
    arm_compute::python::bind_runtime(module);
    arm_compute::python::bind_functions(module);
}

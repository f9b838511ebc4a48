#pragma once

#include "python/binding/Memory.h"

#include "arm_compute/runtime/CL/CLTensor.h"
#include "arm_compute/runtime/IFunction.h"

#include <chrono>
#include <deque>
#include <optional>
#include <string>

namespace arm_compute::python
{
/** One of the library's functions, configured, with its tensors. Each run gives those the memory of other arrays. */
class Function
{
public:
    /** What is particular to a kind of function. */
    struct Steps
    {
        /** Enqueues the work, and waits for any result that is not a tensor. It runs without the GIL. */
        std::function<void(size_t frame)> run;
        /** That result, if there is one. */
        std::function<nb::object()> result{};
    };

    /** Both dicts give the layout for each tensor's name. That of an output may be None, for configure() to choose. */
    Function(Context context, const nb::dict &inputs, const nb::dict &outputs) : _context(std::move(context))
    {
        for (const nb::dict *layouts : {&inputs, &outputs})
        {
            for (const auto [name, layout] : *layouts)
            {
                Slot &slot = _slots.emplace_back(nb::str(name).c_str(), layouts == &outputs, runtime());
                if (!layout.is_none())
                {
                    slot.tensor.allocator()->init(info_of(layout));
                }
            }
        }
    }

    CLRuntimeContext *runtime() const
    {
        return _context.runtime.get();
    }

    /** Null if there is none of that name. */
    CLTensor *tensor(const char *name)
    {
        for (Slot &slot : _slots)
        {
            if (slot.name == name)
            {
                return &slot.tensor;
            }
        }
        return nullptr;
    }

    /** @p make configures the library's function, on this thread. */
    void set_steps(const std::function<Steps()> &make)
    {
        const uint64_t before = bytes_allocated_by_thread();
        _steps = make();
        _library_bytes = bytes_allocated_by_thread() - before;
    }

    /** The memory that the function keeps between runs. That of its regions or its ring is theirs. */
    uint64_t held_bytes() const
    {
        uint64_t bytes = _library_bytes;
        for (const Slot &slot : _slots)
        {
            bytes += slot.staging_bytes;
        }
        return bytes;
    }

    /** Runs and waits. @p arrays has a Buffer or an array of the host's for each tensor, in their order.
     *
     * An array for an output must be contiguous. It is filled by a plain copy, which suits small ones.
     */
    nb::object run(const nb::list &arrays, size_t frame)
    {
        with_arrays(arrays,
                    [&]
                    {
                        const auto start = std::chrono::steady_clock::now();
                        run_once(frame);
                        _taken = std::chrono::steady_clock::now() - start;
                    });
        return _steps.result ? _steps.result() : nb::none();
    }

    /** How long the last run spent in the library: enqueueing, waiting and reading the results. */
    double seconds() const
    {
        return _taken.count();
    }

private:
    struct Slot
    {
        Slot(std::string tensor_name, bool is_written, CLRuntimeContext *context)
            : name(std::move(tensor_name)), is_output(is_written), tensor(context)
        {
        }

        std::string name;
        bool is_output;
        CLTensor tensor;
        /** Stands for an output on the host. It is kept, since some drivers take longer to allocate than to copy. */
        cl::Buffer staging;
        size_t staging_bytes{0};
        /** Whether the tensor stays on it between runs, which saves the driver's queries. */
        bool keeps_staging{false};
        // During a run, one of these two is set.
        const Buffer *buffer{nullptr};
        std::optional<HostBytes> host;
        /** Holds an input that is on the host. */
        std::shared_ptr<CLBlock> loan;
    };

    cl::Buffer memory_for(Slot &slot)
    {
        if (slot.buffer != nullptr)
        {
            return slot.buffer->for_opencl();
        }
        if (!slot.is_output)
        {
            slot.loan = _context.transfers->input(slot.host->start(_context), slot.host->size_from_start(_context));
            return slot.loan->buffer;
        }
        if (slot.staging() == nullptr)
        {
            slot.staging = CLMemory(runtime(), slot.host->size(), 1).cl_buffer();
            slot.staging_bytes = slot.host->size();
        }
        return slot.staging;
    }

    void give_memory(Slot &slot)
    {
        const bool is_read_back = slot.is_output && slot.host;
        if (!slot.keeps_staging || !is_read_back)
        {
            slot.keeps_staging = false;
            slot.tensor.allocator()->import_memory(memory_for(slot)).throw_if_error();
            slot.keeps_staging = is_read_back;
        }
    }

    void run_once(size_t frame)
    {
        _steps.run(frame);
        bool has_waited = _steps.result && !_slots.back().is_output;
        for (const Slot &slot : _slots)
        {
            if (slot.is_output && slot.host && slot.host->size() != 0)
            {
                copy_to_host(slot.host->data(), slot.staging, 0, slot.host->size(), runtime());
                has_waited = true;
            }
        }
        if (!has_waited)
        {
            runtime()->scheduler().sync();
        }
    }

    void import_and(const std::function<void()> &work)
    {
        try
        {
            for (Slot &slot : _slots)
            {
                give_memory(slot);
            }
            work();
        }
        catch (...)
        {
            // What was enqueued may still be reading the host's arrays.
            runtime()->scheduler().queue().finish();
            throw;
        }
    }

    void with_arrays(const nb::list &arrays, const std::function<void()> &work)
    {
        // A function in the cache must keep no array alive.
        const auto let_go = [](std::deque<Slot> *slots)
        {
            for (Slot &slot : *slots)
            {
                if (!slot.keeps_staging)
                {
                    slot.tensor.allocator()->free();
                }
                slot.buffer = nullptr;
                slot.loan.reset();
                slot.host.reset();
            }
        };
        const std::unique_ptr<std::deque<Slot>, decltype(let_go)> guard(&_slots, let_go);

        ARM_COMPUTE_ERROR_ON_MSG(arrays.size() != _slots.size(), "each tensor needs one array");
        for (size_t i = 0; i < _slots.size(); ++i)
        {
            Slot &slot = _slots[i];
            if (const nb::object array = arrays[i]; PyObject_CheckBuffer(array.ptr()) != 0)
            {
                slot.host.emplace(array, slot.is_output);
            }
            else
            {
                slot.buffer = &nb::cast<const Buffer &>(array);
            }
        }
        without_gil([&] { import_and(work); });
    }

    // In this order, each outlives what refers to it.
    Context _context;
    std::deque<Slot> _slots;
    Steps _steps;
    uint64_t _library_bytes{0};
    std::chrono::duration<double> _taken{};
};

/** Compiling takes long, so it leaves the GIL. The arguments are worked out before that. */
template <typename Kind, typename... Arguments>
std::shared_ptr<Kind> configured(const Function &function, Arguments... arguments)
{
    auto kind = std::make_shared<Kind>(function.runtime());
    without_gil([&] { kind->configure(arguments...); });
    return kind;
}

/** For a function whose results are all tensors. */
inline Function::Steps enqueueing(std::shared_ptr<IFunction> kind)
{
    return {[held = std::move(kind)](size_t /*frame*/)
            {
                held->run();
            }};
}
} // namespace arm_compute::python

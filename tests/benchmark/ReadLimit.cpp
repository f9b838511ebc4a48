#include "tests/benchmark/ReadLimit.h"

#include "arm_compute/core/Utils.h"
#include "tests/benchmark/Launch.h"

#include <array>
#include <memory>
#include <set>
#include <utility>

namespace arm_compute::test
{
namespace
{
constexpr const char *source =
#include "tests/benchmark/cl_kernels/read_limit.clembed"
    ;

constexpr size_t max_inputs = 3;
constexpr size_t loads_in_flight = 4;
constexpr double seconds_per_trial = 0.003;

/** The launch shapes worth trying on a device. */
struct SearchSpace
{
    size_t vector_size;
    std::vector<size_t> group_sizes;
    std::vector<size_t> groups_per_unit;
};

SearchSpace search_space()
{
    if (CLScheduler::get().compile_context().description().device_class == CLDeviceClass::CPU)
    {
        // A group of one makes each work-item's loads a contiguous run.
        return {sizeof(cl_uint16), {1}, {1, 4, 32}};
    }
    return {sizeof(cl_uint4), {256, 512}, {2, 8, 16, 32, 64, 256}};
}

cl::Kernel build(const std::string &kernel_name)
{
    const std::string vector = "-DVECTOR=uint" + std::to_string(search_space().vector_size / sizeof(cl_uint));
    return build_kernel(kernel_name, source, {vector});
}

/** A result on the device, with both ways to bring it to the host. */
class ReadBack
{
public:
    explicit ReadBack(size_t size)
        : _queue(CLScheduler::get().queue()), _result(create_buffer(std::max(size, sizeof(cl_uint16)))), _pageable(size)
    {
        if (size == 0)
        {
            return;
        }
        _pinned_buffer = create_buffer(size, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR);
        check_cl(_queue.enqueueFillBuffer(_result, cl_uchar{0}, 0, size), "clear the result");
        cl_int status = CL_SUCCESS;
        _pinned = _queue.enqueueMapBuffer(_pinned_buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size, nullptr,
                                          nullptr, &status);
        check_cl(status, "map the pinned buffer");
    }
    ReadBack(const ReadBack &) = delete;
    ReadBack &operator=(const ReadBack &) = delete;
    ~ReadBack()
    {
        if (_pinned != nullptr)
        {
            _queue.enqueueUnmapMemObject(_pinned_buffer, _pinned);
        }
        _queue.finish();
    }

    const cl::Buffer &result() const
    {
        return _result;
    }

    std::vector<void (ReadBack::*)()> ways() const
    {
        return _pageable.empty() ? std::vector{&ReadBack::wait}
                                 : std::vector{&ReadBack::to_pinned_memory, &ReadBack::to_pageable_memory};
    }

private:
    void wait()
    {
        check_cl(_queue.finish(), "wait for the queue");
    }

    void to_pinned_memory()
    {
        cl::Event done;
        check_cl(_queue.enqueueReadBuffer(_result, CL_FALSE, 0, _pageable.size(), _pinned, nullptr, &done),
                 "read the result");
        check_cl(done.wait(), "wait for the result");
    }

    void to_pageable_memory()
    {
        check_cl(_queue.enqueueReadBuffer(_result, CL_TRUE, 0, _pageable.size(), _pageable.data()), "read the result");
    }

    cl::CommandQueue _queue;
    cl::Buffer _result;
    cl::Buffer _pinned_buffer;
    std::vector<uint8_t> _pageable;
    void *_pinned{nullptr};
};

/** Adds @p kernel, followed by each way to read back, to @p candidates. */
void add_candidates(std::vector<Job> &candidates, const cl::Kernel &kernel, size_t groups, size_t group_size,
                    const std::shared_ptr<ReadBack> &read_back)
{
    for (const auto read : read_back->ways())
    {
        candidates.emplace_back(
            [=, queue = CLScheduler::get().queue()]
            {
                launch(queue, kernel, groups * group_size, cl::NDRange(group_size));
                ((*read_back).*read)();
            });
    }
}

/** Pairs of a group's size and the vectors that it reads. Small inputs make many shapes coincide. */
std::set<std::pair<size_t, size_t>> launch_shapes(size_t total_vectors)
{
    const CLCompileContext &context = CLScheduler::get().compile_context();
    const size_t largest_group = context.max_local_workgroup_size(build("read_spans"));
    const SearchSpace space = search_space();

    std::set<std::pair<size_t, size_t>> shapes;
    for (const size_t wanted_size : space.group_sizes)
    {
        const size_t group_size = std::min(wanted_size, largest_group);
        for (const size_t groups_per_unit : space.groups_per_unit)
        {
            const size_t groups = groups_per_unit * context.description().compute_units;
            const size_t share = ceil_to_multiple(total_vectors, groups) / groups;
            shapes.emplace(group_size, ceil_to_multiple(share, group_size * loads_in_flight));
        }
    }
    return shapes;
}
} // namespace

Job read_limit(const std::vector<BufferPrefix> &inputs, size_t result_size)
{
    std::array<cl::Buffer, max_inputs> buffers{inputs.at(0).buffer, inputs.at(0).buffer, inputs.at(0).buffer};
    std::array<cl_ulong, max_inputs> vectors{};
    for (size_t i = 0; i < inputs.size(); ++i)
    {
        buffers.at(i) = inputs[i].buffer;
        vectors.at(i) = inputs[i].size / search_space().vector_size;
    }

    const auto read_back = std::make_shared<ReadBack>(result_size);
    std::vector<Job> candidates;
    for (const auto &[group_size, span] : launch_shapes(vectors[0] + vectors[1] + vectors[2]))
    {
        const auto groups_for = [span = span](cl_ulong size)
        {
            return static_cast<cl_uint>((size + span - 1) / span);
        };
        const cl_uint second_group = groups_for(vectors[0]);
        const cl_uint third_group = second_group + groups_for(vectors[1]);
        cl::Kernel kernel = build("read_spans");
        set_arguments(kernel, buffers[0], vectors[0], buffers[1], vectors[1], buffers[2], vectors[2], second_group,
                      third_group, static_cast<cl_uint>(span), read_back->result());
        add_candidates(candidates, kernel, third_group + groups_for(vectors[2]), group_size, read_back);
    }

    // A kernel's arguments do not keep buffers alive.
    return [buffers, best = fastest(candidates, seconds_per_trial)]
    {
        best();
    };
}

Job empty_launch(size_t result_size)
{
    const auto read_back = std::make_shared<ReadBack>(result_size);
    cl::Kernel kernel = build("empty");
    set_arguments(kernel, read_back->result());
    std::vector<Job> candidates;
    add_candidates(candidates, kernel, 1, 1, read_back);
    return fastest(candidates, seconds_per_trial);
}
} // namespace arm_compute::test

#include "arm_compute/runtime/CL/CLArray.h"
#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/CLSubTensor.h"
#include "arm_compute/runtime/CL/CLTensor.h"
#include "tests/validation/framework/Messages.h"

#include <future>
#include <numeric>
#include <vector>

using namespace arm_compute;

namespace
{
const char *const store_source = "kernel void store(global int *out) { *out = VALUE; }";

/** A buffer whose every byte holds its own offset. */
cl::Buffer counting_buffer(size_t size, const cl::Context &context = CLScheduler::get().context())
{
    std::vector<uint8_t> bytes(size);
    std::iota(bytes.begin(), bytes.end(), uint8_t{0});
    return {context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, size, bytes.data()};
}

template <typename Tensor>
int byte_at(Tensor &tensor, int x, int y)
{
    tensor.map();
    const int value = *tensor.ptr_to_element(Coordinates(x, y));
    tensor.unmap();
    return value;
}

int stored_by(cl::Kernel kernel, CLScheduler &scheduler)
{
    const cl::Buffer out(scheduler.context(), CL_MEM_READ_WRITE, sizeof(cl_int));
    cl_int value = 0;
    check_cl(kernel.setArg(0, out), "set the output");
    check_cl(scheduler.queue().enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(1)), "enqueue");
    check_cl(scheduler.queue().enqueueReadBuffer(out, CL_TRUE, 0, sizeof(value), &value), "read");
    return value;
}
} // namespace

BOOST_AUTO_TEST_SUITE(Framework)

BOOST_AUTO_TEST_SUITE(Tensors, *boost::unit_test::label("portable"))

BOOST_AUTO_TEST_CASE(MemoryComesWithAllocateAndGoesWithFree)
{
    CLTensor tensor;
    BOOST_CHECK(fails_saying("call init()", [&] { tensor.allocator()->allocate(); }));
    tensor.allocator()->init(TensorInfo(5, 3, Format::U8));
    BOOST_CHECK(tensor.cl_buffer()() == nullptr);
    BOOST_CHECK(fails_saying("not allocated", [&] { tensor.map(); }));

    tensor.allocator()->allocate();
    BOOST_CHECK(!tensor.info()->is_resizable());
    BOOST_CHECK(fails_saying("not mapped", [&] { tensor.ptr_to_element(Coordinates()); }));
    BOOST_CHECK(fails_saying("not mapped", [&] { tensor.unmap(); }));
    tensor.map();
    *tensor.ptr_to_element(Coordinates(4, 2)) = 42;
    BOOST_TEST(byte_at(tensor, 4, 2) == 42);
    BOOST_CHECK(tensor.buffer() != nullptr);
    tensor.unmap();

    CLTensor moved(std::move(tensor));
    BOOST_TEST(byte_at(moved, 4, 2) == 42);
    moved.map();
    moved.allocator()->free();
    BOOST_CHECK(moved.buffer() == nullptr && moved.cl_buffer()() == nullptr && moved.info()->is_resizable());
}

BOOST_AUTO_TEST_CASE(AnEmptyTensorCanBeAllocatedButAHugeOneCannot)
{
    CLDeviceEntry small = select_device();
    small.description.max_allocation_size = 1000;
    CLRuntimeContext context(small);
    CLTensor tensor(&context);
    tensor.allocator()->init(TensorInfo(0, 3, Format::F32));
    tensor.allocator()->allocate();
    BOOST_CHECK(tensor.cl_buffer()() != nullptr);

    tensor.allocator()->init(TensorInfo(251, 1, Format::F32));
    BOOST_CHECK(tensor.cl_buffer()() == nullptr);
    BOOST_CHECK(fails_saying("largest buffer is 1000 bytes", [&] { tensor.allocator()->allocate(); }));
}

BOOST_AUTO_TEST_CASE(ImportsKeepTheCallersLayout)
{
    CLTensor tensor;
    tensor.allocator()->init(TensorInfo(5, 3, Format::U8));
    tensor.info()->extend_padding(PaddingSize(0, 1, 0, 0));
    tensor.info()->request_padding(PaddingSize(0, 11, 0, 0));

    CLTensor alias;
    alias.allocator()->init(*tensor.info());
    BOOST_CHECK(alias.allocator()->import_memory(counting_buffer(48)));
    BOOST_TEST(byte_at(alias, 1, 2) == 33);

    BOOST_CHECK(tensor.allocator()->import_memory(counting_buffer(18)));
    BOOST_TEST(byte_at(tensor, 1, 2) == 13);
    BOOST_CHECK(!tensor.info()->request_padding(PaddingSize(0, 11, 0, 0)));
}

BOOST_AUTO_TEST_CASE(ARefusedImportChangesNothing)
{
    CLRuntimeContext other;
    CLTensor tensor;
    const auto refusal = [&](const cl::Buffer &buffer)
    {
        return tensor.allocator()->import_memory(buffer).error_description();
    };
    BOOST_CHECK(says(refusal(counting_buffer(15)), "call init()"));

    tensor.allocator()->init(TensorInfo(5, 3, Format::U8));
    tensor.info()->request_padding(PaddingSize(0, 3, 0, 0));
    BOOST_CHECK(says(refusal(cl::Buffer()), "null"));
    BOOST_CHECK(says(refusal(counting_buffer(14)), "has 14 bytes but the 5x3 tensor needs 15"));
    BOOST_CHECK(says(refusal(counting_buffer(15, other.scheduler().context())), "another OpenCL context"));
    BOOST_CHECK(tensor.cl_buffer()() == nullptr);
    BOOST_TEST(tensor.info()->strides_in_bytes().y() == 8U);
}

BOOST_AUTO_TEST_CASE(SubTensorsFollowTheirParent)
{
    CLRuntimeContext context;
    CLTensor parent(&context);
    parent.allocator()->init(TensorInfo(10, 8, Format::U8));
    CLSubTensor block(&parent, TensorShape(6, 5), Coordinates(3, 2));
    CLSubTensor inner(&block, TensorShape(2, 2), Coordinates(1, 1));
    BOOST_CHECK(inner.cl_buffer()() == nullptr);

    parent.info()->request_padding(PaddingSize(0, 6, 0, 0));
    BOOST_TEST(inner.info()->strides_in_bytes().y() == 16U);
    BOOST_TEST(inner.info()->offset_first_element_in_bytes() == 52U);

    BOOST_CHECK(parent.allocator()->import_memory(counting_buffer(80, context.scheduler().context())));
    BOOST_TEST(byte_at(inner, 1, 1) == 45);
    BOOST_CHECK(parent.buffer() == nullptr);

    parent.allocator()->init(TensorInfo(4, 4, Format::U8));
    BOOST_CHECK(fails_saying("outside the 4x4", [&] { inner.info()->offset_first_element_in_bytes(); }));
}

BOOST_AUTO_TEST_CASE(SubTensorsMustLieInsideTheirParent)
{
    CLTensor parent;
    const auto take = [&](const TensorShape &shape, const Coordinates &at)
    {
        CLSubTensor block(&parent, shape, at);
    };
    BOOST_CHECK(fails_saying("has no shape", [&] { take({1, 1}, {0, 0}); }));
    parent.allocator()->init(TensorInfo(10, 8, Format::U8));
    BOOST_CHECK_NO_THROW(take({4, 8}, {6, 0}));
    BOOST_CHECK(fails_saying("5x8 at (6, 0) reaches outside the 10x8", [&] { take({5, 8}, {6, 0}); }));
    BOOST_CHECK(fails_saying("outside", [&] { take({2, 2}, {-1, 0}); }));
    BOOST_CHECK(fails_saying("outside", [&] { take({2, 2}, {0, 0, 1}); }));
    BOOST_CHECK(fails_saying("outside", [&] { take({-1, 2}, {2, 0}); }));
}

BOOST_AUTO_TEST_CASE(ArraysReportOverflow)
{
    CLCoordinates2DArray array(2);
    BOOST_CHECK(fails_saying("not mapped", [&] { array.push_back({0, 0}); }));
    array.map();
    BOOST_CHECK(array.push_back({1, 2}) && array.push_back({3, 4}) && !array.overflow());
    BOOST_CHECK(!array.push_back({5, 6}) && array.overflow());
    BOOST_TEST(array.num_values() == 2U);
    BOOST_CHECK(fails_saying("room for 2", [&] { array.at(2); }));
    array.unmap();

    Coordinates2D second{};
    CLScheduler::get().queue().enqueueReadBuffer(array.cl_buffer(), CL_TRUE, sizeof(second), sizeof(second), &second);
    BOOST_CHECK(second.x == 3 && second.y == 4);
    array.clear();
    BOOST_CHECK(array.num_values() == 0 && !array.overflow());
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(Programs, *boost::unit_test::label("portable"))

BOOST_AUTO_TEST_CASE(EachSourceAndOptionSetIsBuiltOnce)
{
    CLRuntimeContext context;
    const auto create = [copy = context.compile_context()](const char *source, const char *option)
    {
        return copy.create_kernel("store", "store.cl", source, {option});
    };

    auto from_another_thread = std::async(std::launch::async, create, store_source, "-DVALUE=1");
    const cl::Kernel first = create(store_source, "-DVALUE=1");
    BOOST_CHECK(from_another_thread.get()() != first());
    BOOST_TEST(context.compile_context().num_programs_built() == 1U);

    const char *same_name = "kernel void store(global int *out) { *out = -VALUE; }";
    BOOST_TEST(stored_by(first, context.scheduler()) == 1);
    BOOST_TEST(stored_by(create(store_source, "-DVALUE=2"), context.scheduler()) == 2);
    BOOST_TEST(stored_by(create(same_name, "-DVALUE=2"), context.scheduler()) == -2);
    BOOST_TEST(context.compile_context().num_programs_built() == 3U);
}

BOOST_AUTO_TEST_CASE(AFailedBuildShowsItsLogAndIsNotKept)
{
    CLRuntimeContext context;
    const CLCompileContext &compiler = context.compile_context();
    const auto build = [&]
    {
        compiler.create_kernel("store", "store.cl", store_source);
    };
    BOOST_CHECK(fails_saying("cannot build store.cl for " + compiler.description().name, build));
    BOOST_CHECK(fails_saying("VALUE", build));
    BOOST_TEST(compiler.num_programs_built() == 0U);

    BOOST_CHECK(fails_saying("kernel absent of store.cl: CL_INVALID_KERNEL_NAME",
                             [&] { compiler.create_kernel("absent", "store.cl", store_source, {"-DVALUE=1"}); }));
    BOOST_CHECK(fails_saying("no kernel named absent", [] { CLKernelLibrary::get().create_kernel("absent"); }));
}

BOOST_AUTO_TEST_CASE(AGivenDescriptionLimitsWorkGroups)
{
    CLDeviceEntry weak = select_device();
    weak.description.max_work_group_size = 3;
    CLRuntimeContext context(weak);
    const CLCompileContext &compiler = context.compile_context();
    const cl::Kernel kernel = compiler.create_kernel("store", "store.cl", store_source, {"-DVALUE=1"});
    BOOST_TEST(compiler.max_local_workgroup_size(kernel) == 3U);
}

BOOST_AUTO_TEST_CASE(OpenCLErrorsCarryTheirNameAndCode)
{
    const auto is_described = [](const CLError &error)
    {
        return error.code() == -5 && error.what() == std::string("cannot enqueue sums: CL_OUT_OF_RESOURCES (-5)");
    };
    BOOST_CHECK_EXCEPTION(check_cl(CL_OUT_OF_RESOURCES, "enqueue sums"), CLError, is_described);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(Schedulers, *boost::unit_test::label("portable"))

BOOST_AUTO_TEST_CASE(EveryListedDeviceCanBeChosen)
{
    const std::vector<CLDeviceEntry> devices = list_devices();
    BOOST_REQUIRE(!devices.empty());
    for (size_t i = 0; i < devices.size(); ++i)
    {
        BOOST_CHECK(select_device(std::to_string(i)).device() == devices[i].device());
        BOOST_TEST(devices[i].description.local_memory_size == devices[i].device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>());
    }
    BOOST_CHECK(fails_saying(devices[0].description.name, [] { select_device("no such device"); }));
}

BOOST_AUTO_TEST_CASE(FirstUseInitialisesAndInitReplaces)
{
    CLScheduler scheduler;
    BOOST_CHECK(!scheduler.is_initialised());
    const cl::CommandQueue first = scheduler.queue();
    scheduler.default_init();
    BOOST_CHECK(scheduler.is_initialised() && scheduler.queue()() == first());

    const CLCompileContext &shared = CLKernelLibrary::get().get_compile_context();
    scheduler.default_init_with_context(shared.get_device(), shared.context());
    BOOST_CHECK(scheduler.context()() == CLScheduler::get().context()() && scheduler.queue()() != first());
    BOOST_TEST(scheduler.enqueue_sync_event().wait() == CL_SUCCESS);
}

BOOST_AUTO_TEST_CASE(TheCallersQueueIsUsedOnlyIfItFits)
{
    CLScheduler &shared = CLScheduler::get();
    CLRuntimeContext wrapper(shared.context(), shared.queue());
    BOOST_CHECK(scheduler_of(&wrapper).queue()() == scheduler_of(nullptr).queue()());

    CLRuntimeContext other;
    const auto wrap = [&](const cl::CommandQueue &queue)
    {
        CLRuntimeContext context(shared.context(), queue);
    };
    BOOST_CHECK(fails_saying("another context", [&] { wrap(other.scheduler().queue()); }));
    BOOST_CHECK(fails_saying("CL_INVALID_COMMAND_QUEUE", [&] { wrap(cl::CommandQueue()); }));

    const cl::Device &device = shared.compile_context().get_device();
    if ((device.getInfo<CL_DEVICE_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0)
    {
        const cl::CommandQueue unordered(shared.context(), device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
        BOOST_CHECK(fails_saying("an in-order queue is needed", [&] { wrap(unordered); }));
    }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

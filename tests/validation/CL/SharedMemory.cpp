#include "arm_compute/runtime/CL/CLExternalMemory.h"
#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/CLSubTensor.h"
#include "arm_compute/runtime/CL/functions/CLAxisStatistics.h"
#include "arm_compute/runtime/CL/functions/CLEqualizeHistogram.h"
#include "tests/validation/CLAccessor.h"
#include "tests/validation/fixtures/ArmImport.h"
#include "tests/validation/fixtures/Workload.h"
#include "tests/validation/framework/Messages.h"

namespace arm_compute::test
{
namespace
{
using Kind = ForeignMemory::Kind;
constexpr const char *refusal = "shares its memory with an input";
/** A row's bytes, at a multiple of which every device lets a sub-buffer start. */
constexpr size_t row = 4096;

CLRuntimeContext *context()
{
    return context_of(native_target());
}

cl::Buffer buffer_of_rows(size_t rows)
{
    return CLMemory(context(), rows, row).cl_buffer();
}

cl::Buffer rows_of(cl::Buffer parent, size_t first, size_t rows)
{
    const cl_buffer_region region{first * row, rows * row};
    return parent.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

/** The greater of two rows. */
struct Maximum
{
    explicit Maximum(CLRuntimeContext *runtime = context()) : input(runtime), output(runtime), function(runtime)
    {
        input.allocator()->init(TensorInfo(row, 2, Format::U8));
        configure(&input);
    }

    void configure(const ICLTensor *source)
    {
        AxisStatisticsOutputs outputs;
        outputs.max = &output;
        function.configure(source, nullptr, {1}, outputs);
    }

    template <typename Input, typename Output>
    void import(const Input &for_input, const Output &for_output)
    {
        input.allocator()->import_memory(for_input).throw_if_error();
        output.allocator()->import_memory(for_output).throw_if_error();
    }

    template <typename Input, typename Output>
    bool refuses(const Input &for_input, const Output &for_output)
    {
        import(for_input, for_output);
        return fails_saying(refusal, [this] { function.run(); });
    }

    template <typename Input, typename Output>
    bool is_right(const Input &for_input, const Output &for_output)
    {
        import(for_input, for_output);
        CLAccessor(input).write(tiled(TensorShape(row, 2), DataType::U8, {1, 2, 3}));
        function.run();
        const HostTensor maxima = CLAccessor(output).read();
        return maxima[0] == 2 && maxima[1] == 3 && maxima[2] == 3;
    }

    CLTensor input;
    CLTensor output;
    CLAxisStatistics function;
};

/** A program's own kind of tensor, which knows nothing of where its buffer lies. */
struct OwnTensor : CLSubTensor
{
    using CLSubTensor::CLSubTensor;

    CLMemoryPlace memory_place() const override
    {
        return ICLTensor::memory_place(); // NOLINT(bugprone-parent-virtual-call)
    }
};
} // namespace

BOOST_AUTO_TEST_SUITE(SharedMemory)

BOOST_AUTO_TEST_CASE(SubBuffersMustNotOverlap, *boost::unit_test::label("portable"))
{
    const cl::Buffer parent = buffer_of_rows(4);
    Maximum maximum;
    BOOST_TEST(maximum.refuses(parent, rows_of(parent, 1, 1)));
    BOOST_TEST(maximum.refuses(rows_of(parent, 0, 2), parent));
    BOOST_TEST(maximum.refuses(rows_of(parent, 1, 2), rows_of(parent, 2, 2)));
    for (const size_t output_row : {3U, 0U})
    {
        // NVIDIA's driver crashes in releasing a used sub-buffer if these cases share one parent.
        const cl::Buffer fresh = buffer_of_rows(4);
        BOOST_TEST(Maximum().is_right(rows_of(fresh, 1, 2), rows_of(fresh, output_row, 1)));
    }

    const CLSubTensor part(&maximum.input, TensorShape(row, 2), Coordinates());
    const OwnTensor own(&maximum.input, TensorShape(row, 2), Coordinates());
    for (const ICLTensor *source : std::initializer_list<const ICLTensor *>{&part, &own})
    {
        maximum.configure(source);
        BOOST_TEST(maximum.refuses(rows_of(parent, 1, 2), rows_of(parent, 2, 1)));
    }
}

BOOST_AUTO_TEST_CASE(ASubBufferOutlivesItsParent)
{
    const cl::Buffer input = rows_of(buffer_of_rows(2), 0, 2);
    const cl::Buffer output = rows_of(buffer_of_rows(1), 0, 1);
    BOOST_TEST(Maximum().is_right(input, output));
}

BOOST_AUTO_TEST_CASE(ImportsOfHostMemoryMustNotOverlap)
{
    const auto plain =
        fresh_context(native_target(), [](CLDeviceDescription &device) { device.import_host_memory = false; });
    const ForeignMemory memory(Kind::Host, 3 * row);
    const auto import_rows = [&](size_t first, size_t rows)
    {
        return CLExternalMemory::from_host(memory.data() + first * row, rows * row, plain.get());
    };
    Maximum maximum(plain.get());
    BOOST_TEST(maximum.refuses(import_rows(0, 2), import_rows(1, 1)));
    const void *constant = memory.data();
    BOOST_TEST(maximum.refuses(CLExternalMemory::from_host(constant, 2 * row, plain.get()), import_rows(1, 1)));
    const cl::Buffer wrapper(plain->scheduler().context(), CL_MEM_USE_HOST_PTR, 3 * row, memory.data());
    BOOST_TEST(maximum.refuses(rows_of(wrapper, 1, 2), import_rows(2, 1)));
    BOOST_TEST(maximum.is_right(import_rows(0, 2), import_rows(2, 1)));
}

BOOST_AUTO_TEST_CASE(ImportsOfADmaBufMustNotOverlap)
{
    const ArmImport extension;
    const auto arm = fresh_context(native_target(), [](CLDeviceDescription &device) { device.import_dma_buf = true; });
    const ForeignMemory camera(Kind::File, 2 * row);
    const auto import = [&]
    {
        return CLExternalMemory::from_dma_buf(camera.fd(), arm.get());
    };
    BOOST_TEST(Maximum(arm.get()).refuses(import(), import()));
}

BOOST_AUTO_TEST_CASE(EqualisingWorksInPlaceButNotShifted)
{
    const cl::Buffer parent = buffer_of_rows(3);
    Maximum tensors;
    tensors.output.allocator()->init(*tensors.input.info());
    CLEqualizeHistogram equalize(context());
    equalize.configure(&tensors.input, &tensors.output);
    tensors.import(rows_of(parent, 0, 2), rows_of(parent, 1, 2));
    BOOST_TEST(fails_saying(refusal, [&] { equalize.run(); }));

    tensors.import(parent, parent);
    CLAccessor(tensors.input).write(tiled(TensorShape(row, 2), DataType::U8, {5, 6}));
    equalize.run();
    BOOST_TEST(CLAccessor(tensors.output).read()[1] == 255);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test
